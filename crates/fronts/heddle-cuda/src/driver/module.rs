//! Modules and libraries.

use std::ffi::c_char;
use std::ptr::{null, null_mut};

use heddle_cuda_core::{Address, Error, FunctionId, ModuleId};
use heddle_runtime::lock;

use super::status::finish;
use crate::boundary::{Out, entry_points, path, same_as};
use crate::current;
use crate::jit_options::JitOptions;
use crate::loader::{self, Source, load_module};
use crate::process::PROCESS;
use crate::runtime::library::*;

entry_points!(
    unsafe fn cuModuleLoad(module: Out<ModuleId>, file: *const c_char) -> Result {
        let owner = Some(current::get()?);
        // SAFETY: the caller gives a C string.
        module.put_with(|| unsafe {
            load_module(Source::File(path(file)?), JitOptions::read(0, null(), null_mut())?, owner)
        })
    }

    unsafe fn cuModuleLoadData(module: Out<ModuleId>, code: *const u8) -> Result {
        // SAFETY: the caller gives device code.
        unsafe { cuModuleLoadDataEx(module, code, 0, null(), null_mut()) }
    }

    unsafe fn cuModuleLoadDataEx(
        module: Out<ModuleId>,
        code: *const u8,
        count: u32,
        keys: *const u32,
        values: *mut usize,
    ) -> Result {
        let owner = Some(current::get()?);
        // SAFETY: the caller gives device code, and this many options.
        module.put_with(|| unsafe {
            load_module(Source::Memory(code), JitOptions::read(count, keys, values)?, owner)
        })
    }

    fn cuModuleUnload(module: ModuleId) -> Result {
        let mut modules = lock(&PROCESS.modules);
        if modules.is_library(module)? {
            return Err(Error::NOT_PERMITTED.because("the module is that of a library"));
        }
        modules.unload(module);
        Ok(())
    }

    /// A kernel becomes machine code at its first launch.
    fn cuModuleGetLoadingMode(mode: Out<u32>) -> Result {
        const LAZY: u32 = 2;
        mode.put(LAZY)
    }

    fn cuLibraryGetModule(module: Out<ModuleId>, library: ModuleId) -> Result {
        Error::INVALID_RESOURCE_HANDLE.unless(lock(&PROCESS.modules).is_library(library)?)?;
        module.put(library)
    }

    fn cuFuncGetModule(module: Out<ModuleId>, function: FunctionId) -> Result {
        loader::function(function.0)?;
        let found = lock(&PROCESS.modules).function(function).map(|found| found.1);
        module.put(found.map_err(|_| Error::unsupported("handles of an executable's own modules"))?)
    }
);

same_as! {
    cuModuleLoadFatBinary = cuModuleLoadData(module: Out<ModuleId>, code: *const u8);
    cuModuleGetFunction, cuLibraryGetKernel =
        cudaLibraryGetKernel(function: Out<FunctionId>, module: ModuleId, name: *const c_char);
    cuModuleGetFunctionCount, cuLibraryGetKernelCount =
        cudaLibraryGetKernelCount(count: Out<u32>, module: ModuleId);
    cuModuleEnumerateFunctions, cuLibraryEnumerateKernels =
        cudaLibraryEnumerateKernels(functions: *mut FunctionId, room: u32, module: ModuleId);
    cuModuleGetGlobal_v2, cuLibraryGetGlobal = cudaLibraryGetGlobal(
        pointer: Out<Address>, size: Out<usize>, module: ModuleId, name: *const c_char);
    cuLibraryGetManaged = cudaLibraryGetManaged(
        pointer: Out<Address>, size: Out<usize>, library: ModuleId, name: *const c_char);
    cuLibraryLoadData = cudaLibraryLoadData(
        library: Out<ModuleId>, code: *const u8, keys: *const u32, values: *mut usize, count: u32,
        library_keys: *const u32, library_values: Address, library_count: u32);
    cuLibraryLoadFromFile = cudaLibraryLoadFromFile(
        library: Out<ModuleId>, file: *const c_char, keys: *const u32, values: *mut usize,
        count: u32, library_keys: *const u32, library_values: Address, library_count: u32);
    cuLibraryUnload = cudaLibraryUnload(library: ModuleId);
    cuKernelGetLibrary = cuFuncGetModule(library: Out<ModuleId>, kernel: FunctionId);
}
