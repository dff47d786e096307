//! A kernel's attributes and occupancy.

use std::ffi::c_char;
use std::ops::RangeInclusive;

use heddle_cuda_core::{Address, Error, Function, FunctionId, require};

use super::status::finish;
use crate::boundary::{Out, entry_points};
use crate::loader::function;

pub const MAX_DYNAMIC_SHARED: u32 = 8;
pub const CARVEOUT: u32 = 9;
pub const CLUSTER_ATTRIBUTES: RangeInclusive<u32> = 10..=15;

/// The `cudaFuncAttributes` of release 0.1, which is the start of NVIDIA's.
#[repr(C)]
pub struct ShortAttributes {
    shared_bytes: u64,
    constant_bytes: u64,
    local_bytes: u64,
    max_threads: u32,
    registers: u32,
    ptx_version: u32,
    binary_version: u32,
    cache_mode: u32,
    max_dynamic_shared: u32,
    carveout: i32,
    /// Padding in the short form.
    needs_cluster_size: u32,
}

/// A `cudaFuncAttributes`.
#[repr(C)]
pub struct Attributes {
    start: ShortAttributes,
    /// About clusters, reserved, or padding.
    zeros: [u32; 22],
}

impl ShortAttributes {
    fn of(function: &Function) -> ShortAttributes {
        ShortAttributes {
            shared_bytes: function.static_shared,
            constant_bytes: function.constant_bytes(),
            local_bytes: function.private_bytes(),
            max_threads: function.max_threads() as u32,
            registers: Function::REGISTERS as u32,
            ptx_version: function.ptx_version(),
            binary_version: Function::BINARY_VERSION,
            cache_mode: 0,
            max_dynamic_shared: function.dynamic_shared_limit() as u32,
            carveout: function.carveout(),
            needs_cluster_size: 0,
        }
    }
}

entry_points!(
    /// Only code that was built with the headers of release 0.1 calls this.
    fn cudaFuncGetAttributes(attributes: Out<ShortAttributes>, kernel: Address) -> Result {
        attributes.put(ShortAttributes::of(&*function(kernel)?))
    }

    /// What the headers and `libcudart` call `cudaFuncGetAttributes`.
    fn cudaFuncGetAttributes_full(attributes: Out<Attributes>, kernel: Address) -> Result {
        attributes
            .put(Attributes { start: ShortAttributes::of(&*function(kernel)?), zeros: [0; _] })
    }

    fn cudaFuncSetAttribute(kernel: Address, attribute: u32, value: i32) -> Result {
        let function = function(kernel)?;
        match attribute {
            MAX_DYNAMIC_SHARED => function.set_dynamic_shared_limit(value),
            CARVEOUT => function.set_carveout(value),
            _ if CLUSTER_ATTRIBUTES.contains(&attribute) => Err(Error::unsupported("clusters")),
            _ => Err(Error::INVALID_VALUE),
        }
    }

    fn cudaFuncSetCacheConfig(kernel: Address, preference: u32) -> Result {
        function(kernel).and(require(preference < 4))
    }

    fn cudaFuncSetSharedMemConfig(kernel: Address, bank_size: u32) -> Result {
        function(kernel).and(require(bank_size < 3))
    }

    fn cudaFuncGetName(name: Out<*const c_char>, kernel: Address) -> Result {
        require(kernel != 0)?;
        name.put(function(kernel)?.name().as_ptr())
    }

    fn cudaFuncGetParamInfo(
        kernel: Address,
        index: usize,
        offset: Out<usize>,
        size: Out<usize>,
    ) -> Result {
        let param = *function(kernel)?.params().get(index).ok_or(Error::INVALID_VALUE)?;
        size.offer(param.size as usize);
        offset.put(param.offset as usize)
    }

    fn cudaGetFuncBySymbol(handle: Out<FunctionId>, kernel: Address) -> Result {
        handle.put(function(kernel)?.id)
    }

    /// With one context, a kernel's handle is that of its function.
    fn cudaGetKernel(handle: Out<FunctionId>, kernel: Address) -> Result {
        cudaGetFuncBySymbol(handle, kernel)
    }

    fn cudaOccupancyMaxActiveBlocksPerMultiprocessor(
        blocks: Out<i32>,
        kernel: Address,
        threads: i32,
        shared: u64,
    ) -> Result {
        require(threads > 0)?;
        blocks.put(function(kernel)?.occupancy(threads as u64, shared) as i32)
    }

    fn cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
        blocks: Out<i32>,
        kernel: Address,
        threads: i32,
        shared: u64,
        flags: u32,
    ) -> Result {
        require(flags < 2)?;
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, threads, shared)
    }

    fn cudaOccupancyAvailableDynamicSMemPerBlock(
        shared: Out<u64>,
        kernel: Address,
        blocks: u32,
        threads: u32,
    ) -> Result {
        shared.put(function(kernel)?.shared_for_occupancy(threads.into(), blocks.into())?)
    }
);
