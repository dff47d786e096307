//! Memory that kernels can reach. None of it lies on the host's heap.

use std::collections::BTreeMap;

use crate::LargeObject;
use crate::mapping::Mapping;
use crate::slabs::Piece;

const ALIGN: usize = 256;
/// From this size on, memory is mapped by itself.
const MAP_FROM: usize = 128 << 10;
/// Follows each allocation. GPUs forgive a small overrun, so programs that have one are common.
const SLACK: usize = 256;

/// A range of bytes that kernels may use.
#[derive(Debug)]
pub struct Memory {
    start: *mut u8,
    size: usize,
    backing: Backing,
    large: Option<LargeObject>,
}

#[derive(Debug)]
enum Backing {
    Slab { _piece: Piece },
    Mapped(Mapping),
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

    /// Like [`Memory::new`], but quicker for taking over recently freed memory as it is.
    pub fn with_any_contents(size: usize) -> Option<Memory> {
        Memory::allocate(size, ALIGN).map(|(memory, _)| memory)
    }

    /// Zeroed memory, aligned also to `align`, which is a power of two.
    pub fn aligned(size: usize, align: usize) -> Option<Memory> {
        let (memory, is_fresh) = Memory::allocate(size, align.max(ALIGN))?;
        if !is_fresh {
            // SAFETY: the slack is allocated too, and nothing else has this memory yet.
            unsafe { memory.start.write_bytes(0, size + SLACK) };
        }
        Some(memory)
    }

    /// Also says whether its pages are fresh, and so hold zeros.
    fn allocate(size: usize, align: usize) -> Option<(Memory, bool)> {
        let needed = size.checked_add(SLACK)?;
        let (start, backing, is_fresh) = if size.max(align) < MAP_FROM {
            let piece = Piece::new(needed + align - ALIGN)?;
            let start = piece.start().map_addr(|address| address.next_multiple_of(align));
            (start, Backing::Slab { _piece: piece }, false)
        } else if let Some(mapping) = Mapping::reuse(needed, align) {
            (mapping.start, Backing::Mapped(mapping), false)
        } else {
            let mapping = Mapping::new(needed, align)?;
            (mapping.start, Backing::Mapped(mapping), true)
        };
        Some((Memory::counted(start, size, backing), is_fresh))
    }

    /// Memory of the host program's own.
    ///
    /// # Safety
    /// The bytes must stay valid for as long as any work uses them.
    pub unsafe fn borrowed(start: *mut u8, size: usize) -> Memory {
        Memory::counted(start, size, Backing::Borrowed)
    }

    fn counted(start: *mut u8, size: usize, backing: Backing) -> Memory {
        if heddle_check::session::is_active() {
            heddle_check::allocations::add(start as u64..start as u64 + size as u64);
        }
        Memory { start, size, backing, large: LargeObject::at(start.addr(), size) }
    }

    /// Notes that kernels may use it as a piece of an object of up to `size` bytes.
    pub fn count_as_piece_of(&mut self, size: usize) {
        self.large = LargeObject::of_size(size.max(self.size));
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
        let freed = Freed(std::mem::replace(&mut self.backing, Backing::Borrowed));
        if heddle_check::session::is_active() {
            let start = self.start as u64;
            heddle_check::allocations::free(start..start + self.size as u64, Box::new(freed));
        }
    }
}

/// The bytes of a [`Memory`] that has ended. Dropping this gives them back.
struct Freed(Backing);

impl Drop for Freed {
    fn drop(&mut self) {
        if let Backing::Mapped(mapping) = std::mem::replace(&mut self.0, Backing::Borrowed) {
            mapping.recycle();
        }
    }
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
    use crate::mapping::PAGE;

    #[test]
    fn memory_is_aligned_zeroed_and_writable_to_its_end() {
        for size in [0, 1, 1000, MAP_FROM - 1, MAP_FROM, (6 << 20) + 1] {
            for align in [1, 1024, PAGE, 4 * PAGE, 4 << 20] {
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
    fn reused_memory_is_never_handed_out_twice() {
        drop(Memory::new(MAP_FROM + 7));
        let [first, second] = [(); 2].map(|()| Memory::with_any_contents(MAP_FROM + 7).unwrap());
        assert!(first.start.addr().abs_diff(second.start.addr()) > MAP_FROM + 7);
    }

    #[test]
    fn an_impossible_size_is_refused() {
        assert!(Memory::new(1 << 60).is_none());
        assert!(Memory::new(usize::MAX).is_none());
    }

    #[test]
    fn reused_memory_is_zeroed() {
        for size in [1000, MAP_FROM + 9, 3 << 20] {
            for _ in 0..3 {
                let memory = Memory::new(size).unwrap();
                // SAFETY: nothing else uses this memory.
                let bytes = unsafe { std::slice::from_raw_parts_mut(memory.start, size) };
                assert!(*bytes == *vec![0; size]);
                bytes.fill(1);
            }
        }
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
