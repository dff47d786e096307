//! The operations on images.

use std::fmt;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::{Field, Lookup};
use crate::{Signature, Type};

/// The host function `fn(image, operation: i32, operands: MOST_OPERANDS × i32, channels: ptr)`,
/// which reads or writes an image of any kind. The operation is an `ImageOp::number`, and the
/// operands are the bits of those after the image. A read leaves all four channels.
pub const HOST_IMAGE: &str = "__heddle_host_image";
pub const MOST_OPERANDS: usize = 8;

/// The first operand is the image. There is a coordinate for each of one to three `axes`. With
/// fewer than three, an `i32` *layer* chooses a slice; with three it is ignored.
///
/// A channel travels as an `i32`, which holds the bits of an `f32` unless the image is of integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ImageOp {
    /// `(image, sampler: i32, layer, coordinates...)`: red, green, blue or alpha. The layer is
    /// clamped, and `Sampler::named` reads the sampler.
    Read { axes: u8, lookup: Lookup, channel: u8 },
    /// `(image, layer, coordinates: i32..., red, green, blue, alpha)`. Does nothing outside the image.
    Write { axes: u8 },
    /// `(image)`.
    Field(Field),
}

static ALL: LazyLock<Vec<ImageOp>> = LazyLock::new(|| {
    let plain = (1..=3).flat_map(|axes| [(axes, Lookup::Integer), (axes, Lookup::Float)]);
    let lookups = plain.chain((0..4).map(|corner| (2, Lookup::Corner(corner))));
    let reads = lookups.flat_map(|(axes, lookup)| {
        (0..4).map(move |channel| ImageOp::Read { axes, lookup, channel })
    });
    let writes = (1..=3).map(|axes| ImageOp::Write { axes });
    reads.chain(writes).chain(Field::ALL.map(ImageOp::Field)).collect()
});

impl ImageOp {
    pub fn all() -> &'static [ImageOp] {
        &ALL
    }

    /// Its place in `all`.
    pub fn number(self) -> usize {
        ALL.iter().position(|&op| op == self).expect("the verifier knows the operation")
    }

    pub fn signature(self) -> Signature {
        let (result, operands) = match self {
            ImageOp::Read { axes, lookup, .. } => {
                let coordinate = if lookup == Lookup::Integer { Type::I32 } else { Type::F32 };
                (Type::I32, [vec![Type::I32; 2], vec![coordinate; axes.into()]].concat())
            }
            ImageOp::Write { axes } => (Type::VOID, vec![Type::I32; usize::from(axes) + 5]),
            ImageOp::Field(field) => (field.ty(), Vec::new()),
        };
        Signature { result, params: [vec![Type::PTR], operands].concat() }
    }
}

/// Such as `read_2d_f32_r`, `read_2d_corner3_a`, `write_1d` or `width`.
impl fmt::Display for ImageOp {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            ImageOp::Read { axes, lookup, channel } => {
                let channel = ["r", "g", "b", "a"].get(usize::from(channel)).unwrap_or(&"?");
                match lookup {
                    Lookup::Integer => write!(f, "read_{axes}d_i32_{channel}"),
                    Lookup::Float => write!(f, "read_{axes}d_f32_{channel}"),
                    Lookup::Corner(corner) => write!(f, "read_{axes}d_corner{corner}_{channel}"),
                }
            }
            ImageOp::Write { axes } => write!(f, "write_{axes}d"),
            ImageOp::Field(field) => f.write_str(field.name()),
        }
    }
}
