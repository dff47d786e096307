//! Linear copies, and fills.

use heddle_cuda_core::{Address, ContextId, CopyParams, Direction, FillParams, MemoryFill, Result};

use super::status::finish;
use crate::boundary::{Out, entry_points, same_as};
use crate::current;
use crate::process::context;
use crate::runtime::array_copy::copies;
use crate::runtime::batch::{CopyAttributes, cudaMemcpyBatchAsync};
use crate::runtime::transfer::{copy, timing};
use crate::stream::Stream;

/// # Safety
/// As for [`copy`].
unsafe fn copy_bytes(
    [to, from]: [Address; 2],
    size: usize,
    direction: Direction,
    stream: Option<Stream>,
) -> Result {
    // SAFETY: the caller's promise.
    unsafe { copy(CopyParams::linear(to, from, size, direction), stream) }
}

/// # Safety
/// As for [`copy`].
unsafe fn copy_between(
    ends: [Address; 2],
    contexts: [ContextId; 2],
    size: usize,
    stream: Option<Stream>,
) -> Result {
    contexts.into_iter().try_for_each(current::check)?;
    // SAFETY: the caller's promise.
    unsafe { copy_bytes(ends, size, Direction::DEVICE_TO_DEVICE, stream) }
}

copies! {
    [cuMemcpy, cuMemcpyAsync] (to: Address, from: Address, size: usize) =
        copy_bytes([to, from], size, Direction::INFERRED);
    [cuMemcpyHtoD_v2, cuMemcpyHtoDAsync_v2] (to: Address, from: Address, size: usize) =
        copy_bytes([to, from], size, Direction::HOST_TO_DEVICE);
    [cuMemcpyDtoH_v2, cuMemcpyDtoHAsync_v2] (to: Address, from: Address, size: usize) =
        copy_bytes([to, from], size, Direction::DEVICE_TO_HOST);
    [cuMemcpyDtoD_v2, cuMemcpyDtoDAsync_v2] (to: Address, from: Address, size: usize) =
        copy_bytes([to, from], size, Direction::DEVICE_TO_DEVICE);
    [cuMemcpyPeer, cuMemcpyPeerAsync]
    (to: Address, to_context: ContextId, from: Address, from_context: ContextId, size: usize) =
        copy_between([to, from], [to_context, from_context], size);
}

same_as! {
    cuMemcpyBatchAsync = cudaMemcpyBatchAsync(
        targets: *const Address, sources: *const Address, sizes: *const usize, count: usize,
        attributes: *const CopyAttributes, first_copies: *const usize, attribute_count: usize,
        failed: Out<usize>, stream: Stream);
}

entry_points!(
    /// The form of CUDA 13.
    unsafe fn cuMemcpyBatchAsync_v2(
        targets: *const Address,
        sources: *const Address,
        sizes: *const usize,
        count: usize,
        attributes: *const CopyAttributes,
        firsts: *const usize,
        kinds: usize,
        stream: Stream,
    ) -> Result {
        // SAFETY: both ask the same of their caller.
        unsafe {
            cudaMemcpyBatchAsync(
                targets,
                sources,
                sizes,
                count,
                attributes,
                firsts,
                kinds,
                Out::NONE,
                stream,
            )
        }
    }
);

fn fill<T: Into<u32>>(
    (start, pitch): (Address, usize),
    value: T,
    [width, height]: [usize; 2],
    stream: Option<Stream>,
) -> Result {
    let (value, element_size) = (value.into(), size_of::<T>() as u32);
    let params = FillParams { start, pitch, value, element_size, width, height };
    context()?.fill(MemoryFill::of_elements(params)?, timing(stream))
}

/// The four fills with elements of one type: of a row or of several, and with or without a stream.
macro_rules! fills {
    ($($ty:ty: $row:ident, $row_async:ident, $rows:ident, $rows_async:ident;)*) => {$(
        entry_points!(
            fn $row(to: Address, value: $ty, count: usize) -> Result {
                fill((to, 0), value, [count, 1], None)
            }

            fn $row_async(to: Address, value: $ty, count: usize, stream: Stream) -> Result {
                fill((to, 0), value, [count, 1], Some(stream))
            }

            fn $rows(to: Address, pitch: usize, value: $ty, width: usize, height: usize) -> Result {
                fill((to, pitch), value, [width, height], None)
            }

            fn $rows_async(
                to: Address,
                pitch: usize,
                value: $ty,
                width: usize,
                height: usize,
                stream: Stream,
            ) -> Result {
                fill((to, pitch), value, [width, height], Some(stream))
            }
        );
    )*};
}

fills! {
    u8: cuMemsetD8_v2, cuMemsetD8Async, cuMemsetD2D8_v2, cuMemsetD2D8Async;
    u16: cuMemsetD16_v2, cuMemsetD16Async, cuMemsetD2D16_v2, cuMemsetD2D16Async;
    u32: cuMemsetD32_v2, cuMemsetD32Async, cuMemsetD2D32_v2, cuMemsetD2D32Async;
}
