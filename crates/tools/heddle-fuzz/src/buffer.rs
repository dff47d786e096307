//! Memory in which a stray access does not go unnoticed.

use std::ops::Range;

/// How far on either side nothing is mapped.
const MOAT: usize = 1 << 20;
const PADDING: u8 = 0xd9;

fn page_size() -> usize {
    // SAFETY: this only asks the system for a number.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
}

/// Bytes that end as near to an unmapped page as their alignment allows.
pub struct Buffer {
    mapping: *mut u8,
    usable: usize,
    /// Where the bytes lie among the usable ones.
    contents: Range<usize>,
}

impl Buffer {
    /// Starts full of junk.
    pub fn new(size: usize, align: usize) -> Buffer {
        Buffer::with_margin(size, align, 0)
    }

    /// Has at least `margin` bytes of padding on either side.
    pub fn with_margin(size: usize, align: usize, margin: usize) -> Buffer {
        let needed = margin.next_multiple_of(align) + size + margin;
        let usable = needed.max(1).next_multiple_of(page_size());
        let start = (usable - size - margin) / align * align;
        // SAFETY: a fresh mapping is made, and a part of it is opened.
        let mapping = unsafe {
            let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
            let mapping =
                libc::mmap(std::ptr::null_mut(), usable + 2 * MOAT, libc::PROT_NONE, flags, -1, 0);
            assert_ne!(mapping, libc::MAP_FAILED, "out of memory");
            assert_eq!(
                libc::mprotect(mapping.add(MOAT), usable, libc::PROT_READ | libc::PROT_WRITE),
                0
            );
            mapping
        };
        let mut buffer = Buffer { mapping: mapping.cast(), usable, contents: start..start + size };
        buffer.usable().fill(PADDING);
        buffer
    }

    pub fn of_words(words: &[i32]) -> Buffer {
        let mut buffer = Buffer::new(words.len() * 4, 128);
        let cells = buffer.bytes().as_chunks_mut::<4>().0;
        cells.iter_mut().zip(words).for_each(|(cell, word)| *cell = word.to_le_bytes());
        buffer
    }

    fn usable(&mut self) -> &mut [u8] {
        // SAFETY: this is the part of the mapping that `new` opened.
        unsafe { std::slice::from_raw_parts_mut(self.mapping.add(MOAT), self.usable) }
    }

    pub fn bytes(&mut self) -> &mut [u8] {
        let contents = self.contents.clone();
        &mut self.usable()[contents]
    }

    pub fn words(&mut self) -> Vec<i32> {
        self.bytes().as_chunks::<4>().0.iter().copied().map(i32::from_le_bytes).collect()
    }

    pub fn address(&self) -> u64 {
        self.mapping as u64 + (MOAT + self.contents.start) as u64
    }

    pub fn range(&self) -> Range<u64> {
        self.address()..self.address() + self.contents.len() as u64
    }

    pub fn padding_is_intact(&mut self) -> bool {
        let (Range { start, end }, usable) = (self.contents.clone(), self.usable());
        usable[..start].iter().chain(&usable[end..]).all(|&byte| byte == PADDING)
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        // SAFETY: the mapping is this buffer's own.
        unsafe { libc::munmap(self.mapping.cast(), self.usable + 2 * MOAT) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_buffer_ends_where_a_page_does() {
        assert_eq!(Buffer::new(100, 4).range().end % page_size() as u64, 0);
    }
}
