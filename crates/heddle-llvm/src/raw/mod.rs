//! Handles over LLVM's C API, so that the rest of the crate reads as ordinary Rust.
//!
//! The handles never leave the crate, which keeps two rules that LLVM does not check: a handle is
//! not used after what it names is erased or its context is dropped, and an accessor for one kind
//! of value is only called once `kind` or `opcode` has shown the value to be of that kind.

/// Calls LLVM with handles that obey the two rules above.
macro_rules! llvm {
    ($call:expr) => {{
        // SAFETY: by the rules of `raw`, each handle is live and of the kind that the call needs,
        // and each pointer and length comes from a slice that outlives the call.
        unsafe { $call }
    }};
}
pub(crate) use llvm;

/// Defines methods that pass the handle to one function each and convert its result.
macro_rules! getters {
    ($($(#[$doc:meta])* $name:ident -> $result:ty = $function:ident;)*) => {$(
        $(#[$doc])*
        pub fn $name(self) -> $result {
            $crate::raw::FromRaw::from_raw($crate::raw::llvm!($function(self.0)))
        }
    )*};
}

mod builder;
mod global;
mod instruction;
mod module;
mod types;
mod value;

use std::ffi::{CStr, CString, c_char};

use llvm_sys::error::{LLVMDisposeErrorMessage, LLVMErrorRef, LLVMGetErrorMessage};
pub use llvm_sys::{LLVMOpcode as Opcode, LLVMTypeKind as TypeKind, LLVMValueKind as ValueKind};

pub use builder::Builder;
pub use global::{FUNCTION, Place};
pub use instruction::Block;
pub use module::{Buffer, ContextRef, ModuleRef};
pub use types::{Layout, Type};
pub use value::Value;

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

/// Takes over a message that LLVM allocated.
impl FromRaw<*mut c_char> for String {
    fn from_raw(message: *mut c_char) -> String {
        if message.is_null() {
            return String::new();
        }
        let text = llvm!(CStr::from_ptr(message)).to_string_lossy().into_owned();
        llvm!(llvm_sys::core::LLVMDisposeMessage(message));
        text
    }
}

/// Copies bytes that LLVM keeps, given a call that returns their start and sets their length.
pub fn bytes<N: Default + TryInto<usize>>(get: impl FnOnce(&mut N) -> *const c_char) -> Vec<u8> {
    let mut length = N::default();
    let start = get(&mut length);
    match length.try_into() {
        Ok(length) if !start.is_null() => {
            llvm!(std::slice::from_raw_parts(start.cast::<u8>(), length)).to_vec()
        }
        _ => Vec::new(),
    }
}

pub fn text<N: Default + TryInto<usize>>(get: impl FnOnce(&mut N) -> *const c_char) -> String {
    String::from_utf8_lossy(&bytes(get)).into_owned()
}

/// The text up to its first NUL, which is all that C would read.
pub fn c_string(text: &str) -> CString {
    CString::new(text.split('\0').next().unwrap_or_default()).unwrap_or_default()
}

/// Takes over an error, if there is one.
pub fn check(error: LLVMErrorRef) -> Result<(), String> {
    if error.is_null() {
        return Ok(());
    }
    let message = llvm!(LLVMGetErrorMessage(error));
    let text = llvm!(CStr::from_ptr(message)).to_string_lossy().into_owned();
    llvm!(LLVMDisposeErrorMessage(message));
    Err(text)
}

/// A slice of transparent handles as the array that LLVM reads, but declares mutable.
fn array<Handle, Raw>(handles: &[Handle]) -> *mut *mut Raw {
    handles.as_ptr().cast_mut().cast()
}
