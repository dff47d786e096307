//! Everything that Heddle asks of LLVM.
//!
//! A program's bitcode is parsed into a [`Module`], linked with the built-ins, cleaned up and
//! imported into Heddle's IR. Later each group function is emitted as an object and loaded.

mod bundle;
mod callees;
mod clean;
mod dialect;
mod emit;
mod error;
mod exit;
mod fork;
mod import;
mod import_slot;
mod load;
mod locks;
mod metadata;
mod module;
mod names;
mod nvvm;
mod pairs;
mod primitive;
mod raw;
mod statics;
mod supply;
mod symbols;
mod target;
mod to_ptx;

pub use bundle::bundled;
pub use emit::{EmitOptions, Listing, emit, emit_text};
pub use error::{Diagnostic, Error, Position};
pub use exit::{KeptIntact, keep_intact};
pub use load::LoadedCode;
pub use metadata::{ArgMetadata, KernelMetadata, VariableMetadata};
pub use module::{Context, Module};
pub use nvvm::CodeOptions;
pub use raw::llvm_version;
pub use supply::{CallSite, Declaration, InlineAsm, Operand};
pub use target::Cpu;
