//! The root of all state.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};

use heddle_runtime::{LargeObject, lock};

use crate::address::Address;
use crate::allocation::Allocations;
use crate::array::Arrays;
use crate::error::{Result, require};
use crate::event::Event;
use crate::graph::{Executable, Graphs};
use crate::graph_memory::GraphMemory;
use crate::handle::{EventId, ExecId};
use crate::health::Health;
use crate::heap::Heap;
use crate::pool::Pools;
use crate::settings::{Limit, Settings};
use crate::stream::Streams;
use crate::texture::Objects;
use crate::virtual_memory::VirtualMemory;

/// Locks are taken in the order of the fields, after that of an [`Executable`]. None but that is
/// held while work is submitted or waited for, since work may run on the spot.
#[derive(Default)]
pub struct Context {
    pub(super) streams: Mutex<Streams>,
    pub(super) events: Mutex<BTreeMap<EventId, Arc<Event>>>,
    pub(super) executables: Mutex<BTreeMap<ExecId, Arc<Mutex<Executable>>>>,
    graphs: Mutex<Graphs>,
    pub(super) graph_memory: Mutex<GraphMemory>,
    pools: Mutex<Pools>,
    heap: Mutex<Heap>,
    settings: Mutex<Settings>,
    pub(super) objects: Mutex<Objects>,
    /// It belongs to the device, and so outlasts a reset.
    virtual_memory: Mutex<VirtualMemory>,
    pub arrays: Arrays,
    pub allocations: Arc<Allocations>,
    pub health: Arc<Health>,
}

impl Context {
    pub fn graphs(&self) -> MutexGuard<'_, Graphs> {
        lock(&self.graphs)
    }

    pub fn graph_memory(&self) -> MutexGuard<'_, GraphMemory> {
        lock(&self.graph_memory)
    }

    pub fn pools(&self) -> MutexGuard<'_, Pools> {
        lock(&self.pools)
    }

    pub fn virtual_memory(&self) -> MutexGuard<'_, VirtualMemory> {
        lock(&self.virtual_memory)
    }

    pub fn settings(&self) -> MutexGuard<'_, Settings> {
        lock(&self.settings)
    }

    pub fn set_limit(&self, limit: Limit, value: usize) -> Result {
        limit.check(value)?;
        if limit == Limit::Heap && value != self.settings().limit(limit) {
            // The kernels that have been launched count on the old size.
            self.wait_for_all()?;
            let mut heap = lock(&self.heap);
            require(!heap.was_used)?;
            heap.large_block = LargeObject::of_size(value);
        }
        self.settings().limits[limit as usize] = value;
        Ok(())
    }

    /// A kernel's `malloc`.
    pub fn allocate_on_heap(&self, size: usize) -> Option<Address> {
        let limit = self.settings().limit(Limit::Heap);
        lock(&self.heap).allocate(size, limit)
    }

    /// A kernel's `free`. Says whether there was such a block.
    pub fn free_on_heap(&self, address: Address) -> bool {
        lock(&self.heap).free(address)
    }

    /// Waits for all work, and then drops everything but the modules, which have other owners.
    pub fn reset(&self) {
        _ = self.wait_for_all();
        clear(&self.streams);
        clear(&self.events);
        clear(&self.executables);
        clear(&self.graphs);
        clear(&self.graph_memory);
        clear(&self.pools);
        clear(&self.heap);
        clear(&self.settings);
        clear(&self.objects);
        self.arrays.reset();
        self.allocations.reset();
        self.health.reset();
    }

    pub(super) fn wait_for_all(&self) -> Result {
        let pending = lock(&self.streams).pending();
        self.health.wait(pending)
    }
}

fn clear<T: Default>(part: &Mutex<T>) {
    *lock(part) = T::default();
}
