//! Logic, shifts and bit fields.

use crate::Result;
use crate::emitter::{Emitter, Value};
use crate::parse::{Instruction, Operand};
use crate::types::Type;

pub fn logic(e: &mut Emitter, i: &mut Instruction) -> Result {
    let (ty, opcode) = (i.take_type(|ty| !ty.is_float())?, i.opcode());
    let (d, sources) = i.split(match &opcode[..] {
        "not" | "cnot" => 1,
        "lop3" => 4,
        _ => 2,
    })?;
    let result = match &e.read_all(&sources, ty)?[..] {
        [a] if opcode == "not" => e.with("xor", a, -1),
        [a] => e.compare_with("eq", a, 0),
        [a, b] => e.binary(&opcode, a, b),
        [a, b, c, table] => look_up(e, &[a, b, c], table, 0),
        _ => return Err(i.misfit()),
    };
    e.write(&d, &result)
}

/// For each position, the bit of `table` whose number is `row` followed by the inputs' bits.
fn look_up(e: &mut Emitter, inputs: &[&Value], table: &Value, row: u32) -> Value {
    let Some((input, rest)) = inputs.split_first() else {
        let raised = e.with("shl", table, table.ty.bits.saturating_sub(1 + row));
        return e.with("ashr", &raised, table.ty.bits - 1);
    };
    let [clear, set] = [0, 1].map(|bit| look_up(e, rest, table, 2 * row + bit));
    blend(e, input, &set, &clear)
}

/// The bits of `set` where `mask` has a one, and those of `clear` elsewhere.
fn blend(e: &mut Emitter, mask: &Value, set: &Value, clear: &Value) -> Value {
    let different = e.binary("xor", set, clear);
    let changed = e.binary("and", &different, mask);
    e.binary("xor", clear, &changed)
}

/// A shift by any amount; one past the width moves out every bit.
fn shifted(e: &mut Emitter, left: bool, value: &Value, amount: &Value) -> Value {
    let ty = value.ty;
    let limited = e.intrinsic("umin", &[amount, &Value::constant(amount.ty, ty.bits - 1)]);
    let limited = e.reinterpret(&limited, ty);
    if !left && ty.is_signed() {
        return e.binary("ashr", value, &limited);
    }
    let moved = e.binary(if left { "shl" } else { "lshr" }, value, &limited);
    let within = e.compare_with("ult", amount, ty.bits);
    e.select(&within, &moved, &Value::constant(ty, 0))
}

pub fn shift(e: &mut Emitter, i: &mut Instruction) -> Result {
    let ty = i.take_integer_type()?;
    if i.opcode() != "shf" {
        let [d, a, amount] = i.operands()?;
        let (a, amount) = (e.read(&a, ty)?, e.read(&amount, Type::U32)?);
        let result = shifted(e, i.opcode() == "shl", &a, &amount);
        return e.write(&d, &result);
    }
    let (direction, mode) = (i.take_one(&["l", "r"])?, i.take_one(&["wrap", "clamp"])?);
    let [d, low, high, amount] = i.operands()?;
    let (low, high, amount) = (e.read(&low, ty)?, e.read(&high, ty)?, e.read(&amount, ty)?);
    let mut result = e.intrinsic(&format!("fsh{direction}"), &[&high, &low, &amount]);
    if mode == "clamp" {
        let within = e.compare_with("ult", &amount, ty.bits);
        result = e.select(&within, &result, if direction == "l" { &low } else { &high });
    }
    e.write(&d, &result)
}

pub fn count(e: &mut Emitter, i: &mut Instruction) -> Result {
    let (ty, [d, a]) = (i.take_integer_type()?, i.operands()?);
    let (a, defined_for_zero) = (e.read(&a, ty)?, Value::constant(Type::PRED, 0));
    let result = match &i.opcode()[..] {
        "popc" => e.intrinsic("ctpop", &[&a]),
        "clz" => e.intrinsic("ctlz", &[&a, &defined_for_zero]),
        "brev" => e.intrinsic("bitreverse", &[&a]),
        _ => {
            // The highest bit that differs from the sign, or -1.
            let sign = shifted(e, false, &a, &Value::constant(Type::U32, ty.bits));
            let differing = e.binary("xor", &a, &sign);
            let above = e.intrinsic("ctlz", &[&differing, &defined_for_zero]);
            if i.take("shiftamt") {
                let found = e.compare_with("ne", &differing, 0);
                e.select(&found, &above, &Value::constant(ty, -1))
            } else {
                e.binary("sub", &Value::constant(ty, ty.bits - 1), &above)
            }
        }
    };
    e.write(&d, &result)
}

pub fn field(e: &mut Emitter, i: &mut Instruction) -> Result {
    let (ty, opcode) = (i.take_integer_type()?, i.opcode());
    let (d, sources) = i.split(if opcode == "bfi" { 4 } else { 3 })?;
    if opcode == "prmt" {
        let result = permute(e, &sources)?;
        return e.write(&d, &result);
    }
    let (values, place) = sources.split_at(sources.len() - 2);
    let (values, place) = (e.read_all(values, ty)?, e.read_all(place, Type::U32)?);
    let [start, length] = [0, 1].map(|index| e.with("and", &place[index], 255));
    let beyond = shifted(e, true, &Value::constant(ty, -1), &length);
    let result = if let [inserted, base] = &values[..] {
        let within = e.with("xor", &beyond, -1);
        let [mask, moved] = [&within, inserted].map(|value| shifted(e, true, value, &start));
        blend(e, &mask, &moved, base)
    } else {
        let lowered = shifted(e, false, &values[0], &start);
        let mut fill = Value::constant(ty, 0);
        if ty.is_signed() {
            let last = e.with("sub", &length, 1);
            let top = shifted(e, false, &lowered, &last);
            let top = e.reinterpret(&top, Type::PRED);
            let has_bits = e.compare_with("ne", &length, 0);
            let negative = e.binary("and", &top, &has_bits);
            fill = e.cast("sext", &negative, ty);
        }
        blend(e, &beyond, &fill, &lowered)
    };
    e.write(&d, &result)
}

/// Each nibble of the third source picks a byte of the first two, or with its top bit that byte's sign.
fn permute(e: &mut Emitter, sources: &[Operand]) -> Result<Value> {
    let words = e.read_all(sources, Type::U32)?;
    let mut result = Value::constant(Type::U32, 0);
    for place in 0..4 {
        let nibble = e.with("lshr", &words[2], 4 * place);
        let [upper, signed] = [4, 8].map(|bit| {
            let set = e.with("and", &nibble, bit);
            e.compare_with("ne", &set, 0)
        });
        let word = e.select(&upper, &words[1], &words[0]);
        let index = e.with("and", &nibble, 3);
        let shift = e.with("shl", &index, 3);
        let lowered = e.binary("lshr", &word, &shift);
        let byte = e.reinterpret(&lowered, Type::unsigned(8));
        let sign = e.with("ashr", &byte, 7);
        let chosen = e.select(&signed, &sign, &byte);
        let chosen = e.reinterpret(&chosen, Type::U32);
        let placed = e.with("shl", &chosen, 8 * place);
        result = e.binary("or", &result, &placed);
    }
    Ok(result)
}
