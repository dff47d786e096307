//! Guesses a stride for a varying value that is affine across most rows of lanes.
//!
//! `clamp(x, 0, n)` and `i % n` are affine except in the few rows that meet an edge. A guess lists
//! the steps that compute the value for a row's first lane, each with the scalar test that makes
//! it right for the whole row.

use heddle_ir::{BinaryOp, CastOp, Inst, Op, Value};

use super::Analyzed;
use super::shape::{is_far_from_wrap, stride_of};

const MOST_STEPS: usize = 24;
/// A choice counts as this many steps of depth, since each multiplies the search.
const CHOICE_DEPTH: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// Keeps strides without any test.
    Linear,
    /// An extension, if the row does not wrap around.
    Extend { signed: bool },
    /// A minimum or maximum, if the moving operand wins in every lane.
    Clamp { signed: bool, is_minimum: bool },
    /// A quotient or remainder, if the quotient is the same in every lane.
    Divide,
    /// A right shift or a mask of high bits, if the first and last lanes agree.
    Coarsen,
    /// A mask of low bits, if the row does not cross a multiple.
    Wrap,
    /// An exclusive or, if the row is aligned. It reorders the lanes.
    Twist,
    /// A choice, if every lane takes the moving operand.
    Choose { holds: bool },
    /// A choice between operands of one stride, if every lane takes the same.
    Agree,
}

impl Step {
    /// Whether its test may pass over the lanes that are off. What the guess gives them can then
    /// lie outside the value's range.
    fn ignores_idle_lanes(self) -> bool {
        matches!(self, Step::Clamp { .. } | Step::Choose { .. } | Step::Agree)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Guessed {
    pub value: Value,
    pub step: Step,
    /// The operand that changes along the row, and its stride.
    pub moving: (Value, i64),
    pub stride: i64,
    /// Whether lane `l` holds what the stride gives for lane `l ^ twist`.
    pub twisted: bool,
}

/// The varying values that a value is computed from, operands first and itself last.
#[derive(Clone, Debug)]
pub struct Guess(pub Vec<Guessed>);

impl Guess {
    /// For a varying value in rows of `width` lanes.
    pub fn of(code: &Analyzed, value: Value, width: u32) -> Option<Guess> {
        let mut guess = Guess(Vec::new());
        guess.visit(code, value, width, MOST_STEPS)?;
        Some(guess)
    }

    pub fn result(&self) -> Guessed {
        self.0[self.0.len() - 1]
    }

    fn known(&self, code: &Analyzed, value: Value) -> Option<(i64, bool)> {
        let guessed = || self.0.iter().find(|g| g.value == value).map(|g| (g.stride, g.twisted));
        code.shape(value).x().map(|stride| (stride, false)).or_else(guessed)
    }

    fn visit(&mut self, code: &Analyzed, value: Value, width: u32, depth: usize) -> Option<()> {
        if self.known(code, value).is_some() {
            return Some(());
        }
        let inst = &code.function[value];
        if !inst.op.is_pure() || depth == 0 || self.0.len() >= MOST_STEPS {
            return None;
        }
        if inst.op == Op::Select {
            return self.visit_choice(code, value, width, depth);
        }
        let mut moving = Vec::new();
        for &operand in &inst.args {
            self.visit(code, operand, width, depth - 1)?;
            let (stride, twisted) = self.known(code, operand)?;
            if stride != 0 {
                moving.push((operand, stride, twisted));
            }
        }
        let twisted = moving.iter().any(|&(_, _, twisted)| twisted);
        if twisted && moving.len() > 1 {
            return None;
        }

        let linear = stride_of(code.function, inst, |arg| Some(self.known(code, arg)?.0))
            .filter(|&stride| !self.may_wrap_in_idle_lanes(code, inst, stride));
        let first = moving.first().map_or((value, 0), |&(operand, stride, _)| (operand, stride));
        let (step, stride) = match linear {
            Some(stride) => (Step::Linear, stride),
            _ if moving.len() == 1 => tested_step(code, value, first, width)?,
            _ => return None,
        };
        if step == Step::Twist && self.0.iter().any(|earlier| earlier.twisted) {
            return None;
        }
        let twisted = twisted || step == Step::Twist;
        self.0.push(Guessed { value, step, moving: first, stride, twisted });
        Some(())
    }

    /// Whether an extension keeps its stride only by a range that the row's first lane may leave.
    fn may_wrap_in_idle_lanes(&self, code: &Analyzed, inst: &Inst, stride: i64) -> bool {
        matches!(inst.op, Op::Cast(CastOp::SExt | CastOp::ZExt))
            && stride != 0
            && !is_far_from_wrap(inst, stride)
            && !code.shape(inst.args[0]).is_affine()
            && self.0.iter().any(|earlier| earlier.step.ignores_idle_lanes())
    }

    fn visit_choice(
        &mut self,
        code: &Analyzed,
        value: Value,
        width: u32,
        depth: usize,
    ) -> Option<()> {
        let &[condition, first, second] = code.function[value].args.as_slice() else { return None };
        if !depends_on_ids_alone(code, condition, 4) {
            return None;
        }
        let depth = depth.checked_sub(CHOICE_DEPTH)?;
        // An operand that turns out to be of no use must leave no tests behind.
        let try_both = [first, second].map(|operand| {
            let mut trial = self.clone();
            trial.visit(code, operand, width, depth)?;
            trial.known(code, operand).filter(|&(_, twisted)| !twisted).map(|(stride, _)| stride)
        });
        // A lane that is clamped to an edge stands still, and one that is mirrored there goes back.
        let rank = |stride: i64| (stride == 0, stride.unsigned_abs(), stride < 0);
        let (step, operand, stride) = match try_both {
            [Some(a), Some(b)] if a == b => {
                self.visit(code, second, width, depth)?;
                (Step::Agree, first, a)
            }
            [Some(a), Some(b)] if rank(b) < rank(a) => (Step::Choose { holds: false }, second, b),
            [Some(0), None] | [None, Some(0)] => return None,
            [Some(a), _] => (Step::Choose { holds: true }, first, a),
            [None, b] => (Step::Choose { holds: false }, second, b?),
        };
        self.visit(code, operand, width, depth)?;
        self.0.push(Guessed { value, step, moving: (operand, stride), stride, twisted: false });
        Some(())
    }
}

/// A condition on loaded data is unlikely to be the same for a whole row.
fn depends_on_ids_alone(code: &Analyzed, value: Value, depth: u32) -> bool {
    let inst = &code.function[value];
    let operands = || inst.args.iter().all(|&arg| depends_on_ids_alone(code, arg, depth - 1));
    code.shape(value).is_affine() || (inst.op.is_pure() && depth > 0 && operands())
}

fn tested_step(
    code: &Analyzed,
    value: Value,
    (moving, stride): (Value, i64),
    width: u32,
) -> Option<(Step, i64)> {
    use BinaryOp::*;
    let function = code.function;
    let (inst, ty) = (&function[value], function[moving].ty);
    let span = stride.checked_mul(i64::from(width) - 1)?.checked_abs()?;
    if !ty.is_int() || !(8..=64).contains(&ty.bits()) || span >> (ty.bits() - 2) != 0 {
        return None;
    }
    let op = match inst.op {
        Op::Cast(CastOp::SExt) => return Some((Step::Extend { signed: true }, stride)),
        Op::Cast(CastOp::ZExt) => return Some((Step::Extend { signed: false }, stride)),
        Op::Binary(op) if op.is_commutative() || inst.args[0] == moving => op,
        _ => return None,
    };
    let other = if inst.args[0] == moving { inst.args[1] } else { inst.args[0] };
    let constant = function.signed_of(other);
    // A period shorter than the row would fail the test every time.
    let period =
        |of: fn(i64) -> Option<i64>| constant.is_none_or(|c| of(c).is_some_and(|p| p > span));
    Some(match op {
        SMin | SMax | UMin | UMax => {
            let (signed, is_minimum) = (matches!(op, SMin | SMax), matches!(op, SMin | UMin));
            (Step::Clamp { signed, is_minimum }, stride)
        }
        UDiv | SDiv if stride > 0 && period(Some) => (Step::Divide, 0),
        URem | SRem if stride > 0 && period(Some) => (Step::Divide, stride),
        LShr | AShr if period(|by| 1i64.checked_shl(by as u32)) => (Step::Coarsen, 0),
        And if constant.is_some_and(|mask| mask < 0 && mask.unsigned_abs().is_power_of_two()) => {
            period(i64::checked_neg).then_some((Step::Coarsen, 0))?
        }
        And if stride > 0
            && period(|mask| {
                (mask & mask.wrapping_add(1) == 0).then_some(mask.wrapping_add(1))
            }) =>
        {
            (Step::Wrap, stride)
        }
        Xor if stride == 1 && code.shape(other).is_uniform() => (Step::Twist, stride),
        _ => return None,
    })
}
