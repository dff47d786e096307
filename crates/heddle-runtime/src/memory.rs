//! Memory that kernels can reach.

use std::alloc::{self, Layout};
use std::collections::BTreeMap;
use std::ptr;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use heddle_ir::abi::SMALL_OBJECT_BYTES;

const ALIGN: usize = 256;
const PAGE: usize = 4096;
const HUGE_PAGE: usize = 2 << 20;
/// From this size on, memory is mapped by itself and in huge pages.
const MAP_FROM: usize = HUGE_PAGE / 2;
/// Follows each allocation. GPUs forgive a small overrun, so programs that have one are common.
const SLACK: usize = 256;

static LARGE_OBJECTS: AtomicUsize = AtomicUsize::new(0);

/// Whether every live [`Memory`] is smaller than `SMALL_OBJECT_BYTES`.
pub(crate) fn all_objects_are_small() -> bool {
    LARGE_OBJECTS.load(Relaxed) == 0
}

/// A range of bytes that kernels may use.
#[derive(Debug)]
pub struct Memory {
    start: *mut u8,
    size: usize,
    origin: Origin,
}

#[derive(Debug)]
enum Origin {
    Heap(Layout),
    Mapped { base: *mut u8, size: usize },
    Borrowed,
}

// SAFETY: the bytes belong to no thread, and are reached only through raw pointers.
unsafe impl Send for Memory {}
// SAFETY: as for `Send`.
unsafe impl Sync for Memory {}

impl Memory {
    /// Zeroed memory, aligned to 256 bytes.
    pub fn new(size: usize) -> Option<Memory> {
        Memory::aligned(size, ALIGN)
    }

    /// Zeroed memory, aligned also to `align`, which is a power of two.
    pub fn aligned(size: usize, align: usize) -> Option<Memory> {
        let layout = Layout::from_size_align(size.checked_add(SLACK)?, align.max(ALIGN)).ok()?;
        let (start, origin) = if size >= MAP_FROM && align <= PAGE {
            map(layout)?
        } else {
            // SAFETY: the slack makes the size non-zero.
            (unsafe { alloc::alloc_zeroed(layout) }, Origin::Heap(layout))
        };
        (!start.is_null()).then(|| Memory::counted(start, size, origin))
    }

    /// Memory of the host program's own.
    ///
    /// # Safety
    /// The bytes must stay valid for as long as any work uses them.
    pub unsafe fn borrowed(start: *mut u8, size: usize) -> Memory {
        Memory::counted(start, size, Origin::Borrowed)
    }

    fn counted(start: *mut u8, size: usize, origin: Origin) -> Memory {
        if size as u64 >= SMALL_OBJECT_BYTES {
            LARGE_OBJECTS.fetch_add(1, Relaxed);
        }
        Memory { start, size, origin }
    }

    pub fn as_ptr(&self) -> *mut u8 {
        self.start
    }

    pub fn size(&self) -> usize {
        self.size
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        if self.size as u64 >= SMALL_OBJECT_BYTES {
            LARGE_OBJECTS.fetch_sub(1, Relaxed);
        }
        match self.origin {
            // SAFETY: `aligned` allocated it with this layout.
            Origin::Heap(layout) => unsafe { alloc::dealloc(self.start, layout) },
            // SAFETY: this is the whole mapping that `map` made.
            Origin::Mapped { base, size } => drop(unsafe { libc::munmap(base.cast(), size) }),
            Origin::Borrowed => {}
        }
    }
}

/// A different offset from the start of a huge page for each of 16 successive allocations. Without
/// it, element `i` of every large buffer would compete for one set of each cache, and a load from
/// one would seem to depend on a store to another.
fn stagger(align: usize) -> usize {
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    let turn = COUNT.fetch_add(1, Relaxed) * 5 % 16;
    (turn * (PAGE + ALIGN)).next_multiple_of(align)
}

fn map(layout: Layout) -> Option<(*mut u8, Origin)> {
    let offset = stagger(layout.align());
    let used = layout.size() + offset;
    // A last huge page is worth its waste only if a fair part of it is used.
    let huge = (used + HUGE_PAGE * 3 / 4) / HUGE_PAGE * HUGE_PAGE;
    let size = used.max(huge).checked_add(HUGE_PAGE)?;
    let (access, kind) =
        (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
    // SAFETY: a new anonymous mapping disturbs nothing.
    let base = unsafe { libc::mmap(ptr::null_mut(), size, access, kind, -1, 0) };
    if base == libc::MAP_FAILED {
        return None;
    }
    let base = base.cast::<u8>();
    let first = base.map_addr(|address| address.next_multiple_of(HUGE_PAGE));
    // SAFETY: the range lies within the mapping, and the advice changes no contents.
    unsafe { libc::madvise(first.cast(), huge, libc::MADV_HUGEPAGE) };
    Some((first.wrapping_add(offset), Origin::Mapped { base, size }))
}

/// Finds the range, of several that do not overlap, that holds an address.
#[derive(Debug)]
pub struct AddressMap<T> {
    ranges: BTreeMap<usize, (usize, T)>,
}

impl<T> AddressMap<T> {
    pub const fn new() -> Self {
        AddressMap { ranges: BTreeMap::new() }
    }

    pub fn insert(&mut self, start: usize, size: usize, value: T) {
        self.ranges.insert(start, (size, value));
    }

    /// Removes the range that starts exactly here.
    pub fn remove(&mut self, start: usize) -> Option<T> {
        self.ranges.remove(&start).map(|(_, value)| value)
    }

    /// The start, size and value of the range that holds `address`.
    pub fn find(&self, address: usize) -> Option<(usize, usize, &T)> {
        let (&start, (size, value)) = self.ranges.range(..=address).next_back()?;
        (address - start < *size).then_some((start, *size, value))
    }
}

impl<T> Default for AddressMap<T> {
    fn default() -> Self {
        AddressMap::new()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn memory_is_aligned_zeroed_and_writable_to_its_end() {
        for size in [0, 1, 1000, MAP_FROM - 1, MAP_FROM, 3 * HUGE_PAGE + 1] {
            for align in [1, 1024, PAGE, 4 * PAGE] {
                let memory = Memory::aligned(size, align).unwrap();
                assert_eq!(memory.as_ptr().addr() % align.max(ALIGN), 0);
                // SAFETY: the slack is allocated too, and nothing else uses this memory.
                let bytes = unsafe { std::slice::from_raw_parts_mut(memory.start, size + SLACK) };
                assert_eq!((bytes[0], bytes[size + SLACK - 1]), (0, 0));
                bytes[size + SLACK - 1] = 1;
            }
        }
    }

    #[test]
    fn an_impossible_size_is_refused() {
        assert!(Memory::new(1 << 60).is_none());
        assert!(Memory::new(usize::MAX).is_none());
    }

    #[test]
    fn a_large_object_is_known_while_it_lives() {
        // SAFETY: no work uses it.
        let large = unsafe { Memory::borrowed(ptr::dangling_mut(), SMALL_OBJECT_BYTES as usize) };
        assert!(!all_objects_are_small());
        drop(large);
        assert!(all_objects_are_small());
    }

    #[test]
    fn an_address_finds_only_the_range_that_holds_it() {
        let mut map = AddressMap::new();
        map.insert(100, 10, 'a');
        map.insert(110, 5, 'b');
        let found = [99, 100, 109, 110, 115].map(|address| map.find(address).map(|hit| *hit.2));
        assert_eq!(found, [None, Some('a'), Some('a'), Some('b'), None]);
        assert_eq!((map.remove(101), map.remove(100)), (None, Some('a')));
    }
}
