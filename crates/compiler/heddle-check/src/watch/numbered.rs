//! Follows a group's numbered barriers, to learn who arrived before each one opened.
//!
//! A work-item that only arrives may come again before those that wait have moved on. So the
//! arrivals are counted here just as the barrier counts them: first by warp, then by barrier.

use std::collections::VecDeque;
use std::ops::Range;

use heddle_ir::abi::NUMBERED_BARRIERS;

use super::order::{Order, Past};

/// Work-items that have arrived at a barrier which has not opened yet.
#[derive(Default)]
struct Party {
    past: Past,
    waiting: Vec<u32>,
    /// The count that they named.
    count: u32,
}

/// The lanes of one warp that have come for the same opening.
#[derive(Default)]
struct Gathering {
    lanes: u32,
    party: Party,
}

#[derive(Default)]
struct Barrier {
    /// For each warp, its gatherings that are not complete, oldest first.
    gatherings: Vec<VecDeque<Gathering>>,
    complete_warps: Vec<u32>,
    party: Party,
}

pub struct NumberedBarriers {
    size: u32,
    warp_size: u32,
    /// For each warp, the lanes that have not returned.
    alive: Vec<u32>,
    barriers: [Barrier; NUMBERED_BARRIERS as usize],
}

impl NumberedBarriers {
    pub fn new(size: u32, warp_size: u32) -> NumberedBarriers {
        let lanes = |first: u32| u32::MAX >> (32 - warp_size.min(size - first));
        let alive = (0..size).step_by(warp_size as usize).map(lanes).collect();
        NumberedBarriers { size, warp_size, alive, barriers: Default::default() }
    }

    pub fn arrive(&mut self, item: u32, number: u32, count: u32, waits: bool, order: &mut Order) {
        let number = (number % NUMBERED_BARRIERS) as usize;
        let (warp, lane) = (item / self.warp_size, 1 << (item % self.warp_size));
        let all_gatherings = &mut self.barriers[number].gatherings;
        all_gatherings.resize_with(self.alive.len(), VecDeque::new);
        let gatherings = &mut all_gatherings[warp as usize];
        let next = gatherings.iter().take_while(|gathering| gathering.lanes & lane != 0).count();
        if next == gatherings.len() {
            gatherings.push_back(Gathering::default());
        }
        let Gathering { lanes, party } = &mut gatherings[next];
        *lanes |= lane;
        party.count = count;
        if waits {
            party.waiting.push(item);
        }
        order.contribute(item, &mut party.past);
        self.advance(number, warp, order);
    }

    pub fn exit(&mut self, item: u32, order: &mut Order) {
        let warp = item / self.warp_size;
        self.alive[warp as usize] &= !(1 << (item % self.warp_size));
        (0..self.barriers.len()).for_each(|number| self.advance(number, warp, order));
    }

    /// Counts the warp for each gathering that all its lanes have joined.
    fn advance(&mut self, number: usize, warp: u32, order: &mut Order) {
        let alive = self.alive[warp as usize];
        loop {
            self.open_if_full(number, order);
            let barrier = &mut self.barriers[number];
            let Some(gatherings) = barrier.gatherings.get_mut(warp as usize) else { return };
            if gatherings.front().is_none_or(|oldest| alive & !oldest.lanes != 0) {
                return;
            }
            let Gathering { party, .. } = gatherings.pop_front().unwrap_or_default();
            barrier.party.past.join(&party.past);
            barrier.party.waiting.extend(party.waiting);
            barrier.party.count = party.count;
            barrier.complete_warps.push(warp);
        }
    }

    fn open_if_full(&mut self, number: usize, order: &mut Order) {
        let barrier = &mut self.barriers[number];
        if barrier.complete_warps.is_empty() {
            return;
        }
        let all_warps = 0..self.alive.len() as u32;
        let has_come =
            |warp| self.alive[warp as usize] == 0 || barrier.complete_warps.contains(&warp);
        let warps = match barrier.party.count {
            0 if all_warps.clone().all(has_come) => all_warps.collect(),
            count @ 1.. if barrier.complete_warps.len() as u32 * self.warp_size >= count => {
                barrier.complete_warps.clone()
            }
            _ => return,
        };
        barrier.complete_warps.clear();
        let mut party = std::mem::take(&mut barrier.party);
        // Lanes that have returned count as arrived.
        for warp in warps {
            for item in self.items_of(warp) {
                if self.alive[warp as usize] >> (item % self.warp_size) & 1 == 0 {
                    order.contribute(item, &mut party.past);
                }
            }
        }
        order.follow(&party.waiting, party.past);
    }

    fn items_of(&self, warp: u32) -> Range<u32> {
        warp * self.warp_size..self.size.min((warp + 1) * self.warp_size)
    }
}
