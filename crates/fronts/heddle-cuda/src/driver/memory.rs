//! Memory and its pools.

use std::ffi::c_void;

use heddle_cuda_core::{Address, Error, PoolId, require};

use super::status::{finish, require_current};
use crate::boundary::{Out, entry_points, same_as};
use crate::process::context;
use crate::runtime::advice::*;
use crate::runtime::memory::*;
use crate::runtime::pool::*;
use crate::stream::Stream;

entry_points!(
    fn cuMemAlloc_v2(pointer: Out<Address>, size: usize) -> Result {
        require_current().and(require(size != 0))?;
        cudaMalloc(pointer, size)
    }

    fn cuMemAllocPitch_v2(
        pointer: Out<Address>,
        pitch: Out<usize>,
        width: usize,
        height: usize,
        element_bytes: u32,
    ) -> Result {
        let is_possible = width != 0 && height != 0 && matches!(element_bytes, 4 | 8 | 16);
        require_current().and(require(is_possible))?;
        cudaMallocPitch(pointer, pitch, width, height)
    }

    fn cuMemAllocManaged(pointer: Out<Address>, size: usize, flags: u32) -> Result {
        require_current().and(require(size != 0))?;
        cudaMallocManaged(pointer, size, flags)
    }

    fn cuMemGetAddressRange_v2(start: Out<Address>, size: Out<usize>, pointer: Address) -> Result {
        let found = context()?.allocations.find(pointer).ok_or(Error::SYMBOL_NOT_FOUND)?;
        start.offer(found.start());
        size.offer(found.size());
        Ok(())
    }
);

same_as! {
    after require_current:
    cuMemGetInfo_v2 = cudaMemGetInfo(free: Out<u64>, total: Out<u64>);
    cuMemAllocHost_v2 = cudaMallocHost(pointer: Out<Address>, size: usize);
    cuMemHostAlloc = cudaHostAlloc(pointer: Out<Address>, size: usize, flags: u32);
    cuMemHostRegister, cuMemHostRegister_v2 =
        cudaHostRegister(pointer: Address, size: usize, flags: u32);
}

same_as! {
    cuMemFree_v2 = cudaFree(pointer: Address);
    cuMemFreeHost = cudaFreeHost(pointer: Address);
    cuMemHostUnregister = cudaHostUnregister(pointer: Address);
    cuMemHostGetDevicePointer_v2 =
        cudaHostGetDevicePointer(device: Out<Address>, host: Address, flags: u32);
    cuMemHostGetFlags = cudaHostGetFlags(flags: Out<u32>, host: Address);

    cuMemAdvise = cudaMemAdvise(pointer: Address, size: usize, advice: u32, device: i32);
    cuMemAdvise_v2 =
        cudaMemAdvise_v2(pointer: Address, size: usize, advice: u32, to: MemoryLocation);
    cuMemPrefetchAsync =
        cudaMemPrefetchAsync(pointer: Address, size: usize, device: i32, stream: Stream);
    cuMemPrefetchAsync_v2 = cudaMemPrefetchAsync_v2(
        pointer: Address, size: usize, to: MemoryLocation, flags: u32, stream: Stream);
    cuMemRangeGetAttribute = cudaMemRangeGetAttribute(
        values: *mut c_void, room: usize, attribute: u32, pointer: Address, size: usize);
    cuMemRangeGetAttributes = cudaMemRangeGetAttributes(
        values: *const *mut c_void, rooms: *const usize, attributes: *const u32, count: usize,
        pointer: Address, size: usize);
    cuStreamAttachMemAsync =
        cudaStreamAttachMemAsync(stream: Stream, pointer: Address, size: usize, flags: u32);

    cuDeviceGetDefaultMemPool = cudaDeviceGetDefaultMemPool(pool: Out<PoolId>, device: i32);
    cuDeviceGetMemPool = cudaDeviceGetMemPool(pool: Out<PoolId>, device: i32);
    cuDeviceSetMemPool = cudaDeviceSetMemPool(device: i32, pool: PoolId);
    cuMemPoolCreate = cudaMemPoolCreate(pool: Out<PoolId>, properties: Option<&PoolProperties>);
    cuMemPoolDestroy = cudaMemPoolDestroy(pool: PoolId);
    cuMemPoolGetAttribute = cudaMemPoolGetAttribute(pool: PoolId, id: u32, value: *mut c_void);
    cuMemPoolSetAttribute = cudaMemPoolSetAttribute(pool: PoolId, id: u32, value: *const c_void);
    cuMemPoolGetAccess =
        cudaMemPoolGetAccess(flags: Out<u32>, pool: PoolId, from: Option<&MemoryLocation>);
    cuMemPoolSetAccess =
        cudaMemPoolSetAccess(pool: PoolId, changes: *const AccessDesc, count: usize);
    cuMemPoolTrimTo = cudaMemPoolTrimTo(pool: PoolId, keep: usize);
    cuMemAllocAsync = cudaMallocAsync(pointer: Out<Address>, size: usize, stream: Stream);
    cuMemAllocFromPoolAsync =
        cudaMallocFromPoolAsync(pointer: Out<Address>, size: usize, pool: PoolId, stream: Stream);
    cuMemFreeAsync = cudaFreeAsync(pointer: Address, stream: Stream);
}
