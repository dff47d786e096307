//! The video instructions, whose operands may name bytes or halves of a register, as in `r.b2`.

use super::bits::{blend, shift_left, shift_right};
use super::compare::take_test;
use super::integer::distance;
use crate::Result;
use crate::emit::{Emitter, Value};
use crate::syntax::Modifier::{Add, Clamp, Max, Min, Po, Sat, Shr7, Shr15, Wrap};
use crate::syntax::Opcode::*;
use crate::syntax::{Instruction, Operand, Type};

/// Equal parts of a word, or of a pair of words.
struct Selector {
    bits: u32,
    /// From the lowest lane on.
    parts: Vec<u32>,
}

/// Splits off an operand's selector.
fn selected(operand: &Operand) -> (Operand, Option<Selector>) {
    let split = || {
        let Operand::Name(name) = operand else { return None };
        let (register, selector) = name.rsplit_once('.')?;
        let (letter, digits) = selector.split_at_checked(1)?;
        let bits = [("b", 8), ("h", 16)].iter().find(|size| size.0 == letter)?.1;
        let parts = digits.chars().rev().map(|digit| digit.to_digit(64 / bits));
        let parts = parts.collect::<Option<_>>()?;
        Some((Operand::Name(register.into()), Some(Selector { bits, parts })))
    };
    split().unwrap_or_else(|| (operand.clone(), None))
}

/// An operand of a scalar instruction, with the width and the number of the part that it names.
fn one_part(i: &Instruction, operand: &Operand) -> Result<(Operand, u32, u32)> {
    match selected(operand) {
        (whole, None) => Ok((whole, 32, 0)),
        (whole, Some(Selector { bits, parts })) => match parts[..] {
            [index] if index < 32 / bits => Ok((whole, bits, index)),
            _ => Err(i.misfit()),
        },
    }
}

/// Reads a source as the type `from`, and extends it to `to`.
fn read_part(
    e: &mut Emitter,
    i: &Instruction,
    a: &Operand,
    [from, to]: [Type; 2],
) -> Result<Value> {
    let (whole, bits, index) = one_part(i, a)?;
    let whole = e.read(&whole, from)?;
    let part = e.unpack(&whole, from.with_bits(bits), index);
    Ok(e.reinterpret(&part, to))
}

/// The types of the result and the two sources, and the test if it is a comparison.
fn take_types(i: &mut Instruction) -> Result<([Type; 3], Option<&'static str>)> {
    let compares = matches!(i.opcode, Vset | Vset2 | Vset4);
    let result = if compares { Type::U32 } else { i.take_word_type()? };
    let test = compares.then(|| take_test(i, Type::S32)).transpose()?;
    Ok(([result, i.take_word_type()?, i.take_word_type()?], test))
}

/// The first operation, on signed values that are too wide to overflow.
fn combine(e: &mut Emitter, i: &Instruction, test: Option<&str>, a: &Value, b: &Value) -> Value {
    if let Some(test) = test {
        let holds = e.compare(test, a, b);
        return e.reinterpret(&holds, a.ty);
    }
    match i.opcode {
        Vadd | Vadd2 | Vadd4 => e.binary("add", a, b),
        Vsub | Vsub2 | Vsub4 => e.binary("sub", a, b),
        Vmin | Vmin2 | Vmin4 => e.min(a, b),
        Vmax | Vmax2 | Vmax4 => e.max(a, b),
        Vavrg2 | Vavrg4 => {
            // Halves round away from zero.
            let sum = e.binary("add", a, b);
            let is_natural = e.compare_with("sge", &sum, 0);
            let nudge = e.reinterpret(&is_natural, sum.ty);
            let nudged = e.binary("add", &sum, &nudge);
            e.with("ashr", &nudged, 1)
        }
        _ => distance(e, a, b),
    }
}

/// `rest` with one of its parts replaced by the low bits of `value`.
fn merge(e: &mut Emitter, value: &Value, bits: u32, index: u32, rest: &Value) -> Value {
    let value = e.reinterpret(value, Type::U32);
    let placed = e.with("shl", &value, bits * index);
    blend(e, &Value::word(((1i64 << bits) - 1) << (bits * index)), &placed, rest)
}

pub fn scalar(e: &mut Emitter, i: &mut Instruction) -> Result {
    let ([to, a_type, b_type], test) = take_types(i)?;
    let (saturates, second) = (test.is_none() && i.take(Sat), i.take_any(&[Add, Min, Max]));
    let (d, bits, index) = one_part(i, i.operands.first().ok_or_else(|| i.misfit())?)?;
    let (_, sources) = i.split(2 + usize::from(second.is_some()) + usize::from(bits < 32))?;
    // A word will do where only the low bits of the exact result matter.
    let may_wrap = matches!(i.opcode, Vadd | Vsub | Vshl | Vshr)
        && !saturates
        && second.is_none_or(|second| second == Add);
    let exact = Type::S32.with_bits(if i.opcode == Vshl { 128 } else { 64 });
    let wide = if may_wrap { a_type } else { exact };

    let a = read_part(e, i, &sources[0], [a_type, wide])?;
    let mut result = if matches!(i.opcode, Vshl | Vshr) {
        let amount = read_part(e, i, &sources[1], [Type::U32; 2])?;
        let amount = match i.take_one(&[Clamp, Wrap])? {
            Clamp => e.min(&amount, &Value::word(32)),
            _ => e.with("and", &amount, 31),
        };
        (if i.opcode == Vshl { shift_left } else { shift_right })(e, &a, &amount)
    } else {
        let b = read_part(e, i, &sources[1], [b_type, wide])?;
        combine(e, i, test, &a, &b)
    };
    if saturates {
        result = e.clamp(&result, to.with_bits(bits));
    }
    let result = match &e.read_all(&sources[2..], to)?[..] {
        [] => result,
        [rest] if bits < 32 => merge(e, &result, bits, index, rest),
        [c] => {
            let c = e.reinterpret(c, wide);
            match second {
                Some(Min) => e.min(&result, &c),
                Some(Max) => e.max(&result, &c),
                _ => e.binary("add", &result, &c),
            }
        }
        _ => return Err(i.misfit()),
    };
    e.write(&d, &result)
}

/// The forms that work on two halves or four bytes, and add or merge their results.
pub fn lanewise(e: &mut Emitter, i: &mut Instruction, count: u32) -> Result {
    let (([to, a_type, b_type], test), bits) = (take_types(i)?, 32 / count);
    let adds = i.take(Add);
    let saturates = !adds && test.is_none() && i.take(Sat);
    let [d, a, b, c] = i.operands()?;
    let lanes_of = |operand, first: u32| match selected(operand) {
        (whole, None) => Ok((whole, Vec::from_iter(first..first + count))),
        (whole, Some(selector)) if selector.bits == bits => Ok((whole, selector.parts)),
        _ => Err(i.misfit()),
    };
    let ((d, written), (a, a_parts), (b, b_parts)) =
        (lanes_of(&d, 0)?, lanes_of(&a, 0)?, lanes_of(&b, count)?);
    let words = e.read_all(&[a, b], Type::U32)?;
    let mut result = e.read(&c, Type::U32)?;
    let fits = [&a_parts, &b_parts].iter().all(|parts| parts.len() == count as usize);
    if !fits || written.iter().any(|&lane| lane >= count) {
        return Err(i.misfit());
    }
    for lane in (0..count).filter(|lane| written.contains(lane)) {
        let [a, b] = [(&a_parts, a_type), (&b_parts, b_type)].map(|(parts, ty)| {
            let index = parts[lane as usize];
            let part =
                e.unpack(&words[(index / count) as usize], ty.with_bits(bits), index % count);
            e.reinterpret(&part, Type::S32)
        });
        let value = combine(e, i, test, &a, &b);
        let value = if saturates { e.clamp(&value, to.with_bits(bits)) } else { value };
        result = if adds {
            e.binary("add", &result, &value)
        } else {
            merge(e, &value, bits, lane, &result)
        };
    }
    e.write(&d, &result)
}

/// `vmad`, whose result is signed if any source is signed or negated.
pub fn multiply_add(e: &mut Emitter, i: &mut Instruction) -> Result {
    let (([_, a_type, b_type], _), [d, a, b, c]) = (take_types(i)?, i.operands()?);
    let [(a, minus_a), (b, minus_b), (c, minus_c)] = [a, b, c].map(|source| match source {
        Operand::Negated(name) => (Operand::Name(name), true),
        other => (other, false),
    });
    let is_signed = a_type.is_signed() || b_type.is_signed() || minus_a != minus_b || minus_c;
    let to = if is_signed { Type::S32 } else { Type::U32 };
    let (saturates, scale) = (i.take(Sat), i.take_from(&[(Shr7, 7), (Shr15, 15)]));
    let wide = Type::S32.with_bits(if saturates { 128 } else { 64 });

    let (a, b) = (read_part(e, i, &a, [a_type, wide])?, read_part(e, i, &b, [b_type, wide])?);
    let terms = [
        (e.binary("mul", &a, &b), minus_a != minus_b),
        (read_part(e, i, &c, [to, wide])?, minus_c),
    ];
    let mut result = Value::constant(wide, i.take(Po));
    for (term, is_negated) in terms {
        result = e.binary(if is_negated { "sub" } else { "add" }, &result, &term);
    }
    let result = e.with("ashr", &result, scale.unwrap_or(0));
    let result = if saturates { e.clamp(&result, to) } else { result };
    e.write(&d, &result)
}
