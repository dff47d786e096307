//! Copies and fills, which the pool shares out like any launch.

use std::ops::Range;
use std::ptr;

use crate::parallel::Parallel;
use crate::{Fault, Work};

/// The bytes in one step of a contiguous transfer.
const PIECE: usize = 64 << 10;
/// A cautious guess at one thread's speed.
const BYTES_PER_NS: u64 = 8;

/// The corner of a box of bytes, and the distances between its rows and between its slices.
#[derive(Clone, Copy, Debug)]
pub struct Pitched {
    pub start: *mut u8,
    pub row_pitch: usize,
    pub slice_pitch: usize,
}

impl Pitched {
    fn linear(start: *const u8) -> Pitched {
        Pitched { start: start.cast_mut(), row_pitch: 0, slice_pitch: 0 }
    }

    fn at(&self, [x, y, z]: [usize; 3]) -> *mut u8 {
        self.start.wrapping_add(x + y * self.row_pitch + z * self.slice_pitch)
    }
}

enum Input {
    Memory(Pitched),
    Pattern(Vec<u8>),
}

struct Transfer {
    to: Pitched,
    from: Input,
    /// The bytes in a row, the rows in a slice, and the slices.
    extent: [usize; 3],
    /// The most bytes of a row that one step covers.
    piece: usize,
}

// SAFETY: whoever made the transfer vouched for its pointers on any thread, and steps are disjoint.
unsafe impl Send for Transfer {}
// SAFETY: as for `Send`.
unsafe impl Sync for Transfer {}

impl Work {
    /// Copies `size` bytes. The two ranges may overlap.
    ///
    /// # Safety
    /// Both ranges must be valid until the work has ended.
    pub unsafe fn copy(to: *mut u8, from: *const u8, size: usize) -> Work {
        let overlaps = to.addr().abs_diff(from.addr()) < size;
        let (to, from) = (Pitched::linear(to), Input::Memory(Pitched::linear(from)));
        let piece = if overlaps { size } else { PIECE };
        Work::parallel(Transfer { to, from, extent: [size, 1, 1], piece })
    }

    /// Copies a box whose extent is in bytes, rows and slices.
    ///
    /// # Safety
    /// Both boxes must be valid until the work has ended.
    pub unsafe fn copy_box(to: Pitched, from: Pitched, extent: [usize; 3]) -> Work {
        Work::parallel(Transfer { to, from: Input::Memory(from), extent, piece: PIECE })
    }

    /// Repeats a pattern, which is not empty, over `size` bytes.
    ///
    /// # Safety
    /// The range must be valid until the work has ended.
    pub unsafe fn fill(to: *mut u8, pattern: &[u8], size: usize) -> Work {
        // SAFETY: the box is the caller's range.
        unsafe { Work::fill_box(Pitched::linear(to), pattern, [size, 1, 1]) }
    }

    /// Repeats a pattern, which is not empty, along each row of a box.
    ///
    /// # Safety
    /// The box must be valid until the work has ended.
    pub unsafe fn fill_box(to: Pitched, pattern: &[u8], extent: [usize; 3]) -> Work {
        let piece = PIECE.next_multiple_of(pattern.len());
        let from = Input::Pattern(if pattern.iter().all(|&byte| byte == pattern[0]) {
            vec![pattern[0]]
        } else {
            pattern.repeat(extent[0].min(4096).div_ceil(pattern.len()))
        });
        Work::parallel(Transfer { to, from, extent, piece })
    }
}

impl Transfer {
    fn pieces_per_row(&self) -> usize {
        self.extent[0].div_ceil(self.piece)
    }

    fn step(&self, step: usize) {
        let (row, x) = (step / self.pieces_per_row(), step % self.pieces_per_row() * self.piece);
        let place = [x, row % self.extent[1], row / self.extent[1]];
        let (to, size) = (self.to.at(place), self.piece.min(self.extent[0] - x));
        // SAFETY: the piece lies within the boxes that the transfer's maker vouched for.
        unsafe {
            match &self.from {
                Input::Memory(from) => ptr::copy(from.at(place), to, size),
                Input::Pattern(pattern) if pattern.len() == 1 => to.write_bytes(pattern[0], size),
                Input::Pattern(pattern) => {
                    for done in (0..size).step_by(pattern.len()) {
                        to.add(done).copy_from(pattern.as_ptr(), pattern.len().min(size - done));
                    }
                }
            }
        }
    }
}

impl Parallel for Transfer {
    fn steps(&self) -> u64 {
        (self.pieces_per_row() * self.extent[1] * self.extent[2]) as u64
    }

    fn estimate_ns(&self) -> Option<u64> {
        Some(self.extent.iter().product::<usize>() as u64 / BYTES_PER_NS + 10 * self.steps())
    }

    fn run(&self, claim: &mut dyn FnMut() -> Option<Range<u64>>) -> Result<(), Fault> {
        std::iter::from_fn(claim).flatten().for_each(|step| self.step(step as usize));
        Ok(())
    }
}
