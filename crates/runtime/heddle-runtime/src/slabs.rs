//! Small blocks of memory, cut from slabs since a process may only have so many mappings.
//!
//! The books are kept on the host's heap, where no stray store of a kernel reaches them.

use std::collections::{BTreeMap, BTreeSet};
use std::ptr;
use std::sync::{Mutex, MutexGuard};

use crate::lock;
use crate::mapping::Mapping;

const SLAB_BYTES: usize = 4 << 20;
/// A GPU allocates in these units, so a program may overrun a block that far and never know.
const UNIT: usize = 512;
/// The most unused slabs that are kept.
const SPARE_SLABS: usize = 4;

static SLABS: Mutex<Slabs> = Mutex::new(Slabs::NONE);

/// No two slabs touch, since each has margins.
pub(crate) struct Slabs {
    by_start: BTreeMap<usize, Mapping>,
    /// The size of each free range, by its start. No two of them touch.
    free: BTreeMap<usize, usize>,
    /// The same as sizes and starts.
    free_by_size: BTreeSet<(usize, usize)>,
}

pub(crate) fn hold() -> MutexGuard<'static, Slabs> {
    lock(&SLABS)
}

impl Slabs {
    const NONE: Slabs =
        Slabs { by_start: BTreeMap::new(), free: BTreeMap::new(), free_by_size: BTreeSet::new() };

    /// Cuts from the smallest free range that is large enough.
    fn take(&mut self, size: usize) -> Option<usize> {
        let (room, start) = match self.free_by_size.range((size, 0)..).next() {
            Some(&(room, start)) => (room, start),
            None => {
                let slab = Mapping::of_small_pages(SLAB_BYTES)?;
                let start = slab.start.expose_provenance();
                self.by_start.insert(start, slab);
                (SLAB_BYTES, start)
            }
        };
        self.remove_free(start);
        if room > size {
            self.add_free(start + size, room - size);
        }
        Some(start)
    }

    fn give_back(&mut self, mut start: usize, mut size: usize) {
        size += self.remove_free(start + size);
        if let Some((&before, &room)) = self.free.range(..start).next_back()
            && before + room == start
        {
            (start, size) = (before, size + self.remove_free(before));
        }
        if size == SLAB_BYTES && self.free_by_size.range((size, 0)..).count() >= SPARE_SLABS {
            self.by_start.remove(&start);
        } else {
            self.add_free(start, size);
        }
    }

    fn add_free(&mut self, start: usize, size: usize) {
        self.free.insert(start, size);
        self.free_by_size.insert((size, start));
    }

    /// Gives the size of the free range that started here, or zero.
    fn remove_free(&mut self, start: usize) -> usize {
        let size = self.free.remove(&start).unwrap_or(0);
        self.free_by_size.remove(&(size, start));
        size
    }
}

/// A part of a slab, aligned to `UNIT`, with any contents.
#[derive(Debug)]
pub(crate) struct Piece {
    start: usize,
    size: usize,
}

impl Piece {
    /// The size must be neither zero nor larger than a slab.
    pub fn new(size: usize) -> Option<Piece> {
        debug_assert!((1..=SLAB_BYTES).contains(&size));
        let size = size.next_multiple_of(UNIT);
        Some(Piece { start: hold().take(size)?, size })
    }

    pub fn start(&self) -> *mut u8 {
        ptr::with_exposed_provenance_mut(self.start)
    }
}

impl Drop for Piece {
    fn drop(&mut self) {
        hold().give_back(self.start, self.size);
    }
}

#[test]
fn pieces_never_overlap_and_unused_slabs_are_given_up() {
    let (mut slabs, mut live) = (Slabs::NONE, Vec::new());
    for step in 0..4000 {
        let size = (step * 7919 % 251 + 1) * UNIT;
        live.push((slabs.take(size).unwrap(), size));
        if step % 3 == 0 {
            let (start, size) = live.swap_remove(step * 31 % live.len());
            slabs.give_back(start, size);
        }
    }
    let mut sorted = live.clone();
    sorted.sort_unstable();
    assert!(sorted.array_windows().all(|[(start, size), (next, _)]| start + size <= *next));
    assert!(slabs.by_start.len() > SPARE_SLABS);
    live.into_iter().for_each(|(start, size)| slabs.give_back(start, size));
    assert_eq!(slabs.by_start.len(), SPARE_SLABS);
    assert!(slabs.free.values().eq(&[SLAB_BYTES; SPARE_SLABS]));
}
