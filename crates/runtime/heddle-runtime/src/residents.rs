//! Runs a launch whose groups may wait for other groups, other launches or the host.
//!
//! A group that has started and not ended is *resident*. Each runs on a [`Fiber`], so that it can be
//! set aside when it has yielded for a *slice*, and resumed later by any thread. Groups start in
//! ascending order. At first there is *room* for one on each thread, and the room doubles whenever
//! none has ended for a while. Nothing tells a wait from a long loop, so a group never sleeps for
//! having yielded, and a launch that only works pays for a look at a lock after each slice.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Arc, Mutex, TryLockError};
use std::thread;
use std::time::Duration;

use crate::chunk_size::ChunkSize;
use crate::fiber::Fiber;
use crate::float_mode::in_kernel_mode;
use crate::groups::Groups;
use crate::occupancy::{MAX_RESIDENT_GROUPS, resident_groups_per_thread};
use crate::parallel::Parallel;
use crate::turn::Stop;
use crate::{Fault, lock, now_ns, process, threads};

/// Room that is not promised is only made within this much group memory.
const EXTRA_BYTES: u64 = 256 << 20;

/// The yields in a slice, when groups that may meet at a barrier compete for a thread, and otherwise.
const SHORT_SLICE: u32 = 64;
const LONG_SLICE: u32 = 1024;
/// The slices without a group's end after which the room doubles, if the whole grid fits.
const PATIENCE_IF_IT_FITS: u64 = 8;
/// The same for a larger grid, whose groups cannot count on later ones. It grows with the room,
/// since more residents only slow down groups that contend for a lock.
const FIRST_PATIENCE: u64 = 1024;

/// The thread that is waited for may be waiting for this very CPU.
const SLICES_BEFORE_OFFERING_THE_CPU: u64 = 256;
/// Keeps a loop with bounded retries from giving up on a kernel that is still being compiled.
const NAP_DURING_COMPILATION: Duration = Duration::from_millis(1);

pub(crate) struct Residents {
    pub groups: Arc<Groups>,
    /// Whether all groups are sure to get room.
    fits: bool,
    most_room: u64,
    state: Mutex<Roster>,
}

struct Roster {
    /// The residents that no thread is running, in the order of their turns.
    set_aside: VecDeque<Fiber>,
    /// Ranges that are not empty, the lowest last.
    unstarted: Vec<Range<u64>>,
    residents: u64,
    room: u64,
    /// The slices since a group ended or the room grew, and how many make it grow.
    fruitless: u64,
    patience: u64,
    chunk_size: ChunkSize,
}

impl Roster {
    fn claim(&mut self) -> Option<Range<u64>> {
        let Range { start, end } = self.unstarted.pop()?;
        // The last chunks are small, which keeps the threads level.
        let size = ((end - start) / (4 * threads() as u64)).clamp(1, self.chunk_size.groups());
        if start + size < end {
            self.unstarted.push(start + size..end);
        }
        Some(start..start + size)
    }

    fn put_back(&mut self, groups: Range<u64>) {
        if !groups.is_empty() {
            let index = self.unstarted.partition_point(|other| other.start > groups.start);
            self.unstarted.insert(index, groups);
        }
    }

    fn put_back_reserved(&mut self, fiber: &mut Fiber) {
        self.put_back(fiber.reserved.take().map_or(0..0, |group| group..group + 1));
    }
}

impl Residents {
    pub fn new(groups: Groups) -> Residents {
        let (count, threads) = (groups.steps(), threads() as u64);
        let cooperative = groups.shared.barrier.is_some();
        let items = groups.grid.local_size.iter().product();
        let promised = threads * resident_groups_per_thread(items);
        let affordable = EXTRA_BYTES / groups.block_size().max(1) as u64;
        let fits = cooperative || count <= promised;
        let most_room =
            if fits { count } else { promised.max(affordable.min(MAX_RESIDENT_GROUPS)) };
        let state = Roster {
            set_aside: VecDeque::new(),
            unstarted: Vec::from([Range { start: 0, end: count }]),
            residents: 0,
            room: if cooperative { count } else { threads },
            fruitless: 0,
            patience: if fits { PATIENCE_IF_IT_FITS } else { FIRST_PATIENCE },
            chunk_size: ChunkSize::SMALLEST,
        };
        Residents { groups: Arc::new(groups), fits, most_room, state: Mutex::new(state) }
    }

    /// Whether every group has ended or has a thread.
    pub fn is_exhausted(&self) -> bool {
        let state = lock(&self.state);
        state.set_aside.is_empty() && state.unstarted.is_empty()
    }

    /// Runs groups until none needs this thread, or `may_go_on` says no.
    pub fn work(&self, may_go_on: &mut dyn FnMut() -> bool) -> Result<(), Fault> {
        in_kernel_mode(self.groups.flush_denormals, || self.take_turns(may_go_on))
            .inspect_err(|&fault| self.groups.shared.stop(fault))
    }

    fn take_turns(&self, may_go_on: &mut dyn FnMut() -> bool) -> Result<(), Fault> {
        self.groups.outcome()?;
        let mut next = self.resume_or_start(&mut lock(&self.state), None)?;
        let (mut chunk_began_ns, mut slices) = (now_ns(), 0);
        while let Some(mut fiber) = next {
            let stop = fiber.run();
            // The other groups may wait for the failed one for ever, so they are abandoned.
            self.groups.outcome()?;
            let goes_on = may_go_on();
            next = match stop {
                Stop::Ended { has_yielded } => {
                    let began_ns = std::mem::replace(&mut chunk_began_ns, now_ns());
                    slices = 0;
                    self.after_chunk(fiber, chunk_began_ns - began_ns, has_yielded, goes_on)?
                }
                Stop::Yielded { rest } => {
                    slices += 1;
                    give_way_to_other_threads(slices);
                    self.after_slice(fiber, rest, goes_on)?
                }
            };
        }
        Ok(())
    }

    fn after_chunk(
        &self,
        mut idle: Fiber,
        took_ns: u64,
        has_yielded: bool,
        goes_on: bool,
    ) -> Result<Option<Fiber>, Fault> {
        let state = &mut *lock(&self.state);
        state.residents -= 1;
        state.fruitless = 0;
        state.chunk_size.adapt(took_ns, has_yielded);
        if !goes_on || !state.set_aside.is_empty() {
            state.put_back_reserved(&mut idle);
        }
        if goes_on { self.resume_or_start(state, Some(idle)) } else { Ok(None) }
    }

    /// `rest` is the part of the fiber's chunk that must not wait behind the group that yielded.
    fn after_slice(
        &self,
        mut fiber: Fiber,
        rest: Range<u64>,
        goes_on: bool,
    ) -> Result<Option<Fiber>, Fault> {
        let holds_others = !rest.is_empty() || fiber.reserved.is_some();
        let state = &mut *match self.state.try_lock() {
            Ok(state) => state,
            Err(TryLockError::WouldBlock) if goes_on && !holds_others => return Ok(Some(fiber)),
            Err(_) => lock(&self.state),
        };
        state.put_back(rest);
        state.put_back_reserved(&mut fiber);
        state.set_aside.push_back(fiber);
        if !goes_on {
            return Ok(None);
        }
        state.fruitless += 1;
        if state.fruitless >= state.patience && state.room < self.most_room {
            (state.room, state.fruitless) = (self.most_room.min(state.room * 2), 0);
            if !self.fits {
                state.patience = state.patience.saturating_mul(4);
            }
        }
        if state.residents < state.room && !state.unstarted.is_empty() {
            match Fiber::new(&self.groups) {
                Ok(fresh) => return Ok(self.start(state, fresh)),
                Err(fault) if self.groups.shared.barrier.is_some() => return Err(fault),
                // The residents may not be waiting at all, so the launch goes on with them.
                Err(_) => state.room = state.residents,
            }
        }
        Ok(self.resume(state))
    }

    /// Those that were set aside come first, so that there are soon no more residents than threads.
    fn resume_or_start(
        &self,
        state: &mut Roster,
        idle: Option<Fiber>,
    ) -> Result<Option<Fiber>, Fault> {
        let has_reserved = idle.as_ref().is_some_and(|fiber| fiber.reserved.is_some());
        if !state.set_aside.is_empty() || state.unstarted.is_empty() && !has_reserved {
            return Ok(self.resume(state));
        }
        let fiber = idle.map_or_else(|| Fiber::new(&self.groups), Ok)?;
        Ok(self.start(state, fiber))
    }

    fn resume(&self, state: &mut Roster) -> Option<Fiber> {
        let mut fiber = state.set_aside.pop_front()?;
        fiber.slice = self.slice(state);
        Some(fiber)
    }

    fn start(&self, state: &mut Roster, mut fiber: Fiber) -> Option<Fiber> {
        fiber.chunk = match fiber.reserved.take() {
            Some(group) => group..group + 1,
            None => state.claim()?,
        };
        if state.chunk_size.is_on_probation() {
            // A group that knows its successor can prefetch for it.
            fiber.reserved = state.claim().map(|single| single.start);
        }
        state.residents += 1;
        fiber.slice = self.slice(state);
        Some(fiber)
    }

    fn slice(&self, state: &Roster) -> u32 {
        let has_rivals = !state.set_aside.is_empty() || !state.unstarted.is_empty();
        if self.fits && has_rivals { SHORT_SLICE } else { LONG_SLICE }
    }
}

/// `slices` counts those that this thread has run since it saw a group end.
fn give_way_to_other_threads(slices: u64) {
    if process::is_compiling() {
        thread::sleep(NAP_DURING_COMPILATION);
    } else if slices.is_multiple_of(SLICES_BEFORE_OFFERING_THE_CPU) {
        thread::yield_now();
    }
}
