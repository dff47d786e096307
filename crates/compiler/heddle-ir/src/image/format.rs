//! How a texel lies in memory.

/// The channels that a texel stores, from the lowest address on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Order {
    R,
    A,
    Rg,
    Ra,
    /// Only with the packed encodings that have no alpha.
    Rgb,
    Rgba,
    Bgra,
    Argb,
    Abgr,
    /// One value for all four channels.
    Intensity,
    /// One value for red, green and blue.
    Luminance,
}

/// How each stored channel is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Encoding {
    Unorm8,
    Unorm16,
    Snorm8,
    Snorm16,
    /// Alpha is linear.
    Srgb8,
    Uint8,
    Uint16,
    Uint32,
    Sint8,
    Sint16,
    Sint32,
    Half,
    Float,
    /// The packed encodings put the first channel in the highest bits that they use.
    Unorm565,
    Unorm555,
    Unorm101010,
    Unorm1010102,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Format {
    pub order: Order,
    pub encoding: Encoding,
}

/// What a channel's bits mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Number {
    /// From 0 to 1.
    Unorm,
    /// From -1 to 1.
    Snorm,
    Srgb,
    Uint,
    Sint,
    Float,
}

/// Where one channel lies in a texel that is read as a little-endian number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BitField {
    pub first: u32,
    pub count: u32,
    pub number: Number,
}

impl Order {
    pub const ALL: [Order; 11] = {
        use Order::*;
        [R, A, Rg, Ra, Rgb, Rgba, Bgra, Argb, Abgr, Intensity, Luminance]
    };

    /// For red, green, blue and alpha, which stored channel gives it.
    fn places(self) -> [Option<u32>; 4] {
        match self {
            Order::R => [Some(0), None, None, None],
            Order::A => [None, None, None, Some(0)],
            Order::Rg => [Some(0), Some(1), None, None],
            Order::Ra => [Some(0), None, None, Some(1)],
            Order::Rgb => [Some(0), Some(1), Some(2), None],
            Order::Rgba => [0, 1, 2, 3].map(Some),
            Order::Bgra => [2, 1, 0, 3].map(Some),
            Order::Argb => [1, 2, 3, 0].map(Some),
            Order::Abgr => [3, 2, 1, 0].map(Some),
            Order::Intensity => [Some(0); 4],
            Order::Luminance => [Some(0), Some(0), Some(0), None],
        }
    }

    pub fn stored_channels(self) -> u32 {
        self.places().into_iter().flatten().max().map_or(0, |last| last + 1)
    }
}

impl Encoding {
    pub const ALL: [Encoding; 17] = {
        use Encoding::*;
        [
            Unorm8,
            Unorm16,
            Snorm8,
            Snorm16,
            Srgb8,
            Uint8,
            Uint16,
            Uint32,
            Sint8,
            Sint16,
            Sint32,
            Half,
            Float,
            Unorm565,
            Unorm555,
            Unorm101010,
            Unorm1010102,
        ]
    };

    fn number(self) -> Number {
        use Encoding::*;
        match self {
            Unorm8 | Unorm16 | Unorm565 | Unorm555 | Unorm101010 | Unorm1010102 => Number::Unorm,
            Snorm8 | Snorm16 => Number::Snorm,
            Srgb8 => Number::Srgb,
            Uint8 | Uint16 | Uint32 => Number::Uint,
            Sint8 | Sint16 | Sint32 => Number::Sint,
            Half | Float => Number::Float,
        }
    }

    /// The bits of each stored channel, if it is packed.
    fn packing(self) -> Option<&'static [u32]> {
        match self {
            Encoding::Unorm565 => Some(&[5, 6, 5]),
            Encoding::Unorm555 => Some(&[5, 5, 5]),
            Encoding::Unorm101010 => Some(&[10, 10, 10]),
            Encoding::Unorm1010102 => Some(&[10, 10, 10, 2]),
            _ => None,
        }
    }

    /// The bytes of one stored channel, or of all if they are packed.
    fn bytes(self) -> u32 {
        use Encoding::*;
        match self {
            Unorm8 | Snorm8 | Srgb8 | Uint8 | Sint8 => 1,
            Unorm16 | Snorm16 | Uint16 | Sint16 | Half | Unorm565 | Unorm555 => 2,
            Uint32 | Sint32 | Float | Unorm101010 | Unorm1010102 => 4,
        }
    }

    /// Whether a read gives integers, which are never blended.
    pub fn is_integer(self) -> bool {
        matches!(self.number(), Number::Uint | Number::Sint)
    }
}

impl Format {
    /// Every format that `exists`.
    pub fn all() -> impl Iterator<Item = Format> {
        let with = |order| Encoding::ALL.map(|encoding| Format { order, encoding });
        Order::ALL.into_iter().flat_map(with).filter(|format| format.exists())
    }

    /// Whether its order and its encoding go together. The other methods count on that.
    pub fn exists(self) -> bool {
        match self.encoding.packing() {
            Some([_, _, _]) => self.order == Order::Rgb,
            Some(_) => self.order == Order::Rgba,
            None => self.order != Order::Rgb,
        }
    }

    /// The bytes of a texel: a power of two, at most 16.
    pub fn bytes(self) -> u32 {
        match self.encoding.packing() {
            Some(_) => self.encoding.bytes(),
            None => self.encoding.bytes() * self.order.stored_channels(),
        }
    }

    /// Red, green, blue and alpha. One that is not stored reads as zero, but alpha as one. Where
    /// several share their bits, a write stores the first.
    pub fn channels(self) -> [Option<BitField>; 4] {
        let places = self.order.places();
        std::array::from_fn(|channel| {
            let place = places[channel]?;
            let (first, count) = match self.encoding.packing() {
                Some(counts) => (counts[place as usize + 1..].iter().sum(), counts[place as usize]),
                None => (place * 8 * self.encoding.bytes(), 8 * self.encoding.bytes()),
            };
            let number = match self.encoding.number() {
                Number::Srgb if channel == 3 => Number::Unorm,
                number => number,
            };
            Some(BitField { first, count, number })
        })
    }

    /// What a read gives for a channel that is not stored.
    pub fn absent_channel(self, channel: usize) -> u32 {
        match channel {
            3 if self.encoding.is_integer() => 1,
            3 => 1f32.to_bits(),
            _ => 0,
        }
    }
}

impl BitField {
    /// The greatest integer that the bits hold.
    pub fn greatest(self) -> u32 {
        let is_signed = matches!(self.number, Number::Snorm | Number::Sint);
        u32::MAX >> (32 - self.count + u32::from(is_signed))
    }

    /// For a normalized channel, two factors whose sum is `1 / greatest`. The first is a power of
    /// two, so the sum of both products rounds alike whether it is fused or not. For 8 and 16 bits
    /// it is the correctly rounded quotient.
    pub fn scale(self) -> Option<[f32; 2]> {
        let greatest = f64::from(self.greatest());
        let high = 1.0 / (greatest + 1.0);
        let factors = [high as f32, (1.0 / greatest - high) as f32];
        matches!(self.number, Number::Unorm | Number::Snorm).then_some(factors)
    }
}
