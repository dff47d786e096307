//! Arithmetic in single and double precision, by the functions of the built-in library.

use crate::Result;
use crate::emitter::{Emitter, Value};
use crate::parse::Instruction;
use crate::types::{Kind, Type};

pub const ROUNDINGS: &[&str] = &["rn", "rz", "rm", "rp"];

/// How the built-in library names a rounding.
pub fn library_rounding(rounding: &str) -> &str {
    match rounding {
        "rm" => "rd",
        "rp" => "ru",
        other => other,
    }
}

/// A denormal single-precision number becomes a zero of its sign.
pub fn flush(e: &mut Emitter, value: Value, wanted: bool) -> Value {
    if !wanted || value.ty != Type::F32 {
        return value;
    }
    let bits = e.reinterpret(&value, Type::U32);
    let [exponent, sign] = [0x7f80_0000u32, 0x8000_0000].map(|mask| e.with("and", &bits, mask));
    let is_tiny = e.compare_with("eq", &exponent, 0);
    let flushed = e.select(&is_tiny, &sign, &bits);
    e.reinterpret(&flushed, Type::F32)
}

/// Clamps to [0, 1]; a NaN becomes 0.
pub fn saturate(e: &mut Emitter, value: &Value) -> Value {
    let raised = e.intrinsic("maxnum", &[value, &Value::constant(value.ty, 0)]);
    e.intrinsic("minnum", &[&raised, &Value::constant(value.ty, 1)])
}

pub fn arithmetic(e: &mut Emitter, i: &mut Instruction) -> Result {
    let (ty, opcode) = (i.take_type(|ty| ty.kind == Kind::Float && ty.bits >= 32)?, i.opcode());
    let (d, sources) = i.split(match &opcode[..] {
        "fma" | "mad" => 3,
        "add" | "sub" | "mul" | "div" | "min" | "max" => 2,
        _ => 1,
    })?;
    i.take_any(&["approx", "full"]);
    let (rounding, flushes) =
        (library_rounding(i.take_any(ROUNDINGS).unwrap_or("rn")), i.take("ftz"));
    let (letter, suffix) = if ty.bits == 32 { ("f", "f") } else { ("d", "") };
    let values = e.read_all(&sources, ty)?;
    let values: Vec<_> = values.into_iter().map(|value| flush(e, value, flushes)).collect();
    let values: Vec<_> = values.iter().collect();

    let library = |name: &str| format!("__nv_{name}{suffix}");
    let result = match &opcode[..] {
        "neg" => e.value(ty, format_args!("fneg {}", values[0])),
        "abs" | "min" | "max" => e.pure(ty, &library(&format!("f{opcode}")), &values),
        "rsqrt" | "sin" | "cos" | "tanh" => e.pure(ty, &library(&opcode), &values),
        "lg2" => e.pure(ty, &library("log2"), &values),
        "ex2" => e.pure(ty, &library("exp2"), &values),
        "fma" | "mad" => e.pure(ty, &format!("__nv_fma{suffix}_{rounding}"), &values),
        _ => e.pure(ty, &format!("__nv_{letter}{opcode}_{rounding}"), &values),
    };
    let result = flush(e, result, flushes);
    let result = if i.take("sat") { saturate(e, &result) } else { result };
    e.write(&d, &result)
}
