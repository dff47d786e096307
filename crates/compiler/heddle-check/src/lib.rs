//! Finds a kernel's bugs as it runs: the engine of `heddle check`.
//!
//! [`instrument`] puts host calls around the accesses, barriers and warp operations of the
//! work-item IR, which is then compiled as usual. The runtime tells [`allocations`], [`arrays`] and
//! [`images`] what exists, and runs each launch under a [`Watch`]. Findings go to the folder of
//! the [`session`], where the command collects them.

#![forbid(unsafe_code)]

pub mod allocations;
pub mod arrays;
mod finding;
pub mod images;
mod instrument;
pub mod session;
mod sites;
mod sync;
mod watch;

pub use finding::{Finding, FindingKind, Side};
pub use instrument::instrument;
pub use sites::Sites;
use sync::lock;
pub use watch::{Observer, Watch, host_function};
