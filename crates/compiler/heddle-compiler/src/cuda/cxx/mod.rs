//! CUDA C++ to a unit at run time, as NVRTC compiles it.
//!
//! Most of a small kernel's time would go into loading clang and reading headers. So clang reads a
//! source in three parts, and is kept as a *snapshot* after each of the first two: a process that
//! waits there, and forks to go on with whatever text it is handed.
//!
//! | Part | Shared by the sources that agree in |
//! |---|---|
//! | the built-in headers | clang's command line, and the headers in memory |
//! | the *prefix*: the options' macros, and the source's leading directives | those too |
//! | the rest | |
//!
//! Unlike a precompiled header, a snapshot has all of clang's and the plugin's state, so the result
//! is the same as if the source had been read in one go.

mod command;
mod compile;
mod flags;
mod options;
mod parts;
mod pool;
mod probes;
mod snapshot;

pub use compile::{CompiledSource, compile_source};
pub use options::{InvalidOption, SourceOptions};
