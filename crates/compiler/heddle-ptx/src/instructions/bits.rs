//! Logic, shifts, and counts of bits.

use crate::Result;
use crate::emit::{Emitter, Value};
use crate::syntax::Modifier::{self, Clamp, Left, Right, Shiftamt, Wrap};
use crate::syntax::Opcode::*;
use crate::syntax::{Instruction, Type};

pub fn logic(e: &mut Emitter, i: &mut Instruction) -> Result {
    let ty = i.take_type(Type::is_integer)?;
    let (d, sources) = i.split(if matches!(i.opcode, Not | Cnot) { 1 } else { 2 })?;
    let values = e.read_all(&sources, ty)?;
    let result = match i.opcode {
        Not => e.with("xor", &values[0], -1),
        Cnot => e.compare_with("eq", &values[0], 0),
        other => e.binary(other.spelling(), &values[0], &values[1]),
    };
    e.write(&d, &result)
}

/// `lop3`, which may also combine whether its result is nonzero with a predicate.
pub fn table_logic(e: &mut Emitter, i: &mut Instruction) -> Result {
    let (ty, combination) = (i.take_word_type()?, i.take_any(&[Modifier::And, Modifier::Or]));
    let (d, sources) = i.split(4 + usize::from(combination.is_some()))?;
    let values = e.read_all(&sources[..4], ty)?;
    let result = look_up(e, &values[..3], &values[3], 0);
    let Some(combination) = combination else { return e.write(&d, &result) };
    let (is_set, other) = (e.compare_with("ne", &result, 0), e.read(&sources[4], Type::PRED)?);
    let predicate = e.binary(combination.spelling(), &is_set, &other);
    e.write_pair(&d, &result, &predicate)
}

/// For each position, the bit of `table` whose number is `row` followed by the inputs' bits.
fn look_up(e: &mut Emitter, inputs: &[Value], table: &Value, row: u32) -> Value {
    let Some((input, rest)) = inputs.split_first() else {
        let raised = e.with("shl", table, 31 - row);
        return e.with("ashr", &raised, 31);
    };
    let [clear, set] = [0, 1].map(|bit| look_up(e, rest, table, 2 * row + bit));
    blend(e, input, &set, &clear)
}

/// The bits of `set` where `mask` has a one, and those of `clear` elsewhere.
pub fn blend(e: &mut Emitter, mask: &Value, set: &Value, clear: &Value) -> Value {
    let different = e.binary("xor", set, clear);
    let changed = e.binary("and", &different, mask);
    e.binary("xor", clear, &changed)
}

/// An unsigned amount in the value's type, without a large one turning into a small one.
fn fitted(e: &mut Emitter, amount: &Value, ty: Type) -> Value {
    if amount.ty.bits <= ty.bits {
        return e.reinterpret(amount, ty);
    }
    let limited = e.min(amount, &Value::constant(amount.ty, ty.bits));
    e.reinterpret(&limited, ty)
}

pub fn shift_left(e: &mut Emitter, value: &Value, amount: &Value) -> Value {
    let amount = fitted(e, amount, value.ty);
    e.binary("shl", value, &amount)
}

pub fn shift_right(e: &mut Emitter, value: &Value, amount: &Value) -> Value {
    let amount = fitted(e, amount, value.ty);
    e.binary(if value.ty.is_signed() { "ashr" } else { "lshr" }, value, &amount)
}

pub fn shift(e: &mut Emitter, i: &mut Instruction) -> Result {
    let (ty, [d, a, amount]) = (i.take_integer_type()?, i.operands()?);
    let (a, amount) = (e.read(&a, ty)?, e.read(&amount, Type::U32)?);
    let result = if i.opcode == Shl { shift_left } else { shift_right }(e, &a, &amount);
    e.write(&d, &result)
}

pub fn funnel_shift(e: &mut Emitter, i: &mut Instruction) -> Result {
    let (ty, [d, low, high, amount]) = (i.take_word_type()?, i.operands()?);
    let (direction, mode) = (i.take_one(&[Left, Right])?, i.take_one(&[Wrap, Clamp])?);
    let (low, high, amount) = (e.read(&low, ty)?, e.read(&high, ty)?, e.read(&amount, ty)?);
    let mut result = e.intrinsic(&format!("fsh{}", direction.spelling()), &[&high, &low, &amount]);
    if mode == Clamp {
        let within = e.compare_with("ult", &amount, ty.bits);
        result = e.select(&within, &result, if direction == Left { &low } else { &high });
    }
    e.write(&d, &result)
}

pub fn count(e: &mut Emitter, i: &mut Instruction) -> Result {
    let (ty, [d, a]) = (i.take_integer_type()?, i.operands()?);
    let (a, defined_for_zero) = (e.read(&a, ty)?, Value::constant(Type::PRED, 0));
    let result = match i.opcode {
        Popc => e.intrinsic("ctpop", &[&a]),
        Clz => e.intrinsic("ctlz", &[&a, &defined_for_zero]),
        Brev => e.intrinsic("bitreverse", &[&a]),
        _ => {
            // The highest bit that differs from the sign, or -1.
            let sign = shift_right(e, &a, &Value::word(ty.bits));
            let differing = e.binary("xor", &a, &sign);
            let above = e.intrinsic("ctlz", &[&differing, &defined_for_zero]);
            if i.take(Shiftamt) {
                let found = e.compare_with("ne", &differing, 0);
                e.select(&found, &above, &Value::constant(ty, -1))
            } else {
                e.binary("sub", &Value::constant(ty, ty.bits - 1), &above)
            }
        }
    };
    e.write(&d, &result)
}

/// `fns`: the place of the set bit that is so many up or down from a base, which counts too.
pub fn find_nth(e: &mut Emitter, i: &mut Instruction) -> Result {
    let (_, (d, sources)) = (i.take_word_type()?, i.split(3)?);
    let [mask, base, offset] = &e.read_all(&sources, Type::U32)?[..] else { unreachable!() };
    // Looking down is looking up in the mirror image.
    let (goes_down, stays) = (e.compare_with("slt", offset, 0), e.compare_with("eq", offset, 0));
    let mirror = e.select(&goes_down, &Value::word(31), &Value::word(0));
    let reversed = e.intrinsic("bitreverse", &[mask]);
    let (mask, base) = (e.select(&goes_down, &reversed, mask), e.binary("xor", base, &mirror));
    let reach = e.select(&stays, &Value::word(1), &Value::word(-1));
    let reach = shift_left(e, &reach, &base);
    let candidates = e.binary("and", &mask, &reach);
    let rank = e.intrinsic("abs", &[offset, &Value::constant(Type::PRED, 0)]);
    let rank = e.max(&rank, &Value::word(1));

    // The last place with fewer than `rank` candidates below it.
    let mut place = Value::word(0);
    for step in [16, 8, 4, 2, 1] {
        let further = e.with("or", &place, step);
        let unwanted = e.binary("sub", &Value::word(32), &further);
        let below = e.binary("shl", &candidates, &unwanted);
        let count = e.intrinsic("ctpop", &[&below]);
        let are_fewer = e.compare("ult", &count, &rank);
        place = e.select(&are_fewer, &further, &place);
    }
    let (place, all) = (e.binary("xor", &place, &mirror), e.intrinsic("ctpop", &[&candidates]));
    let exists = e.compare("uge", &all, &rank);
    let result = e.select(&exists, &place, &Value::word(-1));
    e.write(&d, &result)
}
