//! Rewrites one instruction into a simpler or more regular form.
//!
//! The regular form is the one that address analysis reads: constants stand on the right and
//! outermost, subtraction of a constant is addition, a left shift by a constant is a product, and
//! arithmetic is no wider or more signed than its operands need.

mod arithmetic;
mod constants;
mod digits;

use crate::{BinaryOp, Builder, CastOp, Flags, Inst, IntCmp, Op, Type, Value};

impl Builder<'_> {
    /// A value that can stand for `inst`, built from its operands, if there is a simpler one.
    pub fn fold(&mut self, inst: &Inst) -> Option<Value> {
        let wide = |ty: Type| ty.bits() > 64;
        if wide(inst.ty) || inst.args.iter().any(|&arg| wide(self.ty(arg))) {
            return None;
        }
        if let Some(bits) = constants::evaluate(self.function, inst) {
            return Some(self.function.constant(inst.ty, bits));
        }
        match (&inst.op, inst.args.as_slice()) {
            (&Op::Binary(op), &[a, b]) if inst.ty.is_int() => {
                self.fold_binary(op, a, b, inst.flags)
            }
            (&Op::IntCmp(test), &[a, b]) => self.fold_compare(test, a, b, inst.ty),
            (Op::Cast(CastOp::SExt), &[a])
                if inst.flags.contains(Flags::FAR_FROM_WRAP)
                    && let Some((rest, constant)) = self.split_small_constant(a, 4) =>
            {
                let rest = self.push_with(inst.op.clone(), inst.ty, &[rest], inst.flags);
                Some(self.binary_imm(BinaryOp::Add, rest, constant))
            }
            (&Op::Cast(op), &[a]) => self.fold_cast(op, a, inst.ty),
            (Op::Select, &[condition, a, b]) => self.fold_select(condition, a, b),
            (&Op::Offset(scale), &[pointer, index]) => self.fold_offset(pointer, index, scale),
            (Op::Splat | Op::Extract | Op::Reduce(_), &[a, ..]) if self.ty(a) == inst.ty => Some(a),
            (Op::Splat, &[a]) if self.function[a].op == Op::Undef => {
                Some(self.function.undef(inst.ty))
            }
            (Op::Extract, &[a, _]) if self.function[a].op == Op::Splat => Some(self.operand(a, 0)),
            (Op::Surely, &[a]) if self.function.bits_of(a).is_some() => Some(a),
            (Op::Load(_), &[pointer, mask]) if self.function.bits_of(mask) == Some(1) => {
                Some(self.push(inst.op.clone(), inst.ty, &[pointer]))
            }
            (Op::Store(_), &[pointer, value, mask]) if self.function.bits_of(mask) == Some(1) => {
                Some(self.push(inst.op.clone(), inst.ty, &[pointer, value]))
            }
            _ => None,
        }
    }

    fn operand(&self, value: Value, index: usize) -> Value {
        self.function[value].args[index]
    }

    /// `(x, c)` if the value is `x op c` for a constant `c`.
    fn with_constant(&self, value: Value, op: BinaryOp) -> Option<(Value, i64)> {
        let inst = &self.function[value];
        (inst.op == Op::Binary(op)).then_some(())?;
        Some((inst.args[0], self.function.signed_of(inst.args[1])?))
    }

    /// A sum as the rest and a small constant that is added somewhere within it.
    fn split_small_constant(&mut self, sum: Value, depth: u32) -> Option<(Value, i64)> {
        const SMALL: i64 = 1 << 14;
        let inst = self.function[sum].clone();
        let (Op::Binary(op), &[a, b]) = (&inst.op, inst.args.as_slice()) else { return None };
        let depth = depth.checked_sub(1).filter(|_| !inst.ty.is_vector())?;
        let (args, constant) = match (op, self.function.signed_of(b)) {
            (BinaryOp::Add, Some(constant)) => {
                return (-SMALL..SMALL).contains(&constant).then_some((a, constant));
            }
            (BinaryOp::Mul, Some(factor @ 1..=64)) => {
                let (rest, constant) = self.split_small_constant(a, depth.min(1))?;
                ([rest, b], constant * factor)
            }
            (BinaryOp::Add | BinaryOp::Sub, None) => match self.split_small_constant(a, depth) {
                Some((rest, constant)) => ([rest, b], constant),
                None => {
                    let (rest, constant) = self.split_small_constant(b, depth)?;
                    ([a, rest], if *op == BinaryOp::Sub { -constant } else { constant })
                }
            },
            _ => return None,
        };
        let fits = |value: Value| self.function[value].flags.contains(Flags::NO_SIGNED_WRAP);
        let changed = if args[0] == a { b } else { a };
        // Only the outermost sum is known to be far from wrapping.
        let flags = if depth == 3
            && fits(sum)
            && fits(changed)
            && self.with_constant(changed, BinaryOp::Add).is_some()
        {
            Flags::NO_SIGNED_WRAP
        } else {
            Flags::empty()
        };
        Some((self.push_with(inst.op.clone(), inst.ty, &args, flags), constant))
    }

    fn fold_compare(&mut self, test: IntCmp, a: Value, b: Value, ty: Type) -> Option<Value> {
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
        if let Some((a, b)) = self.narrowed(a, b) {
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

    /// Two `i64` scalars as `i32`, if both fit as signed numbers.
    fn narrowed(&mut self, a: Value, b: Value) -> Option<(Value, Value)> {
        let fits = |value: Value| self.function.range(value).fits(Type::I32);
        (self.ty(a) == Type::I64 && fits(a) && fits(b)).then(|| {
            (self.cast(CastOp::Trunc, a, Type::I32), self.cast(CastOp::Trunc, b, Type::I32))
        })
    }

    fn fold_cast(&mut self, op: CastOp, a: Value, to: Type) -> Option<Value> {
        use CastOp::*;
        let inner = self.function[a].clone();
        if inner.ty == to && matches!(op, Bitcast | Trunc | ZExt | SExt) {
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

    fn fold_select(&mut self, condition: Value, a: Value, b: Value) -> Option<Value> {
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

    /// Keeps the constant part of an address outermost, so that neighbours share the rest.
    fn fold_offset(&mut self, pointer: Value, index: Value, by: i64) -> Option<Value> {
        if self.ty(index).is_vector() || self.ty(pointer).is_vector() {
            return None;
        }
        let (base, before) = self.function.split_offset(pointer);
        let (moved, after) = match self.function.signed_of(index) {
            Some(count) if count == 0 || by != 1 || base != pointer => {
                (base, count.wrapping_mul(by))
            }
            Some(_) => return None,
            None => {
                let (rest, count) = self.with_constant(index, BinaryOp::Add).unwrap_or((index, 0));
                if base == pointer && rest == index {
                    return (by == 0).then_some(pointer);
                }
                (self.offset(base, rest, by), count.wrapping_mul(by))
            }
        };
        Some(self.offset_imm(moved, before.wrapping_add(after)))
    }
}

impl crate::Function {
    /// A pointer as a base and a constant number of bytes.
    pub fn split_offset(&self, pointer: Value) -> (Value, i64) {
        let inst = &self[pointer];
        match inst.op {
            Op::Offset(scale) if let Some(count) = self.signed_of(inst.args[1]) => {
                (inst.args[0], count.wrapping_mul(scale))
            }
            _ => (pointer, 0),
        }
    }
}
