//! Runs compiled kernels on the CPU's cores. It knows neither OpenCL nor CUDA, and serves both.
//!
//! A [`Work`] is something to do: a launch, a copy, a callback. Submitting it to a [`Queue`] gives
//! an [`Event`]. Once its prerequisites have ended, it runs on the spot if it is tiny, and else on
//! the pool's workers and on whichever thread waits for it. A launch whose groups may wait for
//! other threads is never tiny, and shares its threads with whatever it may be waiting for.

mod callbacks;
mod cgroup;
mod chunk_size;
mod crash;
mod declared_array;
mod earning;
mod event;
mod fiber;
mod float_mode;
mod grid_barrier;
mod groups;
mod host;
mod image;
mod instruction_fetch;
mod job;
mod kernel;
mod large_objects;
mod machine;
mod mapping;
mod memory;
mod pool;
mod process;
mod program;
mod queue;
mod residents;
mod routine;
mod shares;
mod slabs;
mod transfer;
mod tuner;
mod version;
mod work;
mod workspace;
mod zone;

use std::sync::{Mutex, MutexGuard, PoisonError};

use heddle_ir::abi::MAX_GROUP_SIZE;

pub use crash::{Crash, catch_crashes};
pub use declared_array::DeclaredArray;
pub use event::{Event, Fault, Status, Times};
pub use host::{Fate, HostContext};
pub use image::{Image, access as access_image};
pub use kernel::{Arguments, Kernel, Launch};
pub use large_objects::LargeObject;
pub use machine::{memory_size, now_ns, threads};
pub use memory::{AddressMap, Memory};
pub use process::{watch_process, while_compiling};
pub use program::{Bindings, LoadedProgram};
pub use queue::{Queue, QueueOptions};
pub use residents::{MAX_RESIDENT_GROUPS, RESIDENT_ITEMS_PER_THREAD, resident_groups_per_thread};
pub use transfer::Pitched;
pub use work::Work;

/// Why a program could not be loaded, or a kernel not launched.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Compile(#[from] heddle_compiler::Failure),
    #[error("the kernel's code could not be loaded: {0}")]
    Load(String),
    #[error("there is not enough memory")]
    OutOfMemory,
    #[error("a group must have from 1 to {MAX_GROUP_SIZE} work-items")]
    GroupSize,
    #[error("a launch must have fewer than 2^64 work-items")]
    TooManyItems,
    #[error("a cooperative launch may have at most {MAX_RESIDENT_GROUPS} groups")]
    TooManyCooperativeGroups,
}

/// Locks a mutex, poisoned or not: one failed call must not fail every later one.
pub fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
