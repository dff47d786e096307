//! Bit fields and permutations of bytes.

use super::bits::{blend, shift_left, shift_right};
use crate::Result;
use crate::emit::{Emitter, Value};
use crate::syntax::Modifier::{self, *};
use crate::syntax::Opcode;
use crate::syntax::{Instruction, Type};

/// For each mode of `prmt`, the selectors that its last two bits choose from, the first lowest.
const MODES: &[(Modifier, u64)] = &[
    (F4e, 0x6543_5432_4321_3210),
    (B4e, 0x0123_7012_6701_5670),
    (Rc8, 0x3333_2222_1111_0000),
    (Ecl, 0x3333_3222_3211_3210),
    (Ecr, 0x3210_2210_1110_0000),
    (Rc16, 0x3232_1010_3232_1010),
];

fn low_mask(e: &mut Emitter, ty: Type, length: &Value) -> Value {
    let beyond = shift_left(e, &Value::constant(ty, -1), length);
    e.with("xor", &beyond, -1)
}

/// The lowest `length` bits, extended as the value's sign says.
fn extend(e: &mut Emitter, value: &Value, length: &Value) -> Value {
    let mask = low_mask(e, value.ty, length);
    let kept = e.binary("and", value, &mask);
    if !value.ty.is_signed() {
        return kept;
    }
    let under_sign = e.with("lshr", &mask, 1);
    let sign = e.binary("xor", &mask, &under_sign);
    let flipped = e.binary("xor", &kept, &sign);
    e.binary("sub", &flipped, &sign)
}

/// `bfe` and `bfi`.
pub fn field(e: &mut Emitter, i: &mut Instruction) -> Result {
    let ty = i.take_integer_type()?;
    let (d, sources) = i.split(if i.opcode == Opcode::Bfi { 4 } else { 3 })?;
    let (values, place) = sources.split_at(sources.len() - 2);
    let (values, place) = (e.read_all(values, ty)?, e.read_all(place, Type::U32)?);
    // GPUs cut these down to a byte only in the 32-bit forms.
    let used = if ty.bits == 64 { -1 } else { 255 };
    let [start, length] = [0, 1].map(|index| e.with("and", &place[index], used));
    let result = if let [inserted, base] = &values[..] {
        let within = low_mask(e, ty, &length);
        let [mask, moved] = [&within, inserted].map(|value| shift_left(e, value, &start));
        blend(e, &mask, &moved, base)
    } else {
        let lowered = shift_right(e, &values[0], &start);
        extend(e, &lowered, &length)
    };
    e.write(&d, &result)
}

/// `bmsk` and `szext`.
pub fn mask_or_extend(e: &mut Emitter, i: &mut Instruction) -> Result {
    let (ty, [d, a, length]) = (i.take_word_type()?, i.operands()?);
    let used = if i.take_one(&[Wrap, Clamp])? == Wrap { 31 } else { -1 };
    let (a, length) = (e.read(&a, ty)?, e.read(&length, Type::U32)?);
    let length = e.with("and", &length, used);
    let result = if i.opcode == Opcode::Szext {
        extend(e, &a, &length)
    } else {
        let (mask, start) = (low_mask(e, ty, &length), e.with("and", &a, used));
        shift_left(e, &mask, &start)
    };
    e.write(&d, &result)
}

/// Each nibble of a selector picks a byte of two words, or with its top bit that byte's sign.
pub fn permute(e: &mut Emitter, i: &mut Instruction) -> Result {
    let (_, (d, sources)) = (i.take_word_type()?, i.split(3)?);
    let mut words = e.read_all(&sources, Type::U32)?;
    if let Some(selectors) = i.take_from(MODES) {
        let row = e.with("and", &words[2], 3);
        let start = e.with("shl", &row, 4);
        let selector = shift_right(e, &Value::constant(Type::U64, selectors), &start);
        words[2] = e.reinterpret(&selector, Type::U32);
    }
    let bytes = [0, 1, 2, 3].map(|place| {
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
        e.select(&signed, &sign, &byte)
    });
    let result = e.pack(&bytes);
    e.write(&d, &result)
}
