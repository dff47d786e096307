//! Events: the state of each command, and the order between commands.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use smallvec::SmallVec;

use crate::queue_position::QueuePosition;
use crate::{Fault, Work, callbacks, lock, now_ns};

/// The stages of a command, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// It waits for other commands.
    Queued,
    /// It waits for a thread, or is a user event.
    Submitted,
    Running,
    Complete,
    Failed(Fault),
}

/// When a command reached each stage, by [`now_ns`]. All are zero unless its queue is timed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Times {
    pub queued: u64,
    pub submitted: u64,
    pub started: u64,
    pub ended: u64,
}

/// A command's progress.
#[derive(Clone)]
pub struct Event(Arc<Shared>);

struct Shared {
    position: QueuePosition,
    /// Whether the status is final, for threads that spin.
    ended: AtomicBool,
    state: Mutex<EventState>,
    wake: Condvar,
}

type Callback = Box<dyn FnOnce(Status) + Send>;
/// Commands that wait for nothing more.
pub(crate) type Ready = SmallVec<[Event; 2]>;

struct EventState {
    status: Status,
    times: Times,
    work: Option<Work>,
    /// The prerequisites that have not ended, and one more until the command is released.
    awaited: usize,
    prerequisite_failed: bool,
    /// The commands that wait for this one, and whether each fails with it.
    dependents: SmallVec<[(Event, bool); 1]>,
    callbacks: Vec<(Status, Callback)>,
    has_sleepers: bool,
}

impl Event {
    /// An event that ends when [`Event::finish`] is called.
    pub fn user() -> Event {
        let event = Event::new(Work::none(), QueuePosition::default());
        event.advance(Status::Submitted);
        event
    }

    pub fn status(&self) -> Status {
        lock(&self.0.state).status
    }

    pub fn times(&self) -> Times {
        lock(&self.0.state).times
    }

    pub(crate) fn sleep_until_ended(&self) -> Result<(), Fault> {
        let mut state = lock(&self.0.state);
        loop {
            match state.status {
                Status::Complete => return Ok(()),
                Status::Failed(fault) => return Err(fault),
                _ => state.has_sleepers = true,
            }
            state = self.0.wake.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
    }

    /// Calls `callback` once the command has reached `stage`, with that stage or the failure. The
    /// call is made here if it has already, and else on the thread that runs callbacks.
    pub fn on(&self, stage: Status, callback: impl FnOnce(Status) + Send + 'static) {
        let mut state = lock(&self.0.state);
        let status = state.status;
        if status < stage {
            state.callbacks.push((stage, Box::new(callback)));
        } else {
            drop(state);
            callback(reported(stage, status));
        }
    }

    /// A command that will not start before [`Event::release`].
    pub(crate) fn new(work: Work, position: QueuePosition) -> Event {
        let queued = if position.options.timed { now_ns() } else { 0 };
        let state = Mutex::new(EventState {
            status: Status::Queued,
            times: Times { queued, ..Times::default() },
            work: Some(work),
            awaited: 1,
            prerequisite_failed: false,
            dependents: SmallVec::new(),
            callbacks: Vec::new(),
            has_sleepers: false,
        });
        Event(Arc::new(Shared { position, ended: false.into(), state, wake: Condvar::new() }))
    }

    pub(crate) fn position(&self) -> &QueuePosition {
        &self.0.position
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.0.ended.load(Ordering::Acquire)
    }

    /// Whether this command is known to be unable to end before `other` has.
    pub(crate) fn needs(&self, other: &Event) -> bool {
        let (mine, theirs) = (self.position(), other.position());
        mine.queue == theirs.queue
            && (mine.number == theirs.number || mine.follows_all && mine.number > theirs.number)
    }

    /// Makes this command, which is not released yet, wait for `earlier`.
    pub(crate) fn follow(&self, earlier: &Event, fails_with_it: bool) {
        let mut theirs = lock(&earlier.0.state);
        match theirs.status {
            Status::Complete => {}
            Status::Failed(_) => lock(&self.0.state).prerequisite_failed |= fails_with_it,
            _ => {
                lock(&self.0.state).awaited += 1;
                theirs.dependents.push((self.clone(), fails_with_it));
            }
        }
    }

    /// Moves on to `status`, and returns the dependents if that ends the command.
    pub(crate) fn advance(&self, status: Status) -> SmallVec<[(Event, bool); 1]> {
        let mut state = lock(&self.0.state);
        if self.0.position.options.timed {
            let (now, before) = (now_ns(), state.status);
            let Times { submitted, started, ended, .. } = &mut state.times;
            let stages = [Status::Submitted, Status::Running, Status::Complete];
            for (stage, time) in stages.into_iter().zip([submitted, started, ended]) {
                if before < stage && stage <= status {
                    *time = now;
                }
            }
        }
        state.status = status;
        state.callbacks.sort_by_key(|(stage, _)| *stage);
        for (stage, callback) in state.callbacks.extract_if(.., |(stage, _)| *stage <= status) {
            callbacks::post(None, move || callback(reported(stage, status)));
        }
        if status < Status::Complete {
            return SmallVec::new();
        }
        self.0.ended.store(true, Ordering::Release);
        if state.has_sleepers {
            self.0.wake.notify_all();
        }
        std::mem::take(&mut state.dependents)
    }

    /// Notes that one prerequisite has ended, and says whether it was the last.
    pub(crate) fn count_down(&self, failed: bool) -> bool {
        let mut state = lock(&self.0.state);
        state.prerequisite_failed |= failed;
        state.awaited -= 1;
        state.awaited == 0
    }

    /// Gives the work to the first caller, and says whether a prerequisite has failed.
    pub(crate) fn take_work(&self) -> (Option<Work>, bool) {
        let mut state = lock(&self.0.state);
        (state.work.take(), state.prerequisite_failed)
    }

    /// Ends the command, and returns those that waited only for it.
    pub(crate) fn conclude(&self, result: Result<(), Fault>) -> Ready {
        let dependents = self.advance(result.map_or_else(Status::Failed, |()| Status::Complete));
        dependents
            .into_iter()
            .filter(|(event, fails_with_it)| event.count_down(*fails_with_it && result.is_err()))
            .map(|(event, _)| event)
            .collect()
    }
}

fn reported(stage: Status, status: Status) -> Status {
    if status > Status::Complete { status } else { stage }
}

impl Drop for EventState {
    /// Unlinks a chain of commands that never started, which recursion would need a deep stack for.
    fn drop(&mut self) {
        while let Some((Event(shared), _)) = self.dependents.pop() {
            if let Some(shared) = Arc::into_inner(shared) {
                self.dependents.append(&mut lock(&shared.state).dependents);
            }
        }
    }
}
