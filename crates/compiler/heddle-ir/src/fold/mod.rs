//! Rewrites one instruction into a simpler or more regular form.
//!
//! The regular form is the one that address analysis reads: constants stand on the right and
//! outermost, subtraction of a constant is addition, a left shift by a constant is a product, and
//! arithmetic is no wider or more signed than its operands need.

mod addresses;
mod arithmetic;
mod casts;
mod conditions;
mod constants;
mod digits;

use crate::{BinaryOp, Builder, CastOp, Flags, Inst, Op, Value};

impl Builder<'_> {
    /// A value that can stand for `inst`, built from its operands, if there is a simpler one.
    pub fn fold(&mut self, inst: &Inst) -> Option<Value> {
        let is_wide = inst.ty.bits() > 64 || inst.args.iter().any(|&arg| self.ty(arg).bits() > 64);
        if is_wide {
            self.fold_lanes(inst)
        } else {
            self.fold_numbers(inst).or_else(|| self.fold_lanes(inst))
        }
    }

    fn fold_numbers(&mut self, inst: &Inst) -> Option<Value> {
        if let Some(bits) = constants::evaluate(self.function, inst) {
            return Some(self.function.constant(inst.ty, bits));
        }
        match (&inst.op, inst.args.as_slice()) {
            (&Op::Binary(op), &[a, b]) if inst.ty.is_int() => {
                self.fold_binary(op, a, b, inst.flags)
            }
            (&Op::IntCmp(test), &[a, b]) => self.fold_compare(test, a, b, inst.ty),
            (Op::Cast(CastOp::SExt), &[a]) if inst.flags.contains(Flags::FAR_FROM_WRAP) => {
                self.fold_index(a, inst.ty).or_else(|| self.fold_cast(CastOp::SExt, a, inst.ty))
            }
            (&Op::Cast(op), &[a]) => self.fold_cast(op, a, inst.ty),
            (Op::Select, &[condition, a, b]) => self.fold_select(condition, a, b),
            (&Op::Offset(scale), &[pointer, index]) => self.fold_offset(pointer, index, scale),
            _ => None,
        }
    }

    /// Identities of vectors and masks, which hold for lanes of any type.
    fn fold_lanes(&mut self, inst: &Inst) -> Option<Value> {
        match (&inst.op, inst.args.as_slice()) {
            (Op::Splat | Op::Extract | Op::Reduce(_) | Op::Cast(CastOp::Bitcast), &[a, ..])
                if self.ty(a) == inst.ty =>
            {
                Some(a)
            }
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
}
