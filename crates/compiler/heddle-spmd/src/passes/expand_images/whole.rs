//! Sees through float coordinates that are only integers converted, such as `x + 0.5f`.
//!
//! Integers keep their strides, so the texels of neighbouring work-items are seen to be neighbours.

use heddle_ir::{BinaryOp, Builder, CastOp, Op, Type, Value};

/// Sums of a few constants this small, in steps this coarse, and an integer within twice
/// `FLOAT_REACH` are exact. With a larger integer they lie outside the image, rounded or not.
const GREATEST_CONSTANT: f32 = 4096.0;
const STEPS_PER_TEXEL: f32 = 4.0;
const MOST_CONSTANTS: usize = 8;
/// An integer that is limited to this still lies outside, and adding to it cannot wrap.
const FAR: i64 = 1 << 30;

pub struct Whole {
    /// An `i32`: the coordinate rounded down, or else one beyond the same end of `FLOAT_REACH`.
    pub floor: Value,
    pub fraction: f32,
}

pub fn whole_coordinate(b: &mut Builder, mut coordinate: Value) -> Option<Whole> {
    let constant = |b: &Builder, value: Value| {
        let constant = f32::from_bits(b.function.bits_of(value)? as u32);
        let is_exact = (constant * STEPS_PER_TEXEL).fract() == 0.0;
        (is_exact && constant.abs() <= GREATEST_CONSTANT).then_some(constant)
    };
    let mut total = 0f32;
    for _ in 0..=MOST_CONSTANTS {
        let inst = &b.function[coordinate];
        (coordinate, total) = match (&inst.op, &inst.args[..]) {
            (Op::Binary(BinaryOp::FAdd), &[rest, term] | &[term, rest])
                if let Some(term) = constant(b, term) =>
            {
                (rest, total + term)
            }
            (Op::Binary(BinaryOp::FSub), &[rest, term]) => (rest, total - constant(b, term)?),
            (&Op::Cast(cast @ (CastOp::SignedToFloat | CastOp::UnsignedToFloat)), &[integer]) => {
                let floor = moved(b, integer, cast == CastOp::SignedToFloat, total.floor() as i64)?;
                return Some(Whole { floor, fraction: total - total.floor() });
            }
            _ => return None,
        };
    }
    None
}

fn moved(b: &mut Builder, integer: Value, signed: bool, by: i64) -> Option<Value> {
    let limited = match b.ty(integer) {
        Type::I32 if signed && by == 0 => integer,
        Type::I32 | Type::I64 if signed => {
            let above = b.binary_imm(BinaryOp::SMax, integer, -FAR);
            b.binary_imm(BinaryOp::SMin, above, FAR)
        }
        Type::I32 | Type::I64 => b.binary_imm(BinaryOp::UMin, integer, FAR),
        _ => return None,
    };
    let narrow = b.resize(CastOp::SExt, limited, Type::I32);
    Some(b.binary_imm(BinaryOp::Add, narrow, by))
}
