//! Proves that 32-bit indices do not wrap around between neighbouring work-items.
//!
//! An offset that stays within an object smaller than `SMALL_OBJECT_BYTES` has an index far from
//! ±2^31, however it was computed and whatever flags its arithmetic has. So its extension keeps
//! strides, may as well be signed, and may let a small constant out. This is what makes `uint`
//! indices, grid-stride loops and `part[id - step]` plain vector accesses.

use heddle_ir::{BinaryOp, Builder, CastOp, Flags, Function, Op, Type, Value};

use crate::edit;

/// The constants and factors that are looked through; together they stay well within the margin
/// that `SMALL_OBJECT_BYTES` leaves.
const SMALL: i64 = 1 << 14;
const DEPTH: u32 = 3;

/// Requires the fact that all objects are small.
pub fn mark_indices(function: &mut Function) {
    edit::rewrite(function, |b, value| {
        let inst = &b.function[value];
        let (Op::Offset(scale), &[pointer, index]) = (inst.op.clone(), inst.args.as_slice()) else {
            return None;
        };
        if scale == 0 || !inst.flags.contains(Flags::IN_BOUNDS) {
            return None;
        }
        let index = marked(b, index, DEPTH)?;
        Some(b.offset(pointer, index, scale))
    });
}

fn small_operand(function: &Function, value: Value) -> Option<(BinaryOp, Value, i64)> {
    let (Op::Binary(op), &[a, b]) = (&function[value].op, function[value].args.as_slice()) else {
        return None;
    };
    let (a, b) = if op.is_commutative() && function.bits_of(a).is_some() { (b, a) } else { (a, b) };
    Some((*op, a, function.signed_of(b).filter(|constant| (-SMALL..SMALL).contains(constant))?))
}

/// An equal index whose extension is marked.
fn marked(b: &mut Builder, index: Value, depth: u32) -> Option<Value> {
    use BinaryOp::{Add, Mul, Shl, Sub};
    if let Op::Cast(CastOp::SExt | CastOp::ZExt) = b.function[index].op {
        let narrow = b.function[index].args[0];
        let extend = Op::Cast(CastOp::SExt);
        return (b.ty(narrow) == Type::I32)
            .then(|| b.push_with(extend, Type::I64, &[narrow], Flags::FAR_FROM_WRAP));
    }
    match small_operand(b.function, index).filter(|_| depth > 0)? {
        (op @ (Add | Sub), rest, by)
        | (op @ Mul, rest, by @ 1..256)
        | (op @ Shl, rest, by @ 0..8) => {
            let rest = marked(b, rest, depth - 1)?;
            Some(b.binary_imm(op, rest, by))
        }
        _ => None,
    }
}
