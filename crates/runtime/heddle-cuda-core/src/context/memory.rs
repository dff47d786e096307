//! Allocating and freeing, at once or in a stream's order.

use std::sync::Arc;

use heddle_runtime::{Memory, Work, lock};

use super::state::Context;
use crate::address::Address;
use crate::allocation::{Access, MemoryKind};
use crate::capture::Capture;
use crate::command::Command;
use crate::error::{Error, Result, require};
use crate::handle::{PoolId, StreamId};
use crate::pool::MemorySide;
use crate::stream::Destination;

impl Context {
    /// The bytes that neither an allocation nor a block of virtual memory has taken.
    pub fn free_bytes(&self) -> u64 {
        self.allocations.free_bytes().saturating_sub(self.virtual_memory().bytes())
    }

    /// An empty allocation is the null pointer.
    pub fn allocate(&self, size: usize, kind: MemoryKind) -> Result<Address> {
        self.refuse_under_capture()?;
        if size == 0 { Ok(0) } else { Ok(self.allocations.allocate(size, kind)?.start()) }
    }

    /// Frees an allocation of a kind that fits. It waits for all work, since any may use the memory.
    pub fn free(&self, start: Address, fits: impl Fn(MemoryKind) -> bool) -> Result {
        if start == 0 {
            return Ok(());
        }
        self.refuse_under_capture()?;
        let _kept = self.release(start, fits)?;
        self.wait_for_all()
    }

    /// Lets the device use memory of the host's own.
    ///
    /// # Safety
    /// The bytes must stay valid until they are freed here.
    #[expect(unsafe_code)]
    pub unsafe fn register(&self, start: Address, size: usize, flags: u32) -> Result {
        let end = start.checked_add(size).ok_or(Error::INVALID_VALUE)?;
        require(start != 0 && size != 0)?;
        self.refuse_under_capture()?;
        // SAFETY: the caller's promise, and freeing waits for all work.
        let borrow = || unsafe { Memory::borrowed(start as *mut u8, size) };
        self.allocations.register((start, end), flags, borrow)
    }

    /// It waits for all work, since any may use the memory.
    pub fn unmap(&self, start: Address, size: usize) -> Result {
        self.refuse_under_capture()?;
        self.wait_for_all()?;
        self.virtual_memory().unmap(start, size, &self.allocations)
    }

    /// It waits for all work unless it grants full access, since running work may lose its own.
    pub fn set_access(
        &self,
        start: Address,
        size: usize,
        from: MemorySide,
        access: Access,
    ) -> Result {
        if access != Access::ReadAndWrite {
            self.wait_for_all()?;
        }
        self.virtual_memory().set_access((start, size), (from, access), &self.allocations)
    }

    /// The memory is there at once, unless the stream is being captured.
    pub fn allocate_in(&self, stream: StreamId, pool: PoolId, size: usize) -> Result<Address> {
        let on_host = self.pools().get(pool)?.location == MemorySide::Host;
        match lock(&self.streams).destination(stream)? {
            _ if size == 0 => return Ok(0),
            Destination::Graph(_) if on_host => {
                return Err(Error::unsupported("host memory in graphs"));
            }
            Destination::Graph(capture) => return self.capture_allocation(capture, stream, size),
            Destination::Queue(_) => {}
        }
        let mut pools = self.pools();
        let counts = pools.get(pool)?;
        Error::MEMORY_ALLOCATION.unless(counts.has_room_for(size))?;
        let allocation = self.allocations.allocate(size, MemoryKind::Pooled { pool, on_host })?;
        counts.note_allocated(size);
        Ok(allocation.start())
    }

    pub fn free_in(&self, stream: StreamId, start: Address) -> Result {
        let command = || (start != 0).then(|| self.free_command(start)).transpose();
        if let Some(turn) = self.capture_or_turn(stream, command)?
            && start != 0
        {
            let fits = |kind| {
                matches!(kind, MemoryKind::Device | MemoryKind::Pooled { .. } | MemoryKind::Graph)
            };
            let kept = self.release(start, fits)?;
            turn.submit(Work::none().keeping(kept));
        }
        Ok(())
    }

    /// The command of an allocation node, and the address that it gives at each launch.
    pub fn allocation_command(&self, size: usize) -> Result<(Command, Address)> {
        require(size != 0)?;
        let block = self.graph_memory().add(&self.allocations, size)?;
        let start = block.start();
        Ok((Command::Allocate(block), start))
    }

    /// The command of a free node. A graph can free only what a graph allocates.
    pub fn free_command(&self, start: Address) -> Result<Command> {
        self.graph_memory().find(start).map(Command::Free)
    }

    /// A captured loop that allocates and frees on each trip needs the memory of only one.
    fn capture_allocation(
        &self,
        capture: &mut Capture,
        stream: StreamId,
        size: usize,
    ) -> Result<Address> {
        let spare = self.graphs().spare_block(capture.graph, capture.frontier(stream), size);
        let (command, start) = match spare {
            Some(block) => (Command::Allocate(Arc::clone(&block)), block.start()),
            None => self.allocation_command(size)?,
        };
        self.add_captured(capture, stream, command).map(|()| start)
    }

    /// Ends an allocation, and gives what keeps its memory meanwhile.
    fn release(&self, start: Address, fits: impl Fn(MemoryKind) -> bool) -> Result<Box<dyn Send>> {
        if fits(MemoryKind::Graph)
            && let Some(block) = self.graph_memory().free(start)
        {
            return Ok(Box::new(block));
        }
        let allocation = self
            .allocations
            .remove(start, |found| found.kind != MemoryKind::Graph && fits(found.kind))?;
        self.pools().note_freed(&allocation);
        Ok(Box::new(allocation))
    }
}
