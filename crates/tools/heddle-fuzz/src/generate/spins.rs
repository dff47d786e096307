//! The many ways to write a loop that ends once a word has reached a number.

use heddle_ir::BinaryOp::*;
use heddle_ir::{BinaryOp, CastOp, EntityRef, FuncId, IntCmp, Op, Query, Space, Type};

use super::signals::{compare_exchange, nth, word};
use super::{Feature, Generator};
use crate::tree::{Expr, Routine, Stmt, Variable};

/// A watchdog's limit, which no run reaches.
const MOST_TRIES: i64 = 1 << 30;

/// A word that only grows, and the number that it is to reach.
#[derive(Clone)]
pub struct Goal {
    pub flag: Expr,
    pub target: Expr,
}

/// Makes a part of a wait, which leaves a word in the variable.
type Part = fn(&mut Generator, &Goal, Variable) -> Vec<Stmt>;

impl Generator {
    /// Waits, and then sees what was written before the flag.
    pub(super) fn wait_for(&mut self, goal: &Goal) -> Vec<Stmt> {
        if !self.has(Feature::WaitingCalls) || self.one_in(2) {
            return self.spin(goal);
        }
        let result = self.temporary(Type::I32);
        let inside: Part = |this, goal, _| this.spin(goal);
        vec![self.through_call(goal, result, inside, Add), self.absorb(result.into())]
    }

    /// Reads the flag once, into `seen`.
    pub(super) fn poll(&mut self, goal: &Goal, seen: Variable) -> Stmt {
        let read: Part = |this, goal, seen| vec![Stmt::Assign(seen, this.peek(goal.flag.clone()))];
        if self.has(Feature::WaitingCalls) && self.one_in(3) {
            return self.through_call(goal, seen, read, UMin);
        }
        Stmt::Assign(seen, self.peek(goal.flag.clone()))
    }

    /// Puts `part` into a function, which may first call itself a few times. Each such level
    /// may fold a number of its own into the result, by `combine`.
    fn through_call(
        &mut self,
        goal: &Goal,
        result: Variable,
        part: Part,
        combine: BinaryOp,
    ) -> Stmt {
        let flag = Variable { space: goal.flag.space(), ..self.temporary(Type::PTR) };
        let [target, depth, own] = [(); 3].map(|()| self.temporary(Type::I32));
        let was_in_kernel = std::mem::take(&mut self.in_kernel);
        let mut body = part(self, &Goal { flag: flag.into(), target: target.into() }, own);
        self.in_kernel = was_in_kernel;

        let callee = Op::Call(FuncId::new(self.routines.len()));
        if self.has(Feature::Recursion) && !self.one_in(3) {
            let operands = [flag.into(), target.into(), Expr::from(depth).binary_imm(Sub, 1)];
            let large = Expr::from(depth).binary_imm(Mul, 77_777).binary(Add, target.into());
            let mut descent =
                vec![Stmt::Assign(own, Expr::apply(callee.clone(), Type::I32, operands))];
            if !self.one_in(4) {
                descent.push(Stmt::Assign(own, Expr::from(own).binary(combine, large)));
            }
            let goes_deeper = Expr::from(depth).compare_imm(IntCmp::Ne, 0);
            body = match self.rng.u32(0..4) {
                0 => [vec![Stmt::when(goes_deeper, descent)], body].concat(),
                1 => [body, vec![Stmt::when(goes_deeper, descent)]].concat(),
                _ => vec![Stmt::If(goes_deeper, descent, body)],
            };
        }
        self.routines.push(Routine { params: vec![flag, target, depth], body, result: Some(own) });

        let depth = match self.one_in(2) {
            true => self.local_linear_id(Type::I32).binary_imm(And, 3),
            false => self.volume(Query::GlobalSize, Type::I32).binary_imm(URem, 3),
        };
        let operands = [goal.flag.clone(), goal.target.clone(), depth];
        Stmt::Assign(result, Expr::apply(callee, Type::I32, operands))
    }

    pub(super) fn spin(&mut self, goal: &Goal) -> Vec<Stmt> {
        let (seen, end) = (self.temporary(Type::I32), self.fresh_id());
        let is_reached = Expr::from(seen).compare(IntCmp::UGe, goal.target.clone());
        let leave = Stmt::when(is_reached.clone(), vec![Stmt::Goto(end)]);
        let trip = vec![self.poll(goal, seen), leave];
        let mut body = match self.rng.u32(0..9) {
            0 | 1 => self.with_watchdog(trip, end),
            2 => vec![Stmt::Loop([&trip[..1], &self.relay(is_reached, end)].concat())],
            3 => vec![Stmt::Loop([trip, self.back_off()].concat())],
            4 => {
                // The loop has two entries.
                let middle = self.fresh_id();
                let is_odd = self.local_linear_id(Type::I32).binary_imm(And, 1);
                let enter = Stmt::when(is_odd.compare_imm(IntCmp::Ne, 0), vec![Stmt::Goto(middle)]);
                vec![enter, Stmt::Loop([&trip[..], &[Stmt::Label(middle)], &trip].concat())]
            }
            5 => {
                // It looks like a retried update, which would end by itself.
                let guess = self.temporary(Type::I32);
                let attempt = compare_exchange(goal.flag.clone(), guess.into(), guess.into());
                let is_done = Expr::from(seen).compare(IntCmp::Eq, guess.into());
                let retry = vec![
                    Stmt::Assign(guess, seen.into()),
                    Stmt::Assign(seen, attempt),
                    Stmt::when(is_done.binary(And, is_reached), vec![Stmt::Goto(end)]),
                ];
                vec![Stmt::Assign(seen, self.peek(goal.flag.clone())), Stmt::Loop(retry)]
            }
            6 => [trip.clone(), vec![Stmt::Loop(trip)]].concat(),
            _ => vec![Stmt::Loop(trip)],
        };
        body.extend([Stmt::Label(end), self.acquire()]);
        body
    }

    /// A loop that would give up after very many trips.
    pub(super) fn with_watchdog(&mut self, mut trip: Vec<Stmt>, end: u32) -> Vec<Stmt> {
        let tries = self.temporary(Type::I32);
        if self.one_in(2) {
            return self.simple_loop(tries, [word(0), word(MOST_TRIES), word(1)], trip);
        }
        trip.extend([
            Stmt::Assign(tries, Expr::from(tries).binary_imm(Sub, 1)),
            Stmt::when(Expr::from(tries).compare_imm(IntCmp::Eq, 0), vec![Stmt::Goto(end)]),
        ]);
        vec![Stmt::Assign(tries, word(MOST_TRIES)), Stmt::Loop(trip)]
    }

    /// Jumps to `end` on a condition that passes through memory, so that LLVM cannot forward it.
    fn relay(&mut self, condition: Expr, end: u32) -> Vec<Stmt> {
        let pair = match !self.in_kernel || self.one_in(2) {
            true => self.new_object(Space::Private, Type::I32, 2),
            false => self.item_words(2),
        };
        let answer = condition.cast(CastOp::ZExt, Type::I32);
        let either = self.local_linear_id(Type::I32).binary_imm(And, 1);
        let relayed = pair.clone().element(Type::I32, either).load(Type::I32);
        vec![
            nth(&pair, 0).store(answer.clone()),
            nth(&pair, 1).store(answer),
            Stmt::when(relayed.compare_imm(IntCmp::Ne, 0), vec![Stmt::Goto(end)]),
        ]
    }

    /// A short loop that only passes time.
    fn back_off(&mut self) -> Vec<Stmt> {
        let (counter, pause) = (self.temporary(Type::I32), self.acquire());
        let length = self.local_linear_id(Type::I32).binary_imm(URem, 3);
        self.simple_loop(counter, [word(0), length, word(1)], vec![pause])
    }
}
