//! What a command does.

use crate::Fault;
use crate::groups::Groups;
use crate::parallel::Parallel;

/// Something to do, which a queue will start when its turn comes.
#[must_use = "work does nothing until it is submitted"]
pub struct Work {
    pub(crate) action: Action,
    pub(crate) kept: Kept,
}

pub(crate) type Kept = Option<Box<dyn Send>>;

pub(crate) enum Action {
    None,
    Host(Box<dyn FnOnce() -> Result<(), Fault> + Send>),
    Callback(Box<dyn FnOnce() + Send>),
    Parallel(Box<dyn Parallel>),
    /// A launch that may wait for the thread that starts it, and so never runs on the spot.
    Waiting(Box<Groups>),
}

impl Action {
    pub fn begin(&mut self) -> Result<(), Fault> {
        match self {
            Action::Parallel(steps) => steps.begin(),
            Action::Waiting(groups) => groups.begin(),
            Action::None | Action::Host(_) | Action::Callback(_) => Ok(()),
        }
    }
}

impl Work {
    /// Does nothing: its event marks a point in a queue.
    pub fn none() -> Work {
        Work { action: Action::None, kept: None }
    }

    /// Calls a brief function that never blocks, on any thread.
    pub fn host(function: impl FnOnce() -> Result<(), Fault> + Send + 'static) -> Work {
        Work { action: Action::Host(Box::new(function)), kept: None }
    }

    /// Calls the host program's own code, on the thread that runs callbacks.
    pub fn callback(function: impl FnOnce() + Send + 'static) -> Work {
        Work { action: Action::Callback(Box::new(function)), kept: None }
    }

    pub(crate) fn parallel(steps: impl Parallel + 'static) -> Work {
        Work { action: Action::Parallel(Box::new(steps)), kept: None }
    }

    pub(crate) fn waiting(groups: Groups) -> Work {
        Work { action: Action::Waiting(Box::new(groups)), kept: None }
    }

    /// Keeps `value` alive until the work has ended, and drops it before the event says so.
    pub fn keeping(mut self, value: impl Send + 'static) -> Work {
        self.kept = Some(match self.kept {
            Some(earlier) => Box::new((earlier, value)),
            None => Box::new(value),
        });
        self
    }
}
