//! Copies that have been checked, and their work.

use heddle_runtime::{Memory, Pitched, Queue, QueueOptions, Work};

use crate::allocation::{Allocations, Residence};
use crate::array::Arrays;
use crate::copy_params::{CopyParams, Located, RowUnit};
use crate::error::{Error, Result, require};

#[derive(Clone)]
pub struct MemoryCopy {
    params: Box<CopyParams>,
    /// The same without arrays.
    plain: CopyParams,
    /// Of the source and of the target. `None` if there is nothing to copy.
    residences: Option<[Residence; 2]>,
}

impl MemoryCopy {
    /// # Safety
    /// A box in memory that the device does not know must be valid each time that the copy is run.
    #[expect(unsafe_code)]
    pub unsafe fn new(
        params: CopyParams,
        arrays: &Arrays,
        table: &Allocations,
    ) -> Result<MemoryCopy> {
        let plain = params.without_arrays(arrays, RowUnit::Elements)?;
        let (from_device, to_device) = plain.direction.needs_device()?;
        if plain.extent.contains(&0) {
            return Ok(MemoryCopy { params: params.into(), plain, residences: None });
        }
        let [from, to] = plain.locate(table)?.map(|end| end.residence());
        require(!(from_device && from == Residence::Pageable))?;
        require(!(to_device && to == Residence::Pageable))?;
        Ok(MemoryCopy { params: params.into(), plain, residences: Some([from, to]) })
    }

    pub fn params(&self) -> CopyParams {
        *self.params
    }

    pub(crate) fn residences(&self) -> Option<[Residence; 2]> {
        self.residences
    }

    pub(crate) fn bytes(&self) -> usize {
        self.plain.extent.iter().product()
    }

    /// Whether it has exactly one row.
    pub(crate) fn is_linear(&self) -> bool {
        matches!(self.plain.extent, [size, 1, 1] if size > 0)
    }

    pub(crate) fn work(&self, table: &Allocations) -> Result<Work> {
        if self.residences.is_none() {
            return Ok(Work::none());
        }
        let [from, to] = self.locate_again(table)?;
        Ok(self.between(from.corner, to.corner).keeping((from.allocation, to.allocation)))
    }

    /// Reads the source before it returns, and gives the work that writes the target.
    pub(crate) fn staged_work(&self, table: &Allocations) -> Result<Work> {
        let [from, to] = self.locate_again(table)?;
        let [width, height, _] = self.plain.extent;
        let stage = Memory::with_any_contents(self.bytes()).ok_or(Error::MEMORY_ALLOCATION)?;
        let dense =
            Pitched { start: stage.as_ptr(), row_pitch: width, slice_pitch: width * height };
        let read =
            Queue::new(QueueOptions::default()).submit(self.between(from.corner, dense), &[]);
        read.wait().map_err(|fault| Error::UNKNOWN.because(fault))?;
        Ok(self.between(dense, to.corner).keeping((stage, to.allocation)))
    }

    /// A graph's copy may have outlived its memory.
    fn locate_again(&self, table: &Allocations) -> Result<[Located; 2]> {
        let ends = self.plain.locate(table)?;
        let is_lost = |(end, before): (&Located, Residence)| {
            end.residence() == Residence::Pageable && before != Residence::Pageable
        };
        require(!ends.iter().zip(self.residences.into_iter().flatten()).any(is_lost))?;
        Ok(ends)
    }

    #[expect(unsafe_code)]
    fn between(&self, from: Pitched, to: Pitched) -> Work {
        // SAFETY: each box lies in memory that the work is given to keep, or that the maker of this
        // copy vouched for.
        unsafe {
            match self.plain.extent {
                [size, 1, 1] => Work::copy(to.start, from.start, size),
                extent => Work::copy_box(to, from, extent),
            }
        }
    }
}
