//! Which addresses the device knows, and as what.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};

use heddle_runtime::{LoadedProgram, Memory, lock, memory_size};

use crate::address::Address;
use crate::advice::Advice;
use crate::error::{Error, Result};
use crate::handle::{PoolId, fresh_number};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemoryKind {
    Device,
    Pooled {
        pool: PoolId,
        on_host: bool,
    },
    /// From a graph's allocation node.
    Graph,
    /// The elements of a CUDA array.
    Array,
    Managed,
    /// From `cudaHostAlloc`, with these flags.
    Pinned(u32),
    /// From `cudaHostRegister`, with these flags.
    Registered(u32),
    Variable {
        managed: bool,
    },
    /// Mappings of virtual memory that adjoin.
    Virtual {
        on_host: bool,
        access: Access,
    },
}

/// A `CUmemAccess_flags`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    None = 0,
    Read = 1,
    ReadAndWrite = 3,
}

/// Where memory would lie if the device were a GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Residence {
    /// The host's own, which the device does not know.
    Pageable,
    Pinned,
    Managed,
    Device,
}

impl Residence {
    pub fn is_host(self) -> bool {
        matches!(self, Residence::Pageable | Residence::Pinned)
    }
}

impl MemoryKind {
    pub fn residence(self) -> Residence {
        match self {
            MemoryKind::Managed | MemoryKind::Variable { managed: true } => Residence::Managed,
            MemoryKind::Pinned(_) | MemoryKind::Registered(_) => Residence::Pinned,
            MemoryKind::Pooled { on_host: true, .. }
            | MemoryKind::Virtual { on_host: true, .. } => Residence::Pinned,
            _ => Residence::Device,
        }
    }

    pub fn access(self) -> Access {
        if let MemoryKind::Virtual { access, .. } = self { access } else { Access::ReadAndWrite }
    }

    pub(crate) fn allows(self, writing: bool) -> bool {
        self.access() >= if writing { Access::ReadAndWrite } else { Access::Read }
    }

    /// Whether a [`Lease`] removes it from the table, so that a reset must leave it there.
    fn is_leased(self) -> bool {
        matches!(self, MemoryKind::Variable { .. } | MemoryKind::Virtual { .. })
    }

    fn is_owned(self) -> bool {
        !self.is_leased() && !matches!(self, MemoryKind::Registered(_))
    }
}

/// Its memory lasts while anything holds it, also after it is freed.
pub struct Allocation {
    pub kind: MemoryKind,
    /// Differs from that of every other allocation, past or future.
    pub id: usize,
    /// `CU_POINTER_ATTRIBUTE_SYNC_MEMOPS`: a synchronous copy or fill of this memory always waits.
    pub has_synchronous_copies: AtomicBool,
    pub advice: Mutex<Advice>,
    memory: Memory,
    /// Owns the memory of a variable.
    _program: Option<LoadedProgram>,
}

impl Allocation {
    pub fn start(&self) -> Address {
        self.memory.as_ptr() as Address
    }

    pub fn size(&self) -> usize {
        self.memory.size()
    }

    pub fn end(&self) -> Address {
        self.start() + self.size()
    }
}

#[derive(Default)]
pub struct Allocations(Mutex<Table>);

#[derive(Default)]
struct Table {
    by_start: BTreeMap<Address, Arc<Allocation>>,
    owned_bytes: u64,
    registered_bytes: usize,
}

impl Table {
    fn overlapping(&self, start: Address, end: Address) -> Option<&Arc<Allocation>> {
        let (_, last) = self.by_start.range(..end).next_back()?;
        (last.end() > start).then_some(last)
    }

    fn add(
        &mut self,
        memory: Memory,
        kind: MemoryKind,
        program: Option<LoadedProgram>,
    ) -> Arc<Allocation> {
        let allocation = Arc::new(Allocation {
            kind,
            id: fresh_number(),
            has_synchronous_copies: false.into(),
            advice: Mutex::default(),
            memory,
            _program: program,
        });
        if kind.is_owned() {
            self.owned_bytes += allocation.size() as u64;
        }
        self.by_start.insert(allocation.start(), Arc::clone(&allocation));
        allocation
    }
}

impl Allocations {
    /// The allocation that holds `address`.
    pub fn find(&self, address: Address) -> Option<Arc<Allocation>> {
        lock(&self.0).overlapping(address, address.checked_add(1)?).cloned()
    }

    pub fn free_bytes(&self) -> u64 {
        memory_size().saturating_sub(lock(&self.0).owned_bytes)
    }

    pub(crate) fn allocate(&self, size: usize, kind: MemoryKind) -> Result<Arc<Allocation>> {
        Error::MEMORY_ALLOCATION.unless(size as u64 <= self.free_bytes())?;
        let memory = match kind {
            MemoryKind::Pooled { .. } | MemoryKind::Graph => Memory::with_any_contents(size),
            // A GPU's fresh pages hold zeros, and programs count on that.
            _ => Memory::new(size),
        };
        Ok(self.add(memory.ok_or(Error::MEMORY_ALLOCATION)?, kind))
    }

    /// Adds the host's memory from `start` to `end`, which `borrow` gives.
    pub(crate) fn register(
        &self,
        (start, end): (Address, Address),
        flags: u32,
        borrow: impl FnOnce() -> Memory,
    ) -> Result {
        let mut table = lock(&self.0);
        match table.overlapping(start, end).map(|known| known.kind) {
            Some(MemoryKind::Registered(_)) => return Err(Error::HOST_MEMORY_ALREADY_REGISTERED),
            Some(_) => return Err(Error::INVALID_VALUE),
            None => {}
        }
        let mut memory = borrow();
        // The pieces may adjoin and be indexed as one array, so each counts as large as all.
        table.registered_bytes += memory.size();
        memory.count_as_piece_of(table.registered_bytes);
        table.add(memory, MemoryKind::Registered(flags), None);
        Ok(())
    }

    pub(crate) fn add(&self, memory: Memory, kind: MemoryKind) -> Arc<Allocation> {
        lock(&self.0).add(memory, kind, None)
    }

    pub(crate) fn add_variable(
        &self,
        memory: Memory,
        managed: bool,
        program: LoadedProgram,
    ) -> Arc<Allocation> {
        lock(&self.0).add(memory, MemoryKind::Variable { managed }, Some(program))
    }

    /// Takes out the allocation that starts here, if it fits.
    pub(crate) fn remove(
        &self,
        start: Address,
        fits: impl FnOnce(&Allocation) -> bool,
    ) -> Result<Arc<Allocation>> {
        let mut table = lock(&self.0);
        table.by_start.get(&start).filter(|found| fits(found)).ok_or(Error::INVALID_VALUE)?;
        let allocation = table.by_start.remove(&start).ok_or(Error::INVALID_VALUE)?;
        match allocation.kind {
            MemoryKind::Registered(_) => table.registered_bytes -= allocation.size(),
            kind if kind.is_owned() => table.owned_bytes -= allocation.size() as u64,
            _ => {}
        }
        Ok(allocation)
    }

    pub(crate) fn reset(&self) {
        let mut table = lock(&self.0);
        table.by_start.retain(|_, found| found.kind.is_leased());
        (table.owned_bytes, table.registered_bytes) = (0, 0);
    }
}

/// An allocation that the device knows until this is dropped.
pub(crate) struct Lease {
    pub table: Arc<Allocations>,
    pub allocation: Arc<Allocation>,
}

impl Drop for Lease {
    fn drop(&mut self) {
        _ = self.table.remove(self.allocation.start(), |found| found.id == self.allocation.id);
    }
}
