//! Performs a read or a write.

use heddle_ir::image::{Descriptor, Edge, Filter, Format, ImageOp, Kind, Lookup, Sampler};

use crate::axis::{Axis, Tap};
use crate::texel::{scaled, unscaled};
use crate::{Channels, decode, encode};

/// The memory of an image. Only texels within it are asked for, as little-endian numbers.
pub trait Texels {
    fn load(&mut self, address: u64, bytes: u32) -> u128;

    fn store(&mut self, address: u64, bytes: u32, texel: u128);

    /// Hears of each texel that is written, or that has a share in what is read.
    fn notice(&mut self, _place: [u32; 3], _address: u64) {}
}

/// `operands` are the bits of those after the image. A read gives all its channels; anything else
/// gives zeros, as does a descriptor whose kind is not a valid code.
pub fn perform(
    op: ImageOp,
    image: &Descriptor,
    operands: &[u32],
    memory: &mut impl Texels,
) -> Channels {
    let Some(Kind { format, sampler: own, .. }) = Kind::from_code(image.kind) else {
        return [0; 4];
    };
    match op {
        ImageOp::Read { axes, lookup, .. } => {
            let sampler = Sampler::named(operands[0], own).in_effect(format, lookup);
            let layer = operands[1].cast_signed().clamp(0, last(image, 2));
            let mut read = Read { image, format, sampler, layer, memory };
            read.sample(lookup, &operands[2..][..axes.into()])
        }
        ImageOp::Write { axes } => {
            let (coordinates, channels) = operands[1..].split_at(axes.into());
            let mut place = [0, 0, operands[0]];
            place[..coordinates.len()].copy_from_slice(coordinates);
            if (0..3).all(|axis| place[axis] < image.size[axis]) {
                let texel = encode(format, std::array::from_fn(|channel| channels[channel]));
                let address = address(image, place);
                memory.notice(place, address);
                memory.store(address, format.bytes(), texel);
            }
            [0; 4]
        }
        ImageOp::Field(_) => [0; 4],
    }
}

fn last(image: &Descriptor, axis: usize) -> i32 {
    image.size[axis].cast_signed() - 1
}

fn address(image: &Descriptor, place: [u32; 3]) -> u64 {
    let [x, y, z] = place.map(u64::from);
    image.texels + x * u64::from(image.texel_bytes) + y * image.row_pitch + z * image.slice_pitch
}

struct Read<'a, M> {
    image: &'a Descriptor,
    format: Format,
    /// As `Sampler::in_effect` gives it.
    sampler: Sampler,
    layer: i32,
    memory: &'a mut M,
}

impl<M: Texels> Read<'_, M> {
    fn sample(&mut self, lookup: Lookup, coordinates: &[u32]) -> Channels {
        let Sampler { normalized, filter, edges, .. } = self.sampler;
        let mut taps = [0, 0, self.layer].map(|index| [Tap { index, weight: 1.0 }; 2]);
        for (number, &bits) in coordinates.iter().enumerate() {
            let axis = Axis { size: self.image.size[number], edge: edges[number], normalized };
            let float = f32::from_bits(bits);
            taps[number] = match lookup {
                Lookup::Integer => [Tap { index: bits.cast_signed(), weight: 1.0 }; 2],
                Lookup::Float if filter == Filter::Nearest => [axis.nearest(float); 2],
                _ => axis.linear(float, filter),
            };
        }
        let corner = |number: u8| [0, 1, 2].map(|axis| taps[axis][usize::from(number >> axis & 1)]);
        match lookup {
            Lookup::Corner(number) => self.single(corner(number)),
            _ if filter == Filter::Nearest => self.single(corner(0)),
            _ => self.blend((0..1 << coordinates.len()).map(corner)),
        }
    }

    fn single(&mut self, taps: [Tap; 3]) -> Channels {
        let texel = self.texel(taps);
        let mut channels = decode(self.format, texel.unwrap_or(0));
        if texel.is_none() && self.sampler.coloured_border {
            for (channel, bits) in self.format.channels().iter().enumerate() {
                channels[channel] = bits.map_or(channels[channel], |_| self.image.border[channel]);
            }
        }
        channels
    }

    fn blend(&mut self, corners: impl Iterator<Item = [Tap; 3]>) -> Channels {
        let stored = self.format.channels();
        // Adding to a negative zero changes nothing.
        let (mut sums, mut in_border) = ([-0.0; 4], 0.0);
        for taps in corners {
            let (texel, weight) =
                (self.texel(taps), taps[0].weight * taps[1].weight * taps[2].weight);
            in_border += texel.map_or(weight, |_| 0.0);
            for (sum, bits) in sums.iter_mut().zip(stored) {
                *sum += bits.map_or(0.0, |bits| weight * unscaled(bits, texel.unwrap_or(0)));
            }
        }
        std::array::from_fn(|channel| {
            let Some(bits) = stored[channel] else { return self.format.absent_channel(channel) };
            let mut value = scaled(bits, sums[channel]);
            if self.sampler.coloured_border && in_border > 0.0 {
                value += in_border * f32::from_bits(self.image.border[channel]);
            }
            value.to_bits()
        })
    }

    /// `None` stands for the border.
    fn texel(&mut self, taps: [Tap; 3]) -> Option<u128> {
        let place = taps.map(|tap| tap.index);
        let clamped = [0, 1, 2].map(|axis| place[axis].clamp(0, last(self.image, axis)));
        if (0..3)
            .any(|axis| place[axis] != clamped[axis] && self.sampler.edges[axis] == Edge::Border)
        {
            return None;
        }
        let place = clamped.map(i32::cast_unsigned);
        let address = address(self.image, place);
        if taps.iter().all(|tap| tap.weight > 0.0) {
            self.memory.notice(place, address);
        }
        Some(self.memory.load(address, self.format.bytes()))
    }
}
