//! PTX as a typed tree, and the parser that makes it.

mod instruction;
mod lex;
mod parse;
#[cfg(test)]
mod print;
mod tree;
mod types;
mod variable;
mod words;

pub use instruction::{COMPONENTS, Instruction, Operand};
pub use parse::{parse_fragment, parse_module};
pub use tree::{Action, Alias, Function, Location, Module, Signature, Statement};
pub use types::{Kind, Type};
pub use variable::{Datum, Linkage, Storage, Variable};
pub use words::{Modifier, Opcode};
