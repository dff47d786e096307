//! Copies and fills. Each is one of a box, with one row or more.

use heddle_runtime::{Memory, Pitched, Queue, QueueOptions, Work};

use crate::allocation;
use crate::boundary::{Address, in_context, require};
use crate::context::{self, StreamId, Turn};
use crate::device::check_device;
use crate::error::{Code, Error, Result};

// The values of `cudaMemcpyKind`.
const HOST_TO_HOST: u32 = 0;
pub const HOST_TO_DEVICE: u32 = 1;
pub const DEVICE_TO_HOST: u32 = 2;
pub const DEVICE_TO_DEVICE: u32 = 3;
pub const INFERRED: u32 = 4;

/// Bytes in a row, rows in a slice, and slices.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Extent(pub [usize; 3]);

#[repr(C)]
#[derive(Clone, Copy)]
pub struct PitchedPointer {
    pub start: Address,
    pub pitch: usize,
    pub width: usize,
    pub height: usize,
}

#[repr(C)]
struct Side3D {
    array: Address,
    position: [usize; 3],
    pointer: PitchedPointer,
}

#[repr(C)]
struct Copy3D {
    from: Side3D,
    to: Side3D,
    extent: Extent,
    kind: u32,
}

/// When a transfer runs.
#[derive(Clone, Copy)]
pub enum Timing {
    /// In the default stream, before the call returns.
    Blocking,
    In(StreamId),
}

impl Timing {
    fn turn(self) -> Result<Turn> {
        Turn::next_in(if let Timing::In(stream) = self { stream } else { StreamId::DEFAULT })
    }
}

fn rows(start: Address, row_pitch: usize) -> Pitched {
    Pitched { start: start as *mut u8, row_pitch, slice_pitch: 0 }
}

impl PitchedPointer {
    fn at(self, [x, y, z]: [usize; 3], extent: [usize; 3]) -> Result<Pitched> {
        let has_slices = z > 0 || extent[2] > 1;
        require(x.saturating_add(extent[0]) <= self.pitch)?;
        require(!has_slices || y.saturating_add(extent[1]) <= self.height)?;
        let corner =
            Pitched { slice_pitch: self.pitch.saturating_mul(self.height), ..rows(0, self.pitch) };
        let start = offset(corner, [x, y, z]).and_then(|offset| self.start.checked_add(offset));
        Ok(Pitched { start: start.ok_or(Error::InvalidValue)? as *mut u8, ..corner })
    }
}

fn offset(corner: Pitched, [x, y, z]: [usize; 3]) -> Option<usize> {
    x.checked_add(y.checked_mul(corner.row_pitch)?)?.checked_add(z.checked_mul(corner.slice_pitch)?)
}

/// Checks a box that is not empty, and says whether it is in memory that the device does not know.
fn check_box(corner: Pitched, [width, height, depth]: [usize; 3], on_device: bool) -> Result<bool> {
    if width > corner.row_pitch && height > 1 {
        return Err(Error::InvalidPitchValue);
    }
    let span = offset(corner, [width, height - 1, depth - 1]).ok_or(Error::InvalidValue)?;
    match allocation::find(corner.start as Address) {
        Some((_, left)) => require(span <= left).map(|()| false),
        None => require(!on_device && !corner.start.is_null()).map(|()| true),
    }
}

/// # Safety
/// A box in the host's own memory must be valid during the call, and any other until it is copied.
unsafe fn copy_box(
    to: Pitched,
    from: Pitched,
    extent: [usize; 3],
    kind: u32,
    timing: Timing,
) -> Result {
    let (from_device, to_device) = match kind {
        HOST_TO_HOST | INFERRED => (false, false),
        HOST_TO_DEVICE => (false, true),
        DEVICE_TO_HOST => (true, false),
        DEVICE_TO_DEVICE => (true, true),
        _ => return Err(Error::InvalidMemcpyDirection),
    };
    let turn = timing.turn()?;
    if extent.contains(&0) {
        return Ok(());
    }
    let to_pageable = check_box(to, extent, to_device)?;
    let from_pageable = check_box(from, extent, from_device)?;
    // SAFETY: both boxes are the caller's or lie in `staged`, which the work keeps.
    let copy = |to: Pitched, from: Pitched| unsafe {
        match extent {
            [size, 1, 1] => Work::copy(to.start, from.start, size),
            _ => Work::copy_box(to, from, extent),
        }
    };

    // The caller may use pageable memory again as soon as the call returns.
    let blocks = to_pageable || matches!(timing, Timing::Blocking);
    if blocks || from_pageable && turn.pending().next().is_none() {
        return context::wait([turn.submit(copy(to, from))]);
    }
    if from_pageable {
        let staged = Memory::new(extent.iter().product()).ok_or(Error::MemoryAllocation)?;
        let dense = Pitched {
            start: staged.as_ptr(),
            row_pitch: extent[0],
            slice_pitch: extent[0] * extent[1],
        };
        Queue::new(QueueOptions::default()).submit(copy(dense, from), &[]).wait()?;
        turn.submit(copy(to, dense).keeping(staged));
    } else {
        turn.submit(copy(to, from));
    }
    Ok(())
}

/// # Safety
/// As for `copy_box`.
pub unsafe fn copy(to: Address, from: Address, size: usize, kind: u32, timing: Timing) -> Result {
    // SAFETY: the caller's promise.
    unsafe { copy_box(rows(to, size), rows(from, size), [size, 1, 1], kind, timing) }
}

/// # Safety
/// As for `copy_box`.
unsafe fn copy_3d(copy: Option<&Copy3D>, timing: Timing) -> Result {
    let Copy3D { from, to, extent: Extent(extent), kind } = copy.ok_or(Error::InvalidValue)?;
    require(from.array == 0 && to.array == 0)?;
    let (to, from) =
        (to.pointer.at(to.position, *extent)?, from.pointer.at(from.position, *extent)?);
    // SAFETY: the caller's promise.
    unsafe { copy_box(to, from, *extent, *kind, timing) }
}

fn fill(to: Pitched, value: i32, extent: [usize; 3], timing: Timing) -> Result {
    let turn = timing.turn()?;
    if extent.contains(&0) {
        return Ok(());
    }
    check_box(to, extent, true).map_err(|_| Error::InvalidValue)?;
    // SAFETY: the box lies in an allocation, and freeing one waits for the work before it.
    let event = turn.submit(unsafe { Work::fill_box(to, &[value as u8], extent) });
    if let Timing::Blocking = timing { context::wait([event]) } else { Ok(()) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaMemcpy(to: Address, from: Address, size: usize, kind: u32) -> Code {
    // SAFETY: CUDA asks the same of its caller.
    in_context(|| unsafe { copy(to, from, size, kind, Timing::Blocking) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaMemcpyAsync(
    to: Address,
    from: Address,
    size: usize,
    kind: u32,
    stream: StreamId,
) -> Code {
    // SAFETY: CUDA asks the same of its caller.
    in_context(|| unsafe { copy(to, from, size, kind, Timing::In(stream)) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaMemcpy2D(
    to: Address,
    to_pitch: usize,
    from: Address,
    from_pitch: usize,
    width: usize,
    height: usize,
    kind: u32,
) -> Code {
    let (to, from) = (rows(to, to_pitch), rows(from, from_pitch));
    // SAFETY: CUDA asks the same of its caller.
    in_context(|| unsafe { copy_box(to, from, [width, height, 1], kind, Timing::Blocking) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaMemcpy2DAsync(
    to: Address,
    to_pitch: usize,
    from: Address,
    from_pitch: usize,
    width: usize,
    height: usize,
    kind: u32,
    stream: StreamId,
) -> Code {
    let (to, from) = (rows(to, to_pitch), rows(from, from_pitch));
    // SAFETY: CUDA asks the same of its caller.
    in_context(|| unsafe { copy_box(to, from, [width, height, 1], kind, Timing::In(stream)) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaMemcpy3D(copy: Option<&Copy3D>) -> Code {
    // SAFETY: CUDA asks the same of its caller.
    in_context(|| unsafe { copy_3d(copy, Timing::Blocking) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaMemcpy3DAsync(copy: Option<&Copy3D>, stream: StreamId) -> Code {
    // SAFETY: CUDA asks the same of its caller.
    in_context(|| unsafe { copy_3d(copy, Timing::In(stream)) })
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemcpyPeer(
    to: Address,
    to_device: i32,
    from: Address,
    from_device: i32,
    size: usize,
) -> Code {
    in_context(|| copy_between(to, from, [to_device, from_device], size, Timing::Blocking))
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemcpyPeerAsync(
    to: Address,
    to_device: i32,
    from: Address,
    from_device: i32,
    size: usize,
    stream: StreamId,
) -> Code {
    in_context(|| copy_between(to, from, [to_device, from_device], size, Timing::In(stream)))
}

fn copy_between(
    to: Address,
    from: Address,
    devices: [i32; 2],
    size: usize,
    timing: Timing,
) -> Result {
    devices.into_iter().try_for_each(check_device)?;
    // SAFETY: this kind of copy accepts only allocations, and freeing one waits for it.
    unsafe { copy(to, from, size, DEVICE_TO_DEVICE, timing) }
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemset(to: Address, value: i32, size: usize) -> Code {
    cudaMemset2D(to, size, value, size, 1)
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemsetAsync(to: Address, value: i32, size: usize, stream: StreamId) -> Code {
    cudaMemset2DAsync(to, size, value, size, 1, stream)
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemset2D(
    to: Address,
    pitch: usize,
    value: i32,
    width: usize,
    height: usize,
) -> Code {
    in_context(|| fill(rows(to, pitch), value, [width, height, 1], Timing::Blocking))
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemset2DAsync(
    to: Address,
    pitch: usize,
    value: i32,
    width: usize,
    height: usize,
    stream: StreamId,
) -> Code {
    in_context(|| fill(rows(to, pitch), value, [width, height, 1], Timing::In(stream)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemset3D(to: PitchedPointer, value: i32, Extent(extent): Extent) -> Code {
    in_context(|| fill(to.at([0; 3], extent)?, value, extent, Timing::Blocking))
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemset3DAsync(
    to: PitchedPointer,
    value: i32,
    Extent(extent): Extent,
    stream: StreamId,
) -> Code {
    in_context(|| fill(to.at([0; 3], extent)?, value, extent, Timing::In(stream)))
}
