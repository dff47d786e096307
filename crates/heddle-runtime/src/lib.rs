//! Runs compiled kernels on the CPU's cores. It knows neither OpenCL nor CUDA, and serves both.
//!
//! A [`Work`] is something to do: a launch, a copy, a callback. Submitting it to a [`Queue`] gives
//! an [`Event`]. Once its prerequisites have ended, it runs on the spot if it is tiny, and else on
//! the pool's workers and on whichever thread waits for it.

mod callbacks;
mod event;

mod job;
mod machine;
mod memory;
mod pool;
mod process;
mod queue;
mod transfer;
mod work;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use event::{Event, Fault, Status, Times};
pub use machine::{memory_size, now_ns, threads};
pub use memory::{AddressMap, Memory, all_objects_are_small};
pub use queue::{Queue, QueueOptions};
pub use transfer::Pitched;
pub use work::Work;

/// Locks a mutex, poisoned or not: one failed call must not fail every later one.
pub fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
