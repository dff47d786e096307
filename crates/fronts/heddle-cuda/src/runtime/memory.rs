//! Allocating and freeing, and questions about pointers.

use heddle_cuda_core::device::PITCH_ALIGN;
use heddle_cuda_core::{Address, Error, MemoryKind, PitchedPointer, Residence, Result, require};
use heddle_runtime::memory_size;

use super::status::finish;
use crate::boundary::{Out, entry_points};
use crate::contexts::Owned;
use crate::current::{adopt, release};
use crate::process::{PROCESS, context, initialize};

const HOST_MAPPED: u32 = 2;
pub const ATTACH_GLOBAL: u32 = 1;
pub const ATTACH_HOST: u32 = 2;
pub const CPU_DEVICE: i32 = -1;
pub const NO_DEVICE: i32 = -2;

/// A `cudaExtent`: bytes in a row, rows in a slice, and slices.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Extent(pub [usize; 3]);

/// A `cudaMemLocation`.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct MemoryLocation {
    kind: u32,
    id: i32,
}

impl MemoryLocation {
    pub const DEVICE: MemoryLocation = MemoryLocation { kind: 1, id: 0 };
    pub const HOST_NODE: MemoryLocation = MemoryLocation { kind: 3, id: 0 };

    /// All of the host's memory counts as one NUMA node.
    pub fn is_host(self) -> bool {
        matches!((self.kind, self.id), (2 | 4, _) | (3, 0))
    }

    pub fn device(self) -> i32 {
        match self.kind {
            _ if self.is_host() => CPU_DEVICE,
            1 => self.id,
            _ => NO_DEVICE,
        }
    }
}

#[repr(C)]
pub struct PointerAttributes {
    memory_type: u32,
    device: i32,
    device_pointer: Address,
    host_pointer: Address,
}

/// The pitch and the size of a box.
fn pitched_size([width, height, depth]: [usize; 3]) -> Result<(usize, usize)> {
    let pitch = width.checked_next_multiple_of(PITCH_ALIGN).ok_or(Error::MEMORY_ALLOCATION)?;
    Ok((pitch, pitch.saturating_mul(height).saturating_mul(depth)))
}

fn allocate(size: usize, kind: MemoryKind) -> Result<Address> {
    context()?.allocate(size, kind).map(|start| adopt(Owned::Memory, start))
}

fn free(start: Address, fits: impl Fn(MemoryKind) -> bool) -> Result {
    let context = context()?;
    release(Owned::Memory(start), || context.free(start, fits))
}

fn host_flags(host: Address) -> Result<u32> {
    match context()?.allocations.find(host).map(|found| found.kind) {
        Some(MemoryKind::Pinned(flags) | MemoryKind::Registered(flags)) => Ok(flags),
        Some(MemoryKind::Pooled { on_host: true, .. }) => Ok(HOST_MAPPED),
        _ => Err(Error::INVALID_VALUE),
    }
}

entry_points!(
    fn cudaMalloc(pointer: Out<Address>, size: usize) -> Result {
        pointer.put_with(|| allocate(size, MemoryKind::Device))
    }

    fn cudaMallocManaged(pointer: Out<Address>, size: usize, flags: u32) -> Result {
        require(matches!(flags, ATTACH_GLOBAL | ATTACH_HOST))?;
        pointer.put_with(|| allocate(size, MemoryKind::Managed))
    }

    fn cudaMallocPitch(
        pointer: Out<Address>,
        pitch: Out<usize>,
        width: usize,
        rows: usize,
    ) -> Result {
        let (row, size) = pitched_size([width, rows, 1])?;
        pitch.put(row)?;
        cudaMalloc(pointer, size)
    }

    fn cudaMalloc3D(pointer: Out<PitchedPointer>, extent: Extent) -> Result {
        let (pitch, size) = pitched_size(extent.0)?;
        let [width, height, _] = extent.0;
        pointer.put_with(|| {
            Ok(PitchedPointer { start: allocate(size, MemoryKind::Device)?, pitch, width, height })
        })
    }

    fn cudaMallocHost(pointer: Out<Address>, size: usize) -> Result {
        cudaHostAlloc(pointer, size, 0)
    }

    fn cudaHostAlloc(pointer: Out<Address>, size: usize, flags: u32) -> Result {
        require(flags < 8)?;
        pointer.put_with(|| allocate(size, MemoryKind::Pinned(flags | HOST_MAPPED)))
    }

    fn cudaFree(pointer: Address) -> Result {
        use MemoryKind::*;
        free(pointer, |kind| matches!(kind, Device | Pooled { .. } | Graph | Managed))
    }

    fn cudaFreeHost(pointer: Address) -> Result {
        free(pointer, |kind| matches!(kind, MemoryKind::Pinned(_)))
    }

    unsafe fn cudaHostRegister(pointer: Address, size: usize, flags: u32) -> Result {
        require(flags < 16)?;
        // SAFETY: the caller keeps the memory valid until it is unregistered.
        unsafe { context()?.register(pointer, size, flags | HOST_MAPPED) }?;
        adopt(Owned::Memory, pointer);
        Ok(())
    }

    fn cudaHostUnregister(pointer: Address) -> Result {
        let context = context()?;
        require(pointer != 0)?;
        context.allocations.find(pointer).ok_or(Error::HOST_MEMORY_NOT_REGISTERED)?;
        free(pointer, |kind| matches!(kind, MemoryKind::Registered(_)))
    }

    fn cudaHostGetDevicePointer(device: Out<Address>, host: Address, flags: u32) -> Result {
        host_flags(host).and(require(flags == 0))?;
        device.put(host)
    }

    fn cudaHostGetFlags(flags: Out<u32>, host: Address) -> Result {
        flags.put(host_flags(host)?)
    }

    fn cudaPointerGetAttributes(attributes: Out<PointerAttributes>, pointer: Address) -> Result {
        initialize()?;
        let found = PROCESS.context.allocations.find(pointer);
        let (memory_type, device, device_pointer, host_pointer) =
            match found.map_or(Residence::Pageable, |found| found.kind.residence()) {
                Residence::Pageable => (0, NO_DEVICE, 0, pointer),
                Residence::Pinned => (1, 0, pointer, pointer),
                Residence::Device => (2, 0, pointer, 0),
                Residence::Managed => (3, 0, pointer, pointer),
            };
        attributes.put(PointerAttributes { memory_type, device, device_pointer, host_pointer })
    }

    fn cudaMemGetInfo(free: Out<u64>, total: Out<u64>) -> Result {
        free.offer(context()?.free_bytes());
        total.offer(memory_size());
        Ok(())
    }
);
