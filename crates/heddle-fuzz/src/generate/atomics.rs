//! Atomics, used so that the order of work-items does not show in the result.

use heddle_ir::BinaryOp::*;
use heddle_ir::{Access, AtomicOp, IntCmp, Op, Ordering, Space, Type};

use super::memory::{Array, Rule};
use super::{Feature, Generator, Level};
use crate::program::{Dialect, Expr, Stmt};

fn access(place: &Expr, ty: Type) -> Access {
    Access { ordering: Some(Ordering::Relaxed), ..place.access(ty) }
}

fn update(op: AtomicOp, place: Expr, operand: Expr) -> Expr {
    Expr::apply(Op::Atomic(op, access(&place, operand.ty())), operand.ty(), [place, operand])
}

fn compare_exchange(place: Expr, expected: Expr, new: Expr) -> Expr {
    Expr::apply(Op::CompareExchange(access(&place, new.ty())), new.ty(), [place, expected, new])
}

fn word(value: i64) -> Expr {
    Expr::int(Type::I32, value)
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
                self.new_object(Space::Local, ty, length)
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
        if array.base.space() == Space::Local && self.control == Level::Group {
            let total = self.any_cell(&array, Level::Item).load(array.ty);
            body.extend([Stmt::barrier(), self.absorb(total), Stmt::barrier()]);
        }
        Some(body)
    }

    /// Each draws a run of numbers. Whoever gets which, the runs must tile one range, and then
    /// the differences between the squares of their ends have a known sum.
    fn tickets(&mut self) -> Vec<Stmt> {
        let (counter, sum) = (self.reserve_output(Type::I32, 1), self.reserve_output(Type::I32, 1));
        let (amount, first, level) =
            (self.temporary(Type::I32), self.temporary(Type::I32), self.any_level());
        let square = |number: Expr| number.clone().binary(Mul, number);
        let difference =
            square(Expr::from(first).binary(Add, amount.into())).binary(Sub, square(first.into()));
        vec![
            Stmt::Assign(
                amount,
                if self.one_in(3) { word(1) } else { self.value(Type::I32, level, 0) },
            ),
            Stmt::Assign(first, update(AtomicOp::Apply(Add), counter, amount.into())),
            Stmt::Do(update(AtomicOp::Apply(Add), sum, difference)),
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

    /// Adds to a total in two steps, under a spin lock. The lock is free unless it holds one.
    pub(super) fn locked_update(&mut self) -> Option<Vec<Stmt>> {
        let (lock, total) = (self.reserve_output(Type::I32, 1), self.reserve_output(Type::I32, 1));
        let (was, old, end) =
            (self.temporary(Type::I32), self.temporary(Type::I32), self.fresh_id());
        let new = Expr::from(old).binary(Add, self.value(Type::I32, Level::Item, 1));
        let mut inside = vec![
            Stmt::Assign(old, update(AtomicOp::Apply(Or), total.clone(), word(0))),
            Stmt::Do(update(AtomicOp::Exchange, total, new)),
            Stmt::Do(update(AtomicOp::Exchange, lock.clone(), word(0))),
        ];
        let mut on_entry = if self.one_in(2) { std::mem::take(&mut inside) } else { Vec::new() };
        on_entry.push(Stmt::Goto(end));
        let spin = vec![
            Stmt::Assign(was, update(AtomicOp::Exchange, lock, word(1))),
            Stmt::when(Expr::from(was).compare_imm(IntCmp::Ne, 1), on_entry),
        ];
        Some([vec![Stmt::Loop(spin), Stmt::Label(end)], inside].concat())
    }
}
