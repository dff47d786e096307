//! Fills of a box with an element of one, two or four bytes.

use heddle_runtime::Work;

use crate::address::Address;
use crate::allocation::{Allocations, Residence};
use crate::copy_params::{CopyEnd, Located, PitchedPointer};
use crate::error::{Error, Result, require};

/// A `cudaMemsetParams`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct FillParams {
    pub start: Address,
    pub pitch: usize,
    pub value: u32,
    pub element_size: u32,
    /// In elements.
    pub width: usize,
    pub height: usize,
}

#[derive(Clone)]
pub struct MemoryFill {
    to: CopyEnd,
    /// Bytes in a row, rows in a slice, and slices.
    extent: [usize; 3],
    value: u32,
    element_size: usize,
}

impl MemoryFill {
    pub fn of_bytes(to: PitchedPointer, value: u8, extent: [usize; 3]) -> MemoryFill {
        MemoryFill { to: CopyEnd::at_start(to), extent, value: value.into(), element_size: 1 }
    }

    pub fn of_elements(params: FillParams) -> Result<MemoryFill> {
        let FillParams { start, pitch, value, height, .. } = params;
        let element_size = params.element_size as usize;
        require(matches!(element_size, 1 | 2 | 4) && start.is_multiple_of(element_size))?;
        require(height <= 1 || pitch.is_multiple_of(element_size))?;
        let width = params.width.checked_mul(element_size).ok_or(Error::INVALID_VALUE)?;
        let to = CopyEnd::at_start(PitchedPointer { start, pitch, width, height });
        Ok(MemoryFill { to, extent: [width, height, 1], value, element_size })
    }

    /// Describes the first slice.
    pub fn params(&self) -> FillParams {
        FillParams {
            start: self.to.pointer.start,
            pitch: self.to.pointer.pitch,
            value: self.value,
            element_size: self.element_size as u32,
            width: self.extent[0] / self.element_size,
            height: self.extent[1],
        }
    }

    /// Checks the target, unless there is nothing to fill.
    pub fn residence(&self, table: &Allocations) -> Result<Option<Residence>> {
        Ok(self.locate(table)?.map(|to| to.residence()))
    }

    /// A fill of several rows can change only its address and its value.
    pub(crate) fn may_become(&self, new: &MemoryFill) -> bool {
        let layout = |fill: &MemoryFill| (fill.extent, fill.to.pointer.pitch, fill.element_size);
        [self, new].iter().all(|fill| fill.extent[1..] == [1, 1]) || layout(self) == layout(new)
    }

    #[expect(unsafe_code)]
    pub(crate) fn work(&self, table: &Allocations) -> Result<Work> {
        let Some(to) = self.locate(table)? else { return Ok(Work::none()) };
        let element = &self.value.to_le_bytes()[..self.element_size];
        // SAFETY: the box lies in the allocation, which the work keeps.
        Ok(unsafe { Work::fill_box(to.corner, element, self.extent) }.keeping(to.allocation))
    }

    fn locate(&self, table: &Allocations) -> Result<Option<Located>> {
        if self.extent.contains(&0) {
            return Ok(None);
        }
        let to = self.to.locate(self.extent, true, table).ok().filter(|to| to.allocation.is_some());
        to.map(Some).ok_or(Error::INVALID_VALUE)
    }
}
