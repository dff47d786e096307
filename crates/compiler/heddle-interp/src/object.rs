//! The memory that the interpreter allocates itself.

use std::cell::Cell;
use std::ops::Range;

/// An object that the interpreter makes: a slot, a local variable or a kernel's arguments.
pub struct Object {
    storage: Vec<Cell<u8>>,
    pub range: Range<u64>,
}

impl Object {
    pub fn new(size: u64, align: u32, fill: u8) -> Object {
        let storage = vec![Cell::new(fill); size as usize + align as usize];
        let start = (storage.as_ptr() as u64).next_multiple_of(align.into());
        Object { storage, range: start..start + size }
    }

    pub fn holding(bytes: &[u8], align: u32) -> Object {
        let object = Object::new(bytes.len() as u64, align, 0);
        let padding = object.range.start as usize - object.storage.as_ptr() as usize;
        object.storage[padding..].iter().zip(bytes).for_each(|(cell, &byte)| cell.set(byte));
        object
    }
}
