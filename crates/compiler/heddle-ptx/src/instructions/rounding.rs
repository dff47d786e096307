//! Roundings and limits of floats, and the 16-bit formats, whose arithmetic is done as `float`.

use crate::emit::{Emitter, Value};
use crate::syntax::Modifier::{Rm, Rn, Rp, Rz};
use crate::syntax::{Instruction, Kind, Type};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rounding {
    Nearest,
    TowardZero,
    Down,
    Up,
}

impl Rounding {
    pub fn take(i: &mut Instruction) -> Rounding {
        use Rounding::*;
        i.take_from(&[(Rn, Nearest), (Rz, TowardZero), (Rm, Down), (Rp, Up)]).unwrap_or(Nearest)
    }

    /// Calls the function of the built-in library that rounds in this way.
    pub fn call(self, e: &mut Emitter, ty: Type, stem: &str, args: &[&Value]) -> Value {
        let suffix = match self {
            Rounding::Nearest => "rn",
            Rounding::TowardZero => "rz",
            Rounding::Down => "rd",
            Rounding::Up => "ru",
        };
        e.pure(ty, &format!("__nv_{stem}_{suffix}"), args)
    }
}

/// A function's result as a `float` that is odd if it is inexact. Rounding that to fewer bits is
/// like rounding once.
pub fn round_to_odd(e: &mut Emitter, stem: &str, args: &[&Value]) -> Value {
    let [down, up] = [Rounding::Down, Rounding::Up].map(|way| way.call(e, Type::F32, stem, args));
    let is_odd = e.reinterpret(&down, Type::PRED);
    e.select(&is_odd, &down, &up)
}

/// A denormal number becomes a zero of its sign.
pub fn flush(e: &mut Emitter, value: Value, wanted: bool) -> Value {
    if !wanted {
        return value;
    }
    let (ty, bits) = (value.ty, e.reinterpret(&value, Type::unsigned(value.ty.bits)));
    let [exponent, sign] =
        [infinity(ty), 1 << (ty.bits - 1)].map(|mask| e.with("and", &bits, mask));
    let is_tiny = e.compare_with("eq", &exponent, 0);
    let flushed = e.select(&is_tiny, &sign, &bits);
    e.reinterpret(&flushed, ty)
}

/// The bits of positive infinity, which are those of the exponent.
pub fn infinity(ty: Type) -> u64 {
    match (ty.kind, ty.bits) {
        (Kind::Brain, _) => 0x7f80,
        (_, 16) => 0x7c00,
        (_, 32) => 0x7f80 << 16,
        _ => 0x7ff0 << 48,
    }
}

/// What is not above zero becomes +0. `unless` is LLVM's test for being kept.
fn cut_at_zero(e: &mut Emitter, value: &Value, unless: &str) -> Value {
    let is_kept = e.compare_with(unless, value, 0);
    e.select(&is_kept, value, &Value::constant(value.ty, 0))
}

/// Clamps to [0, 1]; a NaN becomes 0.
pub fn saturate(e: &mut Emitter, value: &Value) -> Value {
    let raised = cut_at_zero(e, value, "ogt");
    e.intrinsic("minnum", &[&raised, &Value::constant(value.ty, 1)])
}

/// `.relu`, which keeps a NaN.
pub fn rectify(e: &mut Emitter, value: &Value) -> Value {
    cut_at_zero(e, value, "ugt")
}

/// A 16-bit float as a `float`. Other values stay as they are.
pub fn widen(e: &mut Emitter, value: Value) -> Value {
    match value.ty {
        Type::F16 => e.cast("fpext", &value, Type::F32),
        Type::BF16 => {
            let bits = e.pack(&[Value::constant(Type::U16, 0), value]);
            e.reinterpret(&bits, Type::F32)
        }
        _ => value,
    }
}

/// Each lane of an operand, flushed if that is wanted, and widened.
pub fn widen_lanes(e: &mut Emitter, value: &Value, flushes: bool) -> Vec<Value> {
    let lane = |index| {
        let lane = e.unpack(value, value.ty.lane(), index);
        let lane = flush(e, lane, flushes);
        widen(e, lane)
    };
    (0..value.ty.lanes()).map(lane).collect()
}

/// The bits of a `float`, rounded so that the last `dropped` are zero. A NaN is not kept.
pub fn round_bits(e: &mut Emitter, value: &Value, dropped: u32, rounding: Rounding) -> Value {
    let (bits, low) = (e.reinterpret(value, Type::U32), (1 << dropped) - 1);
    let nudge = match rounding {
        Rounding::Nearest => {
            let kept = e.with("lshr", &bits, dropped);
            let odd = e.with("and", &kept, 1);
            e.with("add", &odd, low / 2)
        }
        Rounding::TowardZero => Value::word(0),
        Rounding::Down | Rounding::Up => {
            let test = if rounding == Rounding::Down { "slt" } else { "sge" };
            let goes_outward = e.compare_with(test, &bits, 0);
            e.select(&goes_outward, &Value::word(low), &Value::word(0))
        }
    };
    let nudged = e.binary("add", &bits, &nudge);
    e.with("and", &nudged, !low)
}

/// `result`, or the NaN that GPUs make if `source` is one.
pub fn canonical(e: &mut Emitter, source: &Value, result: &Value) -> Value {
    let is_nan = e.compare("uno", source, source);
    let nan = Value::constant(Type::unsigned(result.ty.bits), u64::MAX >> (65 - result.ty.bits));
    let nan = e.reinterpret(&nan, result.ty);
    e.select(&is_nan, &nan, result)
}

/// A `float` as a 16-bit float, or a `double` as an `f16`.
pub fn narrow(e: &mut Emitter, value: &Value, to: Type, rounding: Rounding) -> Value {
    let bits = if to == Type::BF16 {
        let rounded = round_bits(e, value, 16, rounding);
        e.unpack(&rounded, Type::U16, 1)
    } else {
        let stem = if value.ty == Type::F32 { "float2half" } else { "double2half" };
        rounding.call(e, Type::U16, stem, &[value])
    };
    let bits = canonical(e, value, &bits);
    e.reinterpret(&bits, to)
}
