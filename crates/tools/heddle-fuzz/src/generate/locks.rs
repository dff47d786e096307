//! Locks, and the plain accesses that they order.
//!
//! Work-items get a lock in any order, so what they read under it only enters sums that are the
//! same for every order.

use heddle_ir::BinaryOp::*;
use heddle_ir::{AtomicOp, IntCmp, Type};

use super::atomics::area_of_run;
use super::signals::{compare_exchange, fetch_add, nth, update, word};
use super::spins::Goal;
use super::{Agreement, Generator};
use crate::tree::{Expr, Stmt, Variable};

impl Generator {
    /// Tries once to take a lock, and gives zero if that worked.
    fn grab(&mut self, lock: Expr) -> Expr {
        match self.rng.u32(0..3) {
            0 => update(AtomicOp::Exchange, lock, word(1)),
            1 => update(AtomicOp::Apply(Or), lock, word(1)),
            _ => compare_exchange(lock, word(0), word(1)),
        }
    }

    /// Runs `inside` under a lock that takes two words.
    fn under_lock(&mut self, lock: Expr, mut inside: Vec<Stmt>) -> Vec<Stmt> {
        let [was, guess] = [(); 2].map(|()| self.temporary(Type::I32));
        if self.one_in(5) {
            // Tickets are served in the order in which they were drawn.
            let draw = Stmt::Assign(was, fetch_add(nth(&lock, 1), word(1)));
            let wait = self.spin(&Goal { flag: lock.clone(), target: was.into() });
            let pass_on = self.publish(lock, Expr::from(was).binary_imm(Add, 1));
            return [vec![draw], wait, inside, pass_on].concat();
        }

        let is_free = Expr::from(was).compare_imm(IntCmp::Eq, 0);
        let mut body = Vec::new();
        let (mut trip, has_it) = match self.rng.u32(0..4) {
            0 => {
                // A semaphore, which retries with the value that it has just read.
                body.push(Stmt::Assign(was, self.peek(lock.clone())));
                let taken = Expr::from(guess).binary_imm(UMax, 1);
                let attempt = compare_exchange(lock.clone(), guess.into(), taken);
                let agrees = Expr::from(was).compare(IntCmp::Eq, guess.into());
                let trip = vec![Stmt::Assign(guess, was.into()), Stmt::Assign(was, attempt)];
                (trip, agrees.binary(And, is_free))
            }
            1 => {
                let look = Stmt::Assign(was, self.peek(lock.clone()));
                let attempt = Stmt::Assign(was, self.grab(lock.clone()));
                (vec![look, Stmt::when(is_free.clone(), vec![attempt])], is_free)
            }
            _ => (vec![Stmt::Assign(was, self.grab(lock.clone()))], is_free),
        };
        inside.insert(0, self.acquire());
        inside.extend(self.publish(lock, word(0)));
        let end = self.fresh_id();
        let mut on_entry = if self.one_in(2) { std::mem::take(&mut inside) } else { Vec::new() };
        on_entry.push(Stmt::Goto(end));
        trip.push(Stmt::when(has_it, on_entry));
        let spin =
            if self.one_in(4) { self.with_watchdog(trip, end) } else { vec![Stmt::Loop(trip)] };
        [body, spin, vec![Stmt::Label(end)], inside].concat()
    }

    /// Each of a few work-items draws a run of numbers under a lock, and accounts for it later.
    pub(super) fn locked_update(&mut self) -> Option<Vec<Stmt>> {
        if self.loop_depth > 1 {
            return None;
        }
        let words = if self.one_in(3) { self.launch_words(3) } else { self.group_words(3) };
        let (total, sum) = (nth(&words, 2), self.launch_words(1));
        let [first, amount] = [(); 2].map(|()| self.temporary(Type::I32));
        let mut inside = vec![
            Stmt::Assign(amount, self.value(Type::I32, Agreement::Item, 1)),
            Stmt::Assign(first, total.clone().load(Type::I32)),
        ];
        if self.one_in(3) {
            inside.extend(self.sealed_block(Agreement::Item));
        }
        inside.push(total.store(Expr::from(first).binary(Add, amount.into())));
        let mut locked = self.under_lock(words, inside);
        if self.group_size() > 8 {
            locked = vec![Stmt::Assign(amount, word(0)), Stmt::when(self.is_among_few(), locked)];
        }
        let between = if self.one_in(2) { self.lone_barrier() } else { Some(self.aftermath()) };
        let account = Stmt::Do(fetch_add(sum, area_of_run(first.into(), amount.into())));
        Some([locked, between.unwrap_or_default(), vec![account]].concat())
    }

    /// Those who get a lock at the first try draw a ticket, and keep it across a barrier.
    pub(super) fn try_lock(&mut self) -> Option<Vec<Stmt>> {
        if !self.in_kernel || self.control != Agreement::Group {
            return None;
        }
        let (words, was) = (self.local_words(3), self.temporary(Type::I32));
        let (ticket, mut draw) = self.draw_ticket(&words);
        let amount = self.temporary(Type::I32);
        draw.push(Stmt::Assign(amount, word(1)));
        let attempt = vec![
            Stmt::Assign(was, self.grab(words.clone())),
            Stmt::when(Expr::from(was).compare_imm(IntCmp::Eq, 0), draw),
        ];
        let level = self.any_level();
        let tries = if self.one_in(2) { self.is_among_few() } else { self.condition(level) };
        let (audit, deficit) = audit(&words, ticket, amount.into());
        let drawing = vec![Stmt::Assign(amount, word(0)), Stmt::when(tries, attempt)];
        Some([drawing, audit, vec![self.absorb(deficit), Stmt::barrier()]].concat())
    }

    /// Like `try_lock`, but the others return. So it must end the kernel.
    pub(super) fn last_try_lock(&mut self) -> Vec<Stmt> {
        let (words, was) = (self.local_words(3), self.temporary(Type::I32));
        let (ticket, draw) = self.draw_ticket(&words);
        let mut attempt = vec![
            Stmt::Assign(was, self.grab(words.clone())),
            Stmt::when(Expr::from(was).compare_imm(IntCmp::Ne, 0), vec![Stmt::Return]),
        ];
        if !self.one_in(3) {
            attempt.insert(0, Stmt::If(self.is_among_few(), Vec::new(), vec![Stmt::Return]));
        }
        let (audit, deficit) = audit(&words, ticket, word(1));
        let report = Stmt::Do(update(AtomicOp::Apply(Or), self.launch_words(1), deficit));
        [attempt, draw, audit, vec![report]].concat()
    }

    /// What the holder of the lock in the first word does with the counter in the second.
    fn draw_ticket(&mut self, words: &Expr) -> (Variable, Vec<Stmt>) {
        let ticket = self.temporary(Type::I32);
        let mut body = vec![
            self.acquire(),
            Stmt::Assign(ticket, nth(words, 1).load(Type::I32)),
            nth(words, 1).store(Expr::from(ticket).binary_imm(Add, 1)),
        ];
        body.extend(self.publish(words.clone(), word(0)));
        (ticket, body)
    }
}

/// Adds the tickets up in the third word. The number that it gives is zero if they all differ.
fn audit(words: &Expr, ticket: Variable, amount: Expr) -> (Vec<Stmt>, Expr) {
    let account = Stmt::Do(fetch_add(nth(words, 2), area_of_run(ticket.into(), amount)));
    let [drawn, sum] = [1, 2].map(|index| nth(words, index).load(Type::I32));
    (vec![Stmt::barrier(), account, Stmt::barrier()], area_of_run(word(0), drawn).binary(Sub, sum))
}
