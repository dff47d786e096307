//! Integer arithmetic.

use crate::Result;
use crate::emit::{CARRY, Emitter, Value};
use crate::syntax::Modifier::{Cc, Hi, Lo, Sat, Wide};
use crate::syntax::Opcode::*;
use crate::syntax::{Instruction, Type};

/// `a + b` or `a - b`, saturated, or with the carry that the instruction reads or sets. A GPU
/// subtracts by adding the complement, so there the flag means that nothing was borrowed.
fn sum(e: &mut Emitter, i: &mut Instruction, a: &Value, b: &Value) -> Result<Value> {
    let subtracts = matches!(i.opcode, Sub | Subc);
    let (operation, wrapped) = if subtracts { ("sub", "ugt") } else { ("add", "ult") };
    let reads_flag = matches!(i.opcode, Addc | Subc | Madc);
    if !reads_flag && a.ty == Type::S32 && i.take(Sat) {
        return Ok(e.intrinsic(&format!("s{operation}.sat"), &[a, b]));
    }
    let mut result = e.binary(operation, a, b);
    if !reads_flag && !i.has_any(&[Cc]) {
        return Ok(result);
    }
    let mut wraps = e.compare(wrapped, &result, a);
    if reads_flag {
        let flag = e.read_register(CARRY, Type::PRED)?;
        let incoming = e.with("xor", &flag, subtracts);
        let (before, incoming) = (result, e.reinterpret(&incoming, a.ty));
        result = e.binary(operation, &before, &incoming);
        let again = e.compare(wrapped, &result, &before);
        wraps = e.binary("or", &wraps, &again);
    }
    if i.take(Cc) {
        let carry = e.with("xor", &wraps, subtracts);
        e.write_register(CARRY, &carry)?;
    }
    Ok(result)
}

pub fn add(e: &mut Emitter, i: &mut Instruction) -> Result {
    let (ty, [d, a, b]) = (i.take_integer_type()?, i.operands()?);
    let (a, b) = (e.read(&a, ty)?, e.read(&b, ty)?);
    let result = sum(e, i, &a, &b)?;
    e.write(&d, &result)
}

pub fn multiply(e: &mut Emitter, i: &mut Instruction) -> Result {
    let is_short = matches!(i.opcode, Mul24 | Mad24);
    let ty = if is_short { i.take_word_type()? } else { i.take_integer_type()? };
    let half = i.take_one(if ty.bits < 64 && !is_short { &[Lo, Hi, Wide] } else { &[Lo, Hi] })?;
    let (d, sources) = i.split(if matches!(i.opcode, Mul | Mul24) { 2 } else { 3 })?;
    let wide = if half == Lo { ty } else { ty.with_bits(2 * ty.bits) };

    let mut factors = e.read_all(&sources[..2], ty)?;
    for factor in &mut factors {
        let used = if is_short { low_24_bits(e, factor) } else { factor.clone() };
        *factor = e.reinterpret(&used, wide);
    }
    let mut result = e.binary("mul", &factors[0], &factors[1]);
    if half == Hi {
        let high = e.with("lshr", &result, if is_short { 16 } else { ty.bits });
        result = e.reinterpret(&high, ty);
    }
    if let Some(addend) = sources.get(2) {
        if half != Hi && i.has_any(&[Sat]) {
            return Err(i.unsupported());
        }
        let addend = e.read(addend, result.ty)?;
        result = sum(e, i, &result, &addend)?;
    }
    e.write(&d, &result)
}

fn low_24_bits(e: &mut Emitter, value: &Value) -> Value {
    let raised = e.with("shl", value, 8);
    e.with(if value.ty.is_signed() { "ashr" } else { "lshr" }, &raised, 8)
}

pub fn distance(e: &mut Emitter, a: &Value, b: &Value) -> Value {
    let (least, most) = (e.min(a, b), e.max(a, b));
    e.binary("sub", &most, &least)
}

pub fn arithmetic(e: &mut Emitter, i: &mut Instruction) -> Result {
    let (ty, (d, sources)) = (i.take_integer_type()?, i.split(i.operands.len().max(1) - 1)?);
    let result = match (i.opcode, &e.read_all(&sources, ty)?[..]) {
        (Abs, [a]) => e.intrinsic("abs", &[a, &Value::constant(Type::PRED, 0)]),
        (Neg, [a]) => e.binary("sub", &Value::constant(ty, 0), a),
        (Min, [a, b]) => e.min(a, b),
        (Max, [a, b]) => e.max(a, b),
        (Div | Rem, [a, b]) => e.binary(&format!("{}{}", ty.sign(), i.opcode.spelling()), a, b),
        (Sad, [a, b, c]) => {
            let gap = distance(e, a, b);
            e.binary("add", &gap, c)
        }
        _ => return Err(i.misfit()),
    };
    e.write(&d, &result)
}

/// `dp4a` multiplies bytes by bytes, and `dp2a` halves by two of the bytes.
pub fn dot(e: &mut Emitter, i: &mut Instruction) -> Result {
    let (types, [d, a, b, c]) = ([i.take_word_type()?, i.take_word_type()?], i.operands()?);
    let (count, first_byte) = match i.opcode {
        Dp4a => (4, 0),
        _ => (2, if i.take_one(&[Lo, Hi])? == Hi { 2 } else { 0 }),
    };
    let (a, b) = (e.read(&a, types[0])?, e.read(&b, types[1])?);
    let mut sum = e.read(&c, Type::U32)?;
    for index in 0..count {
        let [x, y] =
            [(&a, 32 / count, index), (&b, 8, first_byte + index)].map(|(word, bits, at)| {
                let part = e.unpack(word, word.ty.with_bits(bits), at);
                e.reinterpret(&part, Type::U32)
            });
        let product = e.binary("mul", &x, &y);
        sum = e.binary("add", &sum, &product);
    }
    e.write(&d, &sum)
}
