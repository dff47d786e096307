//! Stream-ordered allocation.

use std::ffi::c_void;

use heddle_cuda_core::{Address, Error, MemoryPool, MemorySide, PoolId, Result, require};

use super::memory::MemoryLocation;
use super::status::finish;
use crate::boundary::{Out, entry_points, given, list, load, store};
use crate::process::{check_device, context};
use crate::stream::Stream;

// The values of `cudaMemPoolAttr`, after the three that say when memory may be reused.
const RELEASE_THRESHOLD: u32 = 4;
const RESERVED: u32 = 5;
const MOST_RESERVED: u32 = 6;
const USED: u32 = 7;
const MOST_USED: u32 = 8;

const PINNED: u32 = 1;
const NO_ACCESS: u32 = 0;
const READ_AND_WRITE: u32 = 3;

/// How the properties of a pool start, and those of a block of virtual memory.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Placement {
    allocation_type: u32,
    handle_types: u32,
    location: MemoryLocation,
}

impl Placement {
    pub const fn at(location: MemorySide) -> Placement {
        let location = match location {
            MemorySide::Device => MemoryLocation::DEVICE,
            MemorySide::Host => MemoryLocation::HOST_NODE,
        };
        Placement { allocation_type: PINNED, handle_types: 0, location }
    }

    pub fn location(&self) -> Result<MemorySide> {
        require(self.allocation_type == PINNED)?;
        if self.handle_types != 0 {
            return Err(Error::unsupported("sharing memory between processes"));
        }
        location_of(self.location).or(Err(Error::INVALID_VALUE))
    }
}

/// The start of a `cudaMemPoolProps`, which is all of it in the headers of release 0.1.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PoolProperties {
    pub placement: Placement,
    windows_security: Address,
    max_size: u64,
}

impl PoolProperties {
    pub const OF_DEVICE: PoolProperties = PoolProperties {
        placement: Placement::at(MemorySide::Device),
        windows_security: 0,
        max_size: 0,
    };
}

/// A `cudaMemAccessDesc`.
#[repr(C)]
pub struct AccessDesc {
    pub location: MemoryLocation,
    pub flags: u32,
}

impl AccessDesc {
    pub fn grant_in(&self, pool: &mut MemoryPool) -> Result {
        require(matches!(self.flags, NO_ACCESS | READ_AND_WRITE))?;
        pool.set_access(location_of(self.location)?, self.flags == READ_AND_WRITE)
    }
}

pub fn location_of(location: MemoryLocation) -> Result<MemorySide> {
    match location {
        MemoryLocation::DEVICE => Ok(MemorySide::Device),
        _ if location.is_host() => Ok(MemorySide::Host),
        _ => Err(Error::INVALID_DEVICE),
    }
}

fn with_pool<T>(pool: PoolId, body: impl FnOnce(&mut MemoryPool) -> Result<T>) -> Result<T> {
    body(context()?.pools().get(pool)?)
}

entry_points!(
    fn cudaMallocAsync(pointer: Out<Address>, size: usize, stream: Stream) -> Result {
        let pool = context()?.pools().current();
        cudaMallocFromPoolAsync(pointer, size, pool, stream)
    }

    fn cudaMallocFromPoolAsync(
        pointer: Out<Address>,
        size: usize,
        pool: PoolId,
        stream: Stream,
    ) -> Result {
        pointer.put_with(|| context()?.allocate_in(stream.id(), pool, size))
    }

    fn cudaFreeAsync(pointer: Address, stream: Stream) -> Result {
        context()?.free_in(stream.id(), pointer)
    }

    fn cudaDeviceGetDefaultMemPool(pool: Out<PoolId>, device: i32) -> Result {
        context().and(check_device(device))?;
        pool.put(PoolId::DEFAULT)
    }

    fn cudaDeviceGetMemPool(pool: Out<PoolId>, device: i32) -> Result {
        check_device(device)?;
        pool.put(context()?.pools().current())
    }

    fn cudaDeviceSetMemPool(device: i32, pool: PoolId) -> Result {
        check_device(device)?;
        context()?.pools().set_current(pool)
    }

    fn cudaMemPoolCreate(pool: Out<PoolId>, properties: Option<&PoolProperties>) -> Result {
        let properties = given(properties)?;
        let max_size = Some(properties.max_size).filter(|&bytes| bytes != 0);
        let new = MemoryPool::new(properties.placement.location()?, max_size);
        pool.put_with(|| Ok(context()?.pools().add(new)))
    }

    fn cudaMemPoolDestroy(pool: PoolId) -> Result {
        context()?.pools().destroy(pool)
    }

    unsafe fn cudaMemPoolGetAttribute(pool: PoolId, attribute: u32, value: *mut c_void) -> Result {
        // SAFETY: the caller gives a place of the attribute's type.
        with_pool(pool, |pool| unsafe {
            match attribute {
                1..RELEASE_THRESHOLD => store(value, pool.reuse_policies[attribute as usize - 1]),
                RELEASE_THRESHOLD => store(value, pool.release_threshold),
                RESERVED => store(value, pool.reserved.current),
                MOST_RESERVED => store(value, pool.reserved.highest),
                USED => store(value, pool.used.current),
                MOST_USED => store(value, pool.used.highest),
                _ => Err(Error::INVALID_VALUE),
            }
        })
    }

    unsafe fn cudaMemPoolSetAttribute(
        pool: PoolId,
        attribute: u32,
        value: *const c_void,
    ) -> Result {
        // SAFETY: the caller gives a value of the attribute's type.
        with_pool(pool, |pool| unsafe {
            match attribute {
                1..RELEASE_THRESHOLD => pool.reuse_policies[attribute as usize - 1] = load(value)?,
                RELEASE_THRESHOLD => pool.release_threshold = load(value)?,
                MOST_RESERVED if load::<u64>(value)? == 0 => pool.reserved.forget_highest(),
                MOST_USED if load::<u64>(value)? == 0 => pool.used.forget_highest(),
                _ => return Err(Error::INVALID_VALUE),
            }
            Ok(())
        })
    }

    fn cudaMemPoolGetAccess(
        flags: Out<u32>,
        pool: PoolId,
        from: Option<&MemoryLocation>,
    ) -> Result {
        let from = location_of(*given(from)?)?;
        let is_accessible = with_pool(pool, |pool| Ok(pool.is_accessible_from(from)))?;
        flags.put(if is_accessible { READ_AND_WRITE } else { NO_ACCESS })
    }

    unsafe fn cudaMemPoolSetAccess(
        pool: PoolId,
        changes: *const AccessDesc,
        count: usize,
    ) -> Result {
        // SAFETY: the caller gives this many.
        let changes = unsafe { list(changes, count) }?;
        with_pool(pool, |pool| changes.iter().try_for_each(|access| access.grant_in(pool)))
    }

    /// A pool holds nothing beyond what is in use.
    fn cudaMemPoolTrimTo(pool: PoolId, _keep: usize) -> Result {
        with_pool(pool, |_| Ok(()))
    }
);
