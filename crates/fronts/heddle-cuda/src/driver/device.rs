//! The device, whose handle is its ordinal.

use std::ffi::c_char;

use heddle_cuda_core::device::{self, CAPABILITY, NAME, UUID};
use heddle_runtime::memory_size;

use super::status::finish;
use crate::boundary::{Out, entry_points, same_as, store_text};
use crate::process::check_device;
use crate::runtime::device::*;
use crate::runtime::properties::*;

/// The fields of a `CUdevprop`.
const PROPERTIES: [&str; 14] = [
    "MaxThreadsPerBlock",
    "MaxBlockDimX",
    "MaxBlockDimY",
    "MaxBlockDimZ",
    "MaxGridDimX",
    "MaxGridDimY",
    "MaxGridDimZ",
    "MaxSharedMemoryPerBlock",
    "TotalConstantMemory",
    "WarpSize",
    "MaxPitch",
    "MaxRegistersPerBlock",
    "ClockRate",
    "TextureAlignment",
];

entry_points!(
    fn cuDeviceGet(device: Out<i32>, ordinal: i32) -> Result {
        check_device(ordinal).and_then(|()| device.put(ordinal))
    }

    unsafe fn cuDeviceGetName(name: *mut c_char, size: i32, device: i32) -> Result {
        check_device(device)?;
        // SAFETY: the caller gives this much room.
        unsafe { store_text(name, size, NAME) }
    }

    fn cuDeviceGetUuid_v2(uuid: Out<[u8; 16]>, device: i32) -> Result {
        check_device(device).and_then(|()| uuid.put(UUID))
    }

    fn cuDeviceTotalMem_v2(bytes: Out<u64>, device: i32) -> Result {
        check_device(device).and_then(|()| bytes.put(memory_size()))
    }

    fn cuDeviceComputeCapability(major: Out<i32>, minor: Out<i32>, device: i32) -> Result {
        check_device(device)?;
        major.put(CAPABILITY.0 as i32).and(minor.put(CAPABILITY.1 as i32))
    }

    fn cuDeviceGetProperties(properties: Out<[i32; 14]>, device: i32) -> Result {
        check_device(device)?;
        properties.put(PROPERTIES.map(|name| device::attribute(name) as i32))
    }

    fn cuDeviceGetExecAffinitySupport(is_supported: Out<i32>, _kind: u32, device: i32) -> Result {
        check_device(device).and_then(|()| is_supported.put(0))
    }
);

same_as! {
    cuDeviceGetCount = cudaGetDeviceCount(count: Out<i32>);
    cuDeviceGetUuid = cuDeviceGetUuid_v2(uuid: Out<[u8; 16]>, device: i32);
    cuDeviceGetAttribute = cudaDeviceGetAttribute(value: Out<i32>, attribute: i32, device: i32);
    cuDeviceGetPCIBusId = cudaDeviceGetPCIBusId(id: *mut c_char, size: i32, device: i32);
    cuDeviceGetByPCIBusId = cudaDeviceGetByPCIBusId(device: Out<i32>, id: *const c_char);
    cuDeviceCanAccessPeer = cudaDeviceCanAccessPeer(can: Out<i32>, device: i32, peer: i32);
    cuDeviceGetP2PAttribute =
        cudaDeviceGetP2PAttribute(value: Out<i32>, attribute: u32, from: i32, to: i32);
}
