//! Evaluates integer instructions whose operands are all constant.

use crate::{BinaryOp, CastOp, Function, Inst, IntCmp, Op, Type};

/// The bits in every lane of the result.
pub fn evaluate(function: &Function, inst: &Inst) -> Option<u64> {
    let first = *inst.args.first()?;
    let (a, ty) = (function.bits_of(first)?, function[first].ty);
    let second = || function.bits_of(inst.args[1]);
    match inst.op {
        Op::Splat | Op::Extract | Op::Cast(CastOp::Trunc | CastOp::ZExt) => Some(a),
        Op::Cast(CastOp::SExt) => Some(ty.signed(a) as u64),
        Op::Cast(CastOp::Bitcast) if ty.lanes == inst.ty.lanes => Some(a),
        Op::MaskBits => Some(a * (u64::MAX >> (64 - ty.lanes))),
        Op::Shuffle(_) if second()? == a => Some(a),
        Op::Binary(op) => binary(op, ty, a, second()?),
        Op::IntCmp(test) => Some(compare(test, ty, a, second()?).into()),
        _ => None,
    }
}

fn binary(op: BinaryOp, ty: Type, a: u64, b: u64) -> Option<u64> {
    use BinaryOp::*;
    let b = if op.is_division() { b.max(1) } else { b };
    let (signed_a, signed_b) = (ty.signed(a), ty.signed(b));
    Some(match op {
        Add => a.wrapping_add(b),
        Sub => a.wrapping_sub(b),
        Mul => a.wrapping_mul(b),
        UDiv => a / b,
        URem => a % b,
        SDiv => signed_a.wrapping_div(signed_b) as u64,
        SRem => signed_a.wrapping_rem(signed_b) as u64,
        And => a & b,
        Or => a | b,
        Xor => a ^ b,
        Shl | LShr | AShr if b >= ty.bits().into() => 0,
        Shl => a << b,
        LShr => a >> b,
        AShr => (signed_a >> b) as u64,
        UMin => a.min(b),
        UMax => a.max(b),
        SMin => signed_a.min(signed_b) as u64,
        SMax => signed_a.max(signed_b) as u64,
        _ => return None,
    })
}

fn compare(test: IntCmp, ty: Type, a: u64, b: u64) -> bool {
    use IntCmp::*;
    let order = if test.is_signed() { ty.signed(a).cmp(&ty.signed(b)) } else { a.cmp(&b) };
    match test {
        Eq => order.is_eq(),
        Ne => order.is_ne(),
        ULt | SLt => order.is_lt(),
        ULe | SLe => order.is_le(),
        UGt | SGt => order.is_gt(),
        UGe | SGe => order.is_ge(),
    }
}
