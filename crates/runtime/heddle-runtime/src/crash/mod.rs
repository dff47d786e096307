//! Turns a crash of a kernel into the failure of its launch.
//!
//! The loop that calls a group function has a recovery point. The signal handler sends a thread
//! that faults within such a call back to it, and hands every other signal on to the host.

mod chain;
#[cfg_attr(target_arch = "aarch64", path = "aarch64.rs")]
#[cfg_attr(target_arch = "x86_64", path = "x86_64.rs")]
mod cpu;
mod handler;
mod recovery;

pub use handler::catch_crashes;
pub(crate) use handler::watching;
pub use recovery::Crash;
pub(crate) use recovery::Recovery;
