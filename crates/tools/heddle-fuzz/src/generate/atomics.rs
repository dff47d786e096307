//! Atomics, used so that the order of work-items does not show in the result.

use heddle_ir::BinaryOp::*;
use heddle_ir::{AtomicOp, IntCmp, Space, Type};

use super::signals::{compare_exchange, fetch_add, update, word};
use super::state::{Array, Rule};
use super::{Agreement, Feature, Generator};
use crate::Dialect;
use crate::tree::{Expr, Stmt};

/// The difference between the squares of the ends of a run of numbers. Runs that tile one range
/// have a known sum of these, whoever drew which.
pub fn area_of_run(first: Expr, length: Expr) -> Expr {
    let square = |number: Expr| number.clone().binary(Mul, number);
    square(first.clone().binary(Add, length)).binary(Sub, square(first))
}

impl Generator {
    pub(super) fn add_counters(&mut self, body: &mut Vec<Stmt>) {
        let count = if self.has(Feature::Atomics) { self.rng.u32(1..3) } else { 0 };
        for _ in 0..count {
            let op = self.pick(&[Add, Add, Add, Sub, And, Or, Xor, UMin, UMax, SMin, SMax]);
            let is_wide =
                self.dialect == Dialect::Ir && self.has(Feature::Widths) && self.one_in(2);
            let (ty, length) =
                (if is_wide { Type::I64 } else { Type::I32 }, self.pick(&[1, 4, 16, 50]));
            let is_local = self.has(Feature::Barriers) && self.one_in(2);
            let base = if is_local {
                self.local_array(ty, length)
            } else {
                self.reserve_output(ty, length)
            };
            let array = Array { base, ty, length, rule: Rule::Counters(AtomicOp::Apply(op)) };
            if is_local {
                self.fill_together(&array, body);
                body.push(Stmt::barrier());
            }
            self.arrays.push(array);
        }
    }

    pub(super) fn atomic(&mut self) -> Option<Vec<Stmt>> {
        let index = self.pick_array(|_, rule| matches!(rule, Rule::Counters(_)))?;
        let array = self.arrays[index].clone();
        let Rule::Counters(op) = array.rule else { return None };
        let (place_level, value_level) = (self.any_level(), self.any_level());
        let place = self.any_cell(&array, place_level);
        let operand = self.value(array.ty, value_level, 1);
        let mut body = match self.rng.u32(0..6) {
            0 => self.tickets(),
            1 => self.retried_update(op, place, operand)?,
            _ => vec![Stmt::Do(update(op, place, operand))],
        };
        if array.base.space() == Space::Local && self.control == Agreement::Group {
            let total = self.any_cell(&array, Agreement::Item).load(array.ty);
            body.extend([Stmt::barrier(), self.absorb(total), Stmt::barrier()]);
        }
        Some(body)
    }

    /// Each draws a run of numbers.
    fn tickets(&mut self) -> Vec<Stmt> {
        let (counter, sum) = (self.reserve_output(Type::I32, 1), self.reserve_output(Type::I32, 1));
        let (amount, first, level) =
            (self.temporary(Type::I32), self.temporary(Type::I32), self.any_level());
        vec![
            Stmt::Assign(
                amount,
                if self.one_in(3) { word(1) } else { self.value(Type::I32, level, 0) },
            ),
            Stmt::Assign(first, fetch_add(counter, amount.into())),
            Stmt::Do(fetch_add(sum, area_of_run(first.into(), amount.into()))),
        ]
    }

    /// The operation as a loop around a compare-and-exchange.
    fn retried_update(&mut self, op: AtomicOp, place: Expr, operand: Expr) -> Option<Vec<Stmt>> {
        let AtomicOp::Apply(op) = op else { return None };
        let (ty, end) = (operand.ty(), self.fresh_id());
        let (guess, found) = (self.temporary(ty), self.temporary(ty));
        let attempt = vec![
            Stmt::Assign(
                found,
                compare_exchange(place, guess.into(), Expr::from(guess).binary(op, operand)),
            ),
            Stmt::when(Expr::from(found).compare(IntCmp::Eq, guess.into()), vec![Stmt::Goto(end)]),
            Stmt::Assign(guess, found.into()),
        ];
        Some(vec![Stmt::Loop(attempt), Stmt::Label(end)])
    }
}
