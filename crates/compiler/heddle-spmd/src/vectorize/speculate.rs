//! Scalar tests that vouch for a whole row of lanes.

use heddle_ir::{Args, BinaryOp, CastOp, IntCmp, Op, Type, Value};
use rustc_hash::FxHashMap;

use super::Vectorizer;
use super::gang::Segment;
use super::mask::Mask;
use crate::analysis::{Guess, Inequality, Step, conjuncts};

/// A guess, tried on one part.
pub struct Trial {
    pub holds: Value,
    /// If it holds, the value in the first lane of each segment.
    pub firsts: Args,
    pub twist: Option<Value>,
}

/// The least and greatest values in a row, which they are only if it does not wrap around.
struct Extremes {
    least: Value,
    greatest: Value,
    unwrapped: Value,
}

fn at_most(signed: bool) -> IntCmp {
    if signed { IntCmp::SLe } else { IntCmp::ULe }
}

impl Vectorizer<'_, '_> {
    /// For values from `first` to `first + span`.
    fn extremes(&mut self, first: Value, span: i64, signed: bool) -> Extremes {
        let last = self.moved(first, span);
        let (least, greatest) = if span < 0 { (last, first) } else { (first, last) };
        let ty = self.b.ty(first);
        let top = (u64::MAX >> (64 - ty.bits() + u32::from(signed))) as i64;
        let unwrapped = match span {
            0 => self.b.bool(true),
            _ => self.b.compare_imm(at_most(signed), least, top.wrapping_sub(span.abs())),
        };
        Extremes { least, greatest, unwrapped }
    }

    /// Implements `Op::Surely`.
    pub(super) fn surely(&mut self, condition: Value, mask: &Mask) -> Value {
        let tests =
            conjuncts(self.code.function, condition, true).into_iter().map(|(simple, holds)| {
                if self.code.shape(simple).is_uniform() {
                    let outcome = self.row(simple, 0);
                    return self.b.binary_imm(BinaryOp::Xor, outcome, (!holds).into());
                }
                self.surely_by_extremes(simple, holds).unwrap_or_else(|| {
                    let failing = self.restrict(mask, simple, !holds);
                    let any = self.any(&failing);
                    self.b.not(any)
                })
            });
        let tests: Args = tests.collect();
        self.combine(BinaryOp::And, &tests)
    }

    fn surely_by_extremes(&mut self, condition: Value, holds: bool) -> Option<Value> {
        let Inequality { low, high, signed, strict } =
            Inequality::of(self.code.function, condition, holds)?;
        let [across, down, _] = self.gang.extent().map(|extent| i64::from(extent) - 1);
        let [low_shape, high_shape] = [low, high].map(|value| self.code.shape(value));
        let bits = self.code.function[low].ty.bits();
        let small = |span: &i64| span.unsigned_abs() >> (bits - 3) == 0;
        let span = |stride: Option<i64>, steps: i64| stride?.checked_mul(steps).filter(small);
        let mut spans = [span(low_shape.x(), across)?, span(high_shape.x(), across)?];

        // Where both grow downward as well, the whole gang is one long row.
        let mut rows = self.gang.rows();
        if let (Some(a @ 0..), Some(b @ 0..)) =
            (span(low_shape.y(), down), span(high_shape.y(), down))
            && spans.iter().all(|&span| span >= 0)
        {
            (spans, rows) = ([spans[0] + a, spans[1] + b], 1);
        }
        let test = if strict { at_most(signed).swapped().negated() } else { at_most(signed) };
        let mut tests = Args::new();
        for row in 0..rows {
            let (low, high) = (self.row(low, row), self.row(high, row));
            let (low, high) =
                (self.extremes(low, spans[0], signed), self.extremes(high, spans[1], signed));
            tests.extend([
                low.unwrapped,
                high.unwrapped,
                self.b.compare(test, low.greatest, high.least),
            ]);
        }
        Some(self.combine(BinaryOp::And, &tests))
    }

    pub(super) fn try_guess(&mut self, guess: &Guess, mask: &Mask, part: usize) -> Trial {
        let mut trial = Trial { holds: self.b.bool(true), firsts: Args::new(), twist: None };
        for segment in self.gang.segments(part) {
            let first = self.guess_segment(guess, mask, segment, &mut trial);
            trial.firsts.push(first);
        }
        trial.twist = trial.twist.filter(|_| guess.result().twisted);
        trial
    }

    /// Whether a condition has this outcome in some lane of a segment that is on, or may have.
    fn any_takes(&mut self, condition: Value, holds: bool, mask: &Mask, segment: Segment) -> Value {
        if self.code.shape(condition).is_affine() {
            let outcome = self.first_lane(condition, segment);
            return self.b.binary_imm(BinaryOp::Xor, outcome, (!holds).into());
        }
        let taking = self.restrict(mask, condition, holds);
        let taking = self.segment_mask(&taking, segment);
        self.any_of(&[taking])
    }

    /// Whether two integers differ in some lane of a segment that is on.
    fn any_differs(&mut self, a: Value, b: Value, mask: &Mask, segment: Segment) -> Value {
        let (part, first) = self.gang.locate(segment);
        let (a, b) = (self.part(a, part), self.part(b, part));
        let differing = self.b.compare(IntCmp::Ne, a, b);
        let differing = self.b.binary(BinaryOp::And, mask.parts[part], differing);
        let differing = self.slice(differing, first, self.gang.row_width);
        self.any_of(&[differing])
    }

    fn guess_segment(
        &mut self,
        guess: &Guess,
        mask: &Mask,
        segment: Segment,
        trial: &mut Trial,
    ) -> Value {
        let width = i64::from(self.gang.row_width);
        let mut firsts = FxHashMap::<Value, Value>::default();
        for guessed in &guess.0 {
            let inst = &self.code.function[guessed.value];
            let operands = match guessed.step {
                Step::Choose { .. } => std::slice::from_ref(&guessed.moving.0),
                Step::Agree => &inst.args[1..],
                _ => &inst.args,
            };
            let first_of = |arg: &Value| {
                firsts.get(arg).copied().unwrap_or_else(|| self.first_lane(*arg, segment))
            };
            let args: Args = operands.iter().map(first_of).collect();
            let index = operands.iter().position(|&arg| arg == guessed.moving.0).unwrap_or(0);
            let (moving, other) = (args[index], args[(index + 1) % args.len()]);
            let span = guessed.moving.1.wrapping_mul(width - 1);
            let itself = |this: &mut Self| this.b.push(inst.op.clone(), inst.ty, &args);

            let (first, tests) = match guessed.step {
                Step::Linear => (itself(self), vec![]),
                Step::Extend { signed } => {
                    (itself(self), vec![self.extremes(moving, span, signed).unwrapped])
                }
                // The lanes at the ends of a row, which a stencil clamps, are often off.
                Step::Clamp { .. } if !self.is_full(mask) => {
                    let clamped = self.any_differs(guessed.value, guessed.moving.0, mask, segment);
                    (moving, vec![self.b.not(clamped)])
                }
                Step::Clamp { signed, is_minimum } => {
                    let row = self.extremes(moving, span, signed);
                    let (low, high) =
                        if is_minimum { (row.greatest, other) } else { (other, row.least) };
                    (moving, vec![row.unwrapped, self.b.compare(at_most(signed), low, high)])
                }
                Step::Divide => {
                    let remainder = self.b.binary(BinaryOp::URem, moving, other);
                    let (last, last_remainder) =
                        (self.moved(moving, span), self.moved(remainder, span));
                    let signs = self.combine(BinaryOp::Or, &[moving, last, other]);
                    let natural = self.b.compare_imm(IntCmp::SGe, signs, 0);
                    let tests = vec![natural, self.b.compare(IntCmp::ULt, last_remainder, other)];
                    let is_quotient = guessed.stride == 0;
                    (
                        if is_quotient {
                            self.b.binary(BinaryOp::UDiv, moving, other)
                        } else {
                            remainder
                        },
                        tests,
                    )
                }
                Step::Coarsen => {
                    let signed = inst.op == Op::Binary(BinaryOp::AShr);
                    let unwrapped = self.extremes(moving, span, signed).unwrapped;
                    let (first, last) = (itself(self), self.moved(moving, span));
                    let last = self.b.push(inst.op.clone(), inst.ty, &[last, other]);
                    (first, vec![unwrapped, self.b.compare(IntCmp::Eq, first, last)])
                }
                Step::Wrap => {
                    let (first, period) = (itself(self), self.moved(other, 1));
                    let stray_bits = self.b.binary(BinaryOp::And, other, period);
                    let room = self.b.binary(BinaryOp::Sub, other, first);
                    let is_low_mask = self.b.compare_imm(IntCmp::Eq, stray_bits, 0);
                    (first, vec![is_low_mask, self.b.compare_imm(IntCmp::UGe, room, span)])
                }
                Step::Twist => {
                    let [low, high] = [width - 1, -width]
                        .map(|bits| self.b.binary_imm(BinaryOp::And, other, bits));
                    trial.twist = Some(self.b.resize(CastOp::ZExt, low, Type::I32));
                    let misalignment = self.b.binary_imm(BinaryOp::And, moving, width - 1);
                    let aligned = self.b.compare_imm(IntCmp::Eq, misalignment, 0);
                    (self.b.binary(BinaryOp::Xor, moving, high), vec![aligned])
                }
                Step::Choose { holds } => {
                    let strays = self.any_takes(inst.args[0], !holds, mask, segment);
                    (moving, vec![self.b.not(strays)])
                }
                Step::Agree => {
                    let [first, second] = [true, false]
                        .map(|holds| self.any_takes(inst.args[0], holds, mask, segment));
                    let both = self.b.binary(BinaryOp::And, first, second);
                    (self.b.select(first, args[0], args[1]), vec![self.b.not(both)])
                }
            };
            for test in tests {
                trial.holds = self.b.binary(BinaryOp::And, trial.holds, test);
            }
            firsts.insert(guessed.value, first);
        }
        firsts[&guess.result().value]
    }
}
