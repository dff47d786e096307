//! Control flow in which many paths meet: chains of `else if`, `switch`, and free jumps.

use heddle_ir::BinaryOp::*;
use heddle_ir::{IntCmp, Type};

use super::signals::word;
use super::values::float;
use super::{Agreement, Feature, Generator, IN};
use crate::tree::{Expr, Stmt, Variable};

impl Generator {
    /// A condition that never holds, though no compiler can know: the input has no zero.
    fn never(&mut self, level: Agreement) -> Expr {
        let index = self.index(Type::I32, level, 1).expr.binary_imm(And, 255);
        Expr::from(IN).element(Type::I32, index).load(Type::I32).compare_imm(IntCmp::Eq, 0)
    }

    /// A barrier that nobody reaches, which is legal on any path.
    pub(super) fn untaken_barrier(&mut self) -> Option<Vec<Stmt>> {
        let level = self.any_level();
        self.in_kernel.then(|| vec![Stmt::when(self.never(level), vec![Stmt::barrier()])])
    }

    /// One of the paths to a join, which leaves a constant or a uniform value in `result`.
    fn arm(&mut self, level: Agreement, result: Variable) -> Vec<Stmt> {
        let mut body = match self.rng.u32(0..5) {
            0 => Vec::new(),
            1 | 2 if self.statements_left > 0 => self.block(level),
            _ => self.store().unwrap_or_default(),
        };
        let value = match self.rng.i64(-2..9) {
            -2 => self.value(result.ty, Agreement::Group, 0),
            number if result.ty.is_float() => float(result.ty, number as f32),
            number => Expr::int(result.ty, number),
        };
        body.push(Stmt::Assign(result, value));
        body
    }

    fn join_variable(&mut self) -> Variable {
        let ty = self.value_type();
        self.temporary(ty)
    }

    /// Uses what the arms left, now and then beyond a barrier.
    fn after_join(&mut self, result: Variable) -> Vec<Stmt> {
        let barrier =
            if self.has(Feature::Barriers) && self.one_in(4) { self.lone_barrier() } else { None };
        [barrier.unwrap_or_default(), vec![self.absorb(result.into())]].concat()
    }

    pub(super) fn else_if_chain(&mut self) -> Option<Vec<Stmt>> {
        let (result, mut level) = (self.join_variable(), Agreement::Group);
        let mut arms = Vec::new();
        for number in 0..self.pick(&[1, 2, 2, 3, 4]) {
            // Most chains begin with a case that the group agrees on, and then divide it.
            let usual = if number == 0 { Agreement::Group } else { Agreement::Item };
            let own_level = if self.one_in(2) { usual } else { self.any_level() };
            level = level.max(own_level);
            let is_untaken =
                self.has(Feature::UntakenBarriers) && self.in_kernel && self.one_in(2 + 2 * number);
            let condition =
                if is_untaken { self.never(own_level) } else { self.condition(own_level) };
            let mut body = self.arm(level, result);
            let may_meet = self.in_kernel && self.control.max(level) == Agreement::Group;
            if is_untaken || may_meet && self.has(Feature::Barriers) && self.one_in(2) {
                body.insert(0, Stmt::barrier());
            }
            arms.push((condition, body));
        }
        let last = self.arm(level, result);
        let nest = |rest, (condition, body)| vec![Stmt::If(condition, body, rest)];
        Some([arms.into_iter().rev().fold(last, nest), self.after_join(result)].concat())
    }

    pub(super) fn switch(&mut self) -> Option<Vec<Stmt>> {
        let (result, level, end) = (self.join_variable(), self.any_level(), self.fresh_id());
        let selector = self.value(Type::I32, level, 1).binary_imm(URem, self.rng.i64(3..9));
        let mut values: Vec<u32> = (0..8).collect();
        self.rng.shuffle(&mut values);

        // The default comes first, and any arm may fall through to the next.
        let (mut cases, mut arms) = (Vec::new(), Vec::new());
        self.exits.push((end, level.max(self.control)));
        for number in 0..self.rng.u32(3..5) {
            if number > 0 {
                let label = self.fresh_id();
                let count = if self.one_in(4) { 2 } else { 1 };
                cases.extend(values.drain(..count).map(|value| (value, label)));
                arms.push(Stmt::Label(label));
            }
            arms.extend(self.arm(level, result));
            if !self.one_in(4) {
                arms.push(Stmt::Goto(end));
            }
        }
        self.exits.pop();
        let switch = vec![Stmt::Switch(selector, cases)];
        Some([switch, arms, vec![Stmt::Label(end)], self.after_join(result)].concat())
    }

    /// States that jump to each other in any direction, for as long as some fuel lasts.
    pub(super) fn state_machine(&mut self) -> Option<Vec<Stmt>> {
        if self.loop_depth > 1 || self.statements_left == 0 {
            return None;
        }
        let (result, level) = (self.join_variable(), self.any_level().max(self.control));
        let (fuel, end) = (self.temporary(Type::I32), self.fresh_id());
        let states: Vec<u32> = (0..self.rng.u32(2..5)).map(|_| self.fresh_id()).collect();
        let enter = Stmt::when(self.condition(level), vec![Stmt::Goto(self.pick(&states))]);
        let mut body = vec![Stmt::Assign(fuel, word(self.rng.i64(1..5))), enter];

        self.exits.push((end, level));
        self.loop_depth += 1;
        for (number, &state) in states.iter().enumerate() {
            body.push(Stmt::Label(state));
            body.push(self.absorb(result.into()));
            body.extend(self.arm(level, result));
            let (next, mut condition) = (self.rng.usize(..states.len()), self.condition(level));
            let mut jump = vec![Stmt::Goto(states[next])];
            if next <= number {
                condition = condition.binary(And, Expr::from(fuel).compare_imm(IntCmp::Ne, 0));
                jump.insert(0, Stmt::Assign(fuel, Expr::from(fuel).binary_imm(Sub, 1)));
            }
            body.push(Stmt::when(condition, jump));
        }
        self.loop_depth -= 1;
        self.exits.pop();
        Some([body, vec![Stmt::Label(end)], self.after_join(result)].concat())
    }
}
