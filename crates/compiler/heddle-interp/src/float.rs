//! Floating point of every width, by way of `f64`.
//!
//! An `f64` has more than twice the digits of the narrower types, so a sum, product, quotient or
//! root that is rounded to it first still ends up correctly rounded.

use half::f16;
use heddle_ir::{FloatCmp, Scalar, Type};

use crate::Bits;

pub fn read(ty: Type, bits: Bits) -> f64 {
    match ty.scalar {
        Scalar::F16 => f16::from_bits(bits as u16).into(),
        Scalar::F32 => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits as u64),
    }
}

pub fn round(ty: Type, x: f64) -> Bits {
    match ty.scalar {
        Scalar::F16 => f16::from_f32(round_to_odd(x)).to_bits().into(),
        Scalar::F32 => (x as f32).to_bits().into(),
        _ => x.to_bits().into(),
    }
}

/// Keeps a trace of the lost digits in the last bit, so that rounding again does no harm.
fn round_to_odd(x: f64) -> f32 {
    let nearest = x as f32;
    if !nearest.is_finite() || f64::from(nearest) == x {
        return nearest;
    }
    let toward_zero = nearest.to_bits() - u32::from(f64::from(nearest).abs() > x.abs());
    f32::from_bits(toward_zero | 1)
}

pub fn map(ty: Type, bits: Bits, apply: impl FnOnce(f64) -> f64) -> Bits {
    round(ty, apply(read(ty, bits)))
}

pub fn from_unsigned(ty: Type, number: Bits) -> Bits {
    match ty.scalar {
        Scalar::F32 => (number as f32).to_bits().into(),
        _ => round(ty, number as f64),
    }
}

pub fn fused_multiply_add(ty: Type, a: Bits, b: Bits, c: Bits) -> Bits {
    let [a, b, c] = [a, b, c].map(|bits| read(ty, bits));
    match ty.scalar {
        Scalar::F32 => (a as f32).mul_add(b as f32, c as f32).to_bits().into(),
        _ => round(ty, a.mul_add(b, c)),
    }
}

pub fn scale(ty: Type, a: Bits, b: Bits) -> Option<Bits> {
    let (x, exponent) = (read(ty, a), read(ty, b));
    if x.is_nan() && exponent.is_nan() {
        return Some(a);
    }
    let bias = if ty.scalar == Scalar::F32 { 127.0 } else { 1023.0 };
    let is_specified =
        (0.25..=4.0).contains(&x) && exponent.fract() == 0.0 && exponent.abs() <= 1.5 * bias;
    // The first product is exact.
    let power = |exponent: f64| f64::from_bits(((exponent + 1023.0) as u64) << 52);
    let half = (exponent / 2.0).floor();
    is_specified.then(|| round(ty, x * power(half) * power(exponent - half)))
}

pub fn compare(test: FloatCmp, ty: Type, a: Bits, b: Bits) -> bool {
    use FloatCmp::*;
    let Some(order) = read(ty, a).partial_cmp(&read(ty, b)) else {
        return matches!(test, UEq | UNe | ULt | ULe | UGt | UGe | Unordered);
    };
    match test {
        OEq | UEq => order.is_eq(),
        ONe | UNe => order.is_ne(),
        OLt | ULt => order.is_lt(),
        OLe | ULe => order.is_le(),
        OGt | UGt => order.is_gt(),
        OGe | UGe => order.is_ge(),
        Ordered => true,
        Unordered => false,
    }
}
