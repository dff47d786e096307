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
mod dispatch;
mod earning;
mod error;
mod event;
mod fault;
mod fiber;
mod float_mode;
mod fork_and_exit;
mod grid_barrier;
mod groups;
mod host;
mod image;
mod image_facts;
mod instruction_fetch;
mod job;
mod kernel;
mod large_objects;
mod launch;
mod locking;
mod machine;
mod mapping;
mod memory;
mod occupancy;
mod parallel;
mod pool;
mod process;
mod program;
mod queue;
mod queue_position;
mod residents;
mod routine;
mod shares;
mod slabs;
mod specialization;
mod transfer;
mod tuner;
mod turn;
mod version;
mod work;
mod workspace;
mod zone;

pub use crash::{Crash, catch_crashes};
pub use declared_array::DeclaredArray;
pub use error::Error;
pub use event::{Event, Status, Times};
pub use fault::Fault;
pub use fork_and_exit::watch_process;
pub use host::{Fate, HostContext};
pub use image::{Image, access as access_image};
pub use kernel::{Arguments, Kernel};
pub use large_objects::LargeObject;
pub use launch::Launch;
pub use locking::lock;
pub use machine::{memory_size, now_ns, threads};
pub use memory::{AddressMap, Memory};
pub use occupancy::{MAX_RESIDENT_GROUPS, RESIDENT_ITEMS_PER_THREAD, resident_groups_per_thread};
pub use process::while_compiling;
pub use program::{Bindings, LoadedProgram};
pub use queue::Queue;
pub use queue_position::QueueOptions;
pub use transfer::Pitched;
pub use work::Work;
