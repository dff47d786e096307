//! The driver API. It shares its handles and most of its structs with the runtime API, so many
//! functions here are those of the other.

mod absent;
mod array;
mod array_copy;
mod context;
mod device;
mod graph;
mod kernel;
mod link;
mod memory;
mod module;
mod node;
mod occupancy;
mod pointer;
mod reference;
mod settings;
mod start;
mod status;
mod stream;
mod texture;
mod transfer;
mod virtual_memory;
mod word_operation;
