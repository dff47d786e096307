//! How many blocks are resident together.

use heddle_cuda_core::device::multiprocessors;
use heddle_cuda_core::{Address, require};

use super::status::finish;
use crate::boundary::{Out, entry_points, same_as};
use crate::loader::function;
use crate::runtime::function::*;

const WARP: u64 = 32;

/// Gives the dynamic shared memory of a block with so many threads.
type SharedFor = Option<extern "C" fn(i32) -> u64>;

entry_points!(
    /// Of the sizes with the most resident threads it gives the largest.
    fn cuOccupancyMaxPotentialBlockSize(
        least_grid: Out<i32>,
        block: Out<i32>,
        handle: Address,
        shared_for: SharedFor,
        shared: u64,
        limit: i32,
    ) -> Result {
        require(limit >= 0)?;
        let function = function(handle)?;
        let most = function.max_threads().min(if limit == 0 { u64::MAX } else { limit as u64 });
        let sizes = (1..=most.div_ceil(WARP)).map(|warps| most.min(warps * WARP));
        let fitting = sizes.map(|threads| {
            let shared = shared_for.map_or(shared, |of| of(threads as i32));
            (function.occupancy(threads, shared), threads)
        });
        let best = fitting.filter(|it| it.0 > 0).max_by_key(|(blocks, threads)| blocks * threads);
        let (blocks, threads) = best.unwrap_or_default();
        least_grid.put((blocks * multiprocessors()) as i32)?;
        block.put(threads as i32)
    }

    fn cuOccupancyMaxPotentialBlockSizeWithFlags(
        least_grid: Out<i32>,
        block: Out<i32>,
        handle: Address,
        shared_for: SharedFor,
        shared: u64,
        limit: i32,
        flags: u32,
    ) -> Result {
        require(flags < 2)?;
        cuOccupancyMaxPotentialBlockSize(least_grid, block, handle, shared_for, shared, limit)
    }
);

same_as! {
    cuOccupancyMaxActiveBlocksPerMultiprocessor = cudaOccupancyMaxActiveBlocksPerMultiprocessor(
        blocks: Out<i32>, handle: Address, threads: i32, shared: u64);
    cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags =
        cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
            blocks: Out<i32>, handle: Address, threads: i32, shared: u64, flags: u32);
    cuOccupancyAvailableDynamicSMemPerBlock = cudaOccupancyAvailableDynamicSMemPerBlock(
        shared: Out<u64>, handle: Address, blocks: u32, threads: u32);
}
