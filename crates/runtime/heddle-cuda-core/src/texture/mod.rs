//! Textures and surfaces, which kernels see as images.
//!
//! A [`Resource`] names memory, [`Texels`] are that memory once it has been found and checked, and
//! a [`Texture`] adds a way of sampling. A surface is a texture that nothing samples. An object's
//! handle is its image's; a reference gets its handle through [`TextureBindings`].

mod bindings;
mod image;
mod objects;
mod sampling;
mod texels;

pub(crate) use bindings::Slots;
pub use bindings::TextureBindings;
pub use image::Texture;
pub(crate) use objects::Objects;
pub use objects::{Description, Handle, Role};
pub use sampling::Sampling;
pub use texels::{Resource, Texels, View};
