//! Decides which lanes of a warp meet, and carries out their operations.
//!
//! Where the lanes that "happen to run together" matter, they are as many as can be: those that
//! have come least far go first, so lanes that parted join again where their paths do.

use heddle_ir::{Flags, Meeting, Product, WarpOp};

use crate::arithmetic::binary;
use crate::float::fused_multiply_add;
use crate::order::Clock;
use crate::thread::{Pause, Thread};
use crate::{Bits, Error};

pub struct Lane<'a> {
    pub thread: Thread<'a>,
    pub pause: Option<Pause>,
    turns_waited: u32,
}

impl<'a> Lane<'a> {
    pub fn new(thread: Thread<'a>) -> Lane<'a> {
        Lane { thread, pause: None, turns_waited: 0 }
    }

    pub fn is_alive(&self) -> bool {
        self.pause != Some(Pause::Done)
    }

    pub fn can_run(&self) -> bool {
        matches!(self.pause, None | Some(Pause::Polling))
    }

    pub fn take_turn(&mut self) -> Result<(), Error> {
        if self.can_run() {
            self.pause = Some(self.thread.run()?);
            self.turns_waited = 0;
        }
        Ok(())
    }

    /// Ends the wait at the current instruction.
    pub fn pass(&mut self, result: Option<Bits>) {
        self.thread.complete(result.as_slice());
        self.pause = None;
    }

    pub fn tell(&mut self, clock: &mut Clock) {
        self.thread.view.iter_mut().for_each(|view| view.tell(clock));
    }

    pub fn learn(&mut self, clock: &Clock) {
        self.thread.view.iter_mut().for_each(|view| view.learn(clock));
    }

    fn waits_for_nobody(&self) -> bool {
        matches!(self.pause, Some(Pause::Lockstep | Pause::Warp(_, Meeting::Active)))
    }
}

/// A set of lanes, one bit each.
type LaneSet = u32;

fn select<'a>(warp: &[Lane<'a>], test: impl Fn(&Lane<'a>) -> bool) -> LaneSet {
    warp.iter().rev().fold(0, |set, lane| set << 1 | LaneSet::from(test(lane)))
}

fn members(set: LaneSet) -> impl Iterator<Item = usize> {
    (0..LaneSet::BITS as usize).filter(move |lane| set >> lane & 1 != 0)
}

pub fn release_meetings(warp: &mut [Lane], warp_size: u32, patience: u32) -> Result<(), Error> {
    for index in 0..warp.len() {
        if let Some(party) = complete_party(warp, index) {
            meet(warp, party, warp_size)?;
        }
    }

    let someone_polls = warp.iter().any(|lane| lane.pause == Some(Pause::Polling));
    warp.iter_mut().for_each(|lane| lane.turns_waited += u32::from(someone_polls));
    let waiting = || warp.iter().filter(|lane| lane.waits_for_nobody());
    let Some(earliest) = waiting().map(|lane| lane.thread.progress()).min() else { return Ok(()) };
    let chosen = match waiting().find(|lane| lane.turns_waited >= patience) {
        Some(impatient) => impatient.thread.progress(),
        None if select(warp, |lane| lane.can_run() && lane.thread.progress() <= earliest) != 0 => {
            return Ok(());
        }
        None => earliest,
    };
    let party = select(warp, |lane| lane.waits_for_nobody() && lane.thread.progress() == chosen);
    meet(warp, party, warp_size)
}

/// The lanes that this one waits for, if all of them have arrived.
fn complete_party(warp: &[Lane], index: usize) -> Option<LaneSet> {
    let lane = &warp[index];
    let Some(Pause::Warp(_, meeting)) = lane.pause else { return None };
    let alive = select(warp, Lane::is_alive);
    let named = |lane: &Lane| lane.thread.operand(0) as LaneSet & alive;
    let (wanted, arrived) = match meeting {
        Meeting::Active => return None,
        Meeting::Converged => {
            let is_here = |other: &Lane| other.thread.stands_with(&lane.thread);
            (alive, select(warp, |other| other.pause == lane.pause && is_here(other)))
        }
        Meeting::Named => {
            let agrees = |other: &Lane| other.pause == lane.pause && named(other) == named(lane);
            (named(lane) | 1 << index, select(warp, agrees))
        }
    };
    (wanted & !arrived == 0).then_some(wanted)
}

fn meet(warp: &mut [Lane], party: LaneSet, warp_size: u32) -> Result<(), Error> {
    let results: Vec<_> =
        members(party).map(|lane| outcome(warp, party, lane, warp_size)).collect();
    let is_whole = party == select(warp, Lane::is_alive);
    let orders = |lane: &Lane| match lane.pause {
        Some(Pause::Lockstep) => is_whole,
        pause => matches!(pause, Some(Pause::Warp(WarpOp::Sync, _))),
    };
    let mut past = Clock::default();
    let ordered = party & select(warp, orders);
    let returned = if is_whole && ordered != 0 { select(warp, |lane| !lane.is_alive()) } else { 0 };
    members(ordered | returned).for_each(|lane| warp[lane].tell(&mut past));
    members(ordered).for_each(|lane| warp[lane].learn(&past));
    for (index, result) in members(party).zip(results) {
        let lane = &mut warp[index];
        if lane.pause.take() == Some(Pause::Lockstep) {
            lane.thread.step()?;
        } else {
            lane.pass(result);
        }
    }
    Ok(())
}

/// What a meeting gives one lane.
fn outcome(warp: &[Lane], party: LaneSet, index: usize, warp_size: u32) -> Option<Bits> {
    let Some(Pause::Warp(op, _)) = warp[index].pause else { return None };
    let asking = &warp[index].thread;
    let mut taking_part = members(party & asking.operand(0) as LaneSet);
    let value = |lane: usize| warp[lane].thread.operand(1);
    match op {
        WarpOp::Sync => None,
        WarpOp::Shuffle => {
            let source = (asking.operand(2) as u32 % warp_size) as usize;
            taking_part.find(|&lane| lane == source).map(value)
        }
        WarpOp::Ballot => Some(taking_part.map(|lane| value(lane) << lane).sum()),
        WarpOp::Match => {
            Some(taking_part.map(|lane| Bits::from(value(lane) == value(index)) << lane).sum())
        }
        WarpOp::Reduce(op) => {
            let first = value(taking_part.next()?);
            let combine =
                |all, lane| binary(op, Flags::empty(), asking.current().ty, all, value(lane));
            taking_part.try_fold(first, combine)
        }
        WarpOp::Product(product, sum) => (taking_part.count() == Product::LANES)
            .then(|| add_terms(warp, product, usize::from(sum) * Product::LANES + index)),
    }
}

/// The new sum at one place of a product.
fn add_terms(warp: &[Lane], product: Product, sum: usize) -> Bits {
    let element = |matrix: usize, place: usize| {
        let first = 1 + product.elements()[..matrix].iter().sum::<usize>();
        warp[place % Product::LANES].thread.operand(first + place / Product::LANES)
    };
    let ty = warp[0].thread.current().ty;
    (0..product.terms()).fold(element(2, sum), |total, term| {
        let [a, b] =
            [0, 1].map(|matrix| element(matrix, product.factors()[matrix].place(sum, term)));
        fused_multiply_add(ty, a, b, total)
    })
}
