//! What one thread does with matrices.

mod arithmetic;
mod banded;
mod conversion;
mod element;
pub mod factor;
mod fp8;
mod matrix;
mod number;
pub mod rotation;
mod triangle;

pub use banded::{Banded, Storage};
pub use element::Type;
pub use matrix::{Matrix, Pointer};
pub(crate) use number::with_number;
pub use number::{Number, Wide};
pub use triangle::{Mirror, Triangle};
