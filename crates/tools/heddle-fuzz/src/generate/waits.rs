//! Who waits for whom: a lane of the same warp, another warp, or an earlier group.

use heddle_ir::BinaryOp::*;
use heddle_ir::{CastOp, IntCmp, Query, Type, WarpOp};

use super::signals::{fetch_add, nth, word};
use super::spins::Goal;
use super::{Agreement, Generator};
use crate::tree::{Expr, Stmt};

/// Work-items that are all sure to come this way.
struct Team {
    /// A work-item's number within it.
    rank: Expr,
    size: Expr,
    /// Two words that it shares.
    words: Expr,
}

/// The two sides of a signal.
struct Signal {
    /// What all run first.
    before: Vec<Stmt>,
    send: Vec<Stmt>,
    goal: Goal,
    /// What a work-item runs after it has waited.
    receive: Vec<Stmt>,
}

impl Generator {
    /// Whether all of a group or a warp come this way, now and on later trips of the loops around.
    pub(super) fn count_on_all(&mut self, level: Agreement) -> bool {
        let are_here = self.in_kernel
            && self.control <= level
            && self.departures.is_none_or(|departures| departures <= level);
        self.loop_needs_all |= are_here && self.loop_depth > 0;
        are_here
    }

    fn group_team(&mut self) -> Option<Team> {
        self.count_on_all(Agreement::Group).then(|| Team {
            rank: self.local_linear_id(Type::I32),
            size: self.volume(Query::LocalSize, Type::I32),
            words: self.group_words(2),
        })
    }

    fn team(&mut self) -> Option<Team> {
        if !self.one_in(3) {
            return self.group_team();
        }
        self.count_on_all(Agreement::Warp).then(|| {
            let first = self.warp().binary_imm(Mul, self.warp_size.into());
            let left = self.volume(Query::LocalSize, Type::I32).binary(Sub, first);
            let size = left.binary_imm(UMin, self.warp_size.into());
            Team { rank: self.lane(), size, words: self.warp_words(2) }
        })
    }

    /// A flag that goes with a message; in a loop, one that counts the trips.
    fn signal(&mut self, words: &Expr) -> Signal {
        let (flag, message) = (nth(words, 0), nth(words, 1));
        let mut send = if self.one_in(3) { self.sealed_block(Agreement::Item) } else { Vec::new() };
        if self.loop_depth > 0 {
            let trips = self.temporary(Type::I32);
            let before = vec![Stmt::Assign(trips, Expr::from(trips).binary_imm(Add, 1))];
            send.push(Stmt::Do(fetch_add(flag.clone(), word(1))));
            let goal = Goal { flag, target: trips.into() };
            return Signal { before, send, goal, receive: vec![self.absorb(trips.into())] };
        }
        send.push(self.store_to(message.clone(), Type::I32));
        send.extend(self.publish(flag.clone(), word(1)));
        let receive = vec![self.absorb(message.load(Type::I32))];
        Signal { before: Vec::new(), send, goal: Goal { flag, target: word(1) }, receive }
    }

    /// Lays out what the sender and the others do, in either order or as two arms.
    fn two_sides(&mut self, is_sender: Expr, send: Vec<Stmt>, wait: Vec<Stmt>) -> Vec<Stmt> {
        let waiting = Stmt::If(is_sender.clone(), Vec::new(), wait.clone());
        let mut body = match self.rng.u32(0..4) {
            0 => vec![Stmt::If(is_sender, send, wait)],
            1 => vec![Stmt::when(is_sender, send), waiting],
            _ => vec![waiting, Stmt::when(is_sender, send)],
        };
        body.extend(self.aftermath());
        body
    }

    /// Now and then, something that needs the lanes of a warp to have come together again.
    pub(super) fn aftermath(&mut self) -> Vec<Stmt> {
        let body = match self.rng.u32(0..8) {
            0 => self.whole_warp_operation(),
            1 => self.warp_exchange(),
            2 => self.lone_barrier(),
            _ => None,
        };
        body.unwrap_or_default()
    }

    /// One work-item raises a flag, and some of the others wait for it.
    pub(super) fn flag_wait(&mut self) -> Option<Vec<Stmt>> {
        let Team { rank, size, words } = self.team().filter(|_| self.loop_depth < 2)?;
        let sender = match self.one_in(2) {
            true => size.binary_imm(Sub, 1),
            false => word(self.rng.i64(0..self.group_size())).binary(URem, size),
        };
        let Signal { before, send, goal, receive } = self.signal(&words);
        let mut wait = [self.wait_for(&goal), receive].concat();
        if self.group_size() > 32 || self.one_in(2) {
            wait = vec![Stmt::when(self.is_among_few(), wait)];
        }
        Some([before, self.two_sides(rank.compare(IntCmp::Eq, sender), send, wait)].concat())
    }

    /// A barrier made by hand, among the first few work-items.
    pub(super) fn gathering(&mut self) -> Option<Vec<Stmt>> {
        let Team { rank, size, words } = self.team().filter(|_| self.loop_depth < 2)?;
        let (stride, most) = (self.pick(&[1, 1, 5, 16, 33]), self.rng.i64(2..7));
        let (takes_part, _, count) = spaced(rank, size, stride, most);
        let due = self.temporary(Type::I32);
        let mut body = vec![
            Stmt::Assign(due, Expr::from(due).binary(Add, count)),
            Stmt::Do(fetch_add(words.clone(), word(1))),
        ];
        body.extend(self.wait_for(&Goal { flag: words, target: due.into() }));
        body.push(self.absorb(due.into()));
        Some([vec![Stmt::when(takes_part, body)], self.aftermath()].concat())
    }

    /// A few work-items update a word in a set order.
    pub(super) fn take_turns(&mut self) -> Option<Vec<Stmt>> {
        let Team { rank, size, words } = self.team().filter(|_| self.loop_depth == 0)?;
        let (stride, most) = (self.pick(&[1, 1, 3, 13, 32]), self.rng.i64(2..6));
        let (takes_part, mut turn, count) = spaced(rank, size, stride, most);
        if !self.one_in(3) {
            turn = count.binary_imm(Sub, 1).binary(Sub, turn);
        }
        let (total, old) = (nth(&words, 1), self.temporary(Type::I32));
        let new = Expr::from(old)
            .binary_imm(Mul, 3)
            .binary(Add, self.value(Type::I32, Agreement::Item, 1));
        let mut body = self.wait_for(&Goal { flag: words.clone(), target: turn.clone() });
        body.extend([Stmt::Assign(old, total.clone().load(Type::I32)), total.store(new)]);
        body.extend(self.publish(words, turn.binary_imm(Add, 1)));
        let after = [self.aftermath(), vec![self.absorb(old.into())]].concat();
        Some([vec![Stmt::when(takes_part, body)], after].concat())
    }

    /// One lane of a warp polls for a work-item of the last warp, and tells the other lanes.
    pub(super) fn leader_polls(&mut self) -> Option<Vec<Stmt>> {
        let party = self.whole_warp().filter(|_| self.warps() > 1 && self.loop_depth < 2)?;
        let Team { rank, size, words } = self.group_team()?;
        let Signal { before, send, goal, receive } = self.signal(&words);
        let (seen, told, end) =
            (self.temporary(Type::I32), self.temporary(Type::I32), self.fresh_id());
        let is_leader = self.lane().compare_imm(IntCmp::Eq, 0);
        let is_reached = Expr::from(seen).compare(IntCmp::UGe, goal.target.clone());
        let answer = is_reached.clone().cast(CastOp::ZExt, Type::I32);
        let sync = Stmt::Do(party.apply(WarpOp::Sync, Type::VOID, &[]));

        let mut look = vec![self.poll(&goal, seen), self.acquire()];
        let tell = match self.rng.u32(0..4) {
            0 => party.apply(WarpOp::Shuffle, Type::I32, &[answer, word(0)]),
            1 => party.apply(WarpOp::Ballot, Type::I32, &[is_reached]),
            _ => {
                let note = self.warp_words(1);
                look.push(note.clone().store(answer));
                note.load(Type::I32)
            }
        };
        let trip = vec![
            Stmt::when(is_leader, look),
            sync.clone(),
            Stmt::Assign(told, tell),
            sync,
            Stmt::when(Expr::from(told).compare_imm(IntCmp::Ne, 0), vec![Stmt::Goto(end)]),
        ];
        let spin =
            if self.one_in(4) { self.with_watchdog(trip, end) } else { vec![Stmt::Loop(trip)] };
        let mut wait = [spin, vec![Stmt::Label(end)], receive].concat();
        wait.extend(self.whole_warp_shuffle()?);
        let mut arm = Vec::new();
        if self.one_in(2) {
            // The warp that waited goes on within one side of a branch at which others part.
            let (entrance, parts) = (self.fresh_id(), self.condition(Agreement::Item));
            wait.push(Stmt::Goto(entrance));
            let work = [vec![Stmt::Label(entrance)], self.store().unwrap_or_default()].concat();
            arm = [vec![Stmt::when(parts, work)], self.whole_warp_shuffle()?].concat();
        }

        let last = size.binary_imm(Sub, 1);
        let last_warp = last.clone().binary_imm(UDiv, self.warp_size.into());
        let waiting_warp = word(self.rng.i64(0..self.warps() - 1));
        let waits = (self.warp().compare(IntCmp::Eq, waiting_warp))
            .binary(And, self.warp().compare(IntCmp::Ne, last_warp));
        let sides = self.two_sides(rank.compare(IntCmp::Eq, last), send, Vec::new());
        Some([before, vec![Stmt::when(waits, wait)], arm, sides].concat())
    }

    /// Each group waits for the one before it, as a scan does.
    pub(super) fn follow_earlier_group(&mut self) -> Option<Vec<Stmt>> {
        if !self.in_kernel
            || self.block_depth > 0
            || self.departures.is_some()
            || self.groups() == 1
        {
            return None;
        }
        let (all, group) = (self.launch_words(2 * self.groups()), self.group_linear_id(Type::I32));
        let own = all.element(Type::I32, group.clone().binary_imm(Mul, 2));
        let send = self.signal(&own).send;
        let goal = Goal { flag: nth(&own, -2), target: word(1) };
        let wait =
            [self.wait_for(&goal), vec![self.absorb(nth(&own, -1).load(Type::I32))]].concat();
        let is_first = self.local_linear_id(Type::I32).compare_imm(IntCmp::Eq, 0);
        let waits = if self.one_in(2) { is_first.clone() } else { self.is_among_few() };
        let waiting = Stmt::when(group.compare_imm(IntCmp::Ne, 0).binary(And, waits), wait);
        Some([vec![waiting], self.aftermath(), vec![Stmt::when(is_first, send)]].concat())
    }
}

/// Picks every `stride`th member of a team, and at most `most`. Gives whether this one is picked,
/// its number among those, and their count.
fn spaced(rank: Expr, size: Expr, stride: i64, most: i64) -> (Expr, Expr, Expr) {
    let count = size.binary_imm(Add, stride - 1).binary_imm(UDiv, stride).binary_imm(UMin, most);
    let number = rank.clone().binary_imm(UDiv, stride);
    let is_picked = (rank.binary_imm(URem, stride).compare_imm(IntCmp::Eq, 0))
        .binary(And, number.clone().compare_imm(IntCmp::ULt, most));
    (is_picked, number, count)
}
