//! How a command fails.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::Crash;

/// Why a command did not complete.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum Fault {
    /// A code of the API's own, from a host function or from whoever ended a user event.
    #[error("the command stopped with code {0}")]
    Raised(i32),
    #[error("a command that it waited for failed")]
    Prerequisite,
    #[error("there was not enough memory to run it")]
    OutOfMemory,
    /// See [`crate::catch_crashes`]. The name is as the source spells it.
    #[error("the kernel {kernel} {crash}")]
    Crashed { kernel: &'static str, crash: Crash },
    #[error("its kernel could not be compiled for objects of 2 GiB")]
    Compile,
    #[error("the process forked while it ran")]
    Forked,
    #[error("an internal error stopped it")]
    Panic,
}

/// Turns a panic into a fault, so that the command still ends and its waiters wake.
pub(crate) fn guarded(body: impl FnOnce() -> Result<(), Fault>) -> Result<(), Fault> {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or(Err(Fault::Panic))
}
