//! From source to machine code, in three stages that are each cached on disk.
//!
//! 1. [`compile`] runs clang and gives a [`Unit`], which can be stored, or [`link`]ed with others.
//! 2. [`Program::build`] adds the built-ins and imports the unit into Heddle's IR. Whatever is
//!    wrong with a program is found by now. [`Program::to_image`] stores both together.
//! 3. A [`Recipe`] makes a kernel's group function in a [`Tier`], for the facts of a launch, which
//!    [`KernelInfo::plan`] finds. [`LoadedCode`] makes it callable.

#![forbid(unsafe_code)]

mod backend;
mod cache;
mod clang;
pub mod cuda;
pub mod features;
mod includes;
mod isolate;
mod launch;
pub mod limits;
mod link;
pub mod log;
mod options;
mod program;
mod recipe;
mod source;
mod tier;
mod unit;

pub use backend::{Backend, Code};
pub use cache::{Cache, Usage};
pub use clang::{clang_path, retire_standby};
pub use heddle_ir::Language;
pub use heddle_llvm::{
    ArgMetadata, Code as LoadedCode, KernelMetadata, VariableMetadata, keep_intact,
};
pub use heddle_spmd::{Facts, ImageFacts, ImageSource, Origin, Plan};
pub use isolate::{Pause, pause_for_fork};
pub use link::link;
pub use options::{InvalidOptions, Options, Stage, split_options};
pub use program::{KernelInfo, Program, to_image};
pub use recipe::Recipe;
pub use source::{Compiled, Header, Source, compile, read_source};
pub use tier::{Account, Tier};
pub use unit::{InvalidBinary, Kind, Settings, Unit};

/// A build that did not succeed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", log.trim_end())]
pub struct Failure {
    /// Messages in a compiler's form, with file, line and column where there are any.
    pub log: String,
}

impl Failure {
    fn new(message: impl std::fmt::Display) -> Self {
        Failure { log: format!("error: {message}\n") }
    }
}

impl From<heddle_llvm::Error> for Failure {
    fn from(error: heddle_llvm::Error) -> Self {
        Failure { log: format!("{error}\n") }
    }
}

impl From<InvalidBinary> for Failure {
    fn from(error: InvalidBinary) -> Self {
        Failure { log: format!("{error}\n") }
    }
}
