//! Conversions of pairs of 8-bit floats. `e5m2` is the upper byte of an `f16`. `e4m3` has no
//! infinity, and one NaN of each sign.

use super::rounding::{rectify, widen_lanes};
use crate::Result;
use crate::emit::{Emitter, Value};
use crate::syntax::Modifier::{Relu, Rn, Satfinite};
use crate::syntax::{Instruction, Kind, Type};

const BYTE: Type = Type::unsigned(8);
/// The magnitude of the NaN that conversions make, in either format.
const NAN: u32 = 0x7f;

pub fn are_in(i: &Instruction) -> bool {
    i.types.iter().any(|ty| matches!(ty.kind, Kind::BytePair(_)))
}

pub fn convert(e: &mut Emitter, i: &mut Instruction) -> Result {
    let (to, from) = (i.take_type(|_| true)?, i.take_type(|_| true)?);
    let (_, rectifies) = (i.take_one(&[Rn])?, i.take(Relu));
    let (d, sources) = i.split(if from == Type::F32 { 2 } else { 1 })?;
    let sources = e.read_all(&sources, from)?;
    let lanes: Vec<Value> = match (to.kind, from.kind) {
        (Kind::HalfPair, Kind::BytePair(exponent_bits)) => {
            let bytes = [0, 1].map(|index| e.unpack(&sources[0], BYTE, index));
            bytes.iter().map(|byte| to_half(e, byte, exponent_bits, rectifies)).collect()
        }
        (Kind::BytePair(exponent_bits), _) if from == Type::F32 || from.kind == Kind::HalfPair => {
            i.take_one(&[Satfinite])?;
            // The first of two sources goes to the upper byte.
            let floats = sources.iter().rev().flat_map(|source| widen_lanes(e, source, false));
            let floats = Vec::from_iter(floats);
            let convert = |float: Value| {
                let float = if rectifies { rectify(e, &float) } else { float };
                from_float(e, &float, exponent_bits)
            };
            floats.into_iter().map(convert).collect()
        }
        _ => return Err(i.unsupported()),
    };
    let result = e.pack(&lanes);
    e.write(&d, &result)
}

fn to_half(e: &mut Emitter, byte: &Value, exponent_bits: u32, rectifies: bool) -> Value {
    let bits = e.reinterpret(byte, Type::U16);
    let (mut half, magnitude) = (e.with("shl", &bits, 8), e.with("and", &bits, NAN));
    if exponent_bits == 4 {
        // Read with the bias of an `f16`, the number is too small by a factor of 2^8.
        let (sign, placed) = (e.with("and", &half, 0x8000), e.with("shl", &magnitude, 7));
        let small = e.binary("or", &sign, &placed);
        let small = e.reinterpret(&small, Type::F16);
        let small = e.cast("fpext", &small, Type::F32);
        let exact = e.with("fmul", &small, 256);
        let exact = e.cast("fptrunc", &exact, Type::F16);
        half = e.reinterpret(&exact, Type::U16);
    }
    if rectifies {
        half = e.intrinsic("smax", &[&half, &Value::constant(Type::U16, 0)]);
    }
    let is_nan = e.compare_with("ugt", &magnitude, if exponent_bits == 4 { 0x7e } else { 0x7c });
    e.select(&is_nan, &Value::constant(Type::U16, 0x7fff), &half)
}

/// Rounds to the nearest finite number, and ties to even.
fn from_float(e: &mut Emitter, float: &Value, exponent_bits: u32) -> Value {
    let (fraction_bits, bias) = (7 - exponent_bits, (1 << (exponent_bits - 1)) - 1);
    let (dropped, least_normal) = (23 - fraction_bits, (128 - bias) << 23);
    let largest = if exponent_bits == 4 { 448f32 } else { 57344f32 };
    let bits = e.reinterpret(float, Type::U32);
    let magnitude = e.with("and", &bits, i32::MAX);
    let magnitude = e.min(&magnitude, &Value::word(largest.to_bits()));

    // Adding a float whose last bit is worth the result's last bit does the rounding.
    let exponent = e.with("and", &magnitude, 0xff << 23);
    let exponent = e.max(&exponent, &Value::word(least_normal));
    let rounder = e.with("add", &exponent, dropped << 23);
    let [a, b] = [&magnitude, &rounder].map(|bits| e.reinterpret(bits, Type::F32));
    let sum = e.binary("fadd", &a, &b);
    let sum = e.reinterpret(&sum, Type::U32);
    let steps = e.binary("sub", &sum, &rounder);
    let binades = e.with("sub", &exponent, least_normal);
    let below = e.with("lshr", &binades, dropped);
    let code = e.binary("add", &below, &steps);

    let high = e.with("lshr", &bits, 24);
    let sign = e.with("and", &high, 0x80);
    let (signed, is_nan) = (e.binary("or", &code, &sign), e.compare("uno", float, float));
    let result = e.select(&is_nan, &Value::word(NAN), &signed);
    e.reinterpret(&result, BYTE)
}
