//! What CUDA's APIs share, over `heddle-runtime`. It knows nothing of C's calling conventions, of
//! host stubs, or of which API asks.
//!
//! A [`Context`] holds all state. Work is a [`Command`], which can be cloned and run again: a stream
//! runs it, or adds it to a graph while it is being captured. There is one device, whose memory is
//! the host's.
//!
//! The only unsafe code is where memory is mapped or a word of it is used, and where a caller vouches
//! for what cannot be checked: a kernel, a range of the host's own memory, or the storage that a
//! module is bound to.

#![deny(unsafe_code)]

mod address;
mod address_space;
mod advice;
mod allocation;
pub mod array;
mod capture;
mod command;
mod context;
mod copy;
mod copy_params;
pub mod device;
mod error;
mod event;
mod fill;
mod function;
mod graph;
mod graph_memory;
mod handle;
mod health;
mod heap;
mod hints;
pub mod image_limits;
mod launch;
mod module;
mod pool;
mod routine;
mod settings;
mod stream;
pub mod texture;
mod turn;
mod usage;
mod user_object;
pub mod virtual_memory;
mod word_operation;

pub use address::Address;
pub use advice::Topic;
pub use allocation::{Access, Allocation, Allocations, MemoryKind, Residence};
pub use capture::{CaptureInfo, CaptureMode};
pub use command::{Command, HostCall, refuse_in_callback};
pub use context::{Context, Timing};
pub use copy::MemoryCopy;
pub use copy_params::{CopyEnd, CopyParams, Direction, PitchedPointer, RowUnit};
pub use error::{Error, ErrorCode, Result, require};
pub use event::Event;
pub use fill::{FillParams, MemoryFill};
pub use function::Function;
pub use graph::{Executable, Graphs, NodeKind, Operation, Refusal, UpdateFailure};
pub use handle::{
    ArrayId, BlockId, ContextId, EventId, ExecId, FunctionId, GraphId, LinkId, MipmapId, ModuleId,
    NodeId, ObjectId, PoolId, ReferenceId, StreamId,
};
pub use hints::{AccessPolicy, Hints};
pub use launch::{ArgumentBytes, Launch, Shape};
pub use module::Module;
pub use pool::{MemoryPool, MemorySide};
pub use routine::Routine;
pub use settings::{Limit, Settings};
pub use stream::StreamOptions;
pub use usage::Usage;
pub use word_operation::WordOperation;
