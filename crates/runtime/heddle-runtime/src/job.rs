//! A command that the pool's threads work on.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use crate::fault::guarded;
use crate::groups::Groups;
use crate::parallel::Parallel;
use crate::residents::Residents;
use crate::shares::Shares;
use crate::work::Kept;
use crate::{Event, Fault, Status, lock, now_ns, threads};

/// Ends a command with its result, and starts those that waited for it.
type End = fn(&Event, Result<(), Fault>);

pub(crate) struct Job {
    pub event: Event,
    end: End,
    schedule: Schedule,
    kept: Mutex<Kept>,
    /// The most threads that may work on it at once.
    pub seats: usize,
    /// How long one thread would take; very long if that is unknown.
    pub estimate_ns: u64,
    started: AtomicBool,
    all_claimed: AtomicBool,
    spent_ns: AtomicU64,
    fault: OnceLock<Fault>,
}

enum Schedule {
    Shares(Shares),
    Residents(Box<Residents>),
}

/// The seats and the estimate of a job.
fn measure(event: &Event, steps: &dyn Parallel) -> (usize, u64) {
    let allowed = event.position().options.max_threads.unwrap_or(usize::MAX);
    let seats = threads().min(allowed).min(steps.steps() as usize).max(1);
    (seats, steps.estimate_ns().unwrap_or(u64::MAX))
}

impl Job {
    pub fn of_steps(event: Event, steps: Box<dyn Parallel>, kept: Kept, end: End) -> Job {
        let (seats, estimate_ns) = measure(&event, &*steps);
        let schedule = Schedule::Shares(Shares::new(steps, seats as u64, estimate_ns));
        Job::new(event, schedule, kept, end, seats, estimate_ns)
    }

    pub fn of_waiting_groups(event: Event, groups: Groups, kept: Kept, end: End) -> Job {
        let (seats, estimate_ns) = measure(&event, &groups);
        let residents = Box::new(Residents::new(groups));
        Job::new(event, Schedule::Residents(residents), kept, end, seats, estimate_ns)
    }

    fn new(
        event: Event,
        schedule: Schedule,
        kept: Kept,
        end: End,
        seats: usize,
        estimate_ns: u64,
    ) -> Job {
        let (kept, (started, all_claimed, spent_ns, fault)) =
            (Mutex::new(kept), Default::default());
        Job {
            event,
            end,
            schedule,
            kept,
            seats,
            estimate_ns,
            started,
            all_claimed,
            spent_ns,
            fault,
        }
    }

    /// Whether it may be unable to end before another job has run.
    pub fn may_wait(&self) -> bool {
        matches!(self.schedule, Schedule::Residents(_))
    }

    /// Whether nothing is left but what its threads are running. A thread that leaves in the middle
    /// of a group can make this false again.
    pub fn is_exhausted(&self) -> bool {
        self.fault.get().is_some()
            || match &self.schedule {
                Schedule::Shares(_) => self.all_claimed.load(Relaxed),
                Schedule::Residents(residents) => residents.is_exhausted(),
            }
    }

    /// Works until nothing is left for this thread or `may_go_on` says no. From one job to the
    /// next, a `thread_number` tends to get the same steps.
    pub fn work(&self, thread_number: usize, mut may_go_on: impl FnMut() -> bool) {
        if !self.started.swap(true, Relaxed) {
            self.event.advance(Status::Running);
        }
        let mut may_go_on = || self.fault.get().is_none() && may_go_on();
        let start = now_ns();
        let result = guarded(|| match &self.schedule {
            Schedule::Shares(shares) => {
                if shares.work(thread_number, may_go_on)? {
                    self.all_claimed.store(true, Relaxed);
                }
                Ok(())
            }
            Schedule::Residents(residents) => residents.work(&mut may_go_on),
        });
        if let Err(fault) = result {
            _ = self.fault.set(fault);
        }
        self.spent_ns.fetch_add(now_ns() - start, Relaxed);
    }

    /// Ends the command. Every thread must have left it.
    pub fn finish(self) {
        let spent_ns = self.spent_ns.into_inner();
        match self.schedule {
            Schedule::Shares(Shares { ref steps, .. }) => steps.finish(spent_ns),
            Schedule::Residents(ref residents) => residents.groups.finish(spent_ns),
        }
        drop(self.schedule);
        drop(lock(&self.kept).take());
        (self.end)(&self.event, self.fault.into_inner().map_or(Ok(()), Err));
    }
}
