//! The calls by which PTX's translation makes a pointer of an integer. Stored units hold them.

use crate::raw::Value;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Marker {
    /// Nothing is known of the address.
    Any,
    /// Memory is accessed at most a few megabytes from it.
    Accessed,
    /// It is the low 32 bits of an address in or near shared memory.
    Shared,
}

impl Marker {
    pub const ALL: [(&str, Marker); 3] = [
        ("__heddle_pointer.any", Marker::Any),
        ("__heddle_pointer.accessed", Marker::Accessed),
        ("__heddle_pointer.shared", Marker::Shared),
    ];

    pub fn of(call: Value) -> Option<Marker> {
        let name = call.called_function()?.name();
        Marker::ALL.iter().find(|(known, _)| *known == name).map(|&(_, marker)| marker)
    }
}
