//! Conversions and layouts.

use half::f16;
use heddle_image::{decode, encode};
use heddle_ir::image::Encoding::{self, *};
use heddle_ir::image::{Format, Order};

fn red(encoding: Encoding) -> Format {
    Format { order: Order::R, encoding }
}

fn read(format: Format, texel: u128) -> [f32; 4] {
    decode(format, texel).map(f32::from_bits)
}

fn write(format: Format, colour: [f32; 4]) -> u128 {
    encode(format, colour.map(f32::to_bits))
}

/// Each with its least and its greatest integer.
const NORMALIZED: [(Encoding, i32, i32); 4] =
    [(Unorm8, 0, 255), (Unorm16, 0, 65535), (Snorm8, -128, 127), (Snorm16, -32768, 32767)];

fn stored(encoding: Encoding, integer: i32) -> u128 {
    integer as u128 & ((1 << (8 * red(encoding).bytes())) - 1)
}

#[test]
fn normalized_values_are_rounded_quotients_and_survive_a_round_trip() {
    for (encoding, least, greatest) in NORMALIZED {
        for integer in least..=greatest {
            let colour = read(red(encoding), stored(encoding, integer));
            let quotient = (integer as f32 / greatest as f32).max(-1.0);
            assert_eq!(colour[0].to_bits(), quotient.to_bits(), "{encoding:?} {integer}");
            assert_eq!(write(red(encoding), colour), stored(encoding, integer.max(-greatest)));
        }
    }
}

#[test]
fn normalized_writes_round_to_even_and_saturate() {
    for (encoding, least, greatest) in NORMALIZED {
        let written = |value: f32| write(red(encoding), [value; 4]);
        let lowest = least.max(-greatest);
        for below in lowest..greatest {
            for part in [0.45, 0.5, 0.55] {
                let value = (below as f32 + part) / greatest as f32;
                let nearest = (value * greatest as f32).round_ties_even() as i32;
                assert_eq!(written(value), stored(encoding, nearest), "{encoding:?} {value}");
            }
        }
        let ends = [f32::NAN, 1.5, f32::INFINITY, -1.5, f32::NEG_INFINITY].map(written);
        assert_eq!(ends, [0, greatest, greatest, lowest, lowest].map(|it| stored(encoding, it)));
    }
}

const SRGB: Format = Format { order: Order::Rgba, encoding: Srgb8 };

#[test]
fn srgb_is_read_along_its_curve_and_survives_a_round_trip() {
    for byte in 0..=255u8 {
        let (texel, c) = (u128::from(byte) * 0x0101_0101, f64::from(byte) / 255.0);
        let exact = if c <= 0.04045 { c / 12.92 } else { ((c + 0.055) / 1.055).powf(2.4) };
        let colour = read(SRGB, texel);
        assert!(colour[..3].iter().all(|&it| (f64::from(it) - exact).abs() <= 2e-6), "{byte}");
        assert_eq!(colour[3], f32::from(byte) / 255.0);
        assert_eq!(write(SRGB, colour), texel);
    }
    assert_eq!([0, 0xffff_ffff].map(|texel| read(SRGB, texel)), [[0.0; 4], [1.0; 4]]);
}

#[test]
fn srgb_is_written_as_the_nearest_point_of_its_curve() {
    for step in 0..=100_000 {
        let value = step as f32 / 100_000.0;
        let c = f64::from(value);
        let exact = if c < 0.003_130_8 { 12.92 * c } else { 1.055 * c.powf(1.0 / 2.4) - 0.055 };
        let byte = write(SRGB, [value, 0.0, 0.0, 0.0]) as f64;
        assert!((byte - 255.0 * exact).abs() <= 0.501, "{value}");
    }
    assert_eq!(write(SRGB, [f32::NAN, -1.0, f32::INFINITY, 0.5]), 0x80ff_0000);
}

#[test]
fn packed_channels_lie_where_opencl_says() {
    // The lowest bit and the width of red, green, blue and alpha.
    type Places = &'static [(u32, u32)];
    let layouts: [(Order, Encoding, Places); 4] = [
        (Order::Rgb, Unorm565, &[(11, 5), (5, 6), (0, 5)]),
        (Order::Rgb, Unorm555, &[(10, 5), (5, 5), (0, 5)]),
        (Order::Rgb, Unorm101010, &[(20, 10), (10, 10), (0, 10)]),
        (Order::Rgba, Unorm1010102, &[(22, 10), (12, 10), (2, 10), (0, 2)]),
    ];
    for (order, encoding, fields) in layouts {
        let format = Format { order, encoding };
        for (channel, &(lowest, width)) in fields.iter().enumerate() {
            let greatest = (1u32 << width) - 1;
            for integer in 0..=greatest {
                let texel = u128::from(integer << lowest);
                let mut colour = [0.0, 0.0, 0.0, if fields.len() == 3 { 1.0 } else { 0.0 }];
                colour[channel] = integer as f32 / greatest as f32;
                assert_eq!(read(format, texel), colour, "{encoding:?}");
                assert_eq!(write(format, colour), texel, "{encoding:?}");
            }
        }
    }
}

#[test]
fn orders_place_their_channels_and_fill_in_the_rest() {
    use Order::*;
    // What the bytes 10, 20, 30, 40 read as, and the bytes that the colour 1, 2, 3, 4 becomes.
    let orders: [(Order, [u32; 4], &[u8]); 10] = [
        (R, [10, 0, 0, 1], &[1]),
        (A, [0, 0, 0, 10], &[4]),
        (Rg, [10, 20, 0, 1], &[1, 2]),
        (Ra, [10, 0, 0, 20], &[1, 4]),
        (Rgba, [10, 20, 30, 40], &[1, 2, 3, 4]),
        (Bgra, [30, 20, 10, 40], &[3, 2, 1, 4]),
        (Argb, [20, 30, 40, 10], &[4, 1, 2, 3]),
        (Abgr, [40, 30, 20, 10], &[4, 3, 2, 1]),
        (Intensity, [10; 4], &[1]),
        (Luminance, [10, 10, 10, 1], &[1]),
    ];
    for (order, colour, stored) in orders {
        for (encoding, bits) in [(Uint8, 8), (Uint16, 16), (Uint32, 32)] {
            let format = Format { order, encoding };
            let texel =
                |parts: &[u8]| parts.iter().rfold(0, |all, &it| all << bits | u128::from(it));
            assert_eq!(format.bytes() * 8, bits * stored.len() as u32);
            assert_eq!(decode(format, texel(&[10, 20, 30, 40][..stored.len()])), colour);
            assert_eq!(encode(format, [1, 2, 3, 4]), texel(stored), "{order:?}");
        }
    }
    assert_eq!(read(red(Float), 0), [0.0, 0.0, 0.0, 1.0]);
}

#[test]
fn integers_are_extended_when_read_and_saturated_when_written() {
    let kept = |encoding, value: u32| decode(red(encoding), encode(red(encoding), [value; 4]))[0];
    for value in [0, 1, -1, 127, 128, -129, 255, 256, 32768, -32769, 65536, i32::MAX, i32::MIN] {
        let bits = value.cast_unsigned();
        let signed = [value.clamp(-128, 127), value.clamp(-32768, 32767), value];
        assert_eq!([Sint8, Sint16, Sint32].map(|it| kept(it, bits).cast_signed()), signed);
        let unsigned = [bits.min(255), bits.min(65535), bits];
        assert_eq!([Uint8, Uint16, Uint32].map(|it| kept(it, bits)), unsigned);
    }
}

#[test]
fn halves_and_floats_keep_their_values() {
    for bits in (0..=u16::MAX).filter(|&bits| !f16::from_bits(bits).is_nan()) {
        let colour = read(red(Half), bits.into());
        assert_eq!(f64::from(colour[0]), f16::from_bits(bits).to_f64());
        assert_eq!(write(red(Half), colour), bits.into());
    }
    // Two ties, the least value that overflows, and half the least subnormal.
    let rounded = [2049.0, 2051.0, 65520.0, 2f32.powi(-25)].map(|it| write(red(Half), [it; 4]));
    assert_eq!(rounded, [0x6800, 0x6802, 0x7c00, 0]);
    assert!(read(red(Half), write(red(Half), [f32::NAN; 4]))[0].is_nan());
    for bits in [1, 0x8000_0000, 0x7f80_0001, 0xffff_ffff] {
        assert_eq!(decode(red(Float), encode(red(Float), [bits; 4]))[0], bits);
    }
}
