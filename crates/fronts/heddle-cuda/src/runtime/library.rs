//! Libraries: device code that a program loads itself, for all contexts.

use std::ffi::c_char;

use heddle_cuda_core::{Address, Error, FunctionId, ModuleId, Residence, Result, require};
use heddle_runtime::lock;

use super::function::cudaFuncSetAttribute;
use super::status::finish;
use crate::boundary::{Out, entry_points, list, path, text};
use crate::jit_options::JitOptions;
use crate::loader::{Source, load_module};
use crate::modules::not_found;
use crate::process::{PROCESS, check_device, context};

/// # Safety
/// There must be this many.
unsafe fn check_library_options(keys: *const u32, count: u32) -> Result {
    const HOST_TABLES: u32 = 0;
    const BINARY_IS_PRESERVED: u32 = 1;
    // SAFETY: the caller's promise.
    unsafe { list(keys, count as usize) }?.iter().try_for_each(|&key| match key {
        HOST_TABLES => Err(Error::unsupported("unified function pointers")),
        _ => require(key == BINARY_IS_PRESERVED),
    })
}

entry_points!(
    unsafe fn cudaLibraryLoadData(
        library: Out<ModuleId>,
        code: *const u8,
        keys: *const u32,
        values: *mut usize,
        count: u32,
        library_keys: *const u32,
        _library_values: Address,
        library_count: u32,
    ) -> Result {
        // SAFETY: the caller gives device code, and this many options.
        library.put_with(|| unsafe {
            check_library_options(library_keys, library_count)?;
            load_module(Source::Memory(code), JitOptions::read(count, keys, values)?, None)
        })
    }

    unsafe fn cudaLibraryLoadFromFile(
        library: Out<ModuleId>,
        file: *const c_char,
        keys: *const u32,
        values: *mut usize,
        count: u32,
        library_keys: *const u32,
        _library_values: Address,
        library_count: u32,
    ) -> Result {
        // SAFETY: the caller gives a C string, and this many options.
        library.put_with(|| unsafe {
            check_library_options(library_keys, library_count)?;
            load_module(Source::File(path(file)?), JitOptions::read(count, keys, values)?, None)
        })
    }

    fn cudaLibraryUnload(library: ModuleId) -> Result {
        let mut modules = lock(&PROCESS.modules);
        Error::INVALID_RESOURCE_HANDLE.unless(modules.is_library(library)?)?;
        modules.unload(library);
        Ok(())
    }

    unsafe fn cudaLibraryGetKernel(
        kernel: Out<FunctionId>,
        library: ModuleId,
        name: *const c_char,
    ) -> Result {
        // SAFETY: the caller gives a C string.
        let name = unsafe { text(name) }?;
        kernel.put(lock(&PROCESS.modules).function_named(library, &name)?)
    }

    fn cudaLibraryGetKernelCount(count: Out<u32>, library: ModuleId) -> Result {
        count.put(lock(&PROCESS.modules).get(library)?.kernel_names().len() as u32)
    }

    unsafe fn cudaLibraryEnumerateKernels(
        kernels: *mut FunctionId,
        room: u32,
        library: ModuleId,
    ) -> Result {
        require(room == 0 || !kernels.is_null())?;
        let mut modules = lock(&PROCESS.modules);
        let names = modules.get(library)?.kernel_names();
        for (index, name) in names.iter().take(room as usize).enumerate() {
            // SAFETY: the caller gives this much room.
            unsafe { kernels.add(index).write(modules.function_named(library, name)?) };
        }
        Ok(())
    }

    unsafe fn cudaLibraryGetGlobal(
        pointer: Out<Address>,
        size: Out<usize>,
        library: ModuleId,
        name: *const c_char,
    ) -> Result {
        // SAFETY: the caller gives a C string.
        let name = unsafe { text(name) }?;
        let found = lock(&PROCESS.modules).get(library)?.variable(&name);
        let (start, length) = found.ok_or_else(|| not_found("variable", &name))?;
        pointer.put(start).or(size.put(length))
    }

    unsafe fn cudaLibraryGetManaged(
        pointer: Out<Address>,
        size: Out<usize>,
        library: ModuleId,
        name: *const c_char,
    ) -> Result {
        let table = &context()?.allocations;
        let is_managed =
            |at| table.find(at).is_some_and(|it| it.kind.residence() == Residence::Managed);
        // SAFETY: the caller gives a C string.
        let name = unsafe { text(name) }?;
        let found = lock(&PROCESS.modules).get(library)?.variable(&name);
        let found = found.filter(|&(start, _)| is_managed(start));
        let (start, length) = found.ok_or_else(|| not_found("managed variable", &name))?;
        pointer.put(start).or(size.put(length))
    }

    fn cudaKernelSetAttributeForDevice(
        kernel: Address,
        attribute: u32,
        value: i32,
        device: i32,
    ) -> Result {
        check_device(device).and_then(|()| cudaFuncSetAttribute(kernel, attribute, value))
    }
);
