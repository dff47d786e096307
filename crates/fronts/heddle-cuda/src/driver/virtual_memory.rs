//! Reserving addresses, and mapping memory there.

use heddle_cuda_core::virtual_memory::GRANULARITY;
use heddle_cuda_core::{Access, Address, BlockId, Error, MemorySide, Result, require};

use super::status::finish;
use crate::boundary::{Out, entry_points, given, list};
use crate::process::context;
use crate::runtime::memory::MemoryLocation;
use crate::runtime::pool::{AccessDesc, Placement, location_of};

/// A `CUmemAllocationProp`.
#[repr(C)]
pub struct BlockProperties {
    placement: Placement,
    windows_data: Address,
    /// A wish, which may be ignored.
    compression: u8,
    allows_remote_access: u8,
    usage: u16,
    reserved: u32,
}

impl BlockProperties {
    fn location(&self) -> Result<MemorySide> {
        if self.allows_remote_access != 0 || self.usage != 0 {
            return Err(Error::unsupported("memory for remote access, tiles or decompression"));
        }
        self.placement.location()
    }
}

entry_points!(
    fn cuMemGetAllocationGranularity(
        bytes: Out<usize>,
        properties: Option<&BlockProperties>,
        option: u32,
    ) -> Result {
        given(properties).and(require(option < 2)).and_then(|()| bytes.put(GRANULARITY))
    }

    fn cuMemAddressReserve(
        start: Out<Address>,
        size: usize,
        align: usize,
        wanted: Address,
        flags: u64,
    ) -> Result {
        require(flags == 0)?;
        start.put_with(|| context()?.virtual_memory().reserve(size, align, wanted))
    }

    fn cuMemAddressFree(start: Address, size: usize) -> Result {
        context()?.virtual_memory().unreserve(start, size)
    }

    fn cuMemCreate(
        block: Out<BlockId>,
        size: usize,
        properties: Option<&BlockProperties>,
        flags: u64,
    ) -> Result {
        require(flags == 0)?;
        let location = given(properties)?.location()?;
        block.put_with(|| context()?.virtual_memory().create(size, location))
    }

    fn cuMemGetAllocationPropertiesFromHandle(
        found: Out<BlockProperties>,
        block: BlockId,
    ) -> Result {
        found.put(BlockProperties {
            placement: Placement::at(context()?.virtual_memory().location(block)?),
            windows_data: 0,
            compression: 0,
            allows_remote_access: 0,
            usage: 0,
            reserved: 0,
        })
    }

    fn cuMemRetainAllocationHandle(block: Out<BlockId>, address: Address) -> Result {
        block.put_with(|| context()?.virtual_memory().retain(address))
    }

    fn cuMemRelease(block: BlockId) -> Result {
        context()?.virtual_memory().release(block)
    }

    fn cuMemMap(start: Address, size: usize, offset: usize, block: BlockId, flags: u64) -> Result {
        require(flags == 0)?;
        context()?.virtual_memory().map(start, size, block, offset)
    }

    fn cuMemUnmap(start: Address, size: usize) -> Result {
        context()?.unmap(start, size)
    }

    unsafe fn cuMemSetAccess(
        start: Address,
        size: usize,
        changes: *const AccessDesc,
        count: usize,
    ) -> Result {
        require(count > 0)?;
        // SAFETY: the caller gives this many.
        unsafe { list(changes, count) }?.iter().try_for_each(|change| {
            let all = [Access::None, Access::Read, Access::ReadAndWrite];
            let access = given(all.into_iter().find(|&access| access as u32 == change.flags))?;
            context()?.set_access(start, size, location_of(change.location)?, access)
        })
    }

    fn cuMemGetAccess(flags: Out<u64>, from: Option<&MemoryLocation>, address: Address) -> Result {
        let from = location_of(*given(from)?)?;
        flags.put(context()?.virtual_memory().access(address, from)? as u64)
    }
);
