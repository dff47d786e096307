//! Identities of casts, which keep arithmetic as narrow as its operands allow.

use crate::{BinaryOp, Builder, CastOp, Op, Type, Value};

impl Builder<'_> {
    pub(super) fn fold_cast(&mut self, op: CastOp, a: Value, to: Type) -> Option<Value> {
        use CastOp::*;
        let inner = self.function[a].clone();
        if inner.ty == to && matches!(op, Trunc | ZExt | SExt) {
            return Some(a);
        }
        match (op, inner.op) {
            (Bitcast, Op::Cast(Bitcast)) if self.ty(inner.args[0]) == to => Some(inner.args[0]),
            (Trunc, Op::Cast(first @ (Trunc | ZExt | SExt))) => {
                Some(self.resize(first, inner.args[0], to))
            }
            (ZExt | SExt, Op::Cast(ZExt)) => Some(self.cast(ZExt, inner.args[0], to)),
            (SExt, Op::Cast(SExt)) => Some(self.cast(SExt, inner.args[0], to)),
            (ZExt | SExt, Op::Cast(Trunc)) => {
                let range = self.function.range(inner.args[0]);
                let survives = range.fits(inner.ty) && (op == SExt || range.is_natural());
                survives.then(|| self.resize(SExt, inner.args[0], to))
            }
            (Trunc, Op::Binary(op @ (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul))) => {
                let was_narrow = |&arg: &Value| {
                    matches!(self.function[arg].op, Op::Cast(ZExt | SExt))
                        && self.ty(self.operand(arg, 0)).bits() <= to.bits()
                };
                let is_scaled = self
                    .with_constant(a, BinaryOp::Mul)
                    .is_some_and(|_| self.function.range(a).fits(to));
                (is_scaled || inner.args.iter().any(was_narrow)).then(|| {
                    let [a, b] = [0, 1].map(|index| self.cast(Trunc, inner.args[index], to));
                    self.binary(op, a, b)
                })
            }
            (SignedToFloat | UnsignedToFloat, _) if inner.ty.bits() > 32 || op != SignedToFloat => {
                // Every vector unit converts signed 32-bit lanes; few convert the other kinds.
                self.function.range(a).is_below(1 << 31).then(|| {
                    let narrow = self.resize(ZExt, a, Type::I32);
                    self.cast(SignedToFloat, narrow, to)
                })
            }
            _ => None,
        }
    }

    /// Two `i64` scalars as `i32`, if both fit as signed numbers.
    pub(super) fn narrowed(&mut self, a: Value, b: Value) -> Option<(Value, Value)> {
        let fits = |value: Value| self.function.range(value).fits(Type::I32);
        (self.ty(a) == Type::I64 && fits(a) && fits(b)).then(|| {
            (self.cast(CastOp::Trunc, a, Type::I32), self.cast(CastOp::Trunc, b, Type::I32))
        })
    }
}
