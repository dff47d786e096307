//! What a kernel is told of an image.

use std::mem::offset_of;

use serde::{Deserialize, Serialize};

use super::{Edge, Encoding, Filter, Format, Order, Sampler};
use crate::Type;

/// An image, or one level of a mipmap; the next level's descriptor follows in memory. It does not
/// change while a kernel may use it. No stored program depends on this layout.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Descriptor {
    /// The address of the first texel, which need not be aligned.
    pub texels: u64,
    pub row_pitch: u64,
    pub slice_pitch: u64,
    /// The width, the height, and the depth or the number of layers: each from 1 to 2^31 - 1.
    pub size: [u32; 3],
    /// A `Kind::code`. All levels of a mipmap have the same.
    pub kind: u32,
    pub texel_bytes: u32,
    /// What a read gives for red, green, blue and alpha, if the sampler has a coloured border.
    pub border: [u32; 4],
    /// The format in the numbers of the API that made the image.
    pub api_order: u32,
    pub api_type: u32,
    /// The number of levels from this one on.
    pub levels: u32,
    /// One if a read between two levels blends them, and zero if it takes the nearer.
    pub blends_levels: u32,
    pub level_bias: f32,
    pub least_level: f32,
    pub greatest_level: f32,
}

/// A field of a descriptor that a program can ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Field {
    Texels,
    RowPitch,
    SlicePitch,
    Width,
    Height,
    Depth,
    TexelBytes,
    ApiOrder,
    ApiType,
    Levels,
    BlendsLevels,
    LevelBias,
    LeastLevel,
    GreatestLevel,
}

/// All that decides which code reads or writes an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Kind {
    pub format: Format,
    /// The sampler of those reads that name none of their own.
    pub sampler: Sampler,
    /// Whether all texels lie within `abi::SMALL_OBJECT_BYTES` of the first.
    pub is_small: bool,
    /// Whether a row has more than one texel.
    pub is_wide: bool,
}

impl Descriptor {
    /// An image of one level, without a coloured border.
    pub fn new(
        format: Format,
        sampler: Sampler,
        texels: u64,
        size: [u32; 3],
        [row_pitch, slice_pitch]: [u64; 2],
    ) -> Descriptor {
        let steps = [format.bytes().into(), row_pitch, slice_pitch];
        let reach = |axis: usize| u128::from(steps[axis]) * u128::from(size[axis] - 1);
        let span = u128::from(format.bytes()) + reach(0) + reach(1) + reach(2);
        let is_small = span < crate::abi::SMALL_OBJECT_BYTES.into();
        Descriptor {
            texels,
            row_pitch,
            slice_pitch,
            size,
            kind: Kind { format, sampler, is_small, is_wide: size[0] > 1 }.code(),
            texel_bytes: format.bytes(),
            border: [0; 4],
            api_order: 0,
            api_type: 0,
            levels: 1,
            blends_levels: 0,
            level_bias: 0.0,
            least_level: 0.0,
            greatest_level: 0.0,
        }
    }

    /// Makes images of one format and sampler the levels of a mipmap, from the largest on.
    pub fn link_levels(levels: &mut [Descriptor]) {
        // The levels' codes differ only in `is_small` and `is_wide`, which must hold for all.
        let kind = levels.iter().fold(u32::MAX, |kind, level| kind & level.kind);
        for (count, level) in (1..).zip(levels.iter_mut().rev()) {
            (level.levels, level.kind) = (count, kind);
        }
    }
}

impl Field {
    pub const ALL: [Field; 14] = {
        use Field::*;
        [
            Texels,
            RowPitch,
            SlicePitch,
            Width,
            Height,
            Depth,
            TexelBytes,
            ApiOrder,
            ApiType,
            Levels,
            BlendsLevels,
            LevelBias,
            LeastLevel,
            GreatestLevel,
        ]
    };

    pub fn name(self) -> &'static str {
        self.entry().0
    }

    pub fn ty(self) -> Type {
        self.entry().1
    }

    pub fn offset(self) -> usize {
        self.entry().2
    }

    fn entry(self) -> (&'static str, Type, usize) {
        let size = offset_of!(Descriptor, size);
        match self {
            Field::Texels => ("texels", Type::PTR, offset_of!(Descriptor, texels)),
            Field::RowPitch => ("row_pitch", Type::I64, offset_of!(Descriptor, row_pitch)),
            Field::SlicePitch => ("slice_pitch", Type::I64, offset_of!(Descriptor, slice_pitch)),
            Field::Width => ("width", Type::I32, size),
            Field::Height => ("height", Type::I32, size + 4),
            Field::Depth => ("depth", Type::I32, size + 8),
            Field::TexelBytes => ("texel_bytes", Type::I32, offset_of!(Descriptor, texel_bytes)),
            Field::ApiOrder => ("api_order", Type::I32, offset_of!(Descriptor, api_order)),
            Field::ApiType => ("api_type", Type::I32, offset_of!(Descriptor, api_type)),
            Field::Levels => ("levels", Type::I32, offset_of!(Descriptor, levels)),
            Field::BlendsLevels => {
                ("blends_levels", Type::I32, offset_of!(Descriptor, blends_levels))
            }
            Field::LevelBias => ("level_bias", Type::F32, offset_of!(Descriptor, level_bias)),
            Field::LeastLevel => ("least_level", Type::F32, offset_of!(Descriptor, least_level)),
            Field::GreatestLevel => {
                ("greatest_level", Type::F32, offset_of!(Descriptor, greatest_level))
            }
        }
    }
}

impl Kind {
    /// The bits that each part takes in a code, from the lowest on.
    const WIDTHS: [u32; 11] = [1, 4, 5, 2, 3, 3, 3, 1, 1, 1, 1];

    /// The kind as a number, which is never zero.
    pub fn code(self) -> u32 {
        let Sampler { normalized, filter, edges: [x, y, z], coloured_border } = self.sampler;
        let parts = [
            1,
            self.format.order as u32,
            self.format.encoding as u32,
            filter as u32,
            x as u32,
            y as u32,
            z as u32,
            normalized.into(),
            coloured_border.into(),
            self.is_small.into(),
            self.is_wide.into(),
        ];
        parts
            .into_iter()
            .zip(Kind::WIDTHS)
            .rev()
            .fold(0, |code, (part, width)| code << width | part)
    }

    pub fn from_code(mut code: u32) -> Option<Kind> {
        let [mark, order, encoding, filter, x, y, z, normalized, coloured_border, small, wide] =
            Kind::WIDTHS.map(|width| {
                let part = code & ((1 << width) - 1);
                code >>= width;
                part as usize
            });
        let edge = |index: usize| Edge::ALL.get(index).copied();
        let format =
            Format { order: *Order::ALL.get(order)?, encoding: *Encoding::ALL.get(encoding)? };
        let sampler = Sampler {
            normalized: normalized == 1,
            filter: *Filter::ALL.get(filter)?,
            edges: [edge(x)?, edge(y)?, edge(z)?],
            coloured_border: coloured_border == 1,
        };
        (mark == 1 && format.exists()).then_some(Kind {
            format,
            sampler,
            is_small: small == 1,
            is_wide: wide == 1,
        })
    }
}

#[test]
fn a_kind_survives_its_code() {
    assert_eq!(Kind::from_code(0), None);
    for (index, format) in Format::all().enumerate() {
        let sampler = Sampler {
            normalized: index % 2 == 0,
            filter: Filter::ALL[index % 3],
            edges: [1, 5, 25].map(|step| Edge::ALL[index / step % 5]),
            coloured_border: index % 7 == 0,
        };
        let kind = Kind { format, sampler, is_small: index % 4 < 2, is_wide: index % 8 < 4 };
        assert_eq!(Kind::from_code(kind.code()), Some(kind));
    }
}
