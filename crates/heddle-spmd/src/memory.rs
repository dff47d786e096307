//! Divides up the memory that a worker lends to a group.
//!
//! In order it holds the variables in local memory, the private objects, the values that cross
//! cuts, and the dynamic local memory.

use heddle_ir::abi::MEMORY_ALIGN;
use heddle_ir::{Access, Builder, Query, Space, Type, Value};

use crate::Error;
use crate::layout::Layout;

const CACHE_LINE: u64 = 64;

/// The most that one group may need.
const LIMIT: u64 = 1 << 32;

#[derive(Default)]
pub struct GroupMemory {
    size: u64,
}

/// One element for each work-item of the box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ItemArray {
    offset: u64,
    element_bytes: u32,
}

impl GroupMemory {
    /// The offset of new room. It starts a cache line, so that whole vectors do not straddle two.
    pub fn allocate(&mut self, size: u64, align: u32) -> u64 {
        let offset = self.size.next_multiple_of(CACHE_LINE.max(align.into()));
        self.size = offset.saturating_add(size).min(1 << 60);
        offset
    }

    pub fn allocate_per_item(&mut self, ty: Type, layout: &Layout) -> ItemArray {
        // The extra line keeps arrays that are walked together out of each other's cache sets.
        let size = u64::from(layout.volume() * ty.bytes()) + CACHE_LINE;
        ItemArray { offset: self.allocate(size, 1), element_bytes: ty.bytes() }
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    /// Where the dynamic local memory starts. It is never zero, so that lanes that are off always
    /// have the first bytes to read.
    pub fn finish(self) -> Result<u64, Error> {
        let needed = self.size.max(1).next_multiple_of(MEMORY_ALIGN as u64);
        if needed > LIMIT { Err(Error::TooMuchMemory { needed, limit: LIMIT }) } else { Ok(needed) }
    }
}

pub fn address_at(builder: &mut Builder, offset: u64) -> Value {
    let memory = builder.query(Query::GroupMemory);
    builder.offset_imm(memory, offset as i64)
}

impl ItemArray {
    fn own_element(self, builder: &mut Builder, layout: &Layout) -> (Value, Access) {
        let (start, item) = (address_at(builder, self.offset), layout.item_index(builder));
        let address = builder.offset(start, item, self.element_bytes.into());
        (address, Access::plain(Space::Private, self.element_bytes))
    }

    pub fn load(self, builder: &mut Builder, ty: Type, layout: &Layout) -> Value {
        let (address, access) = self.own_element(builder, layout);
        crate::edit::load_value(builder, ty, address, access)
    }

    /// Reads what another piece of code may have written for this work-item meanwhile.
    pub fn poll(self, builder: &mut Builder, ty: Type, layout: &Layout) -> Value {
        let (address, access) = self.own_element(builder, layout);
        builder.load(ty, address, Access { volatile: true, ..access })
    }

    pub fn store(self, builder: &mut Builder, value: Value, layout: &Layout) {
        let (address, access) = self.own_element(builder, layout);
        crate::edit::store_value(builder, address, value, access);
    }
}
