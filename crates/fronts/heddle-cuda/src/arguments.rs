//! The two ways in which a caller passes a kernel's arguments.

use std::ffi::c_void;

use heddle_cuda_core::{Address, ArgumentBytes, Error, Function, Launch, Result, Shape, require};

use crate::boundary::{list, load};
use crate::loader;

/// The address of each argument.
pub type Addresses = *const *const u8;
/// Pairs of a key and a value, which name one buffer with all arguments, and then a null.
pub type Extra = *const *const c_void;

/// `key` is the kernel's stub or its handle.
///
/// # Safety
/// The arguments must be the kernel's, and it must be sound with them whenever the launch is run.
pub unsafe fn launch_of(
    key: Address,
    shape: Shape,
    addresses: Addresses,
    extra: Extra,
) -> Result<Launch> {
    let function = loader::function(key)?;
    let bindings = loader::bindings(&function)?;
    require(addresses.is_null() || extra.is_null())?;
    // SAFETY: the caller's promise.
    unsafe {
        let arguments = match extra.is_null() {
            true => gather(&function, addresses)?,
            false => from_buffer(&function, extra)?,
        };
        Launch::new(function, shape, arguments, bindings)
    }
}

/// # Safety
/// Unless it is null, `addresses` must point to the address of a value for each parameter.
unsafe fn gather(function: &Function, addresses: Addresses) -> Result<ArgumentBytes> {
    let mut bytes = ArgumentBytes::from_elem(0, function.argument_bytes());
    // SAFETY: the caller's promise.
    let addresses = unsafe { list(addresses, function.params().len()) }?;
    for (param, &address) in function.params().iter().zip(addresses) {
        // SAFETY: the caller's promise.
        let value = unsafe { list(address, param.size as usize) }?;
        bytes[param.offset as usize..][..value.len()].copy_from_slice(value);
    }
    Ok(bytes)
}

/// # Safety
/// The list must end, and its buffer must have the size that it states.
unsafe fn from_buffer(function: &Function, mut extra: Extra) -> Result<ArgumentBytes> {
    const END: usize = 0;
    const BUFFER: usize = 1;
    const SIZE: usize = 2;
    let (mut buffer, mut size) = (std::ptr::null(), 0);
    // SAFETY: the caller's promise.
    unsafe {
        loop {
            match (*extra).addr() {
                END => break,
                BUFFER => buffer = (*extra.add(1)).cast(),
                SIZE => size = load(*extra.add(1))?,
                _ => return Err(Error::INVALID_VALUE),
            }
            extra = extra.add(2);
        }
        require(size >= function.argument_bytes())?;
        Ok(ArgumentBytes::from_slice(list(buffer, function.argument_bytes())?))
    }
}
