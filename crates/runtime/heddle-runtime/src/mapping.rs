//! Large blocks of memory, straight from the operating system.
//!
//! A block has a margin on either side and a gap beyond that. A GPU forgives a near miss, such as a
//! stencil's row before the first, so real programs have them; a far one faults.

use std::collections::VecDeque;
use std::ffi::{c_int, c_void};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::zone::{Spacing, Zone};

/// A multiple of every size that the system's pages may have.
pub(crate) const PAGE: usize = if cfg!(target_arch = "x86_64") { 4 << 10 } else { 64 << 10 };
const HUGE_PAGE: usize = 2 << 20;
const STAGGER_STEP: usize = 4096 + 256;
const STAGGERS: usize = 16;
/// A margin is an eighth of its block, but at least this and at most a huge page.
const LEAST_MARGIN: usize = 64 << 10;
const GAP: usize = 64 << 20;
/// Linux allows a process 65,530 mappings, but counts like neighbours as one. So once this many
/// blocks exist, those below `ALWAYS_APART` get no gap and no huge pages.
const MOST_APART: usize = 8192;
const ALWAYS_APART: usize = 16 << 20;
/// The most freed blocks, and bytes in them, that are kept for reuse.
const SPARE_BLOCKS: usize = 8;
const SPARE_BYTES: usize = 256 << 20;
/// From this size on, two system calls are worth making a spare block fault when it is used.
const LOCK_FROM: usize = 1 << 20;

/// Array libraries free and allocate a temporary for each operation, and faulting in fresh pages
/// takes longer than most kernels. Nobody waits for this lock, so a fork may leave it held.
static SPARE: Mutex<VecDeque<Mapping>> = Mutex::new(VecDeque::new());
static MAPPINGS: AtomicUsize = AtomicUsize::new(0);

#[derive(Debug)]
pub(crate) struct Mapping {
    base: *mut c_void,
    mapped: usize,
    /// The block within the mapping.
    pub start: *mut u8,
    size: usize,
}

// SAFETY: the pages belong to no thread.
unsafe impl Send for Mapping {}

/// A different offset for each of several successive blocks. Without it, element `i` of every
/// large buffer would compete for one set of each cache, and a load from one would seem to depend
/// on a store to another.
fn stagger() -> usize {
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    COUNT.fetch_add(1, Relaxed) * 5 % STAGGERS * STAGGER_STEP
}

fn is_crowded(size: usize) -> bool {
    size < ALWAYS_APART && MAPPINGS.load(Relaxed) >= MOST_APART
}

impl Mapping {
    /// A zeroed block.
    pub fn new(size: usize, align: usize) -> Option<Mapping> {
        let offset = stagger();
        let used = size.checked_add(offset + align)?;
        // A last huge page is worth its waste only if a fair part of it is used.
        let huge = used.checked_add(HUGE_PAGE * 3 / 4)? / HUGE_PAGE * HUGE_PAGE;
        let huge = if is_crowded(size) { 0 } else { huge };
        let mut mapping = Mapping::map(used, if huge > 0 { HUGE_PAGE } else { PAGE })?;
        // SAFETY: the range lies within the mapping, and the advice changes no contents.
        unsafe { libc::madvise(mapping.start.cast(), huge, libc::MADV_HUGEPAGE) };
        mapping.start = mapping.start.map_addr(|first| (first + offset).next_multiple_of(align));
        mapping.size = size;
        Some(mapping)
    }

    /// A zeroed block that takes memory only as it is used.
    pub fn of_small_pages(size: usize) -> Option<Mapping> {
        Mapping::map(size, PAGE)
    }

    /// The block is whole pages of this size.
    fn map(size: usize, page: usize) -> Option<Mapping> {
        let margin = (size / 8).clamp(LEAST_MARGIN, HUGE_PAGE).next_multiple_of(PAGE);
        let mapped = size.checked_next_multiple_of(page)?.checked_add(2 * margin)?;
        let gap = if is_crowded(size) { 0 } else { GAP };
        let map =
            || Zone::for_size(size).map(mapped, Spacing { gap, lead: margin, boundary: page });
        let base = map().or_else(|| {
            SPARE.try_lock().ok()?.clear();
            map()
        })?;
        MAPPINGS.fetch_add(1, Relaxed);
        Some(Mapping { base, mapped, start: base.wrapping_add(margin).cast(), size })
    }

    /// The block of about this size that was recycled last, with whatever it held.
    pub fn reuse(size: usize, align: usize) -> Option<Mapping> {
        let fits = |spare: &Mapping| {
            spare.size.checked_sub(size).is_some_and(|waste| waste <= size / 8)
                && spare.start.addr().is_multiple_of(align)
        };
        let mut spare = SPARE.try_lock().ok()?;
        let index = spare.iter().position(fits)?;
        spare.remove(index).filter(|mapping| mapping.allow(libc::PROT_READ | libc::PROT_WRITE))
    }

    pub fn recycle(self) {
        if self.size <= SPARE_BYTES
            && self.allow(libc::PROT_NONE)
            && let Ok(mut spare) = SPARE.try_lock()
        {
            spare.push_front(self);
            spare.truncate(SPARE_BLOCKS);
            while spare.iter().map(|mapping| mapping.size).sum::<usize>() > SPARE_BYTES {
                spare.pop_back();
            }
        }
    }

    /// Locks or unlocks a spare block, which keeps its pages. Says whether that worked.
    fn allow(&self, access: c_int) -> bool {
        // SAFETY: this is the whole mapping, and nothing may use it while it is spare.
        self.size < LOCK_FROM || unsafe { libc::mprotect(self.base, self.mapped, access) } == 0
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        MAPPINGS.fetch_sub(1, Relaxed);
        // SAFETY: this is the whole mapping that `map` made.
        unsafe { libc::munmap(self.base, self.mapped) };
    }
}
