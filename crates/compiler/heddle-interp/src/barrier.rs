//! Counts the warps that arrive at a group's barriers, and opens the barriers.
//!
//! `Op::Barrier` is number zero without a count, so it pairs with numbered arrivals there.

use heddle_ir::abi::NUMBERED_BARRIERS;
use heddle_ir::{Arrival, Op};

use crate::Error;
use crate::order::Clock;
use crate::thread::Pause;
use crate::warp::Lane;

/// The arrivals at one barrier since it last opened.
#[derive(Default)]
struct Arrivals {
    warps: Vec<usize>,
    count: Option<u32>,
    /// Whether a warp gave no count, and so waits for all that have not returned.
    wants_all: bool,
    /// Whether a warp came by `Op::NumberedBarrier`.
    is_numbered: bool,
    past: Clock,
}

pub struct Barriers {
    warp_size: usize,
    arrivals: [Arrivals; NUMBERED_BARRIERS as usize],
}

/// What a lane asks of the barrier that it stands before.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Request {
    number: u32,
    count: u32,
    arrival: Arrival,
}

impl Request {
    fn of(lane: &Lane) -> Request {
        let operand = |index| lane.thread.operand(index) as u32;
        match lane.thread.current().op {
            Op::NumberedBarrier(arrival) => {
                Request { number: operand(0), count: operand(1), arrival }
            }
            _ => Request { number: 0, count: 0, arrival: Arrival { waits: true, aligned: true } },
        }
    }
}

impl Barriers {
    pub fn new(warp_size: u32) -> Barriers {
        Barriers { warp_size: warp_size as usize, arrivals: Default::default() }
    }

    /// Lets each warp arrive whose lanes have all come, and lets those pass that may.
    pub fn release(&mut self, lanes: &mut [Lane]) -> Result<(), Error> {
        for index in 0..lanes.len().div_ceil(self.warp_size) {
            let end = lanes.len().min((index + 1) * self.warp_size);
            if let Some(number) = self.arrive(index, &mut lanes[index * self.warp_size..end])? {
                self.open_if_full(number, lanes)?;
            }
        }
        // The last warp that a barrier waited for may have returned instead.
        (0..NUMBERED_BARRIERS).try_for_each(|number| self.open_if_full(number, lanes))
    }

    /// Gives the number of the barrier that the warp arrives at, if it does.
    fn arrive(&mut self, index: usize, warp: &mut [Lane]) -> Result<Option<u32>, Error> {
        let alive = || warp.iter().filter(|lane| lane.is_alive());
        let Some(first) = alive().next() else { return Ok(None) };
        if alive().any(|lane| lane.pause != Some(Pause::Barrier)) {
            return Ok(None);
        }
        let Request { number, count, .. } = Request::of(first);
        for lane in alive() {
            let request = Request::of(lane);
            let is_astray = request.arrival.aligned && !lane.thread.stands_with(&first.thread);
            if is_astray || (request.number, request.count) != (number, count) {
                return Err(Error::DivergentBarrier);
            }
        }

        let bad = Error::BadBarrier { number, count };
        let Some(arrivals) = self.arrivals.get_mut(number as usize) else { return Err(bad) };
        if count == 0 {
            arrivals.wants_all = true;
        } else if !(count as usize).is_multiple_of(self.warp_size)
            || *arrivals.count.get_or_insert(count) != count
        {
            return Err(bad);
        }
        arrivals.warps.push(index);
        arrivals.is_numbered |= first.thread.current().op != Op::Barrier;

        for lane in warp.iter_mut().filter(|lane| lane.is_alive()) {
            lane.tell(&mut arrivals.past);
            if Request::of(lane).arrival.waits {
                lane.pause = Some(Pause::Arrived(number));
            } else {
                lane.pass(None);
            }
        }
        Ok(Some(number))
    }

    fn open_if_full(&mut self, number: u32, lanes: &mut [Lane]) -> Result<(), Error> {
        let arrivals = &mut self.arrivals[number as usize];
        let arrived = (arrivals.warps.len() * self.warp_size) as u32;
        let is_missing = |(index, warp): (usize, &[Lane])| {
            !arrivals.warps.contains(&index) && warp.iter().any(Lane::is_alive)
        };
        let has_all = || !lanes.chunks(self.warp_size).enumerate().any(is_missing);
        if arrivals.count != Some(arrived) && !(arrivals.wants_all && has_all()) {
            return Ok(());
        }

        let mut arrivals = std::mem::take(arrivals);
        if arrivals.wants_all {
            // The barrier also waited for these lanes to return, so it orders their accesses too.
            let returned = lanes.iter_mut().filter(|lane| !lane.is_alive());
            returned.for_each(|lane| lane.tell(&mut arrivals.past));
        }
        let stays = |lane: &Lane| lane.pause == Some(Pause::Arrived(number));
        let staying = || lanes.iter().filter(|lane| stays(lane));
        let mut pairs = staying().zip(staying().skip(1));
        if !arrivals.is_numbered && pairs.any(|(a, b)| !a.thread.stands_with(&b.thread)) {
            return Err(Error::DivergentBarrier);
        }
        for lane in lanes.iter_mut().filter(|lane| stays(lane)) {
            lane.learn(&arrivals.past);
            lane.pass(None);
        }
        Ok(())
    }
}
