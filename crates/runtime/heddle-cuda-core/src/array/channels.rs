//! The format of an element, as each of the APIs writes it.

use heddle_ir::image::{Encoding, Format, Order};

use crate::error::{Error, Result};

// The values of `cudaChannelFormatKind`.
const SIGNED: u32 = 0;
const UNSIGNED: u32 = 1;
const FLOAT: u32 = 2;
const NONE: u32 = 3;
const FIRST_NORMALIZED: u32 = 5;
const LAST_KIND: u32 = 31;

const ORDERS: [Order; 3] = [Order::R, Order::Rg, Order::Rgba];

/// Each with its kind and its `CUarray_format`, in the order of the formats of views.
const PLAIN: [(Encoding, u32, u32); 8] = [
    (Encoding::Uint8, UNSIGNED, 0x01),
    (Encoding::Sint8, SIGNED, 0x08),
    (Encoding::Uint16, UNSIGNED, 0x02),
    (Encoding::Sint16, SIGNED, 0x09),
    (Encoding::Uint32, UNSIGNED, 0x03),
    (Encoding::Sint32, SIGNED, 0x0a),
    (Encoding::Half, FLOAT, 0x10),
    (Encoding::Float, FLOAT, 0x20),
];

/// In both APIs these have a number for each order.
const NORMALIZED: [Encoding; 4] =
    [Encoding::Unorm8, Encoding::Unorm16, Encoding::Snorm8, Encoding::Snorm16];
const FIRST_NORMALIZED_CODE: u32 = 0xc0;

/// A `cudaChannelFormatDesc`, which may hold any numbers.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Channels {
    pub bits: [i32; 4],
    pub kind: u32,
}

/// A format that Heddle has, with its names.
struct Known {
    format: Format,
    channels: Channels,
    code: u32,
}

/// Those that views can have come first, in their order.
fn known() -> impl Iterator<Item = Known> {
    let describe = |encoding, order: Order, kind, code| {
        let (format, count) = (Format { order, encoding }, order.stored_channels());
        let bits = [0, 1, 2, 3].map(|at| if at < count { 8 * format.bytes() / count } else { 0 });
        Known { format, channels: Channels { bits: bits.map(u32::cast_signed), kind }, code }
    };
    let plain = PLAIN.into_iter().flat_map(move |(encoding, kind, code)| {
        ORDERS.map(|order| describe(encoding, order, kind, code))
    });
    let normalized = NORMALIZED.into_iter().flat_map(|encoding| ORDERS.map(|it| (encoding, it)));
    plain.chain((0..).zip(normalized).map(move |(place, (encoding, order))| {
        describe(encoding, order, FIRST_NORMALIZED + place, FIRST_NORMALIZED_CODE + place)
    }))
}

fn unsupported_format() -> Error {
    Error::unsupported("block-compressed, planar or packed formats")
}

impl Channels {
    /// From a `CUarray_format` and a number of channels.
    pub fn from_code(code: u32, count: u32) -> Result<Channels> {
        const LAST_CODE: u32 = 0xb5;
        const FIRST_PACKED_CODE: u32 = 0x50;
        let fits = |it: &Known| it.code == code && it.format.order.stored_channels() == count;
        match known().find(fits) {
            Some(found) => Ok(found.channels),
            None if (FIRST_PACKED_CODE..=LAST_CODE).contains(&code) => Err(unsupported_format()),
            None => Err(Error::INVALID_VALUE),
        }
    }

    /// The `CUarray_format` and the number of channels.
    pub fn code(self) -> Result<(u32, u32)> {
        self.find().map(|found| (found.code, found.format.order.stored_channels()))
    }

    pub fn format(self) -> Result<Format> {
        self.find().map(|found| found.format)
    }

    /// From a `cudaResourceViewFormat` that is not zero.
    pub(crate) fn of_view(code: u32) -> Result<Channels> {
        const LAST_PLAIN: u32 = (PLAIN.len() * ORDERS.len()) as u32;
        const LAST_COMPRESSED: u32 = 34;
        let found = (1..=LAST_PLAIN).zip(known()).find(|(number, _)| *number == code);
        match found {
            Some((_, found)) => Ok(found.channels),
            None if code <= LAST_COMPRESSED => Err(unsupported_format()),
            None => Err(Error::INVALID_VALUE),
        }
    }

    fn find(self) -> Result<Known> {
        let is_other = || known().all(|it| it.channels.kind != self.kind);
        match known().find(|it| it.channels == self) {
            Some(found) => Ok(found),
            None if self.kind != NONE && self.kind <= LAST_KIND && is_other() => {
                Err(unsupported_format())
            }
            None => Err(Error::INVALID_CHANNEL_DESCRIPTOR),
        }
    }
}
