//! A texture as an image that kernels can be handed.

use heddle_ir::image::{Descriptor, Edge, Encoding, Format, Order, Sampler};
use heddle_runtime::{Image, Memory};

use super::sampling::Sampling;
use super::texels::{Level, Resource, Texels};
use crate::error::{Error, Result};

pub struct Texture {
    image: Image,
    /// Whether it was asked to normalize integers that are too wide for that.
    ignores_read_mode: bool,
    /// The one texel of an empty texture.
    _zeros: Option<Memory>,
}

impl Texture {
    pub fn new(texels: &Texels, sampling: &Sampling) -> Result<Texture> {
        sampling.check()?;
        let encoding = sampling.encoding(texels.format.encoding);
        let (format, sampler) = (Format { encoding, ..texels.format }, sampler(texels, sampling)?);
        if texels.levels[0].size[0] == 0 {
            return Texture::empty();
        }
        let [level_bias, least_level, greatest_level] = sampling.levels.map(f32::from_bits);
        let describe = |level: &Level| {
            let (size, pitches) =
                (level.size.map(|it| it as u32), level.pitches.map(|it| it as u64));
            Descriptor {
                border: sampling.border,
                blends_levels: if encoding.is_integer() { 0 } else { sampling.blends_levels },
                level_bias,
                least_level,
                greatest_level,
                ..Descriptor::new(format, sampler, level.start as u64, size, pitches)
            }
        };
        Ok(Texture {
            image: Image::with_levels(texels.levels.iter().map(describe).collect()),
            ignores_read_mode: sampling.reads_normalized != 0 && encoding.is_integer(),
            _zeros: None,
        })
    }

    /// Reads as zeros. As a surface it has no bytes.
    pub fn empty() -> Result<Texture> {
        let format = Format { order: Order::Rgba, encoding: Encoding::Uint8 };
        let zeros = Memory::new(format.bytes() as usize).ok_or(Error::MEMORY_ALLOCATION)?;
        let sampler = Sampler { edges: [Edge::Clamp; 3], ..Sampler::default() };
        let texel = Descriptor::new(format, sampler, zeros.as_ptr() as u64, [1; 3], [0; 2]);
        let image = Image::new(Descriptor { texel_bytes: 0, ..texel });
        Ok(Texture { image, ignores_read_mode: false, _zeros: Some(zeros) })
    }

    /// Makes a check that the runtime API has, and the driver API lacks.
    pub fn checking_read_mode(self) -> Result<Texture> {
        Error::INVALID_NORM_SETTING.unless(!self.ignores_read_mode).map(|()| self)
    }

    pub(super) fn handle(&self) -> u64 {
        self.image.handle()
    }
}

fn sampler(texels: &Texels, sampling: &Sampling) -> Result<Sampler> {
    let is_cubemap = texels.shape.is_some_and(|shape| shape.is_cubemap());
    // Kernels find the place on a face in normalized coordinates.
    let normalized = sampling.has_normalized_coordinates != 0 || is_cubemap;
    match texels.resource {
        Resource::Linear { .. } => Ok(Sampler { edges: [Edge::Border; 3], ..Sampler::default() }),
        Resource::Mipmap(_) if !normalized => {
            Err(Error::INVALID_VALUE.because("a mipmap needs normalized coordinates"))
        }
        _ if is_cubemap && sampling.is_seamless != 0 => {
            Err(Error::unsupported("seamless cubemaps"))
        }
        _ => sampling.sampler(sampling.encoding(texels.format.encoding), normalized),
    }
}
