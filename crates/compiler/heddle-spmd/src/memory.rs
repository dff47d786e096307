//! Divides up the memory that a worker lends to a group.
//!
//! In order it holds the variables in local memory, the private objects, the values that cross
//! cuts, and the dynamic local memory.

use heddle_ir::abi::MEMORY_ALIGN;
use heddle_ir::{Access, Builder, Op, Query, Space, Type, Value};

use crate::Error;
use crate::layout::Layout;

const CACHE_LINE: u64 = 64;

/// The most that one group may need.
const LIMIT: u64 = 1 << 32;

#[derive(Default)]
pub struct GroupMemory {
    size: u64,
    /// The offset and size of each part that must be zero when the group starts.
    zeroed: Vec<(u64, u64)>,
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

    pub fn allocate_zeroed(&mut self, size: u64) -> u64 {
        let offset = self.allocate(size, 1);
        self.zeroed.push((offset, size));
        offset
    }

    pub fn allocate_zeroed_per_item(&mut self, ty: Type, layout: &Layout) -> ItemArray {
        let array = self.allocate_per_item(ty, layout);
        self.zeroed.push((array.offset, u64::from(layout.volume() * ty.bytes())));
        array
    }

    /// Emits what a group does first: it clears the parts that start as zero.
    pub fn clear(&self, builder: &mut Builder) {
        for &(offset, size) in &self.zeroed {
            let (zero, size) = (builder.int(Type::I8, 0), builder.int(Type::I64, size as i64));
            let start = address_at(builder, offset);
            builder.push(Op::MemFill, Type::VOID, &[start, zero, size]);
        }
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    /// Where the dynamic local memory starts. It is never zero, so that lanes that are off always
    /// have the first bytes to read.
    pub fn finish(&self) -> Result<u64, Error> {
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

    /// Copies the elements of all work-items at once.
    pub fn copy_to(self, builder: &mut Builder, other: ItemArray, layout: &Layout) {
        let [to, from] = [other, self].map(|array| address_at(builder, array.offset));
        let bytes = builder.int(Type::I64, (layout.volume() * self.element_bytes).into());
        builder.push(Op::MemCopy, Type::VOID, &[to, from, bytes]);
    }

    pub fn store(self, builder: &mut Builder, value: Value, layout: &Layout) {
        let (address, access) = self.own_element(builder, layout);
        crate::edit::store_value(builder, address, value, access);
    }
}
