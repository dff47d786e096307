//! PTX text, as an input and as an output.

mod compile;
mod export;
mod primitives;

pub use compile::compile_ptx;
pub use export::bitcode_for_ptx;
