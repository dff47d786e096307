//! Notes, which record the accesses that a source makes, for `heddle check`.
//!
//! A note is a call `(pointer, bytes: i64) -> pointer` of a host function that does not exist. It
//! is put before an access while the code is still as the front end wrote it, and the access takes
//! its address from the note. No optimizer can see through the call, so none can move the access
//! out of its branch or merge it with another, and if one drops or splits it the note remains. The
//! checker replaces every note.

use crate::Op;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Note {
    Read,
    /// A read of a vector or a struct, or the source of a copy. Parts of it may be unset.
    WholeRead,
    /// The read of a bit-field's neighbours that comes before a write to it.
    NeighbourRead,
    Write,
    /// A write of a vector or a struct, or the target of a copy.
    WholeWrite,
}

impl Note {
    /// The function's name. A dot and any suffix may follow it.
    pub fn name(self) -> &'static str {
        match self {
            Note::Read => "__heddle_note_read",
            Note::WholeRead => "__heddle_note_whole_read",
            Note::NeighbourRead => "__heddle_note_neighbour_read",
            Note::Write => "__heddle_note_write",
            Note::WholeWrite => "__heddle_note_whole_write",
        }
    }

    pub fn named(function: &str) -> Option<Note> {
        let stem = function.split('.').next()?;
        let all = [Note::Read, Note::WholeRead, Note::NeighbourRead, Note::Write, Note::WholeWrite];
        all.into_iter().find(|note| note.name() == stem)
    }

    pub fn of(op: &Op) -> Option<Note> {
        match op {
            Op::CallHost(function) => Note::named(function),
            _ => None,
        }
    }
}
