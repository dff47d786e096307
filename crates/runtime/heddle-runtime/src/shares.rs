//! Shares steps that never wait among the threads that work on them.
//!
//! The steps are cut into one *share* per thread. A thread claims chunks of its own share in
//! ascending order, and then of the others'. So from one launch to the next a thread tends to get
//! the same steps, whose data its caches still hold. Chunks shrink as a share runs out, which
//! keeps threads level when steps differ in cost.
//!
//! A long launch is shared out like this one *wave* after another. A GPU starts its blocks in order,
//! a few thousand at a time, and there are programs that count on that without saying so.

use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{AcqRel, Acquire};

use crate::Fault;
use crate::parallel::Parallel;

/// A chunk takes this fraction of what is left of its share.
const CHUNK_DIVISOR: u64 = 8;
/// A chunk should take long enough that claiming costs little beside it.
const LEAST_CHUNK_NS: u64 = 1_500;
/// The most steps in a chunk, so that a fork or an exit does not wait long for it.
const MOST_CHUNK_STEPS: u64 = 1024;
/// A wave has at least this many steps, and this many chunks for each thread.
const LEAST_WAVE_STEPS: u64 = 4096;
const LEAST_CHUNKS_PER_SHARE: u64 = 64;
const MOST_WAVES: u64 = 64;

pub(crate) struct Shares {
    pub steps: Box<dyn Parallel>,
    /// In ascending order, with `parts` to a wave.
    shares: Box<[Share]>,
    parts: usize,
    /// The least and the most steps in a chunk.
    chunk: (u64, u64),
}

/// Has cache lines to itself, so that threads in their own shares do not disturb each other.
#[repr(align(128))]
struct Share {
    next: AtomicU64,
    end: u64,
}

impl Shares {
    pub fn new(steps: Box<dyn Parallel>, parts: u64, estimate_ns: u64) -> Shares {
        let count = steps.steps();
        let least = (count.saturating_mul(LEAST_CHUNK_NS) / estimate_ns.max(1)).max(1);
        let chunk = (least, least.max(MOST_CHUNK_STEPS));
        let least_wave = LEAST_WAVE_STEPS.max(least.saturating_mul(LEAST_CHUNKS_PER_SHARE * parts));
        // A power of two rarely changes with the estimate, so threads keep their steps.
        let all = parts << (count / least_wave).clamp(1, MOST_WAVES).ilog2();
        let bound = |index: u64| count / all * index + index.min(count % all);
        let share = |index| Share { next: bound(index).into(), end: bound(index + 1) };
        Shares { steps, shares: (0..all).map(share).collect(), parts: parts as usize, chunk }
    }

    /// Runs chunks, starting in the thread's own share, until none is left or `may_go_on` says
    /// no. Returns whether none is left.
    pub fn work(
        &self,
        thread_number: usize,
        mut may_go_on: impl FnMut() -> bool,
    ) -> Result<bool, Fault> {
        let waves =
            self.shares.chunks(self.parts).map(|wave| wave.split_at(thread_number % self.parts));
        let mut shares = waves.flat_map(|(before, after)| after.iter().chain(before)).peekable();
        let mut claim = || {
            while may_go_on() {
                match self.claim(shares.peek()?) {
                    Some(chunk) => return Some(chunk),
                    None => shares.next(),
                };
            }
            None
        };
        self.steps.run(&mut claim)?;
        Ok(shares.peek().is_none())
    }

    fn claim(&self, share: &Share) -> Option<Range<u64>> {
        let end_of = |start: u64| {
            let size = ((share.end - start) / CHUNK_DIVISOR).clamp(self.chunk.0, self.chunk.1);
            share.end.min(start + size)
        };
        let advance = |next| (next < share.end).then(|| end_of(next));
        // A thread that moves on to the next wave must see what was written before these claims.
        let start = share.next.fetch_update(AcqRel, Acquire, advance).ok()?;
        Some(start..end_of(start))
    }
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, Mutex};

    use super::*;

    struct Recorded(Arc<Mutex<Vec<u64>>>);

    impl Parallel for Recorded {
        fn steps(&self) -> u64 {
            100_003
        }

        fn estimate_ns(&self) -> Option<u64> {
            None
        }

        fn run(&self, claim: &mut dyn FnMut() -> Option<Range<u64>>) -> Result<(), Fault> {
            self.0.lock().unwrap().extend(std::iter::from_fn(claim).flatten());
            Ok(())
        }
    }

    #[test]
    fn each_step_is_claimed_once_and_none_far_out_of_order() {
        let order = Arc::default();
        let shares = Shares::new(Box::new(Recorded(Arc::clone(&order))), 3, 1_000_000_000);
        assert!(shares.work(2, || true).unwrap());
        let mut order = order.lock().unwrap().clone();
        assert!((0..).zip(&order).all(|(turn, step)| step.abs_diff(turn) < 2 * LEAST_WAVE_STEPS));
        order.sort();
        assert!(order.into_iter().eq(0..100_003));
    }
}
