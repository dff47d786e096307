//! Memory pools. A pool only counts: `heddle-runtime` does the reusing, below all of them.

use std::collections::BTreeMap;

use crate::allocation::{Allocation, MemoryKind};
use crate::error::{Error, Result, require};
use crate::handle::PoolId;
use crate::usage::Usage;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemorySide {
    Device,
    Host,
}

pub struct MemoryPool {
    pub location: MemorySide,
    /// The most bytes that may be in use at once.
    pub max_size: Option<u64>,
    /// Whether the device has been given access to a pool of the host's memory.
    pub is_shared_with_device: bool,
    /// The three settings that say when a GPU may reuse memory.
    pub reuse_policies: [i32; 3],
    pub release_threshold: u64,
    pub used: Usage,
    /// As much as is used, but with a high-water mark of its own.
    pub reserved: Usage,
}

impl MemoryPool {
    pub fn new(location: MemorySide, max_size: Option<u64>) -> MemoryPool {
        MemoryPool {
            location,
            max_size,
            is_shared_with_device: false,
            reuse_policies: [1; 3],
            release_threshold: 0,
            used: Usage::default(),
            reserved: Usage::default(),
        }
    }

    pub fn is_accessible_from(&self, location: MemorySide) -> bool {
        location == self.location || location == MemorySide::Device && self.is_shared_with_device
    }

    /// Only the device's access to the host's memory can change.
    pub fn set_access(&mut self, from: MemorySide, allowed: bool) -> Result {
        if (self.location, from) == (MemorySide::Host, MemorySide::Device) {
            self.is_shared_with_device = allowed;
        }
        Error::INVALID_DEVICE.unless(self.is_accessible_from(from) == allowed)
    }

    pub(crate) fn has_room_for(&self, size: usize) -> bool {
        self.max_size.is_none_or(|most| self.used.current.saturating_add(size as u64) <= most)
    }

    pub(crate) fn note_allocated(&mut self, size: usize) {
        self.used.add(size);
        self.reserved.add(size);
    }
}

pub struct Pools {
    all: BTreeMap<PoolId, MemoryPool>,
    current: PoolId,
}

impl Default for Pools {
    fn default() -> Self {
        let all = BTreeMap::from([(PoolId::DEFAULT, MemoryPool::new(MemorySide::Device, None))]);
        Pools { all, current: PoolId::DEFAULT }
    }
}

impl Pools {
    pub fn add(&mut self, pool: MemoryPool) -> PoolId {
        let id = PoolId::fresh();
        self.all.insert(id, pool);
        id
    }

    pub fn get(&mut self, id: PoolId) -> Result<&mut MemoryPool> {
        self.all.get_mut(&id).ok_or(Error::INVALID_VALUE)
    }

    /// Its allocations stay valid.
    pub fn destroy(&mut self, id: PoolId) -> Result {
        require(id != PoolId::DEFAULT && self.all.remove(&id).is_some())?;
        if self.current == id {
            self.current = PoolId::DEFAULT;
        }
        Ok(())
    }

    /// The pool of an allocation that names none.
    pub fn current(&self) -> PoolId {
        self.current
    }

    pub fn set_current(&mut self, id: PoolId) -> Result {
        require(self.get(id)?.location == MemorySide::Device)?;
        self.current = id;
        Ok(())
    }

    pub(crate) fn note_freed(&mut self, allocation: &Allocation) {
        if let MemoryKind::Pooled { pool, .. } = allocation.kind
            && let Some(pool) = self.all.get_mut(&pool)
        {
            pool.used.subtract(allocation.size());
            pool.reserved.subtract(allocation.size());
        }
    }
}
