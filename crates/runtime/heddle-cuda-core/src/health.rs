//! Whether a kernel has failed. A failure sticks, from when the host learns of it until a reset.

use std::collections::VecDeque;
use std::sync::Mutex;

use heddle_runtime::{Event, Fate, Fault, Status, lock};

use crate::error::{Error, Result};

#[derive(Default)]
pub struct Health(Mutex<State>);

#[derive(Default)]
struct State {
    /// As on a GPU, one kernel's failure stops all others.
    fate: Fate,
    /// The launches whose outcome has not been looked at, oldest first.
    launches: VecDeque<Event>,
    /// The first error that a kernel raised through the host.
    raised: Option<Error>,
    failure: Option<Error>,
}

impl Health {
    /// The failure that the host has been told of already, if any.
    pub fn check(&self) -> Result {
        lock(&self.0).failure.clone().map_or(Ok(()), Err)
    }

    /// Keeps the cause of an error whose code a kernel is about to raise.
    pub fn note_raised(&self, error: Error) {
        lock(&self.0).raised.get_or_insert(error);
    }

    pub(crate) fn fate(&self) -> Fate {
        lock(&self.0).fate.clone()
    }

    pub(crate) fn watch(&self, launch: Event) {
        let launches = &mut lock(&self.0).launches;
        // Only successes are dropped here, so that a failure shows when the host waits.
        while launches.pop_front_if(|old| old.status() == Status::Complete).is_some() {}
        launches.push_back(launch);
    }

    /// Looks at the outcome of every launch that has ended.
    pub(crate) fn examine(&self) -> Result {
        let State { launches, raised, failure, .. } = &mut *lock(&self.0);
        launches.retain(|launch| {
            let status = launch.status();
            if let Status::Failed(fault) = status {
                failure.get_or_insert_with(|| error_of(fault, raised.clone()));
            }
            status < Status::Complete
        });
        failure.clone().map_or(Ok(()), Err)
    }

    pub(crate) fn wait(&self, events: impl IntoIterator<Item = Event>) -> Result {
        // A command fails only if a launch has, and that tells why.
        events.into_iter().for_each(|event| _ = event.wait());
        self.examine()
    }

    pub(crate) fn query(&self, events: impl IntoIterator<Item = Event>) -> Result {
        let ended = events.into_iter().all(|event| event.status() >= Status::Complete);
        self.examine().and(Error::NOT_READY.unless(ended))
    }

    pub(crate) fn reset(&self) {
        *lock(&self.0) = State::default();
    }
}

fn error_of(fault: Fault, raised: Option<Error>) -> Error {
    match fault {
        Fault::Raised(_) | Fault::Prerequisite => raised.unwrap_or(Error::LAUNCH_FAILURE),
        Fault::Crashed { .. } => Error::ILLEGAL_ADDRESS.because(fault),
        _ => Error::LAUNCH_FAILURE.because(fault),
    }
}
