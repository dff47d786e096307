//! Graphs of commands.
//!
//! [`Graphs`] holds those that the program builds and edits. Instantiating one copies it into a
//! plan, in an order that can be run, and an [`Executable`] is a plan with its launches.

mod dot;
mod edges;
mod executable;
mod node;
mod plan;
mod table;
mod update;

pub use executable::Executable;
pub use node::{NodeKind, Operation};
pub use table::Graphs;
pub(crate) use table::Holder;
pub use update::{Refusal, UpdateFailure};
