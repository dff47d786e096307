//! Converts between the values of LLVM's C API and Rust's.

use std::ffi::{CStr, CString, c_char};

use llvm_sys::error::{LLVMDisposeErrorMessage, LLVMErrorRef, LLVMGetErrorMessage};

/// Converts what a C function returns.
pub trait FromRaw<Raw> {
    fn from_raw(raw: Raw) -> Self;
}

impl<T> FromRaw<T> for T {
    fn from_raw(raw: T) -> T {
        raw
    }
}

impl FromRaw<i32> for bool {
    fn from_raw(raw: i32) -> bool {
        raw != 0
    }
}

/// Copies a message and frees it.
///
/// # Safety
/// `message` must be null, or a string that LLVM allocated for the caller and that is not used again.
pub unsafe fn take_message(message: *mut c_char) -> String {
    if message.is_null() {
        return String::new();
    }
    // SAFETY: by the caller's promise the string ends in a NUL and is ours to free.
    unsafe {
        let text = CStr::from_ptr(message).to_string_lossy().into_owned();
        llvm_sys::core::LLVMDisposeMessage(message);
        text
    }
}

/// Takes over an error, if there is one.
///
/// # Safety
/// `error` must be null, or an error that LLVM gave the caller and that is not used again.
pub unsafe fn take_error(error: LLVMErrorRef) -> Result<(), String> {
    if error.is_null() {
        return Ok(());
    }
    // SAFETY: asking for the message consumes the error, and gives a string that is ours to free.
    unsafe {
        let message = LLVMGetErrorMessage(error);
        let text = CStr::from_ptr(message).to_string_lossy().into_owned();
        LLVMDisposeErrorMessage(message);
        Err(text)
    }
}

/// Copies bytes that LLVM keeps.
///
/// # Safety
/// `get` must return null, or the start of as many readable bytes as it sets its argument to.
pub unsafe fn bytes<N: Default + TryInto<usize>>(
    get: impl FnOnce(&mut N) -> *const c_char,
) -> Vec<u8> {
    let mut length = N::default();
    let start = get(&mut length);
    match length.try_into() {
        Ok(length) if !start.is_null() => {
            // SAFETY: by the caller's promise; they are copied before LLVM is called again.
            unsafe { std::slice::from_raw_parts(start.cast::<u8>(), length) }.to_vec()
        }
        _ => Vec::new(),
    }
}

/// # Safety
/// As for `bytes`.
pub unsafe fn text<N: Default + TryInto<usize>>(
    get: impl FnOnce(&mut N) -> *const c_char,
) -> String {
    // SAFETY: by the caller's promise.
    String::from_utf8_lossy(&unsafe { bytes(get) }).into_owned()
}

/// The text up to its first NUL, which is all that C would read.
pub fn c_string(text: &str) -> CString {
    CString::new(text.split('\0').next().unwrap_or_default()).unwrap_or_default()
}

/// A slice of transparent handles as the array that LLVM only reads, but declares mutable.
pub fn array<Handle, Raw>(handles: &[Handle]) -> *mut *mut Raw {
    const { assert!(size_of::<Handle>() == size_of::<*mut Raw>()) };
    handles.as_ptr().cast_mut().cast()
}
