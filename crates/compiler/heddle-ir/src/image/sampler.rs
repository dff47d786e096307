//! How coordinates choose texels.

use serde::{Deserialize, Serialize};

use super::Format;

/// How a read finds its texels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Lookup {
    /// By `i32` coordinates, which are neither normalized nor filtered.
    Integer,
    /// By `f32` coordinates.
    Float,
    /// One of the four texels that `Filter::Coarse` would blend on two axes. Bit 0 takes the
    /// second column, and bit 1 the second row.
    Corner(u8),
}

/// What lies beyond the ends of an axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Edge {
    /// The program promises not to read there. It gets `Clamp` if it does.
    #[default]
    Undefined,
    Clamp,
    /// A texel whose bits are all zero, or the border's colour.
    Border,
    Wrap,
    Mirror,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Filter {
    #[default]
    Nearest,
    Linear,
    /// Linear, with weights that are multiples of 1/256, as in CUDA.
    Coarse,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sampler {
    /// Whether float coordinates run from 0 to 1 across the image.
    pub normalized: bool,
    pub filter: Filter,
    pub edges: [Edge; 3],
    /// Whether `Descriptor::border` gives the stored channels of the border.
    pub coloured_border: bool,
}

impl Edge {
    pub const ALL: [Edge; 5] =
        [Edge::Undefined, Edge::Clamp, Edge::Border, Edge::Wrap, Edge::Mirror];
}

impl Filter {
    pub const ALL: [Filter; 3] = [Filter::Nearest, Filter::Linear, Filter::Coarse];
}

impl Sampler {
    /// The sampler that an operand names: the image's own for zero, and else the one that OpenCL
    /// C's `CLK_*` constants make up.
    pub fn named(operand: u32, own: Sampler) -> Sampler {
        const LINEAR: u32 = 0x20;
        if operand == 0 {
            return own;
        }
        Sampler {
            normalized: operand & 1 != 0,
            filter: if operand & LINEAR != 0 { Filter::Linear } else { Filter::Nearest },
            edges: [Edge::ALL.get(operand as usize >> 1 & 7).copied().unwrap_or_default(); 3],
            coloured_border: false,
        }
    }

    /// What it does in a read, with every combination that has no meaning given a plain one.
    pub fn in_effect(self, format: Format, lookup: Lookup) -> Sampler {
        let normalized = self.normalized && lookup != Lookup::Integer;
        let edges = self.edges.map(|edge| match edge {
            Edge::Undefined => Edge::Clamp,
            Edge::Wrap | Edge::Mirror if !normalized => Edge::Clamp,
            edge => edge,
        });
        let filter = match lookup {
            Lookup::Corner(_) => Filter::Coarse,
            Lookup::Float if !format.encoding.is_integer() => self.filter,
            _ => Filter::Nearest,
        };
        Sampler { normalized, filter, edges, ..self }
    }
}
