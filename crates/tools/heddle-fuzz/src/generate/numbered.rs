//! PTX's barriers: with numbers, with counts, and reached from different places.

use heddle_ir::BinaryOp::*;
use heddle_ir::abi::NUMBERED_BARRIERS;
use heddle_ir::{Arrival, IntCmp, Op, Type};

use super::signals::word;
use super::{Agreement, Feature, Generator};
use crate::tree::{Expr, Stmt};

/// The numbers below this serve barriers of the whole group. Each of the others has one use, as
/// the warps that take no part in it may run on to the next.
pub const FIRST_RESERVED_NUMBER: i64 = 4;

impl Generator {
    fn arrival(&mut self, waits: bool, number: Expr, count: Expr) -> Stmt {
        barrier(Arrival { waits, aligned: self.one_in(2) }, number, count)
    }

    /// No count, or one that takes in the whole group.
    fn count_of_all(&mut self) -> Expr {
        let is_counted = self.one_in(3) && self.count_on_all(Agreement::Group);
        word(if is_counted { self.warps() * i64::from(self.warp_size) } else { 0 })
    }

    /// A barrier that the whole group reaches together.
    pub(super) fn any_barrier(&mut self) -> Stmt {
        if !self.has(Feature::NumberedBarriers) || self.one_in(2) {
            return Stmt::barrier();
        }
        let (number, count) = (word(self.rng.i64(0..FIRST_RESERVED_NUMBER)), self.count_of_all());
        self.arrival(true, number, count)
    }

    fn reserve_two_numbers(&mut self) -> Option<i64> {
        let first = self.next_barrier;
        self.next_barrier += 2;
        (self.next_barrier <= NUMBERED_BARRIERS.into()).then_some(first)
    }

    /// Gives each work-item a word. Returns its store to that, and a load of work-item `other`'s.
    fn post(&mut self, other: Expr) -> (Stmt, Stmt) {
        let words = self.group_words(self.group_size());
        let own = words.clone().element(Type::I32, self.local_linear_id(Type::I32));
        let seen = words.element(Type::I32, other).load(Type::I32);
        (self.store_to(own, Type::I32), self.absorb(seen))
    }

    /// A work-item's id, moved and brought into `start..start + count`.
    fn neighbour(&mut self, start: Expr, count: Expr) -> Expr {
        let moved = self.local_linear_id(Type::I32).binary_imm(Add, self.rng.i64(1..70));
        moved.binary(URem, count).binary(Add, start)
    }

    /// The group passes one barrier from two arms.
    pub(super) fn split_barrier(&mut self) -> Option<Vec<Stmt>> {
        if !self.in_kernel || self.control != Agreement::Group {
            return None;
        }
        let aligned = self.one_in(3);
        let level = if aligned { Agreement::Warp } else { Agreement::Item };
        let condition = match aligned {
            true => self.warp().compare_imm(IntCmp::ULe, self.rng.i64(0..self.warps())),
            false => self.condition(level),
        };
        // An aligned barrier number zero promises that the whole group is at one instruction.
        let number = self.rng.i64(i64::from(aligned)..FIRST_RESERVED_NUMBER);
        let meet = barrier(Arrival { waits: true, aligned }, word(number), self.count_of_all());
        let other = self.neighbour(word(0), word(self.group_size()));
        let (write, read) = self.post(other);
        let [yes, no] = [(); 2].map(|()| {
            let mut arm = vec![write.clone(), meet.clone(), read.clone()];
            if !self.one_in(3) {
                let at = self.rng.usize(0..=3);
                arm.splice(at..at, self.sealed_block(level));
            }
            arm
        });
        Some(vec![Stmt::If(condition, yes, no), self.any_barrier()])
    }

    /// Some work-items pass a barrier before a loop and the others after it. The late ones are a
    /// trip behind, and so can read what the others write on their next.
    pub(super) fn staggered_barriers(&mut self) -> Option<Vec<Stmt>> {
        if !self.in_kernel || self.control != Agreement::Group || self.loop_depth > 1 {
            return None;
        }
        let number = word(self.rng.i64(0..FIRST_RESERVED_NUMBER));
        let meet = barrier(Arrival { waits: true, aligned: false }, number, word(0));
        let (trips, size, bit) = (self.rng.i64(2..4), self.group_size(), 1 << self.rng.u32(0..6));
        let (words, counter) = (self.group_words(size * (trips + 1)), self.temporary(Type::I32));
        let (own, other) = (self.local_linear_id(Type::I32), self.neighbour(word(0), word(size)));
        let is = |id: &Expr, test: IntCmp| id.clone().binary_imm(And, bit).compare_imm(test, 0);
        let cell = |id: &Expr, ahead: i64| {
            let row = Expr::from(counter).binary_imm(Add, ahead).binary_imm(Mul, size);
            words.clone().element(Type::I32, row.binary(Add, id.clone()))
        };
        let is_behind = is(&own, IntCmp::Ne).binary(And, is(&other, IntCmp::Eq));
        let trip = vec![
            self.store_to(cell(&own, 0), Type::I32),
            meet.clone(),
            Stmt::when(is_behind, vec![self.absorb(cell(&other, 1).load(Type::I32))]),
        ];
        let mut all = vec![Stmt::when(is(&own, IntCmp::Ne), vec![meet.clone()])];
        all.extend(self.simple_loop(counter, [0, trips, 1].map(word), trip));
        all.extend([Stmt::when(is(&own, IntCmp::Eq), vec![meet.clone()]), meet]);
        Some(all)
    }

    /// Some warps fill words that others read, for a few rounds. The rest take no part.
    pub(super) fn producers_and_consumers(&mut self) -> Option<Vec<Stmt>> {
        if self.warps() < 2 || self.loop_depth > 1 || !self.count_on_all(Agreement::Group) {
            return None;
        }
        let first = self.reserve_two_numbers()?;
        let (full, empty, warp_size) = (word(first), word(first + 1), i64::from(self.warp_size));
        let involved = self.rng.i64(2..=self.warps());
        let (border, count) = (self.rng.i64(1..involved), word(involved * warp_size));
        // A barrier without a count pairs with counted arrivals of the whole group.
        let may_omit = involved == self.warps() && self.one_in(2);
        let awaited = if may_omit { word(0) } else { count.clone() };

        let produce_first = self.one_in(2);
        let (start, end) = match produce_first {
            true => (0, border * warp_size),
            false => (border * warp_size, self.group_size().min(involved * warp_size)),
        };
        let source = self.neighbour(word(start), word(end - start));
        let (write, read) = self.post(source);
        let mut produce = vec![
            write,
            self.arrival(false, full.clone(), count.clone()),
            self.arrival(true, empty.clone(), awaited.clone()),
        ];
        if self.one_in(2) {
            self.loop_depth += 1;
            produce.splice(2..2, self.sealed_block(Agreement::Warp));
            self.loop_depth -= 1;
        }
        let consume =
            vec![self.arrival(true, full, awaited), read, self.arrival(false, empty, count)];

        let rounds = self.trip_count(Type::I32, Agreement::Group);
        let mut sides = [produce, consume].map(|side| {
            let counter = self.temporary(Type::I32);
            self.simple_loop(counter, [word(-1), rounds.clone(), word(1)], side)
        });
        if !produce_first {
            sides.reverse();
        }
        let [low, high] = sides;
        let roles = Stmt::If(self.warp().compare_imm(IntCmp::ULt, border), low, high);
        Some(vec![Stmt::when(self.warp().compare_imm(IntCmp::ULt, involved), vec![roles])])
    }

    /// Two parts of the group each exchange words, at barriers whose numbers they compute.
    pub(super) fn team_barriers(&mut self) -> Option<Vec<Stmt>> {
        if self.warps() < 2 || !self.count_on_all(Agreement::Group) {
            return None;
        }
        let (first, warp_size) = (self.reserve_two_numbers()?, i64::from(self.warp_size));
        let border = self.rng.i64(1..self.warps()) * warp_size;
        let is_low = self.local_linear_id(Type::I32).compare_imm(IntCmp::ULt, border);
        let either = |low, high| Expr::select(is_low.clone(), word(low), word(high));
        let count = either(border, self.warps() * warp_size - border);
        let meet = self.arrival(true, either(first, first + 1), count);
        let other = self.neighbour(either(0, border), either(border, self.group_size() - border));
        let (write, read) = self.post(other);
        Some(vec![write, meet.clone(), read, meet])
    }
}

fn barrier(arrival: Arrival, number: Expr, count: Expr) -> Stmt {
    Stmt::Do(Expr::apply(Op::NumberedBarrier(arrival), Type::VOID, [number, count]))
}
