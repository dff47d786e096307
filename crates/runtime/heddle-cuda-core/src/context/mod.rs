//! The context, and what can be done with it.

mod captures;
mod events;
mod executables;
mod memory;
mod state;
mod streams;
mod textures;
mod transfers;

pub use state::Context;
pub use transfers::Timing;
