//! Batches of copies.

use heddle_cuda_core::{Address, CopyParams, Direction, require};

use super::memory::MemoryLocation;
use super::status::finish;
use super::transfer::copy;
use crate::boundary::{Out, entry_points, list};
use crate::process::context;
use crate::stream::Stream;

// The values of `cudaMemcpySrcAccessOrder`.
const IN_STREAM_ORDER: u32 = 1;
const DURING_THE_CALL: u32 = 2;
const IN_ANY_ORDER: u32 = 3;

/// A `cudaMemcpyAttributes`.
#[repr(C)]
pub struct CopyAttributes {
    source_order: u32,
    hints: [MemoryLocation; 2],
    flags: u32,
}

entry_points!(
    /// It waits for the stream where the sources would otherwise be read too early or too late.
    unsafe fn cudaMemcpyBatchAsync(
        targets: *const Address,
        sources: *const Address,
        sizes: *const usize,
        count: usize,
        attributes: *const CopyAttributes,
        _first_copies: *const usize,
        attribute_count: usize,
        failed: Out<usize>,
        stream: Stream,
    ) -> Result {
        let context = context()?;
        context.refuse_if_captured(stream.id())?;
        // SAFETY: the caller gives this many of each.
        let (targets, sources, sizes, attributes) = unsafe {
            (
                list(targets, count)?,
                list(sources, count)?,
                list(sizes, count)?,
                list(attributes, attribute_count)?,
            )
        };
        let orders = || attributes.iter().map(|it| it.source_order);
        require(
            attribute_count > 0
                && orders().all(|it| (IN_STREAM_ORDER..=IN_ANY_ORDER).contains(&it)),
        )?;
        if sources.iter().any(|&source| context.allocations.find(source).is_none()) {
            context.synchronize_stream(stream.id())?;
        }
        for index in 0..count {
            let params = CopyParams::linear(
                targets[index],
                sources[index],
                sizes[index],
                Direction::INFERRED,
            );
            // SAFETY: the caller gives these bytes.
            if let Err(error) = unsafe { copy(params, Some(stream)) } {
                failed.offer(index);
                return Err(error);
            }
        }
        failed.offer(usize::MAX);
        if orders().any(|order| order == DURING_THE_CALL) {
            context.synchronize_stream(stream.id())?;
        }
        Ok(())
    }
);
