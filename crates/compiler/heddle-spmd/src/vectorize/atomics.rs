//! Emits atomic updates. One thread runs a whole group, so those on local memory are plain.

use heddle_ir::{
    Access, Args, AtomicOp, BinaryOp, Builder, Edge, IntCmp, Op, Ordering, Space, Terminator, Type,
    Value,
};

use super::Vectorizer;
use super::mask::Mask;
use crate::analysis::Analyzed;

/// The operation by which a gang's updates of one address become one, if there is any.
pub fn combining_op(code: &Analyzed, atomic: Value) -> Option<BinaryOp> {
    use BinaryOp::*;
    let inst = &code.function[atomic];
    let Op::Atomic(AtomicOp::Apply(op), _) = inst.op else { return None };
    let combines = match op {
        Add | Sub => true,
        And | Or | Xor | UMin | UMax | SMin | SMax => code.uses(atomic) == 0,
        _ => false,
    };
    // A constant has 64 bits, so wider lanes that are off could not be made neutral.
    (combines && inst.ty.bits() <= 64 && code.shape(inst.args[0]).is_uniform()).then_some(op)
}

impl Vectorizer<'_, '_> {
    pub(super) fn atomic(&mut self, value: Value, mask: &Mask) {
        let inst = &self.code.function[value];
        match combining_op(self.code, value).filter(|_| self.gang.width() > 1) {
            Some(op) => self.combined(value, op, mask),
            None if matches!(inst.op, Op::CompareExchange(_)) && self.gang.width() > 1 => {
                self.each_lane(value, mask, &|b, args| look_first(b, &inst.op, inst.ty, args));
            }
            None => self.each_lane(value, mask, &|b, args| update(b, &inst.op, inst.ty, args)),
        }
    }

    /// Makes one update for the whole gang. Each lane gets what it would have seen in lane order.
    fn combined(&mut self, value: Value, op: BinaryOp, mask: &Mask) {
        let inst = &self.code.function[value];
        let among_lanes = if op == BinaryOp::Sub { BinaryOp::Add } else { op };
        let operands = self.with_neutral_lanes(inst.args[1], among_lanes, &mask.parts);
        let total = self.reduce(among_lanes, &operands);
        let (address, any) = (self.row(inst.args[0], 0), self.any(mask));
        let old = self.unset_variable(inst.ty);
        self.when(any, |this| {
            let found = update(this.b, &inst.op, inst.ty, &[address, total]);
            this.b.set(old, found);
        });
        if self.code.uses(value) == 0 {
            return;
        }
        let (width, old) = (self.gang.width(), self.b.get(old));
        let mut before = self.splat(old, width);
        let parts = operands.iter().map(|&own| {
            let sums = self.running_sums(own);
            let after = self.b.binary(op, before, sums);
            before = self.shuffle([after; 2], width, |_| width - 1);
            self.b.binary(
                if op == BinaryOp::Add { BinaryOp::Sub } else { BinaryOp::Add },
                after,
                own,
            )
        });
        let parts = parts.collect();
        self.define_parts(value, parts);
    }

    fn running_sums(&mut self, vector: Value) -> Value {
        let ty = self.b.ty(vector);
        let zero = self.b.int(ty, 0);
        (0..ty.lanes.ilog2()).fold(vector, |sums, round| {
            let shifted =
                self.shuffle([zero, sums], ty.lanes, |lane| ty.lanes + lane - (1 << round));
            self.b.binary(BinaryOp::Add, sums, shifted)
        })
    }

    /// The parts of a value, where lanes that are off hold what `op` ignores.
    pub(super) fn with_neutral_lanes(&mut self, value: Value, op: BinaryOp, on: &[Value]) -> Args {
        let ty = self.code.function[value].ty.with_lanes(self.gang.width());
        let neutral = self.b.function.constant(ty, neutral(op, ty));
        let parts = on.iter().enumerate().map(|(part, &on)| {
            let vector = self.part(value, part);
            self.b.select(on, vector, neutral)
        });
        parts.collect()
    }

    /// Folds the upper half of the lanes onto the lower, as `Op::Reduce` goes on to do. So a warp's
    /// floats are summed in the same order at every width.
    pub(super) fn reduce(&mut self, op: BinaryOp, parts: &[Value]) -> Value {
        if let [only] = *parts {
            return self.b.push(Op::Reduce(op), self.b.ty(only).element(), &[only]);
        }
        let (low, high) = parts.split_at(parts.len().div_ceil(2));
        let mut folded = Args::from_slice(low);
        for (low, &high) in folded.iter_mut().zip(high) {
            *low = self.b.binary(op, *low, high);
        }
        self.reduce(op, &folded)
    }
}

/// The bits of the operand that leaves the other unchanged, for a type of at most 64 bits.
pub fn neutral(op: BinaryOp, ty: Type) -> u64 {
    use BinaryOp::*;
    let sign = 1 << (ty.bits() - 1);
    match op {
        Mul => 1,
        And | UMin => u64::MAX,
        SMin => sign - 1,
        SMax | FAdd => sign,
        // All ones is a NaN, which minima and maxima skip.
        FMin | FMax => u64::MAX,
        FMul if ty.bits() == 16 => 0x3c00,
        FMul if ty.bits() == 32 => 1f32.to_bits().into(),
        FMul => 1f64.to_bits(),
        _ => 0,
    }
}

/// A compare-and-exchange that is no more than a load if it is bound to fail. Lanes that share an
/// address all expect the same, so in each round every one but the first is.
fn look_first(b: &mut Builder, op: &Op, ty: Type, args: &[Value]) -> Value {
    let is_locked = |it: &Access| !matches!(it.space, Space::Local | Space::Private);
    let Some(access) = op.access().filter(|it| is_locked(it) && ty.bits() <= 64) else {
        return update(b, op, ty, args);
    };
    let ordering = Some(access.ordering.unwrap_or(Ordering::Relaxed));
    let found = b.load(ty, args[0], Access { ordering, ..access });
    let (may_succeed, [attempt, done]) =
        (b.compare(IntCmp::Eq, found, args[1]), [(); 2].map(|()| b.function.add_block()));
    b.terminate(Terminator::Branch(
        may_succeed,
        [Edge::new(attempt, &[]), Edge::new(done, &[found])],
    ));
    b.block = attempt;
    let old = update(b, op, ty, args);
    b.jump(done, &[old]);
    b.block = done;
    b.function.add_param(done, ty)
}

/// One scalar update, giving the old value.
fn update(b: &mut Builder, op: &Op, ty: Type, args: &[Value]) -> Value {
    let Some(access) = op.access().filter(|a| matches!(a.space, Space::Local | Space::Private))
    else {
        return b.push(op.clone(), ty, args);
    };
    let access = Access::plain(access.space, access.align);
    let (old, operand) = (b.load(ty, args[0], access), args[1]);
    let new = match op {
        Op::Atomic(AtomicOp::Exchange, _) => operand,
        Op::Atomic(AtomicOp::Apply(op), _) => b.binary(*op, old, operand),
        Op::Atomic(AtomicOp::WrappingIncrement, _) => {
            let (wraps, zero) = (b.compare(IntCmp::UGe, old, operand), b.int(ty, 0));
            let more = b.binary_imm(BinaryOp::Add, old, 1);
            b.select(wraps, zero, more)
        }
        Op::Atomic(AtomicOp::WrappingDecrement, _) => {
            let less = b.binary_imm(BinaryOp::Sub, old, 1);
            b.binary(BinaryOp::UMin, less, operand)
        }
        _ => {
            let expected = b.compare(IntCmp::Eq, old, operand);
            b.select(expected, args[2], old)
        }
    };
    b.store(args[0], new, access);
    old
}
