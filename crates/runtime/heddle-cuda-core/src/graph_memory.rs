//! The memory of graphs' allocation nodes.
//!
//! A node's *block* has one address for as long as any graph has the node. The block is *live* from
//! a launch that allocates it until it is freed, by a graph or by the host. As on a GPU, it counts
//! as *used* from that launch until it is trimmed while it is not live, or is dropped.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use crate::address::Address;
use crate::allocation::{Allocations, Lease, MemoryKind};
use crate::error::{Error, Result, require};
use crate::usage::Usage;

pub struct GraphBlock(Lease);

impl GraphBlock {
    pub fn start(&self) -> Address {
        self.0.allocation.start()
    }

    pub fn size(&self) -> usize {
        self.0.allocation.size()
    }
}

/// What one node of a launch does to its block.
#[derive(Clone)]
pub(crate) enum Change {
    Allocate(Arc<GraphBlock>),
    Free(Arc<GraphBlock>),
}

#[derive(Default)]
pub struct GraphMemory {
    blocks: BTreeMap<Address, Entry>,
    used: Usage,
    /// The bytes of the blocks that have been live, and so have pages.
    reserved: Usage,
}

struct Entry {
    block: Weak<GraphBlock>,
    size: usize,
    /// Set while the block is live, which keeps it beyond its graph.
    live: Option<Arc<GraphBlock>>,
    is_used: bool,
    has_pages: bool,
}

impl GraphMemory {
    /// The bytes that are used, and those that are reserved.
    pub fn usage(&mut self) -> (&mut Usage, &mut Usage) {
        self.forget_dropped();
        (&mut self.used, &mut self.reserved)
    }

    /// The blocks that are not live stop counting as used. They keep their pages.
    pub fn trim(&mut self) {
        for entry in self.blocks.values_mut().filter(|entry| entry.live.is_none()) {
            if std::mem::take(&mut entry.is_used) {
                self.used.subtract(entry.size);
            }
        }
    }

    /// The block that starts here.
    pub fn find(&self, start: Address) -> Result<Arc<GraphBlock>> {
        self.blocks.get(&start).and_then(|entry| entry.block.upgrade()).ok_or(Error::INVALID_VALUE)
    }

    pub(crate) fn add(&mut self, table: &Arc<Allocations>, size: usize) -> Result<Arc<GraphBlock>> {
        let allocation = table.allocate(size, MemoryKind::Graph)?;
        // The new block may have the address of a dropped one.
        self.forget_dropped();
        let block = Arc::new(GraphBlock(Lease { table: Arc::clone(table), allocation }));
        let entry = Entry {
            block: Arc::downgrade(&block),
            size,
            live: None,
            is_used: false,
            has_pages: false,
        };
        self.blocks.insert(block.start(), entry);
        Ok(block)
    }

    /// Ends the life of the block that starts here.
    pub(crate) fn free(&mut self, start: Address) -> Option<Arc<GraphBlock>> {
        self.blocks.get_mut(&start)?.live.take()
    }

    /// Makes all the changes of a launch, or none. With `frees_first`, a block may still be live
    /// from the launch before.
    pub(crate) fn apply(&mut self, changes: &[Change], frees_first: bool) -> Result {
        let mut lives = BTreeMap::new();
        for change in changes {
            let (Change::Allocate(block) | Change::Free(block)) = change;
            let allocates = matches!(change, Change::Allocate(_));
            let before =
                self.blocks.get(&block.start()).ok_or(Error::INVALID_VALUE)?.live.is_some();
            let was_live = lives.insert(block.start(), allocates).unwrap_or(before);
            require(if allocates { frees_first || !was_live } else { was_live })?;
        }
        for change in changes {
            match change {
                Change::Allocate(block) => self.make_live(block),
                Change::Free(block) => drop(self.free(block.start())),
            }
        }
        Ok(())
    }

    fn make_live(&mut self, block: &Arc<GraphBlock>) {
        let Some(entry) = self.blocks.get_mut(&block.start()) else { return };
        entry.live = Some(Arc::clone(block));
        if !std::mem::replace(&mut entry.is_used, true) {
            self.used.add(entry.size);
        }
        if !std::mem::replace(&mut entry.has_pages, true) {
            self.reserved.add(entry.size);
        }
    }

    fn forget_dropped(&mut self) {
        for (_, entry) in self.blocks.extract_if(.., |_, entry| entry.block.strong_count() == 0) {
            if entry.is_used {
                self.used.subtract(entry.size);
            }
            if entry.has_pages {
                self.reserved.subtract(entry.size);
            }
        }
    }
}
