//! Large blocks of memory, straight from the operating system.

use std::collections::VecDeque;
use std::ptr;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub(crate) const PAGE: usize = 4096;
const HUGE_PAGE: usize = 2 << 20;
const STAGGER_STEP: usize = PAGE + 256;
const STAGGERS: usize = 16;
/// The most freed blocks, and bytes in them, that are kept for reuse.
const SPARE_BLOCKS: usize = 8;
const SPARE_BYTES: usize = 128 << 20;

/// Array libraries free and allocate a temporary for each operation, and faulting in fresh pages
/// takes longer than most kernels. Nobody waits for this lock, so a fork may leave it held.
static SPARE: Mutex<VecDeque<Mapping>> = Mutex::new(VecDeque::new());

#[derive(Debug)]
pub(crate) struct Mapping {
    base: *mut u8,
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
fn stagger(align: usize) -> usize {
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    (COUNT.fetch_add(1, Relaxed) * 5 % STAGGERS * STAGGER_STEP).next_multiple_of(align)
}

impl Mapping {
    /// A zeroed block whose alignment is at most `PAGE`.
    pub fn new(size: usize, align: usize) -> Option<Mapping> {
        let offset = stagger(align);
        let used = size.checked_add(offset)?;
        // A last huge page is worth its waste only if a fair part of it is used.
        let huge = used.checked_add(HUGE_PAGE * 3 / 4)? / HUGE_PAGE * HUGE_PAGE;
        let boundary = if huge > 0 { HUGE_PAGE } else { PAGE };
        let mapped = used.max(huge).checked_add(boundary)?;
        let access = libc::PROT_READ | libc::PROT_WRITE;
        let kind = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
        // SAFETY: a new anonymous mapping disturbs nothing.
        let base = unsafe { libc::mmap(ptr::null_mut(), mapped, access, kind, -1, 0) };
        if base == libc::MAP_FAILED {
            return None;
        }
        let first = base.map_addr(|address| address.next_multiple_of(boundary));
        // SAFETY: the range lies within the mapping, and the advice changes no contents.
        unsafe { libc::madvise(first, huge, libc::MADV_HUGEPAGE) };
        Some(Mapping { base: base.cast(), mapped, start: first.wrapping_add(offset).cast(), size })
    }

    /// The block of this size that was recycled last, with whatever it held.
    pub fn reuse(size: usize) -> Option<Mapping> {
        let mut spare = SPARE.try_lock().ok()?;
        let index = spare.iter().position(|mapping| mapping.size == size)?;
        spare.remove(index)
    }

    pub fn recycle(self) {
        if let (true, Ok(mut spare)) = (self.size <= SPARE_BYTES, SPARE.try_lock()) {
            spare.push_front(self);
            spare.truncate(SPARE_BLOCKS);
            while spare.iter().map(|mapping| mapping.size).sum::<usize>() > SPARE_BYTES {
                spare.pop_back();
            }
        }
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: this is the whole mapping that `new` made.
        unsafe { libc::munmap(self.base.cast(), self.mapped) };
    }
}
