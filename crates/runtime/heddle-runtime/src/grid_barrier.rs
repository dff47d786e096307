//! The barrier for all groups of a cooperative launch.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::lock;

pub(crate) struct GridBarrier {
    counts: Mutex<Counts>,
    /// How often it has opened.
    round: AtomicU64,
}

struct Counts {
    /// The groups that have not ended.
    expected: u64,
    arrived: u64,
}

impl GridBarrier {
    pub fn new(groups: u64) -> GridBarrier {
        GridBarrier { counts: Mutex::new(Counts { expected: groups, arrived: 0 }), round: 0.into() }
    }

    /// Counts a group in, and calls `wait` until every group that has not ended has arrived.
    pub fn cross(&self, mut wait: impl FnMut()) {
        let round = self.round.load(Ordering::Acquire);
        self.count(|counts| counts.arrived += 1);
        while self.round.load(Ordering::Acquire) == round {
            wait();
        }
    }

    /// Notes that a group has ended.
    pub fn leave(&self) {
        self.count(|counts| counts.expected -= 1);
    }

    fn count(&self, change: impl FnOnce(&mut Counts)) {
        let mut counts = lock(&self.counts);
        change(&mut counts);
        if counts.arrived == counts.expected {
            counts.arrived = 0;
            self.round.fetch_add(1, Ordering::Release);
        }
    }
}
