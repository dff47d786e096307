//! The runtime API.

pub mod array;
pub mod array_copy;
mod capture;
mod declared_array;
pub mod device;
pub mod event;
mod executable;
pub mod function;
mod graph;
mod graph_resources;
mod launch;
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
