//! Arithmetic on data.
//!
//! Floating point keeps to exactly rounded operations, and never looks at the bits of a NaN.

use heddle_ir::BinaryOp::*;
use heddle_ir::{CastOp, FloatCmp, IntCmp, Op, TernaryOp, Type, UnaryOp};

use super::{Agreement, Feature, Generator};
use crate::Dialect;
use crate::tree::{Expr, Stmt};

pub fn float(ty: Type, value: f32) -> Expr {
    Expr::Const(
        ty,
        if ty == Type::F32 { value.to_bits().into() } else { f64::from(value).to_bits() },
    )
}

/// The same value, but zero for a NaN.
pub fn without_nan(value: Expr) -> Expr {
    if !value.ty().is_float() {
        return value;
    }
    let is_number =
        Expr::apply(Op::FloatCmp(FloatCmp::OEq), Type::I1, [value.clone(), value.clone()]);
    let zero = float(value.ty(), 0.0);
    Expr::select(is_number, value, zero)
}

/// An `i32` that depends on all of a value.
pub fn digest(value: Expr) -> Expr {
    match value.ty() {
        Type::F32 => without_nan(value).cast(CastOp::Bitcast, Type::I32),
        Type::F64 => digest(without_nan(value).cast(CastOp::Bitcast, Type::I64)),
        Type::I64 => {
            let high = value.clone().binary_imm(LShr, 29);
            value.binary(Add, high).cast(CastOp::Trunc, Type::I32)
        }
        _ => value.resize(CastOp::ZExt, Type::I32),
    }
}

impl Generator {
    pub(super) fn int_type(&mut self) -> Type {
        match self.has(Feature::Widths) {
            true => self.pick(&[Type::I8, Type::I16, Type::I32, Type::I64, Type::I64]),
            false => Type::I32,
        }
    }

    pub(super) fn value_type(&mut self) -> Type {
        match self.has(Feature::Floats) && self.one_in(2) {
            true => self.pick(&[Type::F32, Type::F32, Type::F64]),
            false => self.int_type(),
        }
    }

    pub(super) fn assignment(&mut self) -> Option<Vec<Stmt>> {
        let control = self.control;
        let target = self.pick_known(|known| known.bound.is_none() && known.level >= control)?;
        let (variable, ty) = (target.variable, target.variable.ty);
        let level = if self.one_in(4) { Agreement::Group } else { target.level };
        let mut value = self.value(ty, level, 2);
        if !self.one_in(4) {
            let op = if ty.is_float() { FAdd } else { self.pick(&[Add, Add, Sub, Xor]) };
            value = Expr::from(variable).binary(op, value);
        }
        Some(vec![Stmt::Assign(variable, value)])
    }

    /// Names an index, so that it lives across what follows.
    pub(super) fn definition(&mut self) -> Option<Vec<Stmt>> {
        let (ty, level) = (self.index_type(), self.any_level());
        let index = self.index(ty, level, 2);
        let variable = self.declare(ty, level.max(self.control), Some(index.bound));
        Some(vec![Stmt::Assign(variable, index.expr)])
    }

    pub(super) fn condition(&mut self, level: Agreement) -> Expr {
        match self.rng.u32(0..10) {
            0..4 => self.guard(level),
            4 => {
                let (op, other_level) =
                    (self.pick(&[And, And, Or, Xor]), self.any_level().min(level));
                self.guard(level).binary(op, self.condition(other_level))
            }
            5 if self.has(Feature::Floats) => {
                use FloatCmp::*;
                let test = self.pick(&[OEq, OLt, OLe, OGt, OGe, UNe]);
                let operands = [self.value(Type::F32, level, 1), self.value(Type::F32, level, 0)];
                Expr::apply(Op::FloatCmp(test), Type::I1, operands)
            }
            5 | 6 => {
                let (ty, test) =
                    (self.int_type(), self.pick(&[IntCmp::SLt, IntCmp::ULt, IntCmp::SGe]));
                self.value(ty, level, 1).compare(test, self.value(ty, level, 0))
            }
            _ => {
                let (mask, test) =
                    (self.pick(&[1, 2, 3, 6, 31]), self.pick(&[IntCmp::Eq, IntCmp::Ne]));
                self.value(Type::I32, level, 1).binary_imm(And, mask).compare_imm(test, 0)
            }
        }
    }

    pub(super) fn value(&mut self, ty: Type, level: Agreement, depth: u32) -> Expr {
        if depth == 0 || self.one_in(4) {
            return self.leaf(ty, level);
        }
        let other_level = self.any_level().min(level);
        let (a, b) = (self.value(ty, level, depth - 1), self.value(ty, other_level, depth - 1));
        match self.rng.u32(0..10) {
            0 => Expr::select(self.condition(other_level), a, b),
            1 => {
                let from = self.value_type();
                let value = self.value(from, level, depth - 1);
                self.convert(value, ty)
            }
            _ if ty.is_float() => self.float_operation(a, b),
            _ => self.int_operation(a, b),
        }
    }

    fn leaf(&mut self, ty: Type, level: Agreement) -> Expr {
        let value = match (self.rng.u32(0..10), self.pick_known(|known| known.level <= level)) {
            (0..3, Some(known)) => known.variable.into(),
            (3..7, _) => self.load(ty, level),
            (7, _) if ty.is_float() => float(ty, self.pick(&[0.0, 0.5, -1.25, 3.0, 1e-3])),
            (7, _) => {
                let least = 1 << (ty.bits() - 1);
                let any = self.rng.i64(..);
                Expr::int(ty, self.pick(&[0, 1, -1, 7, least, !least, any]))
            }
            _ => {
                let index_type = self.index_type();
                self.index(index_type, level, 2).expr
            }
        };
        self.convert(value, ty)
    }

    fn convert(&mut self, value: Expr, to: Type) -> Expr {
        let from = value.ty();
        match (from.is_float(), to.is_float()) {
            _ if from == to => value,
            (false, false) => value.resize(self.extension(), to),
            (false, true) => {
                value.cast(self.pick(&[CastOp::SignedToFloat, CastOp::UnsignedToFloat]), to)
            }
            (true, true) => value.cast(CastOp::FloatResize, to),
            (true, false) if self.dialect == Dialect::Ir && self.one_in(2) => {
                value.cast(self.pick(&[CastOp::FloatToSignedSat, CastOp::FloatToUnsignedSat]), to)
            }
            (true, false) => {
                let magnitude = Expr::apply(Op::Unary(UnaryOp::FAbs), from, [value.clone()]);
                let fits = Expr::apply(
                    Op::FloatCmp(FloatCmp::OLt),
                    Type::I1,
                    [magnitude, float(from, 2e9)],
                );
                let whole = Expr::select(fits, value, float(from, 3.0))
                    .cast(CastOp::FloatToSigned, Type::I32);
                whole.resize(CastOp::SExt, to)
            }
        }
    }

    fn int_operation(&mut self, a: Expr, b: Expr) -> Expr {
        use UnaryOp::*;
        let ty = a.ty();
        let last_bit = i64::from(ty.bits()) - 1;
        match self.rng.u32(0..16) {
            0 => {
                let op = self.pick(&[Abs, PopCount, LeadingZeros, TrailingZeros, BitReverse]);
                Expr::apply(Op::Unary(op), ty, [a])
            }
            1 => a.binary(self.pick(&[Shl, LShr, AShr]), b.binary_imm(And, last_bit)),
            2 => a.binary_imm(self.pick(&[Shl, LShr, AShr]), self.rng.i64(0..=last_bit)),
            3 | 4 => a.binary(self.pick(&[UDiv, SDiv, URem, SRem]), b),
            5 => a.binary(self.pick(&[UMin, UMax, SMin, SMax]), b),
            6 => a.binary(self.pick(&[UAddSat, SAddSat, USubSat, SSubSat]), b),
            7 => {
                let op = self.pick(&[TernaryOp::FunnelLeft, TernaryOp::FunnelRight]);
                Expr::apply(Op::Ternary(op), ty, [a, self.leaf(ty, Agreement::Group), b])
            }
            _ => a.binary(self.pick(&[Add, Add, Sub, Mul, Mul, And, Or, Xor]), b),
        }
    }

    fn float_operation(&mut self, a: Expr, b: Expr) -> Expr {
        use UnaryOp::*;
        let ty = a.ty();
        match self.rng.u32(0..8) {
            0 => Expr::apply(
                Op::Unary(self.pick(&[FNeg, FAbs, Sqrt, Floor, Ceil, FTrunc, RoundEven])),
                ty,
                [a],
            ),
            1 => Expr::apply(
                Op::Ternary(TernaryOp::Fma),
                ty,
                [a, b, self.leaf(ty, Agreement::Group)],
            ),
            // Either zero may be the lesser, and adding zero makes them one.
            2 => a.binary(self.pick(&[FMin, FMax]), b).binary(FAdd, float(ty, 0.0)),
            3 if self.rng.bool() => {
                let within = |x: Expr, low: f32, high: f32| {
                    x.binary(FMax, float(ty, low)).binary(FMin, float(ty, high))
                };
                let exponent = Expr::apply(Op::Unary(Floor), ty, [within(b, -160.0, 160.0)]);
                within(a, 0.25, 4.0).binary(Scale, exponent)
            }
            _ => a.binary(self.pick(&[FAdd, FSub, FMul, FDiv]), b),
        }
    }
}
