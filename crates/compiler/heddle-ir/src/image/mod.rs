//! Images: OpenCL's, and CUDA's textures and surfaces.
//!
//! A kernel knows an image by the address of its `Descriptor`. A *texel* is one element, with up
//! to four *channels*. An image's `Kind` is all that decides which code reads or writes it.

mod descriptor;
mod format;
mod operation;
mod sampler;

pub use descriptor::{Descriptor, Field, Kind};
pub use format::{BitField, Encoding, Format, Number, Order};
pub use operation::{HOST_IMAGE, ImageOp, MOST_OPERANDS};
pub use sampler::{Edge, Filter, Lookup, Sampler};

/// Only images that are read by integer coordinates are longer than this along an axis. Floats
/// count that far with bits to spare.
pub const FLOAT_REACH: u32 = 1 << 20;

/// The coefficients, highest first, of `((c + 0.055) / 1.055) ^ 2.4 / t^2` in `sqrt(t)`, where `t`
/// is that base. The result is within 2e-6 of the sRGB curve.
pub const FROM_SRGB: [f32; 7] =
    [-0.102357045, 0.49134046, -1.0161539, 1.2092997, -0.99163747, 1.377314, 0.032194294];

/// The same for `255 * (1.055 * c ^ (1 / 2.4) - 0.055)` in `sqrt(sqrt(c))`, within 0.001.
pub const TO_SRGB: [f32; 7] =
    [15.785339, -75.203094, 158.62645, -210.6689, 345.51492, 36.17689, -15.23142];
