//! Kernels and their launches. A `CUkernel` is its `CUfunction`.

use std::ffi::c_char;
use std::ptr::null;

use heddle_cuda_core::{Address, Command, Error, Function, FunctionId, Shape};

use super::status::finish;
use crate::arguments::{Addresses, Extra, launch_of};
use crate::attribute::{self, Attribute};
use crate::boundary::{Out, entry_points, given, same_as};
use crate::loader::function;
use crate::process::{check_device, context};
use crate::runtime::function::*;
use crate::stream::Stream;

/// A `CUlaunchConfig`.
#[repr(C)]
pub struct DriverConfig {
    grid: [u32; 3],
    block: [u32; 3],
    shared: u32,
    stream: Stream,
    attributes: *const Attribute,
    count: u32,
}

entry_points!(
    /// PyCUDA calls it before each `cuLaunchKernel`. Only the launches of CUDA 3, which are absent,
    /// would use the shape.
    fn cuFuncSetBlockShape(handle: Address, x: i32, y: i32, z: i32) -> Result {
        function(handle).and_then(|_| Error::INVALID_VALUE.unless(x.min(y).min(z) > 0))
    }

    fn cuFuncGetAttribute(value: Out<i32>, attribute: u32, handle: Address) -> Result {
        const MAX_THREADS: u32 = 0;
        const SHARED_BYTES: u32 = 1;
        const CONSTANT_BYTES: u32 = 2;
        const LOCAL_BYTES: u32 = 3;
        const REGISTERS: u32 = 4;
        const PTX_VERSION: u32 = 5;
        const BINARY_VERSION: u32 = 6;
        const CACHE_MODE: u32 = 7;
        let function = function(handle)?;
        value.put(match attribute {
            MAX_THREADS => function.max_threads() as i32,
            SHARED_BYTES => function.static_shared as i32,
            CONSTANT_BYTES => function.constant_bytes() as i32,
            LOCAL_BYTES => function.private_bytes() as i32,
            REGISTERS => Function::REGISTERS as i32,
            PTX_VERSION => function.ptx_version() as i32,
            BINARY_VERSION => Function::BINARY_VERSION as i32,
            MAX_DYNAMIC_SHARED => function.dynamic_shared_limit() as i32,
            CARVEOUT => function.carveout(),
            _ if attribute == CACHE_MODE || CLUSTER_ATTRIBUTES.contains(&attribute) => 0,
            _ => return Err(Error::INVALID_VALUE),
        })
    }

    fn cuFuncIsLoaded(is_loaded: Out<u32>, handle: Address) -> Result {
        function(handle).and_then(|_| is_loaded.put(1))
    }

    /// A function that has a handle is loaded.
    fn cuFuncLoad(handle: Address) -> Result {
        function(handle).map(drop)
    }

    fn cuKernelGetFunction(handle: Out<FunctionId>, kernel: Address) -> Result {
        handle.put(function(kernel)?.id)
    }

    fn cuKernelGetAttribute(
        value: Out<i32>,
        attribute: u32,
        kernel: Address,
        device: i32,
    ) -> Result {
        check_device(device).and_then(|()| cuFuncGetAttribute(value, attribute, kernel))
    }

    fn cuKernelSetAttribute(attribute: u32, value: i32, kernel: Address, device: i32) -> Result {
        check_device(device).and_then(|()| cudaFuncSetAttribute(kernel, attribute, value))
    }

    fn cuKernelSetCacheConfig(kernel: Address, preference: u32, device: i32) -> Result {
        check_device(device).and_then(|()| cudaFuncSetCacheConfig(kernel, preference))
    }

    unsafe fn cuLaunchCooperativeKernel(
        handle: Address,
        grid_x: u32,
        grid_y: u32,
        grid_z: u32,
        block_x: u32,
        block_y: u32,
        block_z: u32,
        shared: u32,
        stream: Stream,
        arguments: Addresses,
    ) -> Result {
        let (grid, block) = ([grid_x, grid_y, grid_z], [block_x, block_y, block_z]);
        let shape = Shape { grid, block, shared: shared.into() };
        // SAFETY: the caller vouches for the kernel and its arguments.
        let mut launch = unsafe { launch_of(handle, shape, arguments, null()) }?;
        launch.set_cooperative(true)?;
        context()?.enqueue(stream.id(), Command::Launch(launch))
    }

    unsafe fn cuLaunchKernel(
        handle: Address,
        grid_x: u32,
        grid_y: u32,
        grid_z: u32,
        block_x: u32,
        block_y: u32,
        block_z: u32,
        shared: u32,
        stream: Stream,
        arguments: Addresses,
        extra: Extra,
    ) -> Result {
        let (grid, block) = ([grid_x, grid_y, grid_z], [block_x, block_y, block_z]);
        let config = DriverConfig { grid, block, shared, stream, attributes: null(), count: 0 };
        // SAFETY: the caller vouches for the kernel and its arguments.
        unsafe { cuLaunchKernelEx(Some(&config), handle, arguments, extra) }
    }

    unsafe fn cuLaunchKernelEx(
        config: Option<&DriverConfig>,
        handle: Address,
        arguments: Addresses,
        extra: Extra,
    ) -> Result {
        let config = given(config)?;
        let shape = Shape { grid: config.grid, block: config.block, shared: config.shared.into() };
        // SAFETY: the caller vouches for the kernel, its arguments and the attributes.
        unsafe {
            let mut launch = launch_of(handle, shape, arguments, extra)?;
            attribute::set_all(&mut launch, config.attributes, config.count)?;
            context()?.enqueue(config.stream.id(), Command::Launch(launch))
        }
    }
);

same_as! {
    cuFuncSetAttribute = cudaFuncSetAttribute(handle: Address, attribute: u32, value: i32);
    cuFuncSetCacheConfig = cudaFuncSetCacheConfig(handle: Address, preference: u32);
    cuFuncSetSharedMemConfig = cudaFuncSetSharedMemConfig(handle: Address, bank_size: u32);
    cuFuncGetName, cuKernelGetName = cudaFuncGetName(name: Out<*const c_char>, handle: Address);
    cuFuncGetParamInfo, cuKernelGetParamInfo =
        cudaFuncGetParamInfo(handle: Address, index: usize, offset: Out<usize>, size: Out<usize>);
}
