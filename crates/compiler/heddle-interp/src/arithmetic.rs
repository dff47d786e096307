//! What the pure operations give for one lane. `None` is an unspecified result.

use heddle_ir::{BinaryOp, CastOp, Flags, IntCmp, TernaryOp, Type, UnaryOp};

use crate::{Bits, float};

pub fn wrap(ty: Type, bits: Bits) -> Bits {
    bits & Bits::MAX.unbounded_shr(Bits::BITS - ty.bits())
}

pub fn signed(ty: Type, bits: Bits) -> i128 {
    let unused = Bits::BITS - ty.bits();
    (bits << unused) as i128 >> unused
}

pub fn unary(op: UnaryOp, ty: Type, a: Bits) -> Bits {
    let unused = Bits::BITS - ty.bits();
    match op {
        UnaryOp::Abs => signed(ty, a).unsigned_abs(),
        UnaryOp::PopCount => a.count_ones().into(),
        UnaryOp::LeadingZeros => (a.leading_zeros() - unused).into(),
        UnaryOp::TrailingZeros => a.trailing_zeros().min(ty.bits()).into(),
        UnaryOp::ByteSwap => a.swap_bytes() >> unused,
        UnaryOp::BitReverse => a.reverse_bits() >> unused,
        UnaryOp::FNeg => a ^ sign_bit(ty),
        UnaryOp::FAbs => a & !sign_bit(ty),
        UnaryOp::Sqrt => float::map(ty, a, f64::sqrt),
        UnaryOp::Rsqrt => float::map(ty, a, |x| x.sqrt().recip()),
        UnaryOp::Floor => float::map(ty, a, f64::floor),
        UnaryOp::Ceil => float::map(ty, a, f64::ceil),
        UnaryOp::FTrunc => float::map(ty, a, f64::trunc),
        UnaryOp::RoundEven => float::map(ty, a, f64::round_ties_even),
    }
}

fn sign_bit(ty: Type) -> Bits {
    1 << (ty.bits() - 1)
}

pub fn binary(op: BinaryOp, flags: Flags, ty: Type, a: Bits, b: Bits) -> Option<Bits> {
    use BinaryOp::*;
    let (x, y) = (signed(ty, a), signed(ty, b));
    let (unsigned_divisor, signed_divisor) = if b == 0 { (1, 1) } else { (b, y) };
    let greatest = (sign_bit(ty) - 1) as i128;
    let clamp = |exact: i128| exact.clamp(!greatest, greatest) as Bits;
    let amount = || u32::try_from(b).ok().filter(|&amount| amount < ty.bits());
    let on_floats =
        |apply: fn(f64, f64) -> f64| float::map(ty, a, |x| apply(x, float::read(ty, b)));
    let result = match op {
        Add => a.wrapping_add(b),
        Sub => a.wrapping_sub(b),
        Mul => a.wrapping_mul(b),
        UDiv => a / unsigned_divisor,
        SDiv => x.wrapping_div(signed_divisor) as Bits,
        URem => a % unsigned_divisor,
        SRem => x.wrapping_rem(signed_divisor) as Bits,
        And => a & b,
        Or => a | b,
        Xor => a ^ b,
        Shl => a << amount()?,
        LShr => a >> amount()?,
        AShr => (x >> amount()?) as Bits,
        UMin => a.min(b),
        UMax => a.max(b),
        SMin => x.min(y) as Bits,
        SMax => x.max(y) as Bits,
        UAddSat => a.saturating_add(b).min(wrap(ty, Bits::MAX)),
        SAddSat => clamp(x.saturating_add(y)),
        USubSat => a.saturating_sub(b),
        SSubSat => clamp(x.saturating_sub(y)),
        FAdd => on_floats(|x, y| x + y),
        FSub => on_floats(|x, y| x - y),
        FMul => on_floats(|x, y| x * y),
        FDiv => on_floats(|x, y| x / y),
        FMin => on_floats(f64::min),
        FMax => on_floats(f64::max),
        CopySign => a & !sign_bit(ty) | b & sign_bit(ty),
        Scale => float::scale(ty, a, b)?,
    };
    let result = wrap(ty, result);
    if flags.is_empty() {
        return Some(result);
    }
    let (exact_signed, exact_unsigned) = match op {
        Add => (x.checked_add(y), a.checked_add(b)),
        Sub => (x.checked_sub(y), a.checked_sub(b)),
        Mul => (x.checked_mul(y), a.checked_mul(b)),
        Shl => (
            Some(x << b).filter(|shifted| shifted >> b == x),
            Some(a << b).filter(|shifted| shifted >> b == a),
        ),
        _ => return Some(result),
    };
    keeps_promises(flags, ty, result, exact_signed, exact_unsigned).then_some(result)
}

fn keeps_promises(
    flags: Flags,
    ty: Type,
    result: Bits,
    exact_signed: Option<i128>,
    exact_unsigned: Option<Bits>,
) -> bool {
    (!flags.contains(Flags::NO_SIGNED_WRAP) || exact_signed == Some(signed(ty, result)))
        && (!flags.contains(Flags::NO_UNSIGNED_WRAP) || exact_unsigned == Some(result))
}

pub fn ternary(op: TernaryOp, ty: Type, a: Bits, b: Bits, c: Bits) -> Bits {
    let amount = (c % Bits::from(ty.bits())) as u32;
    match op {
        TernaryOp::Fma | TernaryOp::MulAdd => float::fused_multiply_add(ty, a, b, c),
        TernaryOp::FunnelLeft => wrap(ty, a << amount | b.unbounded_shr(ty.bits() - amount)),
        TernaryOp::FunnelRight => wrap(ty, a.unbounded_shl(ty.bits() - amount) | b >> amount),
    }
}

pub fn compare(test: IntCmp, ty: Type, a: Bits, b: Bits) -> bool {
    let (x, y) = (signed(ty, a), signed(ty, b));
    match test {
        IntCmp::Eq => a == b,
        IntCmp::Ne => a != b,
        IntCmp::ULt => a < b,
        IntCmp::ULe => a <= b,
        IntCmp::UGt => a > b,
        IntCmp::UGe => a >= b,
        IntCmp::SLt => x < y,
        IntCmp::SLe => x <= y,
        IntCmp::SGt => x > y,
        IntCmp::SGe => x >= y,
    }
}

pub fn cast(op: CastOp, flags: Flags, from: Type, to: Type, a: Bits) -> Option<Bits> {
    let greatest = (sign_bit(to) - 1) as i128;
    let within = |low: f64, high: f64| {
        Some(float::read(from, a).trunc()).filter(|whole| (low..high).contains(whole))
    };
    let half_range = sign_bit(to) as f64;
    let result = match op {
        CastOp::Trunc => {
            let kept = keeps_promises(flags, to, wrap(to, a), Some(signed(from, a)), Some(a));
            kept.then_some(a)?
        }
        CastOp::ZExt | CastOp::Bitcast => a,
        CastOp::SExt => signed(from, a) as Bits,
        CastOp::FloatToSigned => within(-half_range, half_range)? as i128 as Bits,
        CastOp::FloatToUnsigned => within(0.0, 2.0 * half_range)? as Bits,
        CastOp::FloatToSignedSat => {
            (float::read(from, a) as i128).clamp(!greatest, greatest) as Bits
        }
        CastOp::FloatToUnsignedSat => (float::read(from, a) as Bits).min(wrap(to, Bits::MAX)),
        CastOp::SignedToFloat => {
            let sign = if signed(from, a) < 0 { sign_bit(to) } else { 0 };
            float::from_unsigned(to, signed(from, a).unsigned_abs()) | sign
        }
        CastOp::UnsignedToFloat => float::from_unsigned(to, a),
        CastOp::FloatResize => float::round(to, float::read(from, a)),
    };
    Some(wrap(to, result))
}

/// Reads the bits of some lanes as lanes of another width, the first lane lowest.
pub fn regroup(from: Type, to: Type, lanes: &[Bits]) -> impl Iterator<Item = Bits> {
    let bit = move |at: u32| lanes[(at / from.bits()) as usize] >> (at % from.bits()) & 1;
    (0..to.lanes).map(move |lane| (0..to.bits()).map(|i| bit(lane * to.bits() + i) << i).sum())
}
