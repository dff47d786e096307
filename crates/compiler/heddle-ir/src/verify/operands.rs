//! The types that each operation takes and gives.

use super::require::{Checked, require};
use crate::image::ImageOp;
use crate::{
    AtomicOp, BinaryOp, CastOp, Function, Inst, Module, Op, Scalar, Signature, Space, TernaryOp,
    Type, UnaryOp, WarpOp,
};

pub fn check(module: Option<&Module>, function: &Function, inst: &Inst, args: &[Type]) -> Checked {
    let ty = inst.ty;
    require(ty.lanes > 0 && (ty.scalar != Scalar::Void || ty == Type::VOID), "no such type")?;
    if let Some(access) = inst.op.access() {
        require(access.align.is_power_of_two(), "the alignment is not a power of two")?;
    }
    let fits = match &inst.op {
        Op::SlotAddr(slot) => {
            require(function.slots.is_valid(*slot), "no such slot")?;
            args.is_empty() && ty == Type::PTR
        }
        Op::GlobalAddr(global) => {
            require(module.is_none_or(|m| m.globals.is_valid(*global)), "no such global")?;
            args.is_empty() && ty == Type::PTR
        }
        Op::Get(var) => {
            args.is_empty() && ty == *function.vars.get(*var).ok_or("no such variable")?
        }
        Op::Set(var) => {
            args == [*function.vars.get(*var).ok_or("no such variable")?] && ty == Type::VOID
        }
        Op::Call(callee) => match module {
            Some(module) => {
                let callee = module.functions.get(*callee).ok_or("no such function")?;
                let params = callee.params().iter().map(|&param| callee[param].ty);
                ty == callee.result && params.eq(args.iter().copied())
            }
            None => true,
        },
        op => fits(op, ty, args),
    };
    require(fits, "wrong operands or result")
}

fn fits(op: &Op, ty: Type, args: &[Type]) -> bool {
    let all_like_result = args.iter().all(|&arg| arg == ty);
    let gives_mask_of = |a: Type| ty == Type::I1.with_lanes(a.lanes);
    let spans = |a: Type, element: Type| a == element || a == element.with_lanes(ty.lanes);
    match (op, args) {
        (Op::Unary(op), [_]) => all_like_result && unary_applies(*op, ty),
        (Op::Binary(op), [_, _]) => all_like_result && binary_applies(*op, ty),
        (Op::Ternary(TernaryOp::Fma | TernaryOp::MulAdd), [_, _, _]) => {
            all_like_result && ty.is_float()
        }
        (Op::Ternary(_), [_, _, _]) => all_like_result && ty.is_int(),
        (Op::IntCmp(_), &[a, b]) => a == b && !a.is_float() && gives_mask_of(a),
        (Op::FloatCmp(_), &[a, b]) => a == b && a.is_float() && gives_mask_of(a),
        (Op::Cast(op), &[from]) => cast_applies(*op, from, ty),
        (Op::Select, &[condition, a, b]) => spans(condition, Type::I1) && a == ty && b == ty,
        (Op::Offset(_), &[pointer, index]) => {
            spans(pointer, Type::PTR)
                && spans(index, Type::I64)
                && ty == Type::PTR.with_lanes(pointer.lanes.max(index.lanes))
        }
        (Op::Math(_), [_, ..]) => {
            ty.is_float() && args.iter().all(|arg| arg.is_float() && arg.lanes == ty.lanes)
        }
        (Op::IsIn(Space::Local | Space::Private), &[pointer]) => {
            pointer.scalar == Scalar::Ptr && gives_mask_of(pointer)
        }

        (Op::Load(_), &[pointer, ref mask @ ..]) => accesses(op, pointer, ty, mask),
        (Op::Store(_), &[pointer, value, ref mask @ ..]) => {
            ty == Type::VOID && accesses(op, pointer, value, mask)
        }
        (Op::Atomic(op, _), &[Type::PTR, operand]) => {
            operand == ty && !ty.is_vector() && atomic_applies(*op, ty)
        }
        (Op::CompareExchange(_), &[Type::PTR, expected, new]) => {
            expected == ty && new == ty && !ty.is_vector() && !ty.is_float()
        }
        (Op::Fence(_) | Op::Barrier | Op::Yield, [])
        | (Op::NumberedBarrier(_), [Type::I32, Type::I32])
        | (Op::Prefetch, [Type::PTR])
        | (Op::MemCopy, [Type::PTR, Type::PTR, Type::I64])
        | (Op::MemFill, [Type::PTR, Type::I8, Type::I64]) => ty == Type::VOID,
        (Op::Image(op), _) => {
            ImageOp::all().contains(op)
                && op.signature() == Signature { result: ty, params: args.into() }
        }
        (Op::CallHost(_), _) => !ty.is_vector() && !args.iter().any(|arg| arg.is_vector()),

        (Op::Query(query), []) => ty == query.ty(),
        (Op::Warp(op, _), [Type::I32, operands @ ..]) => warp_applies(*op, ty, operands),
        (Op::Surely, [Type::I1]) => ty == Type::I1,

        (Op::Splat, &[scalar]) => scalar == ty.element(),
        (Op::Extract, &[vector, Type::I32]) => ty == vector.element(),
        (Op::Shuffle(lanes), &[a, b]) => {
            a == b
                && ty == a.with_lanes(lanes.len() as u32)
                && lanes.iter().all(|&lane| lane / 2 < a.lanes)
        }
        (Op::Permute, &[vector, lanes]) => {
            vector == ty && ty.lanes.is_power_of_two() && lanes == Type::I32.with_lanes(ty.lanes)
        }
        (Op::Reduce(op), &[vector]) => ty == vector.element() && binary_applies(*op, ty),
        (Op::MaskBits, &[mask]) => mask.scalar == Scalar::I1 && mask.lanes <= 64 && ty == Type::I64,
        _ => false,
    }
}

fn unary_applies(op: UnaryOp, ty: Type) -> bool {
    use UnaryOp::*;
    match op {
        Abs | PopCount | LeadingZeros | TrailingZeros | BitReverse => ty.is_int(),
        ByteSwap => ty.is_int() && ty.bits() >= 16,
        FNeg | FAbs | Sqrt | Rsqrt | Floor | Ceil | FTrunc | RoundEven => ty.is_float(),
    }
}

fn binary_applies(op: BinaryOp, ty: Type) -> bool {
    use BinaryOp::*;
    match op {
        FAdd | FSub | FMul | FDiv | FMin | FMax | CopySign => ty.is_float(),
        Scale => ty.is_float() && ty.bits() >= 32,
        _ => ty.is_int(),
    }
}

fn cast_applies(op: CastOp, from: Type, to: Type) -> bool {
    use CastOp::*;
    let total_bits = |ty: Type| u64::from(ty.bits()) * u64::from(ty.lanes);
    let kinds_fit = match op {
        Bitcast => return total_bits(from) == total_bits(to),
        Trunc => from.is_int() && to.is_int() && to.bits() < from.bits(),
        ZExt | SExt => from.is_int() && to.is_int() && to.bits() > from.bits(),
        FloatToSigned | FloatToUnsigned | FloatToSignedSat | FloatToUnsignedSat => {
            from.is_float() && to.is_int()
        }
        SignedToFloat | UnsignedToFloat => from.is_int() && to.is_float(),
        FloatResize => from.is_float() && to.is_float() && from != to,
    };
    kinds_fit && from.lanes == to.lanes
}

fn accesses(op: &Op, pointer: Type, value: Type, mask: &[Type]) -> bool {
    let is_atomic = op.access().is_some_and(|access| access.ordering.is_some());
    value != Type::VOID
        && (pointer == Type::PTR || pointer == Type::PTR.with_lanes(value.lanes))
        && (mask.is_empty() || mask == [Type::I1.with_lanes(value.lanes)])
        && !(is_atomic && value.is_vector())
}

fn atomic_applies(op: AtomicOp, ty: Type) -> bool {
    match op {
        AtomicOp::Exchange => true,
        AtomicOp::Apply(op) => binary_applies(op, ty),
        AtomicOp::WrappingIncrement | AtomicOp::WrappingDecrement => ty.is_int(),
    }
}

fn warp_applies(op: WarpOp, ty: Type, operands: &[Type]) -> bool {
    match (op, operands) {
        (WarpOp::Sync, []) => ty == Type::VOID,
        (WarpOp::Shuffle, &[value, Type::I32]) => value == ty,
        (WarpOp::Ballot, [Type::I1]) => ty == Type::I32,
        (WarpOp::Match, [value]) => value.is_int() && ty == Type::I32,
        (WarpOp::Reduce(op), &[value]) => value == ty && binary_applies(op, ty),
        (WarpOp::Product(product, sum), _) => {
            matches!(ty, Type::F32 | Type::F64)
                && usize::from(sum) < product.sums()
                && operands == vec![ty; product.elements().iter().sum()]
        }
        _ => false,
    }
}
