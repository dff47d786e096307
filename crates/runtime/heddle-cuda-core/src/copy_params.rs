//! Where a copy reads and writes: a box, with one row or more, in memory or in an array.

use std::sync::Arc;

use heddle_runtime::Pitched;

use crate::address::Address;
use crate::allocation::{Allocation, Allocations, Residence};
use crate::array::{Array, Arrays};
use crate::device::MAX_PITCH;
use crate::error::{Error, Result, require};
use crate::handle::ArrayId;

/// A `cudaMemcpyKind`, which may hold any number.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Direction(u32);

impl Direction {
    pub const HOST_TO_HOST: Direction = Direction(0);
    pub const HOST_TO_DEVICE: Direction = Direction(1);
    pub const DEVICE_TO_HOST: Direction = Direction(2);
    pub const DEVICE_TO_DEVICE: Direction = Direction(3);
    pub const INFERRED: Direction = Direction(4);

    /// Checks it for a copy whose source, or target, is an array.
    pub fn check_arrays(self, from: bool, to: bool) -> Result {
        let (from_device, to_device) = self.needs_device()?;
        let fits = self == Direction::INFERRED || (from_device || !from) && (to_device || !to);
        Error::INVALID_MEMCPY_DIRECTION.unless(fits)
    }

    /// Whether the device must know the source, and the target.
    pub(crate) fn needs_device(self) -> Result<(bool, bool)> {
        match self {
            Direction::HOST_TO_HOST | Direction::INFERRED => Ok((false, false)),
            Direction::HOST_TO_DEVICE => Ok((false, true)),
            Direction::DEVICE_TO_HOST => Ok((true, false)),
            Direction::DEVICE_TO_DEVICE => Ok((true, true)),
            _ => Err(Error::INVALID_MEMCPY_DIRECTION),
        }
    }
}

/// A `cudaPitchedPtr`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct PitchedPointer {
    pub start: Address,
    pub pitch: usize,
    pub width: usize,
    /// The rows in a slice.
    pub height: usize,
}

/// One end of a copy or a fill.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct CopyEnd {
    /// Either this or the pointer is null.
    array: ArrayId,
    pub position: [usize; 3],
    pub pointer: PitchedPointer,
}

/// What a copy counts along a row of an array. Other memory is always counted in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowUnit {
    Bytes,
    Elements,
}

/// A box that has been checked, and the allocation that holds it.
pub(crate) struct Located {
    pub corner: Pitched,
    pub allocation: Option<Arc<Allocation>>,
}

impl Located {
    pub fn residence(&self) -> Residence {
        self.allocation.as_ref().map_or(Residence::Pageable, |found| found.kind.residence())
    }
}

impl CopyEnd {
    pub fn at_start(pointer: PitchedPointer) -> CopyEnd {
        CopyEnd::in_memory(pointer, [0; 3])
    }

    pub fn in_memory(pointer: PitchedPointer, position: [usize; 3]) -> CopyEnd {
        CopyEnd { array: ArrayId::default(), position, pointer }
    }

    pub fn in_array(array: ArrayId, position: [usize; 3]) -> Result<CopyEnd> {
        Error::INVALID_RESOURCE_HANDLE.unless(array != ArrayId::default())?;
        Ok(CopyEnd { array, position, pointer: PitchedPointer::default() })
    }

    fn array(&self, arrays: &Arrays) -> Result<Option<Array>> {
        if self.array == ArrayId::default() {
            return Ok(None);
        }
        require(self.pointer.start == 0)?;
        arrays.get(self.array).map(Some)
    }

    /// The same corner in the array's memory. `step` is the bytes in a unit of its position.
    fn within(&self, array: &Array, step: usize, extent: [usize; 3]) -> Result<CopyEnd> {
        let [x, y, z] = self.position;
        let position = [x.saturating_mul(step), y, z];
        let ([pitch, height, _], start) = (array.extent_in_bytes(), array.start);
        let fits = |axis: usize| {
            position[axis].saturating_add(extent[axis]) <= array.extent_in_bytes()[axis]
        };
        require((0..3).all(fits))?;
        require([position[0], extent[0]].iter().all(|x| x.is_multiple_of(array.element_bytes())))?;
        Ok(CopyEnd::in_memory(PitchedPointer { start, pitch, width: pitch, height }, position))
    }

    /// Checks a box that is not empty, and in no array.
    pub(crate) fn locate(
        &self,
        extent: [usize; 3],
        is_target: bool,
        table: &Allocations,
    ) -> Result<Located> {
        let ([x, y, z], [width, height, depth]) = (self.position, extent);
        let PitchedPointer { start, pitch, height: rows, .. } = self.pointer;
        require(start != 0)?;
        if height > 1 || depth > 1 {
            Error::INVALID_PITCH_VALUE.unless(width <= pitch && pitch <= MAX_PITCH)?;
        }
        require(x == 0 || x.saturating_add(width) <= pitch)?;
        require(z == 0 && depth == 1 || y.saturating_add(height) <= rows)?;

        let slice_pitch = pitch.saturating_mul(rows);
        let advance = |from: Address, [x, y, z]: [usize; 3]| {
            let row = y.checked_mul(pitch)?.checked_add(z.checked_mul(slice_pitch)?)?;
            from.checked_add(row)?.checked_add(x)
        };
        let start = advance(start, self.position).ok_or(Error::INVALID_VALUE)?;
        let end = advance(start, [width, height - 1, depth - 1]).ok_or(Error::INVALID_VALUE)?;
        let allocation = table.find(start);
        require(
            allocation
                .as_ref()
                .is_none_or(|found| end <= found.end() && found.kind.allows(is_target)),
        )?;
        let corner = Pitched { start: start as *mut u8, row_pitch: pitch, slice_pitch };
        Ok(Located { corner, allocation })
    }
}

/// A `cudaMemcpy3DParms`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct CopyParams {
    pub from: CopyEnd,
    pub to: CopyEnd,
    /// The length of a row, rows in a slice, and slices.
    pub extent: [usize; 3],
    pub(crate) direction: Direction,
}

impl CopyParams {
    pub fn new(to: CopyEnd, from: CopyEnd, extent: [usize; 3], direction: Direction) -> CopyParams {
        CopyParams { from, to, extent, direction }
    }

    pub fn linear(to: Address, from: Address, size: usize, direction: Direction) -> CopyParams {
        CopyParams::rows((to, size), (from, size), [size, 1], direction)
    }

    /// Each end is an address and a pitch.
    pub fn rows(
        to: (Address, usize),
        from: (Address, usize),
        [width, height]: [usize; 2],
        direction: Direction,
    ) -> CopyParams {
        let side =
            |(start, pitch)| CopyEnd::at_start(PitchedPointer { start, pitch, width, height });
        CopyParams { from: side(from), to: side(to), extent: [width, height, 1], direction }
    }

    /// The same copy in bytes, with the memory of each array in the array's place.
    pub fn without_arrays(self, arrays: &Arrays, unit: RowUnit) -> Result<CopyParams> {
        let (from, to) = (self.from.array(arrays)?, self.to.array(arrays)?);
        self.direction.check_arrays(from.is_some(), to.is_some())?;
        let mut sizes = from.iter().chain(&to).map(Array::element_bytes);
        let step = sizes.next().filter(|_| unit == RowUnit::Elements).unwrap_or(1);
        require(unit == RowUnit::Bytes || sizes.all(|size| size == step))?;
        let [width, height, depth] = self.extent;
        let extent = [width.saturating_mul(step), height, depth];
        let place = |side: CopyEnd, array: Option<Array>| {
            array.map_or(Ok(side), |array| side.within(&array, step, extent))
        };
        Ok(CopyParams { from: place(self.from, from)?, to: place(self.to, to)?, extent, ..self })
    }

    /// The source and the target.
    pub(crate) fn locate(&self, table: &Allocations) -> Result<[Located; 2]> {
        Ok([
            self.from.locate(self.extent, false, table)?,
            self.to.locate(self.extent, true, table)?,
        ])
    }
}
