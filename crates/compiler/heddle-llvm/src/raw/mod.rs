//! Handles over LLVM's C API, so that the rest of the crate reads as ordinary Rust.
//!
//! Only this module calls LLVM or sees its pointers. The handles never leave the crate, which keeps
//! two rules that LLVM does not check:
//!
//! 1. A handle is not used after what it names is erased or its context is dropped.
//! 2. A method for one kind of value or type is only given that kind, as `kind` or `opcode` shows.
//!
//! A call that needs no more than these is wrapped in `llvm!`. Any other, such as one that passes
//! a pointer or moves ownership, has an `unsafe` block that says why it is sound.

/// Makes a call that passes and returns only handles and plain numbers, and frees nothing that has
/// an owner in Rust.
macro_rules! llvm {
    ($call:expr) => {{
        // SAFETY: by the two rules of `raw`, each handle is live and of the kind that the call needs.
        unsafe { $call }
    }};
}

/// Defines methods that pass the handle to one function each and convert its result.
macro_rules! getters {
    ($($(#[$doc:meta])* $name:ident -> $result:ty = $function:ident;)*) => {$(
        $(#[$doc])*
        pub fn $name(self) -> $result {
            $crate::raw::FromRaw::from_raw(llvm!($function(self.0)))
        }
    )*};
}

mod buffer;
mod builder;
mod debug;
mod global;
mod instruction;
mod jit;
mod machine;
mod module;
mod owners;
mod types;
mod value;

use std::ffi::{CStr, CString, c_char};

use llvm_sys::error::{LLVMDisposeErrorMessage, LLVMErrorRef, LLVMGetErrorMessage};
pub use llvm_sys::target_machine::LLVMCodeGenFileType as FileType;
pub use llvm_sys::{LLVMOpcode as Opcode, LLVMTypeKind as TypeKind, LLVMValueKind as ValueKind};

pub use buffer::{Buffer, Symbol};
pub use builder::Builder;
pub use debug::{DebugBuilder, Metadata};
pub use global::{AttributeSite, FUNCTION};
pub use instruction::Block;
pub use jit::Jit;
pub use machine::{Architecture, Machine, address_in_llvm, host_features, host_name, llvm_version};
pub use module::{ContextRef, ModuleRef};
pub use owners::{OwnedContext, OwnedModule};
pub use types::{DataLayout, Type};
pub use value::Value;

/// Converts what a C function returns.
trait FromRaw<Raw> {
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
unsafe fn take_message(message: *mut c_char) -> String {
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
unsafe fn take_error(error: LLVMErrorRef) -> Result<(), String> {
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
unsafe fn bytes<N: Default + TryInto<usize>>(get: impl FnOnce(&mut N) -> *const c_char) -> Vec<u8> {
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
unsafe fn text<N: Default + TryInto<usize>>(get: impl FnOnce(&mut N) -> *const c_char) -> String {
    // SAFETY: by the caller's promise.
    String::from_utf8_lossy(&unsafe { bytes(get) }).into_owned()
}

/// The text up to its first NUL, which is all that C would read.
pub fn c_string(text: &str) -> CString {
    CString::new(text.split('\0').next().unwrap_or_default()).unwrap_or_default()
}

/// A slice of transparent handles as the array that LLVM only reads, but declares mutable.
fn array<Handle, Raw>(handles: &[Handle]) -> *mut *mut Raw {
    const { assert!(size_of::<Handle>() == size_of::<*mut Raw>()) };
    handles.as_ptr().cast_mut().cast()
}
