//! The runtime API.

mod absent;
pub mod advice;
pub mod array;
pub mod array_copy;
pub mod batch;
pub mod capture;
mod declared_array;
pub mod device;
pub mod event;
pub mod executable;
pub mod function;
pub mod graph;
pub mod graph_resources;
mod launch;
pub mod library;
pub mod memory;
pub mod node;
pub mod node_params;
pub mod pool;
pub mod properties;
mod reference;
mod registration;
mod status;
pub mod stream;
mod symbol;
pub mod texture;
pub mod transfer;
