//! What an integer's own expression says about its size and its low bits.

use crate::{BinaryOp, CastOp, Flags, Function, IntCmp, Op, Query, Type, UnaryOp, Value};

/// How far into an expression a question looks.
const DEPTH: u32 = 7;

/// Inclusive bounds on every lane of an integer, read as signed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub min: i128,
    pub max: i128,
}

impl Range {
    pub fn of_type(ty: Type) -> Range {
        let max = i128::MAX >> (128 - ty.bits().max(1));
        Range { min: !max, max }
    }

    pub fn is_natural(self) -> bool {
        self.min >= 0
    }

    pub fn fits(self, ty: Type) -> bool {
        let all = Range::of_type(ty);
        all.min <= self.min && self.max <= all.max
    }

    /// Whether all values lie in `0..limit`.
    pub fn is_below(self, limit: i128) -> bool {
        self.min >= 0 && self.max < limit
    }

    /// The outcome of a comparison, if the ranges of its operands settle it.
    pub fn decide(self, test: IntCmp, other: Range) -> Option<bool> {
        use IntCmp::*;
        match test {
            Eq => (self.max < other.min || other.max < self.min).then_some(false),
            SLt | ULt if test == SLt || (self.is_natural() && other.is_natural()) => {
                (self.max < other.min || self.min >= other.max).then_some(self.max < other.min)
            }
            SLt | ULt => None,
            SGt | UGt => other.decide(test.swapped(), self),
            Ne | SLe | ULe | SGe | UGe => self.decide(test.negated(), other).map(|holds| !holds),
        }
    }
}

impl Function {
    /// The range for the work-items that use the value.
    pub fn range(&self, value: Value) -> Range {
        self.range_within(value, DEPTH, Flags::all())
    }

    /// The range if every work-item computed the value, whether its promises hold or not.
    pub fn range_of_any_item(&self, value: Value) -> Range {
        self.range_within(value, DEPTH, Flags::empty())
    }

    fn range_within(&self, value: Value, depth: u32, trusted: Flags) -> Range {
        let inst = &self[value];
        let all = Range::of_type(inst.ty);
        if let Some(number) = self.signed_of(value) {
            return Range { min: number.into(), max: number.into() };
        }
        if depth == 0 || !inst.ty.is_int() || inst.ty.bits() > 64 {
            return all;
        }
        let operand = |index: usize| self.range_within(inst.args[index], depth - 1, trusted);
        let up_to = |max: i128| Range { min: 0, max };
        let exact = match inst.op {
            Op::Query(Query::Position(_, extent)) => up_to(i128::from(extent) - 1),
            Op::Query(Query::GangLane) => up_to(u16::MAX.into()),
            Op::Splat | Op::Cast(CastOp::SExt | CastOp::Trunc) => operand(0),
            Op::Cast(CastOp::ZExt) => match operand(0) {
                range if range.is_natural() => range,
                _ => up_to((1 << self[inst.args[0]].ty.bits()) - 1),
            },
            Op::Unary(UnaryOp::PopCount | UnaryOp::LeadingZeros | UnaryOp::TrailingZeros) => {
                up_to(inst.ty.bits().into())
            }
            Op::Select => {
                // Stopping at the first side that can be anything spares a tree of selects a walk.
                let a = operand(1);
                let b = if a == all { all } else { operand(2) };
                Range { min: a.min.min(b.min), max: a.max.max(b.max) }
            }
            Op::Binary(op) => {
                let Some(range) = combine(op, inst.ty, operand(0), operand(1)) else { return all };
                if (inst.flags & trusted).contains(Flags::NO_SIGNED_WRAP) && range.max >= all.min {
                    Range { min: range.min.clamp(all.min, all.max), max: range.max.min(all.max) }
                } else {
                    range
                }
            }
            _ => all,
        };
        if exact.fits(inst.ty) { exact } else { all }
    }

    /// How many of the lowest bits are known to be zero.
    pub fn trailing_zeros(&self, value: Value) -> u32 {
        self.trailing_zeros_within(value, DEPTH)
    }

    fn trailing_zeros_within(&self, value: Value, depth: u32) -> u32 {
        let inst = &self[value];
        let operand = |index: usize| self.trailing_zeros_within(inst.args[index], depth - 1);
        let zeros = match inst.op {
            Op::Const(bits) => bits.trailing_zeros(),
            _ if depth == 0 => 0,
            Op::Cast(CastOp::Trunc | CastOp::ZExt | CastOp::SExt) => operand(0),
            // A shift by the width or more may give anything.
            Op::Binary(BinaryOp::Shl)
                if self.range_of_any_item(inst.args[1]).is_below(inst.ty.bits().into()) =>
            {
                operand(0)
            }
            Op::Binary(BinaryOp::Mul) => operand(0) + operand(1),
            Op::Binary(BinaryOp::And) => operand(0).max(operand(1)),
            Op::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Or | BinaryOp::Xor) => {
                operand(0).min(operand(1))
            }
            _ => 0,
        };
        zeros.min(inst.ty.bits())
    }
}

/// The range of the result before it wraps.
fn combine(op: BinaryOp, ty: Type, a: Range, b: Range) -> Option<Range> {
    use BinaryOp::*;
    let natural = a.is_natural() && b.is_natural();
    let (min, max) = match op {
        Add => (a.min + b.min, a.max + b.max),
        Sub => (a.min - b.max, a.max - b.min),
        Mul => {
            let corners = [a.min * b.min, a.min * b.max, a.max * b.min, a.max * b.max];
            (corners.into_iter().min()?, corners.into_iter().max()?)
        }
        SMin => (a.min.min(b.min), a.max.min(b.max)),
        SMax => (a.min.max(b.min), a.max.max(b.max)),
        And | UMin => (0, [a, b].iter().filter(|r| r.is_natural()).map(|r| r.max).min()?),
        Or | Xor if natural => (0, (a.max.max(b.max) as u128 + 1).next_power_of_two() as i128 - 1),
        LShr | AShr if a.is_natural() && b.min == b.max && b.is_below(ty.bits().into()) => {
            (a.min >> b.min, a.max >> b.min)
        }
        UDiv | SDiv if natural => (0, a.max / b.min.max(1)),
        URem if b.is_natural() => (0, (b.max - 1).max(0)),
        URem | SRem if a.is_natural() => (0, a.max),
        _ => return None,
    };
    Some(Range { min, max })
}
