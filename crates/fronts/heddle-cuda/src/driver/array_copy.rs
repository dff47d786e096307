//! Copies of boxes, and copies to and from arrays.

use heddle_cuda_core::{
    Address, ArrayId, CopyEnd, CopyParams, Direction, Error, PitchedPointer, Result, require,
};

use super::status::finish;
use crate::boundary::{entry_points, given};
use crate::process::PROCESS;
use crate::runtime::array_copy::{End, copies, copy_in_bytes, copy_span};
use crate::stream::Stream;

// The values of `CUmemorytype`.
const HOST: u32 = 1;
const DEVICE: u32 = 2;
const ARRAY: u32 = 3;
const UNIFIED: u32 = 4;

/// The memory at one end of a copy. Its type says which field counts.
#[repr(C)]
#[derive(Clone, Copy)]
struct Place {
    memory_type: u32,
    host: Address,
    device: Address,
    array: ArrayId,
}

impl Place {
    fn side(&self, position: [usize; 3], [pitch, height]: [usize; 2]) -> Result<CopyEnd> {
        let start = match self.memory_type {
            HOST => self.host,
            DEVICE | UNIFIED => self.device,
            ARRAY => return CopyEnd::in_array(self.array, position),
            _ => return Err(Error::INVALID_VALUE),
        };
        Ok(CopyEnd::in_memory(PitchedPointer { start, pitch, width: pitch, height }, position))
    }
}

#[repr(C)]
struct FlatEnd {
    position: [usize; 2],
    place: Place,
    pitch: usize,
}

#[repr(C)]
#[derive(Clone, Copy)]
struct SolidEnd {
    position: [usize; 3],
    level: usize,
    place: Place,
    /// Reserved, or the context in a copy between peers.
    reserved: Address,
    /// The pitch, and the rows in a slice.
    layout: [usize; 2],
}

/// A `CUDA_MEMCPY2D` or a `CUDA_MEMCPY3D`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct BoxCopy<End, const AXES: usize> {
    from: End,
    to: End,
    extent: [usize; AXES],
}

#[repr(transparent)]
pub struct FlatCopy(BoxCopy<FlatEnd, 2>);

#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct SolidCopy(BoxCopy<SolidEnd, 3>);

impl SolidCopy {
    /// The result counts in bytes, also in an array.
    pub fn read(&self) -> Result<CopyParams> {
        let BoxCopy { from, to, extent } = &self.0;
        require(from.level == 0 && to.level == 0)?;
        let side = |end: &SolidEnd| end.place.side(end.position, end.layout);
        Ok(CopyParams::new(side(to)?, side(from)?, *extent, Direction::INFERRED))
    }

    /// For a copy that names no array.
    pub fn describing(params: CopyParams) -> SolidCopy {
        let end = |CopyEnd { position, pointer, .. }| {
            let found = PROCESS.context.allocations.find(pointer.start);
            let (memory_type, host, device) = match found {
                Some(found) if !found.kind.residence().is_host() => (DEVICE, 0, pointer.start),
                _ => (HOST, pointer.start, 0),
            };
            let place = Place { memory_type, host, device, array: ArrayId::default() };
            let layout = [pointer.pitch, pointer.height];
            SolidEnd { position, level: 0, place, reserved: 0, layout }
        };
        SolidCopy(BoxCopy { from: end(params.from), to: end(params.to), extent: params.extent })
    }
}

/// # Safety
/// As for [`copy_in_bytes`].
unsafe fn copy_flat(copy: Option<&FlatCopy>, stream: Option<Stream>) -> Result {
    let &BoxCopy { ref from, ref to, extent: [width, height] } = &given(copy)?.0;
    let side = |&FlatEnd { position: [x, y], ref place, pitch }| place.side([x, y, 0], [pitch, 0]);
    let params = CopyParams::new(side(to)?, side(from)?, [width, height, 1], Direction::INFERRED);
    // SAFETY: the caller's promise.
    unsafe { copy_in_bytes(params, stream) }
}

/// # Safety
/// As for [`copy_in_bytes`].
unsafe fn copy_solid(copy: Option<&SolidCopy>, stream: Option<Stream>) -> Result {
    // SAFETY: the caller's promise.
    unsafe { copy_in_bytes(given(copy)?.read()?, stream) }
}

copies! {
    [cuMemcpy2D_v2, cuMemcpy2DAsync_v2] (copy: Option<&FlatCopy>) = copy_flat(copy);
    [cuMemcpy2DUnaligned_v2] (copy: Option<&FlatCopy>) = copy_flat(copy);
    [cuMemcpy3D_v2, cuMemcpy3DAsync_v2] (copy: Option<&SolidCopy>) = copy_solid(copy);
    [cuMemcpy3DPeer, cuMemcpy3DPeerAsync] (copy: Option<&SolidCopy>) = copy_solid(copy);

    [cuMemcpyAtoA_v2] (to: ArrayId, to_x: usize, from: ArrayId, x: usize, size: usize) = copy_span(
        [End::Array(to, [to_x, 0]), End::Array(from, [x, 0])], size, Direction::DEVICE_TO_DEVICE);

    [cuMemcpyAtoD_v2] (to: Address, from: ArrayId, x: usize, size: usize) =
        copy_span([End::Memory(to, 0), End::Array(from, [x, 0])], size, Direction::DEVICE_TO_DEVICE);

    [cuMemcpyDtoA_v2] (to: ArrayId, x: usize, from: Address, size: usize) =
        copy_span([End::Array(to, [x, 0]), End::Memory(from, 0)], size, Direction::DEVICE_TO_DEVICE);

    [cuMemcpyAtoH_v2, cuMemcpyAtoHAsync_v2] (to: Address, from: ArrayId, x: usize, size: usize) =
        copy_span([End::Memory(to, 0), End::Array(from, [x, 0])], size, Direction::DEVICE_TO_HOST);

    [cuMemcpyHtoA_v2, cuMemcpyHtoAAsync_v2] (to: ArrayId, x: usize, from: Address, size: usize) =
        copy_span([End::Array(to, [x, 0]), End::Memory(from, 0)], size, Direction::HOST_TO_DEVICE);
}
