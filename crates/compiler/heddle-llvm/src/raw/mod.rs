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
mod convert;
mod debug;
mod global;
mod handles;
mod instruction;
mod jit;
mod machine;
mod module;
mod owners;
mod types;
mod value;

pub use llvm_sys::target_machine::LLVMCodeGenFileType as FileType;
pub use llvm_sys::{LLVMOpcode as Opcode, LLVMTypeKind as TypeKind, LLVMValueKind as ValueKind};

pub use buffer::{Buffer, Symbol};
pub use builder::Builder;
pub use convert::c_string;
use convert::{FromRaw, array, bytes, take_error, take_message, text};
pub use debug::DebugBuilder;
pub use global::{AttributeSite, FUNCTION};
pub use handles::{Block, ContextRef, DataLayout, Metadata, ModuleRef, Type, Value};
pub use jit::Jit;
pub use machine::{Architecture, Machine, address_in_llvm, host_features, host_name, llvm_version};
pub use owners::{OwnedContext, OwnedModule};
