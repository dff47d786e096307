//! The host's ways to a `__device__`, `__constant__` or `__managed__` variable.

use crate::boundary::{Address, Out, in_context, require};
use crate::context::StreamId;
use crate::error::{Code, Error, Result};
use crate::registry;
use crate::transfer::{DEVICE_TO_DEVICE, DEVICE_TO_HOST, HOST_TO_DEVICE, INFERRED, Timing, copy};

#[unsafe(no_mangle)]
extern "C" fn cudaGetSymbolAddress(pointer: Out<Address>, symbol: Address) -> Code {
    in_context(|| pointer.put(registry::variable(symbol)?.0))
}

#[unsafe(no_mangle)]
extern "C" fn cudaGetSymbolSize(size: Out<usize>, symbol: Address) -> Code {
    in_context(|| size.put(registry::variable(symbol)?.1))
}

/// The address of `size` bytes within a variable, for a copy that is `usual` or as good.
fn part(symbol: Address, size: usize, offset: usize, kind: u32, usual: u32) -> Result<Address> {
    let (start, length) = registry::variable(symbol)?;
    require(offset.saturating_add(size) <= length)?;
    let fits = [usual, DEVICE_TO_DEVICE, INFERRED].contains(&kind);
    if fits { Ok(start + offset) } else { Err(Error::InvalidMemcpyDirection) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaMemcpyToSymbol(
    symbol: Address,
    from: Address,
    size: usize,
    offset: usize,
    kind: u32,
) -> Code {
    let to = || part(symbol, size, offset, kind, HOST_TO_DEVICE);
    // SAFETY: the caller gives this many bytes.
    in_context(|| unsafe { copy(to()?, from, size, kind, Timing::Blocking) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaMemcpyToSymbolAsync(
    symbol: Address,
    from: Address,
    size: usize,
    offset: usize,
    kind: u32,
    stream: StreamId,
) -> Code {
    let to = || part(symbol, size, offset, kind, HOST_TO_DEVICE);
    // SAFETY: the caller gives this many bytes.
    in_context(|| unsafe { copy(to()?, from, size, kind, Timing::In(stream)) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaMemcpyFromSymbol(
    to: Address,
    symbol: Address,
    size: usize,
    offset: usize,
    kind: u32,
) -> Code {
    let from = || part(symbol, size, offset, kind, DEVICE_TO_HOST);
    // SAFETY: the caller gives room for this many bytes.
    in_context(|| unsafe { copy(to, from()?, size, kind, Timing::Blocking) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaMemcpyFromSymbolAsync(
    to: Address,
    symbol: Address,
    size: usize,
    offset: usize,
    kind: u32,
    stream: StreamId,
) -> Code {
    let from = || part(symbol, size, offset, kind, DEVICE_TO_HOST);
    // SAFETY: the caller gives room for this many bytes.
    in_context(|| unsafe { copy(to, from()?, size, kind, Timing::In(stream)) })
}
