//! Moves the constant part of an address outermost, so that neighbours share the rest.

use crate::{BinaryOp, Builder, CastOp, Flags, Function, Op, Type, Value};

/// Such constants leave an index far from wrapping; see `abi::SMALL_OBJECT_BYTES`.
const SMALL: i64 = 1 << 14;
const DEPTH: u32 = 4;

impl Builder<'_> {
    pub(super) fn fold_offset(&mut self, pointer: Value, index: Value, by: i64) -> Option<Value> {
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

    /// Lets a small constant out of an extension that is far from wrapping.
    pub(super) fn fold_index(&mut self, narrow: Value, to: Type) -> Option<Value> {
        // In a narrower type, a constant up to `SMALL` could make the index wrap.
        if self.ty(narrow).bits() < 32 {
            return None;
        }
        let (rest, constant) = self.split_small_constant(narrow, DEPTH)?;
        let rest = self.push_with(Op::Cast(CastOp::SExt), to, &[rest], Flags::FAR_FROM_WRAP);
        Some(self.binary_imm(BinaryOp::Add, rest, constant))
    }

    /// A sum as the rest and a small constant that is added somewhere within it.
    fn split_small_constant(&mut self, sum: Value, depth: u32) -> Option<(Value, i64)> {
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
        let flags = if depth + 1 == DEPTH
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
}

impl Function {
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
