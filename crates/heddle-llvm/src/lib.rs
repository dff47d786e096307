//! Everything that Heddle asks of LLVM.
//!
//! A program's bitcode is parsed into a [`Module`], linked with the built-ins, cleaned up and
//! imported into Heddle's IR. Later each group function is emitted as an object and loaded.

mod clean;
mod error;
mod fork;
mod import;
mod pairs;
mod primitive;
mod symbols;
mod metadata;
mod module;
#[doc(hidden)]
pub mod raw;
mod supply;

pub use error::{Diagnostic, Error, Position};
pub use metadata::{ArgMetadata, KernelMetadata, VariableMetadata};
pub use module::{Context, Module};
pub use supply::{CallSite, Declaration, InlineAsm, Operand};
