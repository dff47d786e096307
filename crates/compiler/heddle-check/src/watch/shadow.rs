//! Remembers the latest accesses to each word of memory, and finds those that clash.
//!
//! A cell holds its last write and two of the reads or atomics since. Two are enough: whoever
//! writes next can have made only one of them.

use std::num::NonZeroU32;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{SiteId, Who};

const PAGE: u64 = 1024;
const WORD: u64 = 4;

/// One access. The time is on the clock of its group.
#[derive(Clone, Copy, PartialEq)]
pub struct Stamp {
    pub who: Who,
    pub site: SiteId,
    pub time: NonZeroU32,
}

#[derive(Clone, Copy, Default)]
pub struct Use {
    pub writes: bool,
    pub is_atomic: bool,
}

impl Use {
    fn clashes_with(self, other: Use) -> bool {
        (self.writes || other.writes) && !(self.is_atomic && other.is_atomic)
    }
}

#[derive(Clone, Copy)]
struct Write {
    stamp: Stamp,
    /// A hash of the value, with `AGREED` in its lowest bit.
    value: u32,
}

/// Several work-items wrote this same value at once, which harms none of them.
const AGREED: u32 = 1;

/// Each list has an entry for each cell, or is empty until one is needed.
#[derive(Default)]
struct Page {
    /// Whether a cell is a byte rather than a word.
    is_split: bool,
    writes: Vec<Option<Write>>,
    others: [Vec<Option<Stamp>>; 2],
}

#[derive(Default)]
pub struct Shadow {
    pages: FxHashMap<u64, Page>,
}

/// What the cells that an access touches say about it.
#[derive(Default)]
pub struct CellHistory {
    /// An earlier access that this one races with.
    pub rival: Option<Stamp>,
    pub was_unwritten: bool,
}

impl Shadow {
    pub fn clear(&mut self) {
        for page in self.pages.values_mut() {
            page.writes.clear();
            page.others.iter_mut().for_each(Vec::clear);
        }
    }

    /// Forgets the past of memory that has been allocated anew.
    pub fn forget(&mut self, range: Range<u64>) {
        self.for_each_cell(range, |page, cell| {
            page.writes.get_mut(cell).map(Option::take);
            page.forget_others(cell);
        });
    }

    /// The stretches of a range that have never been written.
    pub fn unwritten(&self, range: Range<u64>) -> Vec<Range<u64>> {
        let mut stretches: Vec<Range<u64>> = Vec::new();
        for address in range.filter(|&address| !self.is_written(address)) {
            match stretches.last_mut() {
                Some(last) if last.end == address => last.end += 1,
                _ => stretches.push(address..address + 1),
            }
        }
        stretches
    }

    pub fn is_written(&self, address: u64) -> bool {
        let write = self.cell(address).and_then(|(page, cell)| page.writes.get(cell));
        write.is_some_and(Option::is_some)
    }

    /// The accesses that are remembered of an address.
    pub fn stamps(&self, address: u64) -> impl Iterator<Item = Stamp> {
        self.cell(address).into_iter().flat_map(|(page, cell)| {
            let write = page.writes.get(cell).copied().flatten().map(|write| write.stamp);
            write.into_iter().chain(page.others.iter().filter_map(move |list| *list.get(cell)?))
        })
    }

    fn cell(&self, address: u64) -> Option<(&Page, usize)> {
        let page = self.pages.get(&(address / PAGE))?;
        Some((page, (address % PAGE / if page.is_split { 1 } else { WORD }) as usize))
    }

    /// `is_before` tells whether an earlier access is sure to have happened before this one.
    pub fn record(
        &mut self,
        range: Range<u64>,
        stamp: Stamp,
        stored: u64,
        use_at: impl Fn(SiteId) -> Use,
        is_before: impl Fn(&Stamp) -> bool,
    ) -> CellHistory {
        let this = use_at(stamp.site);
        let value = (stored.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32 & !AGREED;
        let races =
            |earlier: &Stamp| use_at(earlier.site).clashes_with(this) && !is_before(earlier);
        let mut history = CellHistory::default();
        self.for_each_cell(range, |page, cell| {
            let write = page.writes.get(cell).copied().flatten();
            let others = page.others.each_ref().map(|list| list.get(cell).copied().flatten());
            let is_plain_write = this.writes && !this.is_atomic;
            let rival_write = write.filter(|write| races(&write.stamp));
            history.was_unwritten |= write.is_none();

            if let Some(agreeing) =
                rival_write.filter(|w| is_plain_write && w.value & !AGREED == value)
            {
                page.set_write(cell, Write { value: value | AGREED, ..agreeing });
                return;
            }
            let rival_write = rival_write.filter(|write| this.writes || write.value & AGREED == 0);
            let rival =
                rival_write.map(|write| write.stamp).or(others.into_iter().flatten().find(races));
            history.rival = history.rival.or(rival);

            if is_plain_write || this.writes && write.is_none() {
                page.set_write(cell, Write { stamp, value });
            }
            if is_plain_write {
                page.forget_others(cell);
            } else {
                let second = others[0].is_some_and(|first| !is_before(&first));
                let cells = page.cells();
                *entry(&mut page.others[usize::from(second)], cells, cell) = Some(stamp);
            }
        });
        history
    }

    fn for_each_cell(
        &mut self,
        Range { mut start, end }: Range<u64>,
        mut visit: impl FnMut(&mut Page, usize),
    ) {
        while start < end {
            let page = self.pages.entry(start / PAGE).or_default();
            let (from, to) = (start % PAGE, (start % PAGE + (end - start)).min(PAGE));
            if !page.is_split && (from | to) % WORD != 0 {
                page.split();
            }
            let cells = if page.is_split { from..to } else { from / WORD..to / WORD };
            cells.for_each(|cell| visit(page, cell as usize));
            start += to - from;
        }
    }
}

fn entry<T: Clone>(list: &mut Vec<Option<T>>, cells: usize, cell: usize) -> &mut Option<T> {
    if list.is_empty() {
        list.resize(cells, None);
    }
    &mut list[cell]
}

impl Page {
    fn cells(&self) -> usize {
        (if self.is_split { PAGE } else { PAGE / WORD }) as usize
    }

    fn set_write(&mut self, cell: usize, write: Write) {
        let cells = self.cells();
        *entry(&mut self.writes, cells, cell) = Some(write);
    }

    fn forget_others(&mut self, cell: usize) {
        for list in &mut self.others {
            list.get_mut(cell).map(Option::take);
        }
    }

    fn split(&mut self) {
        fn per_byte<T: Copy>(list: &mut Vec<T>) {
            *list = list.iter().flat_map(|&entry| [entry; WORD as usize]).collect();
        }
        per_byte(&mut self.writes);
        self.others.iter_mut().for_each(per_byte);
        self.is_split = true;
    }
}
