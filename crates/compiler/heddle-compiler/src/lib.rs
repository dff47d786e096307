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
mod failure;
pub mod features;
mod front_end;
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
pub use failure::Failure;
pub use front_end::{Compiled, compile};
pub use heddle_ir::Language;
pub use heddle_llvm::{
    ArgMetadata, Cpu, KernelMetadata, LoadedCode, VariableMetadata, keep_intact,
};
pub use heddle_spmd::{Facts, ImageFacts, ImageSource, Origin, Plan};
pub use isolate::{Pause, pause_for_fork};
pub use link::link;
pub use options::{InvalidOptions, Options, Stage, split_options};
pub use program::{KernelInfo, Program, to_image};
pub use recipe::Recipe;
pub use source::{Header, Source, read_source};
pub use tier::{Account, Tier};
pub use unit::{InvalidBinary, Settings, Unit, UnitKind};
