//! The worker threads.
//!
//! There is one worker for each CPU, but a host thread that waits for a command works on it too.
//! The last worker, the *reserve*, therefore stands in for the host: it is woken only when work
//! has gone on for a while with no host helping, and it sleeps as soon as one does. Otherwise
//! there would be more busy threads than CPUs just when latency matters most.
//!
//! A job that may wait can be waiting for any other. So its threads leave it whenever another has
//! none, and it goes to the back of the line.
//!
//! Threads join and leave a job under the pool's lock. That shows them what was written before the
//! job, and shows the last to leave, who ends the command, what all the others wrote.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread::{self, Thread};

use crate::job::Job;
use crate::machine::spin_until;
use crate::{Event, lock, now_ns, process, threads};

/// How long an idle thread spins before it sleeps.
const SPIN_NS: u64 = 200_000;
/// Work that lasts this long is worth waking the reserve for.
const RESERVE_AFTER_NS: u64 = 300_000;
/// How long a host is given to get from submitting a command to waiting for it.
const HOST_GRACE_NS: u64 = 15_000;
/// How long a thread stays with a job that may wait, while another job has no thread.
const TURN_NS: u64 = 50_000;
/// A wake takes microseconds, so on a large machine the woken workers wake the rest.
const WAKES_PER_THREAD: usize = 2;

static POOL: Mutex<Pool> = Mutex::new(Pool { jobs: Vec::new(), workers: Vec::new(), since_ns: 0 });
/// Counts published jobs, for threads that spin.
static PUBLISHED: AtomicU64 = AtomicU64::new(0);
/// The threads that are running a job or ending it. Each releases its accesses to `pause`.
static BUSY: AtomicUsize = AtomicUsize::new(0);
/// The host threads in `help_until_ended`.
static HELPERS: AtomicUsize = AtomicUsize::new(0);
/// The jobs that need a thread and have none.
static UNATTENDED: AtomicUsize = AtomicUsize::new(0);
/// Makes workers leave their jobs at the end of a chunk or a slice.
static PAUSED: AtomicBool = AtomicBool::new(false);

pub(crate) struct Pool {
    /// In the order in which they came to need a thread.
    jobs: Vec<OpenJob>,
    /// Those that have been needed so far.
    workers: Vec<Worker>,
    /// When the pool last went from idle to having work.
    since_ns: u64,
}

struct OpenJob {
    job: Arc<Job>,
    /// The threads that are working on it.
    seated: usize,
    /// What `Job::is_exhausted` said when a thread last left.
    exhausted: bool,
}

struct Worker {
    thread: Thread,
    asleep: bool,
}

impl OpenJob {
    fn free_seats(&self) -> usize {
        if self.exhausted { 0 } else { self.job.seats - self.seated }
    }
}

impl Pool {
    /// Takes a seat in the first `wanted` job that has no thread, or else that has a free seat.
    fn join(&mut self, wanted: impl Fn(&Job) -> bool) -> Option<Arc<Job>> {
        let is_open = |entry: &OpenJob| entry.free_seats() > 0 && wanted(&entry.job);
        let mut index = None;
        if UNATTENDED.load(Relaxed) > 0 {
            index = self.jobs.iter().position(|entry| entry.seated == 0 && is_open(entry));
        }
        let index = index.or_else(|| self.jobs.iter().position(is_open))?;
        let entry = &mut self.jobs[index];
        if entry.seated == 0 {
            UNATTENDED.fetch_sub(1, Relaxed);
        }
        entry.seated += 1;
        BUSY.fetch_add(1, Relaxed);
        Some(entry.job.clone())
    }

    /// Gives up a seat. Returns the job if it is now for the caller to end.
    fn leave(&mut self, job: Arc<Job>) -> Option<Job> {
        let index = self.jobs.iter().position(|entry| Arc::ptr_eq(&entry.job, &job))?;
        drop(job);
        let entry = &mut self.jobs[index];
        entry.seated -= 1;
        entry.exhausted = entry.job.is_exhausted();
        if entry.exhausted {
            return (entry.seated == 0).then(|| Arc::into_inner(self.jobs.remove(index).job))?;
        }
        if entry.seated == 0 {
            UNATTENDED.fetch_add(1, Relaxed);
            self.jobs[index..].rotate_left(1);
        }
        if !PAUSED.load(Relaxed) {
            self.offer_jobs();
        }
        None
    }

    /// Tells the threads that sleep and those that spin of a free seat.
    fn offer_jobs(&mut self) {
        PUBLISHED.fetch_add(1, Relaxed);
        self.staff_as_usual();
    }

    /// Wakes at most `wakes` of the first `limit` workers, until there is one awake for each seat.
    fn staff(&mut self, limit: usize, wakes: usize) {
        let seats = self.jobs.iter().take(limit).map(|entry| entry.job.seats).sum::<usize>();
        for _ in 0..wakes {
            let is_missing = |&index: &usize| self.workers.get(index).is_none_or(|w| w.asleep);
            let Some(index) = (0..seats.min(limit)).find(is_missing) else { return };
            if let Some(worker) = self.workers.get_mut(index) {
                worker.asleep = false;
                worker.thread.unpark();
            } else if let Ok(thread) =
                process::spawn(format!("heddle-{index}"), move || serve(index))
            {
                // If no thread can be started, the other workers and the waiting host do the work.
                self.workers.push(Worker { thread, asleep: false });
            }
        }
    }

    /// Staffs the jobs, counting on a host's help unless several commands can run side by side.
    fn staff_as_usual(&mut self) {
        let expects_host = self.jobs.len() == 1 && threads() > 1;
        self.staff(threads() - usize::from(expects_host), WAKES_PER_THREAD);
    }

    /// Forgets the threads that a child process does not have.
    pub fn forget_threads(&mut self) {
        self.workers.clear();
        HELPERS.store(0, Relaxed);
        BUSY.store(0, Relaxed);
    }

    pub fn resume(&mut self) {
        PAUSED.store(false, Relaxed);
        self.offer_jobs();
    }
}

/// Offers a job to the workers and to the hosts that wait.
pub(crate) fn publish(job: Job) {
    let mut pool = lock(&POOL);
    if pool.jobs.is_empty() && BUSY.load(Relaxed) == 0 {
        pool.since_ns = now_ns();
    }
    pool.jobs.push(OpenJob { job: Arc::new(job), seated: 0, exhausted: false });
    UNATTENDED.fetch_add(1, Relaxed);
    pool.staff_as_usual();
    drop(pool);
    PUBLISHED.fetch_add(1, Relaxed);
}

/// Stops the workers at the ends of their chunks or slices, waiting at most `limit_ns` for that.
pub(crate) fn pause(limit_ns: u64) {
    let pool = hold();
    PAUSED.store(true, Relaxed);
    drop(pool);
    spin_until(limit_ns, || BUSY.load(Acquire) == 0);
}

pub(crate) fn hold() -> MutexGuard<'static, Pool> {
    lock(&POOL)
}

/// Works on a job in which the caller has a seat, and ends it if the caller is the last to leave.
fn work_on(job: Arc<Job>, thread_number: usize, mut may_go_on: impl FnMut() -> bool) {
    if job.may_wait() {
        let turn_ends_ns = now_ns() + TURN_NS;
        job.work(thread_number, || {
            may_go_on() && (UNATTENDED.load(Relaxed) == 0 || now_ns() < turn_ends_ns)
        });
    } else {
        job.work(thread_number, may_go_on);
    }
    let finished = lock(&POOL).leave(job);
    if let Some(job) = finished {
        job.finish();
    }
    BUSY.fetch_sub(1, Release);
}

/// Works on the commands that `event` needs, until it ends or there has been nothing to do for a
/// while. Other commands are left alone: one of them might run for long, or wait for this thread.
pub(crate) fn help_until_ended(event: &Event) {
    HELPERS.fetch_add(1, Relaxed);
    // While the process exits there are no workers, so all that remains falls to the host.
    let exiting = process::is_exiting();
    let may_go_on = || if exiting { !event.has_ended() } else { !PAUSED.load(Relaxed) };
    while !event.has_ended() {
        let seen = PUBLISHED.load(Relaxed);
        let job = lock(&POOL).join(|job| may_go_on() && (exiting || event.needs(&job.event)));
        if let Some(job) = job {
            work_on(job, threads() - 1, may_go_on);
            continue;
        }
        let has_news = || event.has_ended() || PUBLISHED.load(Relaxed) != seen;
        let has_cpu = BUSY.load(Relaxed) < threads();
        if !(has_cpu && spin_until(SPIN_NS, has_news)) {
            break;
        }
    }
    HELPERS.fetch_sub(1, Relaxed);
}

/// A worker's life.
fn serve(index: usize) {
    let is_reserve = index == threads() - 1;
    let mut sleep_at_ns = now_ns() + SPIN_NS;
    loop {
        let seen = PUBLISHED.load(Relaxed);
        let mut pool = lock(&POOL);
        // The reserve leaves a lone job to the host, and to the workers that are awake anyway.
        let gives_way = is_reserve && index > 0 && HELPERS.load(Relaxed) > 0;
        let may_join = !(PAUSED.load(Relaxed) || gives_way && pool.jobs.len() == 1);
        if let Some(job) = pool.join(|_| may_join) {
            pool.staff_as_usual();
            let mut lookout = Lookout::new(&pool, &job, is_reserve);
            drop(pool);
            work_on(job, index, || lookout.between_chunks());
            sleep_at_ns = now_ns() + SPIN_NS;
        } else if let Some(spin_ns) = sleep_at_ns.checked_sub(now_ns()) {
            drop(pool);
            let has_news = || PUBLISHED.load(Relaxed) != seen;
            let is_unwanted =
                || is_reserve && (HELPERS.load(Relaxed) > 0 || BUSY.load(Relaxed) == 0);
            spin_until(spin_ns, || has_news() || is_unwanted());
            if !has_news() {
                sleep_at_ns = 0;
            }
        } else {
            pool.workers[index].asleep = true;
            drop(pool);
            while lock(&POOL).workers[index].asleep {
                thread::park();
            }
            sleep_at_ns = now_ns() + SPIN_NS;
        }
    }
}

/// A busy worker's lookout for the moment to wake the reserve.
struct Lookout {
    /// `None` if there is nothing more to look out for.
    due_ns: Option<u64>,
}

impl Lookout {
    fn new(pool: &Pool, job: &Job, is_reserve: bool) -> Lookout {
        let reserve_is_awake = pool.workers.get(threads() - 1).is_some_and(|worker| !worker.asleep);
        let is_needed = !is_reserve && !reserve_is_awake && job.seats == threads();
        let due_ns = (pool.since_ns + RESERVE_AFTER_NS).saturating_sub(job.estimate_ns);
        Lookout { due_ns: is_needed.then_some(due_ns) }
    }

    /// Says whether the worker may go on.
    fn between_chunks(&mut self) -> bool {
        let host_helps = || HELPERS.load(Relaxed) > 0;
        if self.due_ns.is_some_and(|due| !host_helps() && now_ns() >= due)
            && !spin_until(HOST_GRACE_NS, host_helps)
        {
            lock(&POOL).staff(threads(), threads());
            self.due_ns = None;
        }
        !PAUSED.load(Relaxed)
    }
}
