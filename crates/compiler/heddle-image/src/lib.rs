//! Reads and writes images of any kind, one texel at a time.
//!
//! This is the plain statement of what `ImageOp`s mean. The interpreter and the checker run it,
//! and so does a kernel whose version does not know an image's kind. The code that `expand-images`
//! makes for a known kind gives the same bits, so no product here is fused with a sum.

#![forbid(unsafe_code)]

mod access;
mod axis;
mod texel;

pub use access::{Texels, perform};
pub use texel::{decode, encode};

/// Red, green, blue and alpha: integers, or the bits of floats.
pub type Channels = [u32; 4];
