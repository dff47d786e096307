//! Converts between a texel's bits and its channels.
//!
//! A texel is handled as *words*, which are `i32`s: lanes of one width keep vectors simple.

use heddle_ir::BinaryOp::*;
use heddle_ir::UnaryOp::Sqrt;
use heddle_ir::image::{BitField, FROM_SRGB, Number, TO_SRGB};
use heddle_ir::{CastOp, FloatCmp, IntCmp, Op, TernaryOp, Type, Value};
use smallvec::SmallVec;

use super::emitter::{Channels, Emitter};

pub type TexelWords = SmallVec<[Value; 4]>;

/// Adding this to a small float rounds it, and leaves the integer in the sum's low bits.
const ROUNDER: f32 = 12_582_912.0;

impl Emitter<'_, '_> {
    pub fn decode(&mut self, words: &[Value]) -> Channels {
        self.each_channel(|this, _, bits| {
            if this.kind.format.encoding.is_integer() {
                return this.integer(bits, words);
            }
            let unscaled = this.unscaled(bits, words);
            this.scaled(bits, unscaled)
        })
    }

    /// Has `stored` make the channels that the format has, as `i32`s or floats.
    pub fn each_channel(
        &mut self,
        mut stored: impl FnMut(&mut Self, usize, BitField) -> Value,
    ) -> Channels {
        let format = self.kind.format;
        std::array::from_fn(|channel| match format.channels()[channel] {
            Some(bits) => {
                let value = stored(self, channel, bits);
                self.bits_as(value, Type::I32)
            }
            None => self.b.int(Type::I32, format.absent_channel(channel).into()),
        })
    }

    fn integer(&mut self, bits: BitField, words: &[Value]) -> Value {
        let (word, first) = (words[bits.first as usize / 32], i64::from(bits.first % 32));
        let spare = 32 - i64::from(bits.count);
        if matches!(bits.number, Number::Snorm | Number::Sint) {
            let high = self.b.binary_imm(Shl, word, spare - first);
            return self.b.binary_imm(AShr, high, spare);
        }
        let low = self.b.binary_imm(LShr, word, first);
        self.b.binary_imm(And, low, (u32::MAX >> spare).into())
    }

    /// A channel as filters blend it: a normalized one is not yet divided.
    pub fn unscaled(&mut self, bits: BitField, words: &[Value]) -> Value {
        let integer = self.integer(bits, words);
        match bits.number {
            Number::Float if bits.count == 16 => {
                let narrow = self.b.cast(CastOp::Trunc, integer, Type::I16);
                let half = self.bits_as(narrow, Type::F16);
                self.b.cast(CastOp::FloatResize, half, Type::F32)
            }
            Number::Float => self.bits_as(integer, Type::F32),
            Number::Snorm => {
                let symmetric = self.b.binary_imm(SMax, integer, -i64::from(bits.greatest()));
                self.as_float(symmetric)
            }
            Number::Srgb => self.linear_of_srgb(integer),
            _ => self.as_float(integer),
        }
    }

    pub fn scaled(&mut self, bits: BitField, unscaled: Value) -> Value {
        let Some([high, low]) = bits.scale() else { return unscaled };
        let (high, small) = (self.float(high), self.with_float(FMul, unscaled, low));
        self.b.push(Op::Ternary(TernaryOp::MulAdd), Type::F32, &[unscaled, high, small])
    }

    fn linear_of_srgb(&mut self, integer: Value) -> Value {
        let float = self.as_float(integer);
        let straight = self.with_float(FMul, float, 1.0 / (255.0 * 12.92));
        let shifted = self.with_float(FAdd, float, 14.025);
        let base = self.with_float(FDiv, shifted, 269.025);
        let (root, square) = (self.b.unary(Sqrt, base), self.b.binary(FMul, base, base));
        let factor = self.polynomial(&FROM_SRGB, root);
        let curved = self.b.binary(FMul, factor, square);
        let is_dark = self.b.compare_imm(IntCmp::SLe, integer, 10);
        self.b.select(is_dark, straight, curved)
    }

    pub fn encode(&mut self, channels: &[Value]) -> TexelWords {
        let format = self.kind.format;
        let mut words =
            TexelWords::from_elem(self.b.int(Type::I32, 0), format.bytes().div_ceil(4) as usize);
        let mut written = Vec::new();
        for (bits, &channel) in format.channels().into_iter().zip(channels) {
            let Some(bits) = bits.filter(|bits| !written.contains(&bits.first)) else { continue };
            written.push(bits.first);
            let narrowed = self.narrowed(bits, channel);
            let masked = self.b.binary_imm(And, narrowed, (u32::MAX >> (32 - bits.count)).into());
            let placed = self.b.binary_imm(Shl, masked, (bits.first % 32).into());
            let word = &mut words[bits.first as usize / 32];
            *word = self.b.binary(Or, *word, placed);
        }
        words
    }

    /// The channel's bits, in the low end of an `i32`.
    fn narrowed(&mut self, bits: BitField, channel: Value) -> Value {
        let (float, greatest) = (self.bits_as(channel, Type::F32), i64::from(bits.greatest()));
        let one = self.float(1.0);
        let unrounded = match bits.number {
            _ if bits.count == 32 => return channel,
            Number::Float => {
                let half = self.b.cast(CastOp::FloatResize, float, Type::F16);
                let narrow = self.bits_as(half, Type::I16);
                return self.b.cast(CastOp::ZExt, narrow, Type::I32);
            }
            Number::Uint => return self.b.binary_imm(UMin, channel, greatest),
            Number::Sint => {
                let above = self.b.binary_imm(SMax, channel, !greatest);
                return self.b.binary_imm(SMin, above, greatest);
            }
            Number::Unorm => {
                let within = self.between(float, 0.0, one);
                self.with_float(FMul, within, greatest as f32)
            }
            Number::Snorm => {
                let (is_number, zero) =
                    (self.test(FloatCmp::Ordered, float, float), self.float(0.0));
                let number = self.b.select(is_number, float, zero);
                let within = self.between(number, -1.0, one);
                self.with_float(FMul, within, greatest as f32)
            }
            Number::Srgb => {
                let within = self.between(float, 0.0, one);
                self.srgb_of_linear(within)
            }
        };
        let rounded = self.with_float(FAdd, unrounded, ROUNDER);
        self.bits_as(rounded, Type::I32)
    }

    fn srgb_of_linear(&mut self, linear: Value) -> Value {
        let (straight, root) =
            (self.with_float(FMul, linear, 255.0 * 12.92), self.b.unary(Sqrt, linear));
        let (fourth_root, knee) = (self.b.unary(Sqrt, root), self.float(0.003_130_8));
        let curved = self.polynomial(&TO_SRGB, fourth_root);
        let is_dark = self.test(FloatCmp::OLt, linear, knee);
        self.b.select(is_dark, straight, curved)
    }

    fn polynomial(&mut self, coefficients: &[f32], x: Value) -> Value {
        coefficients[1..].iter().fold(self.float(coefficients[0]), |sum, &coefficient| {
            let product = self.b.binary(FMul, sum, x);
            self.with_float(FAdd, product, coefficient)
        })
    }
}
