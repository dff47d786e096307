//! Emits arithmetic and conversions. Where LLVM would give poison, the result is frozen.

use heddle_ir::{self as ir, BinaryOp, CastOp, Flags, Op, UnaryOp};

use super::body::Body;
use crate::pairs::{self, INTRINSICS, OPCODES};
use crate::raw::{Opcode, Type, Value};

impl Body<'_> {
    pub fn intrinsic(&self, op: &Op, args: &[Value], flags: Flags) -> Option<Value> {
        Some(self.relax(self.b.apply(pairs::theirs(INTRINSICS, op)?, args), flags))
    }

    pub fn unary(&self, op: UnaryOp, a: Value, flags: Flags) -> Option<Value> {
        match op {
            UnaryOp::FNeg => Some(self.relax(self.b.float_negate(a), flags)),
            UnaryOp::Rsqrt => Some(self.reciprocal_root(a)),

            UnaryOp::Abs | UnaryOp::LeadingZeros | UnaryOp::TrailingZeros => {
                let may_be_poison = self.b.context.int(1).zero();
                self.intrinsic(&Op::Unary(op), &[a, may_be_poison], flags)
            }
            _ => self.intrinsic(&Op::Unary(op), &[a], flags),
        }
    }

    pub fn binary(&self, op: BinaryOp, inst: &ir::Inst, a: Value, b: Value) -> Option<Value> {
        use BinaryOp::*;
        let Some(opcode) = pairs::theirs(OPCODES, &op) else {
            return match op {
                FMin | FMax => Some(self.extreme(op, a, b, inst.flags)),
                Scale => Some(self.scale(a, b, inst.args[1])),
                _ => self.intrinsic(&Op::Binary(op), &[a, b], inst.flags),
            };
        };
        let [signed, unsigned] =
            [Flags::NO_SIGNED_WRAP, Flags::NO_UNSIGNED_WRAP].map(|flag| inst.flags.contains(flag));
        let must_short_circuit = inst.ty.bits() == 1 && self.possible_poison.contains(inst.args[1]);
        let result = match op {
            Add | Sub | Mul | Shl => self.b.exact(opcode, a, b, signed, unsigned),
            And if must_short_circuit => self.b.select(a, b, a.ty().zero()),
            Or if must_short_circuit => self.b.select(a, a.ty().all_ones(), b),
            _ => self.relax(self.b.binary(opcode, a, b), inst.flags),
        };
        let may_overshoot =
            matches!(op, Shl | LShr | AShr) && !self.is_below(inst.args[1], inst.ty.bits().into());
        Some(if may_overshoot { self.b.freeze(result) } else { result })
    }

    /// Whether it is plain that every lane is less than `limit`.
    pub fn is_below(&self, value: ir::Value, limit: u64) -> bool {
        let inst = &self.source[value];
        match &inst.op {
            Op::Const(bits) => *bits < limit,
            Op::ConstLanes(lanes) => lanes.iter().all(|&bits| bits < limit),
            Op::Splat | Op::Cast(CastOp::ZExt) => self.is_below(inst.args[0], limit),
            Op::Binary(BinaryOp::And) => {
                self.source.bits_of(inst.args[1]).is_some_and(|m| m < limit)
            }
            Op::Binary(BinaryOp::LShr) => {
                let most = |by: u64| inst.ty.wrap(u64::MAX).checked_shr(by as u32);
                inst.ty.bits() <= 64
                    && self
                        .source
                        .bits_of(inst.args[1])
                        .and_then(most)
                        .is_some_and(|most| most < limit)
            }
            _ => false,
        }
    }

    pub fn cast(&self, op: CastOp, a: Value, to: Type) -> Value {
        use Opcode::*;
        let (b, from) = (&self.b, a.ty());
        let size = |ty: Type| b.module.layout().size(ty.scalar());
        match op {
            CastOp::Trunc | CastOp::ZExt | CastOp::SExt => b.resize(a, to, op == CastOp::SExt),
            CastOp::FloatToSigned => b.freeze(b.cast(LLVMFPToSI, a, to)),
            CastOp::FloatToUnsigned => b.freeze(b.cast(LLVMFPToUI, a, to)),
            CastOp::FloatToSignedSat => self.saturate(a, to, true),
            CastOp::FloatToUnsignedSat => self.saturate(a, to, false),
            CastOp::SignedToFloat => b.cast(LLVMSIToFP, a, to),
            CastOp::UnsignedToFloat => b.cast(LLVMUIToFP, a, to),
            CastOp::FloatResize if size(to) < size(from) => b.cast(LLVMFPTrunc, a, to),
            CastOp::FloatResize => b.cast(LLVMFPExt, a, to),
            CastOp::Bitcast => self.reinterpret(a, to),
        }
    }

    /// A bitcast that also takes pointers.
    pub fn reinterpret(&self, mut a: Value, to: Type) -> Value {
        let addresses = |ty: Type| self.b.context.int(64).with_lanes(ty.lanes());
        if a.ty() != to && a.ty().scalar().is_pointer() {
            a = self.b.cast(Opcode::LLVMPtrToInt, a, addresses(a.ty()));
        }
        match a.ty() != to && to.scalar().is_pointer() {
            true => self.b.cast(Opcode::LLVMIntToPtr, self.b.bitcast(a, addresses(to)), to),
            false => self.b.bitcast(a, to),
        }
    }
}
