//! Identities of integer arithmetic.

use crate::BinaryOp::{self, *};
use crate::{Builder, CastOp, Flags, IntCmp, Op, Type, Value};

impl Builder<'_> {
    pub(super) fn fold_binary(
        &mut self,
        op: BinaryOp,
        a: Value,
        b: Value,
        flags: Flags,
    ) -> Option<Value> {
        let ty = self.ty(a);
        if op.is_commutative() && self.function.bits_of(a).is_some() {
            return Some(self.push_with(Op::Binary(op), ty, &[b, a], flags));
        }
        if let Some(constant) = self.function.signed_of(b)
            && let Some(simpler) = self.fold_with_constant(op, a, constant, flags)
        {
            return Some(simpler);
        }
        match op {
            And | Or | UMin | UMax | SMin | SMax if a == b => Some(a),
            Sub | Xor if a == b => Some(self.int(ty, 0)),
            UMin => self.fold_extreme(IntCmp::ULe, a, b),
            UMax => self.fold_extreme(IntCmp::UGe, a, b),
            SMin => self.fold_extreme(IntCmp::SLe, a, b),
            SMax => self.fold_extreme(IntCmp::SGe, a, b),
            Or if !ty.is_vector() && (self.lies_under(a, b) || self.lies_under(b, a)) => {
                Some(self.binary(Add, a, b))
            }
            SDiv | SRem if self.are_natural(a, b) => {
                Some(self.binary(if op == SDiv { UDiv } else { URem }, a, b))
            }
            UDiv | URem if self.are_natural(a, b) => {
                let (a, b) = self.narrowed(a, b)?;
                let narrow = self.binary(op, a, b);
                Some(self.cast(CastOp::ZExt, narrow, ty))
            }
            _ => None,
        }
    }

    fn are_natural(&self, a: Value, b: Value) -> bool {
        self.function.range(a).is_natural() && self.function.range(b).is_natural()
    }

    /// Whether `low` fits into the zero bits at the bottom of `high`.
    fn lies_under(&self, low: Value, high: Value) -> bool {
        let zeros = self.function.trailing_zeros(high);
        zeros > 0 && self.function.range(low).is_below(1 << zeros)
    }

    fn fold_extreme(&mut self, first_wins: IntCmp, a: Value, b: Value) -> Option<Value> {
        let holds = self.function.range(a).decide(first_wins, self.function.range(b))?;
        Some(if holds { a } else { b })
    }

    fn fold_with_constant(
        &mut self,
        op: BinaryOp,
        a: Value,
        c: i64,
        flags: Flags,
    ) -> Option<Value> {
        let ty = self.ty(a);
        let bits = i64::from(ty.bits());
        let unsigned = ty.wrap(c as u64);
        let signed_flag = flags & Flags::NO_SIGNED_WRAP;
        match (op, c) {
            (Add | Sub | Or | Xor | Shl | LShr | AShr, 0) | (And, -1) => Some(a),
            (Mul | UDiv | SDiv, 1) => Some(a),
            (Mul | And, 0) | (URem | SRem, 1) => Some(self.int(ty, 0)),
            (Or, -1) => Some(self.int(ty, -1)),
            (Sub, _) if ty.wrap(c.wrapping_neg() as u64) != unsigned => {
                let negated = self.int(ty, -c);
                Some(self.push_with(Op::Binary(Add), ty, &[a, negated], signed_flag))
            }
            (Shl, _) if !ty.is_vector() && (0..bits - 1).contains(&c) => {
                let factor = self.int(ty, 1 << c);
                Some(self.push_with(Op::Binary(Mul), ty, &[a, factor], flags))
            }
            (Add | Mul | And | Xor, _) if let Some((x, first)) = self.with_constant(a, op) => {
                let [first, second] = [first, c].map(|constant| self.int(ty, constant));
                let both = self.binary(op, first, second);
                // Two steps that do not wrap are one such step, unless the constants' sum wraps.
                let exact = op == Add && self.function.range(both).max.abs() < 1 << 6;
                let exact = exact && self.function.range(first).max.abs() < 1 << 6;
                let kept =
                    if exact { signed_flag & self.function[a].flags } else { Flags::empty() };
                Some(self.push_with(Op::Binary(op), ty, &[x, both], kept))
            }
            (Xor, -1)
                if ty.element() == Type::I1
                    && let Op::IntCmp(test) = self.function[a].op =>
            {
                Some(self.compare(test.negated(), self.operand(a, 0), self.operand(a, 1)))
            }
            (UDiv, _) if unsigned.is_power_of_two() => {
                Some(self.binary_imm(LShr, a, unsigned.ilog2().into()))
            }
            (URem, _) if unsigned.is_power_of_two() => {
                Some(self.binary_imm(And, a, c.wrapping_sub(1)))
            }
            (URem, 1..) if self.function.range(a).is_below(c.into()) => Some(a),
            (UDiv, 1..) if self.function.range(a).is_below(c.into()) => Some(self.int(ty, 0)),
            (UDiv | URem, 1..) => self.divide_digits(op, a, c),
            (LShr | AShr, _) if (0..bits).contains(&c) => self.shift_high_digits(op, a, c as u32),
            (And, _) if !ty.is_vector() => self.mask_digits(a, c),
            _ => None,
        }
    }
}
