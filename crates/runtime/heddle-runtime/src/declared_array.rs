//! Bounds that only a client knows, such as those of a tensor in the host's memory.

use std::ops::Range;

use crate::LargeObject;

/// While this lives, launches that are made take its bytes as one object. It may lie within a
/// [`crate::Memory`], and then has bounds of its own for `heddle check`.
#[derive(Debug)]
pub struct DeclaredArray {
    range: Range<u64>,
    _large: Option<LargeObject>,
}

impl DeclaredArray {
    pub fn new(bytes: Range<usize>) -> DeclaredArray {
        let range = bytes.start as u64..bytes.end as u64;
        if heddle_check::session::is_active() {
            heddle_check::arrays::add(range.clone());
        }
        DeclaredArray { range, _large: LargeObject::at(bytes.start, bytes.len()) }
    }
}

impl Drop for DeclaredArray {
    fn drop(&mut self) {
        if heddle_check::session::is_active() {
            heddle_check::arrays::remove(&self.range);
        }
    }
}
