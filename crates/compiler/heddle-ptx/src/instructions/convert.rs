//! Moves and conversions.

use super::rounding::{
    Rounding, canonical, flush, infinity, narrow, rectify, round_bits, round_to_odd, saturate,
    widen,
};
use crate::Result;
use crate::emit::{Emitter, Value, elements, take_length};
use crate::syntax::Modifier::{self, *};
use crate::syntax::{Instruction, Kind, Operand, Type};

/// The roundings to an integer, with LLVM's intrinsics for them.
const TO_WHOLE: &[(Modifier, &str)] =
    &[(Rni, "roundeven"), (Rzi, "trunc"), (Rmi, "floor"), (Rpi, "ceil")];
/// The bits of a `float` that a `tf32` lacks.
const TENSOR_DROPPED: u32 = 13;

/// A plain move, one of a vector, or one that packs or unpacks equal parts.
pub fn copy(e: &mut Emitter, i: &mut Instruction) -> Result {
    let (ty, length, [d, a]) = (i.take_moved_type(|_| true)?, take_length(i), i.operands()?);
    if length > 1 {
        let values = e.read_all(&elements(i, a, length)?, ty)?;
        return elements(i, d, length)?.iter().zip(&values).try_for_each(|(d, a)| e.write(d, a));
    }
    let part = |parts: &[Operand]| match parts.len() as u32 {
        count @ (1 | 2 | 4) if ty.bits >= 8 * count => Ok(Type::unsigned(ty.bits / count)),
        _ => Err(i.misfit()),
    };
    let value = match &a {
        Operand::Name(name) | Operand::Moved(name, _) if ty.bits == 32 && e.is_object(name) => {
            e.frame.note_short_address(name);
            e.read(&a, ty)?
        }
        Operand::Vector(parts) => {
            let parts = e.read_all(parts, part(parts)?)?;
            e.pack(&parts)
        }
        _ => e.read(&a, ty)?,
    };
    let Operand::Vector(parts) = &d else { return e.write(&d, &value) };
    let whole = e.reinterpret(&value, Type::unsigned(ty.bits));
    e.write_parts(parts, &whole, part(parts)?)
}

pub fn convert(e: &mut Emitter, i: &mut Instruction) -> Result {
    if i.take(Pack) {
        return pack_saturated(e, i);
    }
    let to = i.take_type(|ty| ty != Type::PRED)?;
    let from = i.take_type(|ty| match to.kind {
        Kind::HalfPair | Kind::BrainPair | Kind::Tensor => ty == Type::F32,
        _ => ty != Type::PRED && ty.kind != Kind::Tensor && ty.lanes() == 1,
    })?;
    let (d, sources) = i.split(to.lanes() as usize)?;
    // The first source goes to the upper half, and both take the same modifiers.
    let (untaken, mut lanes) = (i.clone(), Vec::new());
    for source in sources.iter().rev() {
        *i = untaken.clone();
        let value = e.read(source, from)?;
        lanes.push(convert_value(e, i, value, to.lane()));
    }
    let result = e.pack(&lanes);
    e.write(&d, &result)
}

fn convert_value(e: &mut Emitter, i: &mut Instruction, mut value: Value, to: Type) -> Value {
    let from = value.ty;
    let flushes = [from, to].contains(&Type::F32) && i.take(Ftz);
    if from.is_float() {
        // GPUs do not flush on the way to half precision.
        value = flush(e, value, flushes && from == Type::F32 && to != Type::F16);
        value = widen(e, value);
        // A conversion to an integer truncates by itself.
        let whole = i.take_from(TO_WHOLE).filter(|&way| way != "trunc" || !to.is_integer());
        if let Some(function) = whole {
            value = e.intrinsic(function, &[&value]);
        }
    }
    if !to.is_integer() {
        let result = to_float(e, i, value, to);
        return flush(e, result, flushes && to == Type::F32);
    }
    let saturates = i.take(Sat);
    if from.is_float() {
        return to_integer(e, &value, to);
    }
    let value = if saturates { e.clamp(&value, to) } else { value };
    e.reinterpret(&value, to)
}

/// Always saturates. A NaN gives zero, or only the top bit if either type has 64 bits.
fn to_integer(e: &mut Emitter, value: &Value, to: Type) -> Value {
    let name = format!("llvm.fpto{}i.sat.{}.{}", to.sign(), to.suffix(), value.ty.suffix());
    let result = e.pure(to, &name, &[value]);
    if value.ty.bits < 64 && to.bits < 64 {
        return result;
    }
    let is_nan = e.compare("uno", value, value);
    e.select(&is_nan, &Value::constant(to, 1i128 << (to.bits - 1)), &result)
}

fn library_name(ty: Type) -> &'static str {
    match (ty.kind, ty.bits) {
        (Kind::Float, 32) => "float",
        (Kind::Float, _) => "double",
        (Kind::Signed, 64) => "ll",
        (Kind::Signed, _) => "int",
        (_, 64) => "ull",
        _ => "uint",
    }
}

fn to_float(e: &mut Emitter, i: &mut Instruction, value: Value, to: Type) -> Value {
    let (from, rounding) = (value.ty, Rounding::take(i));
    // Half precision overflows before a `float` is inexact, so integers may go that way.
    let wide = if to == Type::F64 { to } else { Type::F32 };
    let stem = format!("{}2{}", library_name(from), library_name(wide));
    let mut value = match from.kind {
        Kind::Float if from == wide || to == Type::F16 => value,
        Kind::Float if from.bits < wide.bits => e.cast("fpext", &value, wide),
        _ if from.bits < wide.bits => e.cast(&format!("{}itofp", from.sign()), &value, wide),
        _ if to == Type::BF16 => round_to_odd(e, &stem, &[&value]),
        Kind::Float if rounding == Rounding::Nearest => e.cast("fptrunc", &value, wide),
        _ if rounding == Rounding::Nearest => {
            e.cast(&format!("{}itofp", from.sign()), &value, wide)
        }
        _ => rounding.call(e, wide, &stem, &[&value]),
    };
    if i.take(Sat) {
        value = saturate(e, &value);
    }
    if to == wide {
        return value;
    }
    if i.take(Relu) {
        value = rectify(e, &value);
    }
    let (result, last_bit) = match to.kind {
        Kind::Tensor => (to_tensor(e, &value, rounding, i.take(Rna)), 1 << TENSOR_DROPPED),
        _ => (narrow(e, &value, to, rounding), 1),
    };
    if i.take(Satfinite) { keep_finite(e, &result, last_bit) } else { result }
}

fn to_tensor(e: &mut Emitter, value: &Value, rounding: Rounding, ties_away: bool) -> Value {
    // Setting the lowest bit pushes a tie away from zero, and changes no other result.
    let bits = e.reinterpret(value, Type::U32);
    let bits = e.with("or", &bits, ties_away);
    let rounded = round_bits(e, &bits, TENSOR_DROPPED, rounding);
    canonical(e, value, &rounded)
}

/// An infinity becomes the number before it.
fn keep_finite(e: &mut Emitter, value: &Value, last_bit: u32) -> Value {
    let bits = e.reinterpret(value, Type::unsigned(value.ty.bits));
    let magnitude = e.with("and", &bits, bits.ty.range().1 / 2);
    let is_infinite = e.compare_with("eq", &magnitude, infinity(value.ty));
    let largest = e.with("sub", &bits, last_bit);
    e.select(&is_infinite, &largest, &bits)
}

/// `cvt.pack`: two saturated integers, and above them as much of a third source as fits.
fn pack_saturated(e: &mut Emitter, i: &mut Instruction) -> Result {
    i.take_one(&[Sat])?;
    let to = i.take_any_type(|ty| ty.is_integer() && (2..=16).contains(&ty.bits))?;
    i.take_type(|ty| ty == Type::S32)?;
    let (d, sources) = i.split(if to.bits < 16 { 3 } else { 2 })?;
    let mut result = Value::word(0);
    if let Some(rest) = sources.get(2) {
        result = e.read(rest, i.take_word_type()?)?;
    }
    for value in e.read_all(&sources[..2], Type::S32)? {
        let clamped = e.clamp(&value, to);
        let field = e.with("and", &clamped, (1 << to.bits) - 1);
        let raised = e.with("shl", &result, to.bits);
        result = e.binary("or", &raised, &field);
    }
    e.write(&d, &result)
}
