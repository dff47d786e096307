//! Shares the steps of one command among the threads that work on it.
//!
//! The steps are cut into one *share* per thread. A thread claims chunks of its own share in
//! ascending order, and then of the others'. So from one launch to the next a thread tends to get
//! the same steps, whose data its caches still hold. Chunks shrink as a share runs out, which
//! keeps threads level when steps differ in cost.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use crate::work::{Kept, Parallel, guarded};
use crate::{Event, Fault, Status, lock, now_ns, threads};

/// A chunk takes this fraction of what is left of its share.
const CHUNK_DIVISOR: u64 = 8;
/// A chunk should take long enough for the claim not to count.
const LEAST_CHUNK_NS: u64 = 1_500;
/// The most steps in a chunk, so that a fork or an exit does not wait long for it.
const MOST_CHUNK_STEPS: u64 = 1024;

pub(crate) struct Job {
    pub event: Event,
    steps: Box<dyn Parallel>,
    kept: Mutex<Kept>,
    shares: Box<[Share]>,
    /// The least and the most steps in a chunk.
    chunk: (u64, u64),
    /// The most threads that may work on it at once.
    pub seats: usize,
    /// How long one thread would take; very long if that is unknown.
    pub estimate_ns: u64,
    started: AtomicBool,
    spent_ns: AtomicU64,
    fault: OnceLock<Fault>,
}

/// Has cache lines to itself, so that threads in their own shares do not disturb each other.
#[repr(align(128))]
struct Share {
    next: AtomicU64,
    end: u64,
}

impl Job {
    pub fn new(event: Event, steps: Box<dyn Parallel>, kept: Kept) -> Job {
        let (count, ordered) = (steps.steps(), steps.is_ordered());
        let allowed = event.place().options.max_threads.unwrap_or(usize::MAX);
        let seats = threads().min(allowed).min(count as usize).max(1);
        let estimate_ns = steps.estimate_ns().unwrap_or(u64::MAX);

        let parts = if ordered { 1 } else { seats as u64 };
        let bound = |part: u64| count / parts * part + part.min(count % parts);
        let share = |part| Share { next: bound(part).into(), end: bound(part + 1) };
        let least = (count.saturating_mul(LEAST_CHUNK_NS) / estimate_ns.max(1)).max(1);
        Job {
            event,
            steps,
            kept: Mutex::new(kept),
            shares: (0..parts).map(share).collect(),
            chunk: if ordered { (1, 1) } else { (least, least.max(MOST_CHUNK_STEPS)) },
            seats,
            estimate_ns,
            started: false.into(),
            spent_ns: 0.into(),
            fault: OnceLock::new(),
        }
    }

    /// Runs chunks, starting in the share that `home` picks, until none is left or `may_go_on` says
    /// no. Returns whether none is left.
    pub fn work(&self, home: usize, mut may_go_on: impl FnMut() -> bool) -> bool {
        if !self.started.swap(true, Relaxed) {
            self.event.advance(Status::Running);
        }
        let (before, after) = self.shares.split_at(home % self.shares.len());
        let mut shares = after.iter().chain(before).peekable();
        let mut claim = || {
            while self.fault.get().is_none() && may_go_on() {
                match self.claim(shares.peek()?) {
                    Some(chunk) => return Some(chunk),
                    None => shares.next(),
                };
            }
            None
        };
        let start = now_ns();
        if let Err(fault) = guarded(|| self.steps.run(&mut claim)) {
            _ = self.fault.set(fault);
        }
        self.spent_ns.fetch_add(now_ns() - start, Relaxed);
        shares.peek().is_none() || self.fault.get().is_some()
    }

    fn claim(&self, share: &Share) -> Option<Range<u64>> {
        let end_of = |start: u64| {
            let size = ((share.end - start) / CHUNK_DIVISOR).clamp(self.chunk.0, self.chunk.1);
            share.end.min(start + size)
        };
        let advance = |next| (next < share.end).then(|| end_of(next));
        let start = share.next.fetch_update(Relaxed, Relaxed, advance).ok()?;
        Some(start..end_of(start))
    }

    /// Ends the command. Every thread must have left it.
    pub fn finish(self) {
        self.steps.finish(self.spent_ns.into_inner());
        drop(self.steps);
        drop(lock(&self.kept).take());
        self.event.end(self.fault.into_inner().map_or(Ok(()), Err));
    }
}
