//! Copies and fills.

use heddle_cuda_core::{
    Address, CopyEnd, CopyParams, Direction, MemoryCopy, MemoryFill, PitchedPointer, Result, Timing,
};

use super::memory::Extent;
use super::status::finish;
use crate::boundary::{entry_points, given};
use crate::process::{check_device, context};
use crate::stream::Stream;

/// A `cudaMemcpy3DPeerParms`.
#[repr(C)]
pub struct PeerCopyParams {
    from: CopyEnd,
    from_device: i32,
    to: CopyEnd,
    to_device: i32,
    extent: [usize; 3],
}

/// A call without a stream is the synchronous form.
pub fn timing(stream: Option<Stream>) -> Timing {
    match stream {
        Some(stream) => Timing::Asynchronous(stream.id()),
        None => Timing::Synchronous(Stream::DEFAULT.id()),
    }
}

/// # Safety
/// A box in pageable memory must be valid during the call, or at each launch if this is captured.
pub unsafe fn copy(params: CopyParams, stream: Option<Stream>) -> Result {
    let context = context()?;
    // SAFETY: the caller's promise.
    let copy = unsafe { MemoryCopy::new(params, &context.arrays, &context.allocations) }?;
    context.copy(copy, timing(stream))
}

fn copy_between(
    (to, to_device): (Address, i32),
    (from, from_device): (Address, i32),
    size: usize,
    stream: Option<Stream>,
) -> Result {
    check_device(to_device).and(check_device(from_device))?;
    // SAFETY: this direction accepts no pageable memory.
    unsafe { copy(CopyParams::linear(to, from, size, Direction::DEVICE_TO_DEVICE), stream) }
}

fn copy_box_between(params: Option<&PeerCopyParams>, stream: Option<Stream>) -> Result {
    let &PeerCopyParams { from, from_device, to, to_device, extent } = given(params)?;
    check_device(to_device).and(check_device(from_device))?;
    // SAFETY: this direction accepts no pageable memory.
    unsafe { copy(CopyParams::new(to, from, extent, Direction::DEVICE_TO_DEVICE), stream) }
}

fn fill(to: PitchedPointer, value: i32, extent: [usize; 3], stream: Option<Stream>) -> Result {
    context()?.fill(MemoryFill::of_bytes(to, value as u8, extent), timing(stream))
}

fn fill_rows(
    (start, pitch): (Address, usize),
    value: i32,
    [width, height]: [usize; 2],
    stream: Option<Stream>,
) -> Result {
    fill(PitchedPointer { start, pitch, width, height }, value, [width, height, 1], stream)
}

entry_points!(
    unsafe fn cudaMemcpy(to: Address, from: Address, size: usize, kind: Direction) -> Result {
        // SAFETY: the caller gives this many bytes.
        unsafe { copy(CopyParams::linear(to, from, size, kind), None) }
    }

    unsafe fn cudaMemcpyAsync(
        to: Address,
        from: Address,
        size: usize,
        kind: Direction,
        stream: Stream,
    ) -> Result {
        // SAFETY: the caller gives this many bytes.
        unsafe { copy(CopyParams::linear(to, from, size, kind), Some(stream)) }
    }

    unsafe fn cudaMemcpy2D(
        to: Address,
        to_pitch: usize,
        from: Address,
        from_pitch: usize,
        width: usize,
        height: usize,
        kind: Direction,
    ) -> Result {
        let params = CopyParams::rows((to, to_pitch), (from, from_pitch), [width, height], kind);
        // SAFETY: the caller gives these rows.
        unsafe { copy(params, None) }
    }

    unsafe fn cudaMemcpy2DAsync(
        to: Address,
        to_pitch: usize,
        from: Address,
        from_pitch: usize,
        width: usize,
        height: usize,
        kind: Direction,
        stream: Stream,
    ) -> Result {
        let params = CopyParams::rows((to, to_pitch), (from, from_pitch), [width, height], kind);
        // SAFETY: the caller gives these rows.
        unsafe { copy(params, Some(stream)) }
    }

    unsafe fn cudaMemcpy3D(params: Option<&CopyParams>) -> Result {
        // SAFETY: the caller gives these boxes.
        unsafe { copy(*given(params)?, None) }
    }

    unsafe fn cudaMemcpy3DAsync(params: Option<&CopyParams>, stream: Stream) -> Result {
        // SAFETY: the caller gives these boxes.
        unsafe { copy(*given(params)?, Some(stream)) }
    }

    fn cudaMemcpyPeer(
        to: Address,
        to_device: i32,
        from: Address,
        from_device: i32,
        size: usize,
    ) -> Result {
        copy_between((to, to_device), (from, from_device), size, None)
    }

    fn cudaMemcpyPeerAsync(
        to: Address,
        to_device: i32,
        from: Address,
        from_device: i32,
        size: usize,
        stream: Stream,
    ) -> Result {
        copy_between((to, to_device), (from, from_device), size, Some(stream))
    }

    fn cudaMemcpy3DPeer(params: Option<&PeerCopyParams>) -> Result {
        copy_box_between(params, None)
    }

    fn cudaMemcpy3DPeerAsync(params: Option<&PeerCopyParams>, stream: Stream) -> Result {
        copy_box_between(params, Some(stream))
    }

    fn cudaMemset(to: Address, value: i32, size: usize) -> Result {
        fill_rows((to, size), value, [size, 1], None)
    }

    fn cudaMemsetAsync(to: Address, value: i32, size: usize, stream: Stream) -> Result {
        fill_rows((to, size), value, [size, 1], Some(stream))
    }

    fn cudaMemset2D(to: Address, pitch: usize, value: i32, width: usize, height: usize) -> Result {
        fill_rows((to, pitch), value, [width, height], None)
    }

    fn cudaMemset2DAsync(
        to: Address,
        pitch: usize,
        value: i32,
        width: usize,
        height: usize,
        stream: Stream,
    ) -> Result {
        fill_rows((to, pitch), value, [width, height], Some(stream))
    }

    fn cudaMemset3D(to: PitchedPointer, value: i32, extent: Extent) -> Result {
        fill(to, value, extent.0, None)
    }

    fn cudaMemset3DAsync(to: PitchedPointer, value: i32, extent: Extent, stream: Stream) -> Result {
        fill(to, value, extent.0, Some(stream))
    }
);
