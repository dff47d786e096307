//! CUDA arrays: memory that a program reaches only by copies, textures and surfaces.

mod channels;
mod shape;
mod table;

pub use channels::Channels;
pub use shape::ArrayShape;
pub use table::{Array, Arrays};
