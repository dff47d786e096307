//! The CUDA runtime API, over `heddle-runtime`. `include/` declares what this library exports.
//!
//! There is one device, whose memory is the host's. Streams, events and pools are known by numbers
//! that are never reused, so a stale handle is an error and not a fault.
//!
//! An entry point is `unsafe` if it follows a pointer that no Rust type describes. Its contract is
//! that of CUDA's documentation.

mod allocation;
mod boundary;
mod context;
mod device;
mod error;
mod event;
mod function;
mod host_calls;
mod launch;
mod memory;
mod pool;
mod properties;
mod registry;
mod stream;
mod symbol;
mod transfer;
