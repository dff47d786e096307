//! Writes LLVM's text. `state` has the emitter, and each other file adds methods to it.

mod blocks;
mod lines;
mod operands;
mod operations;
mod registers;
mod special;
mod state;
mod value;

pub use lines::Lines;
pub use operands::{elements, take_length};
pub use registers::CARRY;
pub use special::lane;
pub use state::{Emitter, Object};
pub use value::{Value, escaped, symbol};
