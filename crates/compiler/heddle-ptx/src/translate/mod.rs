//! Walks a whole module, or the fragment that an `asm` statement is.

mod asm;
mod body;
mod function;
mod module;
mod statement;
#[cfg(test)]
mod tests;
mod variables;

pub use asm::{Asm, Input, LastingRegisters};
pub use module::translate_module;
pub use statement::translate_asm;
