//! Identities of comparisons and choices.

use crate::{BinaryOp, Builder, CastOp, Inst, IntCmp, Op, Type, Value};

impl Builder<'_> {
    pub(super) fn fold_compare(
        &mut self,
        test: IntCmp,
        a: Value,
        b: Value,
        ty: Type,
    ) -> Option<Value> {
        if self.function.bits_of(a).is_some() {
            return Some(self.compare(test.swapped(), b, a));
        }
        if !self.ty(a).is_int() {
            return None;
        }
        if let Some(holds) = self.function.range(a).decide(test, self.function.range(b)) {
            return Some(self.int(ty, holds.into()));
        }
        let is_flag = |inst: &Inst| {
            inst.op == Op::Cast(CastOp::ZExt) && self.ty(inst.args[0]).element() == Type::I1
        };
        if is_flag(&self.function[a]) && self.function.bits_of(b) == Some(0) {
            let flag = self.operand(a, 0);
            match test {
                IntCmp::Ne => return Some(flag),
                IntCmp::Eq => return Some(self.not(flag)),
                _ => {}
            }
        }
        if let Some((extension, a, b)) = self.before_extension(a, b) {
            let test = if extension == CastOp::ZExt { test.unsigned() } else { test };
            return Some(self.compare(test, a, b));
        }
        // Bits cut from wide data are tested faster where they are.
        let is_bit_field =
            matches!(self.function[a].op, Op::Binary(BinaryOp::And | BinaryOp::LShr));
        if !is_bit_field && let Some((a, b)) = self.narrowed(a, b) {
            return Some(self.compare(test, a, b));
        }
        self.compare_high_digits(test, a, b)
    }

    /// The narrow operands, if both values are the same extension of one type or fit it.
    fn before_extension(&mut self, a: Value, b: Value) -> Option<(CastOp, Value, Value)> {
        let Op::Cast(extension @ (CastOp::ZExt | CastOp::SExt)) = self.function[a].op else {
            return None;
        };
        let (a, ty) = (self.operand(a, 0), self.ty(self.operand(a, 0)));
        let b = match self.function.signed_of(b) {
            Some(constant) => {
                let bits = ty.wrap(constant as u64);
                let extended =
                    if extension == CastOp::ZExt { bits as i64 } else { ty.signed(bits) };
                (extended == constant).then(|| self.int(ty, constant))?
            }
            None => (self.function[b].op == Op::Cast(extension)).then(|| self.operand(b, 0))?,
        };
        (self.ty(b) == ty && ty.bits() >= 8).then_some((extension, a, b))
    }

    pub(super) fn fold_select(&mut self, condition: Value, a: Value, b: Value) -> Option<Value> {
        if let Some(holds) = self.function.bits_of(condition) {
            return Some(if holds != 0 { a } else { b });
        }
        if a == b || self.function[b].op == Op::Undef {
            return Some(a);
        }
        if self.function[a].op == Op::Undef {
            return Some(b);
        }
        if self.ty(a) == self.ty(condition) {
            match (self.function.bits_of(a), self.function.bits_of(b)) {
                (Some(1), _) => return Some(self.binary(BinaryOp::Or, condition, b)),
                (_, Some(0)) => return Some(self.binary(BinaryOp::And, condition, a)),
                _ => {}
            }
        }
        let Op::IntCmp(test) = self.function[condition].op else { return None };
        let test = match *self.function[condition].args {
            [x, y] if (x, y) == (a, b) => test,
            [x, y] if (x, y) == (b, a) => test.swapped(),
            _ => return None,
        };
        let extreme = match test {
            IntCmp::SLt | IntCmp::SLe => BinaryOp::SMin,
            IntCmp::SGt | IntCmp::SGe => BinaryOp::SMax,
            IntCmp::ULt | IntCmp::ULe => BinaryOp::UMin,
            IntCmp::UGt | IntCmp::UGe => BinaryOp::UMax,
            IntCmp::Eq | IntCmp::Ne => return None,
        };
        self.ty(a).is_int().then(|| self.binary(extreme, a, b))
    }
}
