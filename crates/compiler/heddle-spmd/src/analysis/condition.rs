//! Reads the conditions of branches.

use heddle_ir::{BinaryOp, Function, Op, Value};

use super::Analyzed;

/// Whether a value is a short pure expression in constants and values that are `given`.
pub fn is_expression_of(function: &Function, value: Value, given: &dyn Fn(Value) -> bool) -> bool {
    const MOST_OPERATIONS: usize = 48;
    let mut pending = vec![value];
    let mut seen = Vec::new();
    while let Some(value) = pending.pop() {
        if function[value].op.is_constant() || given(value) || seen.contains(&value) {
            continue;
        }
        if !function[value].op.is_pure() || seen.len() == MOST_OPERATIONS {
            return false;
        }
        seen.push(value);
        pending.extend(&function[value].args);
    }
    true
}

/// The simple conditions, each with its outcome, that together give `condition` this outcome.
pub fn conjuncts(function: &Function, condition: Value, holds: bool) -> Vec<(Value, bool)> {
    let mut found = Vec::new();
    let mut pending = vec![(condition, holds)];
    while let Some((condition, holds)) = pending.pop() {
        let inst = &function[condition];
        match (&inst.op, holds) {
            (Op::Binary(BinaryOp::And), true) | (Op::Binary(BinaryOp::Or), false)
                if found.len() + pending.len() < 16 =>
            {
                pending.extend(inst.args.iter().map(|&arg| (arg, holds)));
            }
            (Op::Binary(BinaryOp::Xor), _) if function.bits_of(inst.args[1]) == Some(1) => {
                pending.push((inst.args[0], !holds));
            }
            _ => found.push((condition, holds)),
        }
    }
    found
}

/// A condition read as `low < high` or `low <= high`.
#[derive(Clone, Copy)]
pub struct Inequality {
    pub low: Value,
    pub high: Value,
    pub signed: bool,
    pub strict: bool,
}

impl Inequality {
    /// What follows from an integer comparison having this outcome, unless it tests equality.
    pub fn of(function: &Function, condition: Value, holds: bool) -> Option<Inequality> {
        use heddle_ir::IntCmp::*;
        let Op::IntCmp(test) = function[condition].op else { return None };
        let test = if holds { test } else { test.negated() };
        let &[a, b] = function[condition].args.as_slice() else { return None };
        let (low, high) = match test {
            ULt | ULe | SLt | SLe => (a, b),
            UGt | UGe | SGt | SGe => (b, a),
            Eq | Ne => return None,
        };
        let strict = matches!(test, ULt | SLt | UGt | SGt);
        let is_number = function[a].ty.is_int() && (16..=64).contains(&function[a].ty.bits());
        is_number.then_some(Inequality { low, high, signed: test.is_signed(), strict })
    }
}

impl Analyzed<'_> {
    /// Whether a simple condition with its outcome can be tested for a whole gang by scalars.
    pub fn is_test_on_ids(&self, (condition, holds): (Value, bool)) -> bool {
        let is_affine = |test: Inequality| {
            self.shape(test.low).is_affine() && self.shape(test.high).is_affine()
        };
        self.shape(condition).is_uniform()
            || Inequality::of(self.function, condition, holds).is_some_and(is_affine)
    }

    /// Like `is_test_on_ids`, but false for a test such as `local_id < 20`, which few gangs pass
    /// whole.
    pub fn is_broad_test_on_ids(&self, test: (Value, bool)) -> bool {
        let is_few = |&operand: &Value| self.is_few_positions(operand);
        self.is_test_on_ids(test)
            && (self.shape(test.0).is_uniform() || !self.function[test.0].args.iter().all(is_few))
    }

    /// Whether a value is a constant, or no greater than the positions in a few gangs.
    pub(super) fn is_few_positions(&self, value: Value) -> bool {
        const FEW_POSITIONS: i128 = 96;
        self.function.bits_of(value).is_some() || self.function.range(value).is_below(FEW_POSITIONS)
    }
}
