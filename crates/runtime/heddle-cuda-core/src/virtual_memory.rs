//! Reserved addresses, the blocks of memory that are mapped there, and who may use them.
//!
//! The table of allocations knows each *run*: mappings that adjoin and are alike. So one copy or
//! one array may span many mappings.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use heddle_runtime::{Memory, memory_size};

use crate::address::Address;
use crate::address_space::Pages;
use crate::allocation::{Access, Allocations, Lease, MemoryKind};
use crate::error::{Error, Result, require};
use crate::handle::BlockId;
use crate::pool::MemorySide;

/// Every size, address and offset is a multiple of this.
pub const GRANULARITY: usize = 2 << 20;

/// Memory from `cuMemCreate`. It ends when the program has released it and it is mapped nowhere.
struct Block {
    pages: Pages,
    location: MemorySide,
    holds: usize,
}

struct Mapping {
    end: Address,
    block: BlockId,
    /// By [`MemorySide`].
    access: [Access; 2],
}

#[derive(Default)]
pub struct VirtualMemory {
    reservations: BTreeMap<Address, Pages>,
    blocks: BTreeMap<BlockId, Block>,
    mappings: BTreeMap<Address, Mapping>,
    runs: Vec<Lease>,
}

fn whole_units(start: Address, size: usize) -> Result<Range<Address>> {
    require(size != 0 && (start | size).is_multiple_of(GRANULARITY))?;
    Ok(start..start.checked_add(size).ok_or(Error::INVALID_VALUE)?)
}

impl VirtualMemory {
    pub fn reserve(&mut self, size: usize, align: usize, wanted: Address) -> Result<Address> {
        whole_units(wanted, size).and(require(align == 0 || align.is_power_of_two()))?;
        let pages = Pages::reserve(size, align.max(GRANULARITY), wanted)?;
        let start = pages.range().start;
        self.reservations.insert(start, pages);
        Ok(start)
    }

    /// The range may be several reservations that adjoin.
    pub fn unreserve(&mut self, start: Address, size: usize) -> Result {
        let range = whole_units(start, size)?;
        let pieces = self.reservations.range(range.clone()).map(|(_, pages)| pages.range());
        require(tile(pieces, &range) && !self.is_any_mapped(&range))?;
        self.reservations.retain(|start, _| !range.contains(start));
        Ok(())
    }

    pub fn create(&mut self, size: usize, location: MemorySide) -> Result<BlockId> {
        whole_units(0, size)?;
        Error::MEMORY_ALLOCATION
            .unless(size as u64 <= memory_size().saturating_sub(self.bytes()))?;
        let id = BlockId::fresh();
        self.blocks.insert(id, Block { pages: Pages::shared(size)?, location, holds: 1 });
        Ok(id)
    }

    /// The total size of all blocks.
    pub fn bytes(&self) -> u64 {
        self.blocks.values().map(|block| block.pages.range().len() as u64).sum()
    }

    pub fn location(&mut self, id: BlockId) -> Result<MemorySide> {
        self.held(id).map(|block| block.location)
    }

    /// Holds the block that is mapped at an address once more.
    pub fn retain(&mut self, address: Address) -> Result<BlockId> {
        let id = self.mapping_at(address)?.block;
        self.blocks.entry(id).and_modify(|block| block.holds += 1);
        Ok(id)
    }

    pub fn release(&mut self, id: BlockId) -> Result {
        self.held(id)?.holds -= 1;
        self.drop_if_unused(id);
        Ok(())
    }

    /// Nothing may use the addresses until access is granted.
    pub fn map(&mut self, start: Address, size: usize, id: BlockId, offset: usize) -> Result {
        let range = whole_units(start, size)?;
        let available = self.held(id)?.pages.range().len();
        require(whole_units(offset, size)?.end <= available && !self.is_any_mapped(&range))?;
        for (pages, part) in self.parts(&range)? {
            pages.show(&part, &self.blocks[&id].pages, offset + (part.start - start))?;
        }
        self.mappings
            .insert(start, Mapping { end: range.end, block: id, access: [Access::None; 2] });
        Ok(())
    }

    pub fn access(&self, address: Address, from: MemorySide) -> Result<Access> {
        self.mapping_at(address).map(|mapping| mapping.access[from as usize])
    }

    /// No work may be using the range.
    pub(crate) fn unmap(
        &mut self,
        start: Address,
        size: usize,
        table: &Arc<Allocations>,
    ) -> Result {
        let range = self.whole_mappings(start, size)?;
        self.parts(&range)?.iter().try_for_each(|(pages, part)| pages.hide(part))?;
        for (_, mapping) in Vec::from_iter(self.mappings.extract_if(range, |_, _| true)) {
            self.drop_if_unused(mapping.block);
        }
        self.update_runs(table);
        Ok(())
    }

    /// No running work may need an access that this withdraws.
    pub(crate) fn set_access(
        &mut self,
        (start, size): (Address, usize),
        (from, access): (MemorySide, Access),
        table: &Arc<Allocations>,
    ) -> Result {
        let range = self.whole_mappings(start, size)?;
        for (_, mapping) in self.mappings.range_mut(range.clone()) {
            mapping.access[from as usize] = access;
        }
        for (&start, mapping) in self.mappings.range(range) {
            // The values of `Access` are also those of `mprotect`'s flags.
            let protection = mapping.access[0].max(mapping.access[1]) as i32;
            let parts = self.parts(&(start..mapping.end))?;
            parts.iter().try_for_each(|(pages, part)| pages.protect(part, protection))?;
        }
        self.update_runs(table);
        Ok(())
    }

    #[expect(unsafe_code)]
    fn update_runs(&mut self, table: &Arc<Allocations>) {
        let mut wanted: Vec<(Range<Address>, MemoryKind)> = Vec::new();
        for (&start, mapping) in &self.mappings {
            let on_host = self.blocks[&mapping.block].location == MemorySide::Host;
            let kind =
                MemoryKind::Virtual { on_host, access: mapping.access[0].max(mapping.access[1]) };
            match wanted.last_mut() {
                Some((run, same)) if run.end == start && *same == kind => run.end = mapping.end,
                _ => wanted.push((start..mapping.end, kind)),
            }
        }
        // The stale runs leave the table only at the end, and the new ones enter it from the top
        // down. So another thread finds each address that stays mapped at every moment.
        let stale = self.runs.extract_if(.., |Lease { allocation, .. }| {
            let known = (allocation.start()..allocation.end(), allocation.kind);
            wanted.extract_if(.., |run| *run == known).count() == 0
        });
        let _stale = Vec::from_iter(stale);
        for (run, kind) in wanted.into_iter().rev() {
            // SAFETY: the addresses stay mapped until all work has ended and the run is taken back.
            let memory = unsafe { Memory::borrowed(run.start as *mut u8, run.len()) };
            self.runs.push(Lease { table: Arc::clone(table), allocation: table.add(memory, kind) });
        }
    }

    /// The reservations that a range lies in, each with its part.
    fn parts(&self, range: &Range<Address>) -> Result<Vec<(&Pages, Range<Address>)>> {
        let clip =
            |pages: &Pages| pages.range().start.max(range.start)..pages.range().end.min(range.end);
        let all = self.reservations.values().map(|pages| (pages, clip(pages)));
        let parts = Vec::from_iter(all.filter(|(_, part)| !part.is_empty()));
        require(tile(parts.iter().map(|(_, part)| part.clone()), range)).map(|()| parts)
    }

    fn whole_mappings(&self, start: Address, size: usize) -> Result<Range<Address>> {
        let range = whole_units(start, size)?;
        let pieces = self.mappings.range(range.clone()).map(|(&start, it)| start..it.end);
        require(tile(pieces, &range)).map(|()| range)
    }

    fn is_any_mapped(&self, range: &Range<Address>) -> bool {
        self.mappings.range(..range.end).next_back().is_some_and(|(_, it)| it.end > range.start)
    }

    fn mapping_at(&self, address: Address) -> Result<&Mapping> {
        let before = self.mappings.range(..=address).next_back().map(|(_, mapping)| mapping);
        before.filter(|mapping| address < mapping.end).ok_or(Error::INVALID_VALUE)
    }

    fn held(&mut self, id: BlockId) -> Result<&mut Block> {
        self.blocks.get_mut(&id).filter(|block| block.holds > 0).ok_or(Error::INVALID_VALUE)
    }

    fn drop_if_unused(&mut self, id: BlockId) {
        if self.held(id).is_err() && self.mappings.values().all(|mapping| mapping.block != id) {
            self.blocks.remove(&id);
        }
    }
}

/// Whether the pieces, which are in order, make up exactly `whole`.
fn tile(mut pieces: impl Iterator<Item = Range<Address>>, whole: &Range<Address>) -> bool {
    let end = pieces.try_fold(whole.start, |at, piece| (piece.start == at).then_some(piece.end));
    end == Some(whole.end)
}
