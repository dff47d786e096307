//! Translates PTX to LLVM's text form: a whole module, or one `asm` statement as a fragment of one.
//!
//! | Layer | Its job |
//! |---|---|
//! | `syntax` | the typed tree, and the parser that makes it |
//! | `passes` | rewrite the tree until each function is a flat list over scalar registers |
//! | `emit` | writes LLVM's text, and keeps track of registers, labels and lines |
//! | `instructions` | says what each instruction means |
//! | `translate` | walks a module or a fragment, with its variables and functions |
//!
//! Each layer uses only those above it. The result relies on the clean-up of CUDA code, where a
//! shift by the width or more moves out every bit, and addresses become pointers again.

#![forbid(unsafe_code)]

mod emit;
mod error;
mod instructions;
pub mod limits;
mod passes;
mod syntax;
mod translate;

use error::Result;
pub use error::{Error, ModuleError};
pub use translate::{Asm, Input, LastingRegisters, translate_asm, translate_module};
