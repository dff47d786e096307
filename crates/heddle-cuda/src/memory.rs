//! Allocating and freeing, and questions about pointers.

use heddle_runtime::{Memory, memory_size};

use crate::allocation::{self, Kind, allocate};
use crate::boundary::{Address, Out, call, in_context, require};
use crate::context::{self, StreamId};
use crate::error::{Code, Error, Result};
use crate::pool;
use crate::transfer::{Extent, PitchedPointer};

/// Each row of a pitched allocation starts on a multiple of this.
pub const PITCH_ALIGN: usize = 256;
const HOST_MAPPED: u32 = 2;

#[repr(C)]
struct PointerAttributes {
    memory_type: u32,
    device: i32,
    device_pointer: Address,
    host_pointer: Address,
}

#[unsafe(no_mangle)]
extern "C" fn cudaMalloc(pointer: Out<Address>, size: usize) -> Code {
    in_context(|| pointer.put_with(|| allocate(size, Kind::Device)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaMallocManaged(pointer: Out<Address>, size: usize, flags: u32) -> Code {
    in_context(|| {
        require(matches!(flags, 1 | 2))?;
        pointer.put_with(|| allocate(size, Kind::Managed))
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaMallocPitch(
    pointer: Out<Address>,
    pitch: Out<usize>,
    width: usize,
    height: usize,
) -> Code {
    in_context(|| {
        let (row, size) = pitched_size([width, height, 1])?;
        pitch.put(row)?;
        pointer.put_with(|| allocate(size, Kind::Device))
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaMalloc3D(pointer: Out<PitchedPointer>, Extent(extent): Extent) -> Code {
    in_context(|| {
        let (pitch, size) = pitched_size(extent)?;
        let [width, height, _] = extent;
        pointer.put_with(|| {
            Ok(PitchedPointer { start: allocate(size, Kind::Device)?, pitch, width, height })
        })
    })
}

/// The pitch and the size of a box.
fn pitched_size([width, height, depth]: [usize; 3]) -> Result<(usize, usize)> {
    let pitch = width.checked_next_multiple_of(PITCH_ALIGN).ok_or(Error::MemoryAllocation)?;
    Ok((pitch, pitch.saturating_mul(height).saturating_mul(depth)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaMallocHost(pointer: Out<Address>, size: usize) -> Code {
    cudaHostAlloc(pointer, size, 0)
}

#[unsafe(no_mangle)]
extern "C" fn cudaHostAlloc(pointer: Out<Address>, size: usize, flags: u32) -> Code {
    in_context(|| {
        require(flags < 8)?;
        pointer.put_with(|| allocate(size, Kind::Pinned(flags | HOST_MAPPED)))
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaFree(pointer: Address) -> Code {
    in_context(|| {
        free(pointer, |kind| matches!(kind, Kind::Device | Kind::Pooled(_) | Kind::Managed))
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaFreeHost(pointer: Address) -> Code {
    in_context(|| free(pointer, |kind| matches!(kind, Kind::Pinned(_))))
}

/// Waits for all work, since any of it may use the memory.
fn free(pointer: Address, fits: impl FnOnce(Kind) -> bool) -> Result {
    if pointer == 0 {
        return Ok(());
    }
    let (kind, memory) = allocation::remove(pointer, fits).ok_or(Error::InvalidValue)?;
    pool::note_freed(kind, memory.size());
    context::synchronize()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaHostRegister(pointer: Address, size: usize, flags: u32) -> Code {
    in_context(|| {
        require(pointer != 0 && size != 0 && flags < 16)?;
        let last = pointer.checked_add(size - 1).ok_or(Error::InvalidValue)?;
        match allocation::find(pointer).or_else(|| allocation::find(last)) {
            Some((Kind::Registered(_), _)) => return Err(Error::HostMemoryAlreadyRegistered),
            Some(_) => return Err(Error::InvalidValue),
            None => {}
        }
        // SAFETY: the caller keeps the memory valid until it is unregistered.
        let memory = unsafe { Memory::borrowed(pointer as *mut u8, size) };
        allocation::add(memory, Kind::Registered(flags | HOST_MAPPED));
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaHostUnregister(pointer: Address) -> Code {
    in_context(|| {
        require(pointer != 0)?;
        allocation::find(pointer).ok_or(Error::HostMemoryNotRegistered)?;
        free(pointer, |kind| matches!(kind, Kind::Registered(_)))
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaHostGetDevicePointer(device: Out<Address>, host: Address, flags: u32) -> Code {
    in_context(|| require(flags == 0).and(host_flags(host)).and_then(|_| device.put(host)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaHostGetFlags(flags: Out<u32>, host: Address) -> Code {
    in_context(|| flags.put(host_flags(host)?))
}

fn host_flags(host: Address) -> Result<u32> {
    allocation::find(host).and_then(|(kind, _)| kind.host_flags()).ok_or(Error::InvalidValue)
}

#[unsafe(no_mangle)]
extern "C" fn cudaPointerGetAttributes(
    attributes: Out<PointerAttributes>,
    pointer: Address,
) -> Code {
    call(|| {
        let (memory_type, device, device_pointer, host_pointer) = match allocation::find(pointer) {
            None => (0, -2, 0, pointer),
            Some((kind, _)) if kind.host_flags().is_some() => (1, 0, pointer, pointer),
            Some((kind, _)) if kind.is_managed() => (3, 0, pointer, pointer),
            Some(_) => (2, 0, pointer, 0),
        };
        attributes.put(PointerAttributes { memory_type, device, device_pointer, host_pointer })
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemGetInfo(free: Out<u64>, total: Out<u64>) -> Code {
    in_context(|| {
        free.offer(allocation::free_bytes());
        total.offer(memory_size());
        Ok(())
    })
}

// Managed memory has only one place to be, so the three hints below are only checked.

#[unsafe(no_mangle)]
extern "C" fn cudaMemAdvise(pointer: Address, size: usize, advice: u32, device: i32) -> Code {
    in_context(|| {
        require((1..=6).contains(&advice) && size != 0)?;
        let names_device = matches!(advice, 3 | 5 | 6);
        check_managed(pointer, size, if names_device { device } else { 0 })
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemPrefetchAsync(
    pointer: Address,
    size: usize,
    device: i32,
    stream: StreamId,
) -> Code {
    in_context(|| {
        context::stream_options(stream).and_then(|_| check_managed(pointer, size, device))
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaStreamAttachMemAsync(
    stream: StreamId,
    pointer: Address,
    size: usize,
    flags: u32,
) -> Code {
    in_context(|| {
        context::stream_options(stream)?;
        require(matches!(flags, 1 | 2 | 4))?;
        check_managed(pointer, size, 0)
    })
}

/// `device` may also be -1, for the host.
fn check_managed(pointer: Address, size: usize, device: i32) -> Result {
    require(
        allocation::find(pointer).is_some_and(|(kind, left)| kind.is_managed() && size <= left),
    )?;
    if matches!(device, -1 | 0) { Ok(()) } else { Err(Error::InvalidDevice) }
}
