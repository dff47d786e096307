//! How a texture is read.

use heddle_ir::image::{Edge, Encoding, Filter, Sampler};

use crate::error::{Error, Result, require};

/// In the order of `cudaTextureAddressMode`.
const EDGES: [Edge; 4] = [Edge::Wrap, Edge::Clamp, Edge::Mirror, Edge::Border];

/// A `cudaTextureDesc`, which may hold any numbers. Its floats are kept as bits.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sampling {
    pub address_modes: [u32; 3],
    pub filters_linearly: u32,
    pub reads_normalized: u32,
    pub is_srgb: u32,
    /// Integers, if the texture gives those.
    pub border: [u32; 4],
    pub has_normalized_coordinates: u32,
    /// A hint, as is `keeps_trilinear_exact`.
    pub anisotropy: u32,
    pub blends_levels: u32,
    /// The bias, the least level and the greatest.
    pub levels: [u32; 3],
    pub keeps_trilinear_exact: u32,
    pub is_seamless: u32,
}

impl Sampling {
    pub(super) fn check(&self) -> Result {
        let switches = [self.filters_linearly, self.reads_normalized, self.blends_levels];
        require(switches.iter().all(|&switch| switch <= 1))?;
        require(self.address_modes.iter().all(|&mode| (mode as usize) < EDGES.len()))
    }

    /// What stored channels are read as. Only integers of 8 and 16 bits can be normalized.
    pub(super) fn encoding(&self, stored: Encoding) -> Encoding {
        let read = match stored {
            _ if self.reads_normalized == 0 => stored,
            Encoding::Uint8 => Encoding::Unorm8,
            Encoding::Uint16 => Encoding::Unorm16,
            Encoding::Sint8 => Encoding::Snorm8,
            Encoding::Sint16 => Encoding::Snorm16,
            _ => stored,
        };
        if read == Encoding::Unorm8 && self.is_srgb != 0 { Encoding::Srgb8 } else { read }
    }

    /// For settings that have been checked, and channels that are read as `encoding`.
    pub(super) fn sampler(&self, encoding: Encoding, normalized: bool) -> Result<Sampler> {
        let filter = if self.filters_linearly == 0 { Filter::Nearest } else { Filter::Coarse };
        Error::INVALID_FILTER_SETTING
            .unless(filter == Filter::Nearest || !encoding.is_integer())?;
        let edges = self.address_modes.map(|mode| match EDGES[mode as usize] {
            Edge::Wrap | Edge::Mirror if !normalized => Edge::Clamp,
            edge => edge,
        });
        let coloured_border = edges.contains(&Edge::Border) && self.border != [0; 4];
        Ok(Sampler { normalized, filter, edges, coloured_border })
    }
}
