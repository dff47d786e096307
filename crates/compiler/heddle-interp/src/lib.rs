//! Runs Heddle's IR directly, to say what a kernel means.
//!
//! It shares nothing with the passes. A kernel runs one work-item at a time, each until it has to
//! wait. Group functions run too, which tells a fault of the passes from one of the emitter.
//!
//! It is strict on purpose. Whatever the IR leaves unspecified (fresh memory, lanes that are off,
//! an overflow that a flag ruled out) is junk, and any other broken promise is an error.

mod aliases;
mod arithmetic;
mod barrier;
mod bits;
mod error;
mod execute;
mod float;
mod frame;
mod group;
mod history;
mod image;
mod interpreter;
mod launch;
mod memory;
mod object;
mod order;
mod promises;
mod races;
mod sleef;
mod thread;
mod warp;

use bits::Bits;
pub use error::Error;
pub use interpreter::{Host, Interpreter};
