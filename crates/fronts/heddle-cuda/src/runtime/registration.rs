//! What the constructors and destructors of a compiled file call.

use std::ffi::{CStr, c_char};

use heddle_cuda_core::Address;
use heddle_cuda_core::texture::Role;
use heddle_runtime::lock;

use crate::boundary::{guarded, plain_entry_points};
use crate::loader;
use crate::process::PROCESS;
use crate::references::Reference;
use crate::registry::{ImageId, Registry};

/// What clang puts around the bytes that it is given to embed.
#[repr(C)]
struct Wrapper {
    magic: u32,
    version: u32,
    container: Address,
}

/// Callers ignore the result.
fn change_registry(change: impl FnOnce(&mut Registry)) -> i32 {
    let result = guarded(|| {
        change(&mut lock(&PROCESS.registry));
        Ok(())
    });
    result.is_err().into()
}

/// # Safety
/// `name` must be a C string, and `shadow` a reference that lasts as long as the image.
unsafe fn add_reference(
    image: ImageId,
    role: Role,
    (shadow, name): (Address, *const c_char),
    reads_normalized: bool,
) -> i32 {
    // SAFETY: the caller's promise.
    let reference = unsafe {
        let name = CStr::from_ptr(name).to_string_lossy().into_owned();
        Reference::new(role, name, shadow, reads_normalized)
    };
    change_registry(|registry| registry.add_reference(image, shadow, reference))
}

plain_entry_points!(
    fn __heddleRegisterManaged(start: Address, end: Address) -> i32 {
        change_registry(|registry| registry.add_managed_section(start..end))
    }

    unsafe fn __cudaRegisterFatBinary(wrapper: &Wrapper) -> ImageId {
        lock(&PROCESS.registry).add_image(wrapper.container, loader::load)
    }

    /// clang passes more arguments to this function and the next, which say nothing new.
    unsafe fn __cudaRegisterFunction(
        image: ImageId,
        stub: Address,
        _host_name: Address,
        name: *const c_char,
    ) -> i32 {
        // SAFETY: the name is a C string.
        let name = unsafe { CStr::from_ptr(name) }.to_string_lossy().into_owned();
        change_registry(|registry| registry.add_name(image, stub, name))
    }

    unsafe fn __cudaRegisterVar(
        image: ImageId,
        shadow: Address,
        host_name: Address,
        name: *const c_char,
    ) -> i32 {
        // SAFETY: the name is a C string.
        unsafe { __cudaRegisterFunction(image, shadow, host_name, name) }
    }

    unsafe fn __cudaRegisterTexture(
        image: ImageId,
        shadow: Address,
        _host_name: Address,
        name: *const c_char,
        _texture_type: i32,
        reads_normalized: i32,
    ) -> i32 {
        // SAFETY: the compiler passes one of the file's textures, and its name.
        unsafe { add_reference(image, Role::Texture, (shadow, name), reads_normalized != 0) }
    }

    unsafe fn __cudaRegisterSurface(
        image: ImageId,
        shadow: Address,
        _host_name: Address,
        name: *const c_char,
    ) -> i32 {
        // SAFETY: the compiler passes one of the file's surfaces, and its name.
        unsafe { add_reference(image, Role::Surface, (shadow, name), false) }
    }

    fn __cudaRegisterFatBinaryEnd(image: ImageId) -> i32 {
        change_registry(|registry| registry.complete_image(image))
    }

    fn __cudaUnregisterFatBinary(image: ImageId) -> i32 {
        change_registry(|registry| registry.remove_image(image))
    }
);
