//! Takes an id such as `x + 32 * y` apart again where a kernel shifts, masks or compares it.
//!
//! A value *splits at bit k* if it is a sum of *high* terms, whose lowest k bits are zero, and
//! *low* terms, whose sum is below 2^k. This is what shows `id / 32` to be the same for a warp.

use crate::BinaryOp::{self, *};
use crate::{Builder, CastOp, Flags, IntCmp, Op, Value};

const DEPTH: u32 = 6;

/// Rows of a group are commonly this long, so a shift by more bits also tries these.
const ROW_BITS: [u32; 3] = [5, 4, 3];

#[derive(Clone, Copy, PartialEq)]
enum Digits {
    High,
    Low,
}

impl Builder<'_> {
    /// The greatest value of the low terms, if the value splits at `bit`.
    fn low_limit(&self, value: Value, bit: u32, depth: u32) -> Option<i128> {
        let inst = &self.function[value];
        if inst.ty.is_vector() || inst.ty.bits() <= bit {
            return None;
        }
        if self.function.trailing_zeros(value) >= bit {
            return Some(0);
        }
        let range = self.function.range(value);
        if range.is_below(1 << bit) {
            return Some(range.max);
        }
        let operand = |index: usize| self.low_limit(inst.args[index], bit, depth.checked_sub(1)?);
        match inst.op {
            Op::Binary(Add) => Some(operand(0)? + operand(1)?).filter(|sum| *sum < 1 << bit),
            Op::Cast(CastOp::Trunc | CastOp::ZExt | CastOp::SExt) => operand(0),
            _ => None,
        }
    }

    fn splits(&self, value: Value, bit: u32) -> bool {
        bit > 0 && self.low_limit(value, bit, DEPTH).is_some_and(|limit| limit > 0)
    }

    /// The sum of the high or the low terms of a value that splits at `bit`.
    fn digits(&mut self, value: Value, bit: u32, which: Digits) -> Value {
        let inst = self.function[value].clone();
        let whole = if self.function.trailing_zeros(value) >= bit {
            Digits::High
        } else if self.function.range(value).is_below(1 << bit) {
            Digits::Low
        } else {
            let args: Vec<Value> = inst.args.iter().map(|&v| self.digits(v, bit, which)).collect();
            return self.push_with(inst.op, inst.ty, &args, inst.flags & Flags::NO_SIGNED_WRAP);
        };
        if whole == which { value } else { self.int(inst.ty, 0) }
    }

    /// Where a value splits: at `bit`, or at the end of a row below it.
    fn split_point(&self, value: Value, bit: u32) -> Option<u32> {
        let mut candidates = [bit].into_iter().chain(ROW_BITS).filter(|&lower| lower <= bit);
        candidates.find(|&lower| self.splits(value, lower))
    }

    fn high_digits(&mut self, value: Value, bit: u32) -> Option<Value> {
        Some(self.digits(value, self.split_point(value, bit)?, Digits::High))
    }

    /// An unsigned quotient or remainder by a constant. The low terms drop out of a quotient, and
    /// are added to a remainder unchanged.
    pub(super) fn divide_digits(&mut self, op: BinaryOp, a: Value, by: i64) -> Option<Value> {
        let bit = self.split_point(a, by.trailing_zeros())?;
        let [high, low] = [Digits::High, Digits::Low].map(|which| self.digits(a, bit, which));
        let divided = self.binary_imm(op, high, by);
        Some(if op == UDiv { divided } else { self.binary(Add, divided, low) })
    }

    pub(super) fn shift_high_digits(&mut self, op: BinaryOp, a: Value, by: u32) -> Option<Value> {
        if let Some((x, factor)) = self.with_constant(a, Mul)
            && factor > 0
            && factor.trailing_zeros() >= by
            && self.function.range(x).is_below(1 << (self.ty(a).bits() - 1 - factor.ilog2()) >> 1)
        {
            return Some(self.binary_imm(Mul, x, factor >> by));
        }
        let high = self.high_digits(a, by)?;
        Some(self.binary_imm(op, high, by.into()))
    }

    pub(super) fn mask_digits(&mut self, a: Value, mask: i64) -> Option<Value> {
        if mask > 0 && (mask as u64 + 1).is_power_of_two() {
            let bit = mask.trailing_ones();
            return match self.low_limit(a, bit, DEPTH) {
                Some(_) => Some(self.digits(a, bit, Digits::Low)),
                None => self.divide_digits(URem, a, mask.wrapping_add(1)),
            };
        }
        let high = self.high_digits(a, mask.trailing_zeros())?;
        Some(self.binary_imm(And, high, mask))
    }

    pub(super) fn compare_high_digits(
        &mut self,
        test: IntCmp,
        a: Value,
        b: Value,
    ) -> Option<Value> {
        if !matches!(test, IntCmp::SLt | IntCmp::ULt | IntCmp::SGe | IntCmp::UGe) {
            return None;
        }
        let high = self.high_digits(a, self.function.trailing_zeros(b).min(ROW_BITS[0]))?;
        Some(self.compare(test, high, b))
    }
}
