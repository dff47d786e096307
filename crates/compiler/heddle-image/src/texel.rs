//! Converts between a texel's bits and its channels.

use half::f16;
use heddle_ir::image::{BitField, FROM_SRGB, Format, Number, TO_SRGB};

use crate::Channels;

/// The channels of a texel that was read as a little-endian number.
pub fn decode(format: Format, texel: u128) -> Channels {
    let channels = format.channels();
    std::array::from_fn(|channel| match channels[channel] {
        Some(bits) if format.encoding.is_integer() => integer(bits, texel),
        Some(bits) => scaled(bits, unscaled(bits, texel)).to_bits(),
        None => format.absent_channel(channel),
    })
}

/// The texel that is nearest to these channels. A NaN becomes zero unless floats are stored.
pub fn encode(format: Format, channels: Channels) -> u128 {
    let stored = format.channels().into_iter().zip(channels).rev();
    stored.fold(0, |texel, (bits, channel)| {
        let Some(bits) = bits else { return texel };
        let mask = u128::from(u32::MAX >> (32 - bits.count)) << bits.first;
        texel & !mask | u128::from(narrowed(bits, channel)) << bits.first & mask
    })
}

fn integer(bits: BitField, texel: u128) -> u32 {
    let spare = 32 - bits.count;
    let high = ((texel >> bits.first) as u32) << spare;
    match bits.number {
        Number::Snorm | Number::Sint => (high.cast_signed() >> spare).cast_unsigned(),
        _ => high >> spare,
    }
}

/// A channel as filters blend it: a normalized one is not yet divided.
pub fn unscaled(bits: BitField, texel: u128) -> f32 {
    let integer = integer(bits, texel);
    match bits.number {
        Number::Float if bits.count == 16 => f16::from_bits(integer as u16).to_f32(),
        Number::Float => f32::from_bits(integer),
        Number::Snorm => integer.cast_signed().max(-bits.greatest().cast_signed()) as f32,
        Number::Srgb if integer <= 10 => integer as f32 * (1.0 / (255.0 * 12.92)),
        Number::Srgb => {
            let base = (integer as f32 + 14.025) / 269.025;
            polynomial(&FROM_SRGB, base.sqrt()) * (base * base)
        }
        _ => integer as f32,
    }
}

pub fn scaled(bits: BitField, unscaled: f32) -> f32 {
    bits.scale().map_or(unscaled, |[high, low]| unscaled * high + unscaled * low)
}

fn narrowed(bits: BitField, channel: u32) -> u32 {
    let (float, greatest) = (f32::from_bits(channel), bits.greatest());
    let within = |least: f32| if float.is_nan() { 0.0 } else { float.clamp(least, 1.0) };
    let unrounded = match bits.number {
        Number::Float if bits.count == 16 => return f16::from_f32(float).to_bits().into(),
        Number::Float => return channel,
        Number::Uint => return channel.min(greatest),
        Number::Sint => {
            let greatest = greatest.cast_signed();
            return channel.cast_signed().clamp(!greatest, greatest).cast_unsigned();
        }
        Number::Unorm => within(0.0) * greatest as f32,
        Number::Snorm => within(-1.0) * greatest as f32,
        Number::Srgb if within(0.0) < 0.003_130_8 => within(0.0) * (255.0 * 12.92),
        Number::Srgb => polynomial(&TO_SRGB, within(0.0).sqrt().sqrt()),
    };
    (unrounded.round_ties_even() as i32).cast_unsigned()
}

fn polynomial(coefficients: &[f32], x: f32) -> f32 {
    coefficients[1..].iter().fold(coefficients[0], |sum, coefficient| sum * x + coefficient)
}
