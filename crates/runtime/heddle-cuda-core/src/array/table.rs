//! The arrays and mipmaps that exist.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use heddle_ir::image::Format;
use heddle_runtime::lock;

use super::shape::ArrayShape;
use crate::address::Address;
use crate::allocation::{Allocations, Lease, MemoryKind};
use crate::error::{Error, Result, require};
use crate::handle::{ArrayId, MipmapId};

/// Its rows and slices lie side by side without gaps.
#[derive(Clone, Copy)]
pub struct Array {
    pub shape: ArrayShape,
    pub(crate) format: Format,
    pub(crate) start: Address,
}

impl Array {
    pub(crate) fn element_bytes(&self) -> usize {
        self.format.bytes() as usize
    }

    /// Bytes in a row, rows in a slice, and slices.
    pub(crate) fn extent_in_bytes(&self) -> [usize; 3] {
        let [width, height, depth] = self.shape.size();
        [width * self.element_bytes(), height, depth]
    }

    /// The address of `size` bytes that start `x` bytes into a row, and may run on through others.
    pub fn span(&self, [x, y]: [usize; 2], size: usize) -> Result<Address> {
        let [pitch, height, depth] = self.extent_in_bytes();
        require(x <= pitch && y < height && size <= (depth * height - y) * pitch - x)?;
        Ok(self.start + y * pitch + x)
    }
}

/// Owns an array's memory.
pub(crate) struct Entry {
    array: Array,
    /// A level is freed only with its mipmap.
    is_level: bool,
    _lease: Lease,
}

impl Entry {
    fn new(shape: ArrayShape, is_level: bool, table: &Arc<Allocations>) -> Result<Entry> {
        let format = shape.channels.format()?;
        let size = shape.size().iter().product::<usize>() * format.bytes() as usize;
        let allocation = table.allocate(size, MemoryKind::Array)?;
        let array = Array { shape, format, start: allocation.start() };
        Ok(Entry { array, is_level, _lease: Lease { table: Arc::clone(table), allocation } })
    }
}

#[derive(Default)]
pub struct Arrays(Mutex<Table>);

#[derive(Default)]
struct Table {
    arrays: BTreeMap<ArrayId, Entry>,
    mipmaps: BTreeMap<MipmapId, Vec<ArrayId>>,
}

impl Table {
    fn add(&mut self, entry: Entry) -> ArrayId {
        let id = ArrayId::fresh();
        self.arrays.insert(id, entry);
        id
    }
}

impl Arrays {
    pub fn get(&self, id: ArrayId) -> Result<Array> {
        let found = lock(&self.0).arrays.get(&id).map(|entry| entry.array);
        found.ok_or(Error::INVALID_RESOURCE_HANDLE)
    }

    /// From the largest on.
    pub fn levels(&self, id: MipmapId) -> Result<Vec<ArrayId>> {
        lock(&self.0).mipmaps.get(&id).cloned().ok_or(Error::INVALID_RESOURCE_HANDLE)
    }

    pub(crate) fn add(&self, shape: ArrayShape, table: &Arc<Allocations>) -> Result<ArrayId> {
        shape.check(false)?;
        let entry = Entry::new(shape, false, table)?;
        Ok(lock(&self.0).add(entry))
    }

    pub(crate) fn add_mipmap(
        &self,
        shape: ArrayShape,
        levels: u32,
        table: &Arc<Allocations>,
    ) -> Result<MipmapId> {
        shape.check(true)?;
        let entries = shape.levels(levels).map(|level| Entry::new(level, true, table));
        let (entries, id) = (entries.collect::<Result<Vec<_>>>()?, MipmapId::fresh());
        let mut all = lock(&self.0);
        let levels = entries.into_iter().map(|entry| all.add(entry)).collect();
        all.mipmaps.insert(id, levels);
        Ok(id)
    }

    pub(crate) fn remove(&self, id: ArrayId) -> Result<Entry> {
        let arrays = &mut lock(&self.0).arrays;
        require(arrays.get(&id).is_none_or(|entry| !entry.is_level))?;
        arrays.remove(&id).ok_or(Error::INVALID_RESOURCE_HANDLE)
    }

    pub(crate) fn remove_mipmap(&self, id: MipmapId) -> Result<Vec<Entry>> {
        let mut all = lock(&self.0);
        let levels = all.mipmaps.remove(&id).ok_or(Error::INVALID_RESOURCE_HANDLE)?;
        Ok(levels.iter().filter_map(|level| all.arrays.remove(level)).collect())
    }

    pub(crate) fn reset(&self) {
        *lock(&self.0) = Table::default();
    }
}
