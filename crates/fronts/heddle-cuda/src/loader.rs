//! Loads device code, and finds what is in it.

use std::io::ErrorKind;
use std::path::Path;
use std::slice;
use std::sync::Arc;

use heddle_compiler::cuda::{DeviceCode, Refusal};
use heddle_compiler::{Program, Unit};
use heddle_cuda_core::texture::TextureBindings;
use heddle_cuda_core::{
    Address, ContextId, Error, Function, FunctionId, Module, ModuleId, Result, require,
};
use heddle_runtime::{Bindings, lock, while_compiling};

use crate::host_calls;
use crate::jit_options::JitOptions;
use crate::process::{PROCESS, context};
use crate::registry::CodeImage;

/// Where a program has the code of a module or a library.
pub enum Source<'a> {
    Memory(*const u8),
    File(&'a Path),
}

/// Loads device code that is embedded in an executable or a shared object.
pub fn load(image: &CodeImage) -> Result<Module> {
    // SAFETY: the container lies in the code that registered it, which is still loaded.
    let bytes = |length| unsafe { slice::from_raw_parts(image.container as *const u8, length) };
    let length = Unit::total_bytes(bytes(Unit::HEADER_BYTES));
    let length = length.map_err(|error| Error::INVALID_KERNEL_IMAGE.because(error))?;
    let program = while_compiling(|| Program::from_image(bytes(length)));
    let program = program.map_err(|error| Error::INVALID_KERNEL_IMAGE.because(error))?;
    let shadows = image.managed.iter().map(|(name, shadow)| (&name[..], *shadow as *mut u8));
    let bindings = Bindings { functions: &host_calls::all(), variables: &Vec::from_iter(shadows) };
    // SAFETY: the headers declare the functions so, and a shadow has its variable's type.
    unsafe { Module::load(program, bindings, &PROCESS.context.allocations) }
}

/// Loads code that the program passes: as a module of `owner`, or without one as a library.
///
/// # Safety
/// Code in memory must be null, a whole container, or a C string.
pub unsafe fn load_module(
    source: Source,
    options: JitOptions,
    owner: Option<ContextId>,
) -> Result<ModuleId> {
    let context = context()?;
    let build = |bytes: &[u8]| while_compiling(|| DeviceCode::read(bytes)?.program());
    let program = match source {
        Source::Memory(start) => {
            require(!start.is_null())?;
            // SAFETY: the caller's promise.
            options.run(|| build(unsafe { code_at(start) }?))
        }
        Source::File(path) => read_file(path).and_then(|bytes| options.run(|| build(&bytes))),
    }?;
    let bindings = Bindings { functions: &host_calls::all(), variables: &[] };
    // SAFETY: the headers declare the functions so.
    let module = unsafe { Module::load(program, bindings, &context.allocations) }?;
    Ok(lock(&PROCESS.modules).add(module, owner))
}

/// # Safety
/// `start` must point to a whole container or a C string, which lasts for `'a`.
unsafe fn code_at<'a>(start: *const u8) -> std::result::Result<&'a [u8], Refusal> {
    // SAFETY: the caller's promise, and the search stays within either.
    unsafe { Ok(slice::from_raw_parts(start, DeviceCode::length(|at| start.add(at).read())?)) }
}

pub fn read_file(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).map_err(|error| {
        let is_missing = error.kind() == ErrorKind::NotFound;
        let kind = if is_missing { Error::FILE_NOT_FOUND } else { Error::OPERATING_SYSTEM };
        kind.because(format_args!("{}: {error}", path.display()))
    })
}

/// `key` is a kernel's stub or its handle.
pub fn function(key: Address) -> Result<Arc<Function>> {
    context()?;
    let loaded = lock(&PROCESS.modules).function(FunctionId(key)).map(|it| Arc::clone(&it.0));
    loaded.or_else(|_| lock(&PROCESS.registry).function(key))
}

/// What the references that a kernel can name stand for now.
pub fn bindings(function: &Function) -> Result<Option<TextureBindings>> {
    if !function.uses_images() {
        return Ok(None);
    }
    let of_module = lock(&PROCESS.modules).bindings(function.id, &PROCESS.context)?;
    if of_module.is_some() { Ok(of_module) } else { lock(&PROCESS.registry).bindings(function.id) }
}

/// The address and the size of a variable.
pub fn variable(shadow: Address) -> Result<(Address, usize)> {
    context()?;
    lock(&PROCESS.registry).variable(shadow)
}
