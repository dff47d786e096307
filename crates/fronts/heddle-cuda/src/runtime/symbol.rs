//! The host's ways to a `__device__`, `__constant__` or `__managed__` variable.

use std::ffi::CStr;

use heddle_cuda_core::{Address, CopyParams, Direction, Error, Result, require};
use heddle_runtime::lock;

use super::status::finish;
use super::transfer::copy;
use crate::boundary::{Out, entry_points, list, plain_entry_points};
use crate::loader::variable;
use crate::process::PROCESS;
use crate::stream::Stream;

pub fn to_symbol(
    symbol: Address,
    from: Address,
    size: usize,
    offset: usize,
    kind: Direction,
) -> Result<CopyParams> {
    let to = part(symbol, size, offset, kind, Direction::HOST_TO_DEVICE)?;
    Ok(CopyParams::linear(to, from, size, kind))
}

pub fn from_symbol(
    to: Address,
    symbol: Address,
    size: usize,
    offset: usize,
    kind: Direction,
) -> Result<CopyParams> {
    let from = part(symbol, size, offset, kind, Direction::DEVICE_TO_HOST)?;
    Ok(CopyParams::linear(to, from, size, kind))
}

/// The address of `size` bytes within a variable. The copy's direction must be `usual`, inferred,
/// or within the device.
fn part(
    symbol: Address,
    size: usize,
    offset: usize,
    kind: Direction,
    usual: Direction,
) -> Result<Address> {
    let (start, length) = variable(symbol)?;
    require(offset.saturating_add(size) <= length)?;
    let fits = [usual, Direction::DEVICE_TO_DEVICE, Direction::INFERRED].contains(&kind);
    Error::INVALID_MEMCPY_DIRECTION.unless(fits).map(|()| start + offset)
}

plain_entry_points!(
    /// An array of `size` characters may be a symbol, or hold the name of one.
    unsafe fn __heddleFindSymbol(text: *const u8, size: usize) -> Address {
        let registry = lock(&PROCESS.registry);
        if registry.knows(text.addr()) {
            return text.addr();
        }
        // SAFETY: the headers pass an array and its size.
        let bytes = unsafe { list(text, size) }.unwrap_or_default();
        let name = CStr::from_bytes_until_nul(bytes).ok().and_then(|name| name.to_str().ok());
        name.and_then(|name| registry.shadow_named(name)).unwrap_or(text.addr())
    }
);

entry_points!(
    fn cudaGetSymbolAddress(pointer: Out<Address>, symbol: Address) -> Result {
        pointer.put(variable(symbol)?.0)
    }

    fn cudaGetSymbolSize(size: Out<usize>, symbol: Address) -> Result {
        size.put(variable(symbol)?.1)
    }

    unsafe fn cudaMemcpyToSymbol(
        symbol: Address,
        from: Address,
        size: usize,
        offset: usize,
        kind: Direction,
    ) -> Result {
        // SAFETY: the caller gives this many bytes.
        unsafe { copy(to_symbol(symbol, from, size, offset, kind)?, None) }
    }

    unsafe fn cudaMemcpyToSymbolAsync(
        symbol: Address,
        from: Address,
        size: usize,
        offset: usize,
        kind: Direction,
        stream: Stream,
    ) -> Result {
        // SAFETY: the caller gives this many bytes.
        unsafe { copy(to_symbol(symbol, from, size, offset, kind)?, Some(stream)) }
    }

    unsafe fn cudaMemcpyFromSymbol(
        to: Address,
        symbol: Address,
        size: usize,
        offset: usize,
        kind: Direction,
    ) -> Result {
        // SAFETY: the caller gives room for this many bytes.
        unsafe { copy(from_symbol(to, symbol, size, offset, kind)?, None) }
    }

    unsafe fn cudaMemcpyFromSymbolAsync(
        to: Address,
        symbol: Address,
        size: usize,
        offset: usize,
        kind: Direction,
        stream: Stream,
    ) -> Result {
        // SAFETY: the caller gives room for this many bytes.
        unsafe { copy(from_symbol(to, symbol, size, offset, kind)?, Some(stream)) }
    }
);
