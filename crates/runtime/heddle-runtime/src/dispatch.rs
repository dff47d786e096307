//! Starts each command that has become ready: on the spot, in the pool or on the callbacks' thread.

use smallvec::smallvec;

use crate::event::{Event, Ready, Status};
use crate::fault::{Fault, guarded};
use crate::job::Job;
use crate::parallel::Parallel;
use crate::work::{Action, Kept, Work};
use crate::{callbacks, now_ns, pool};

/// Work this brief is over before another thread could have started on it.
const INLINE_NS: u64 = 4_000;

impl Event {
    /// Waits for the command to end, working on it and on those before it meanwhile.
    pub fn wait(&self) -> Result<(), Fault> {
        if !self.has_ended() {
            pool::help_until_ended(self);
        }
        self.sleep_until_ended()
    }

    /// Ends a user event. Returns false, and does nothing, if it has ended already.
    pub fn finish(&self, result: Result<(), Fault>) -> bool {
        debug_assert_eq!(self.position().queue, 0, "only a user event is ended by hand");
        let first = self.take_work().0.is_some();
        if first {
            self.end(result);
        }
        first
    }

    /// Lets the command start as soon as its prerequisites have ended.
    pub(crate) fn release(&self) {
        if self.count_down(false) {
            start_all(self.start());
        }
    }

    /// Ends the command, and starts those that waited only for it.
    fn end(&self, result: Result<(), Fault>) {
        start_all(self.conclude(result));
    }

    /// Runs the work here or hands it on. Returns the commands that have become ready.
    fn start(&self) -> Ready {
        let (work, doomed) = self.take_work();
        let Work { mut action, kept } = work.expect("a command starts once");
        let begun = if doomed { Err(Fault::Prerequisite) } else { guarded(|| action.begin()) };
        let result = match action {
            _ if begun.is_err() => begun,
            Action::None => Ok(()),
            Action::Host(function) => guarded(function),
            Action::Parallel(steps) if is_tiny(&*steps) => self.run_inline(&*steps),
            Action::Parallel(steps) => {
                return self.hand_on(Job::of_steps(self.clone(), steps, kept, Event::end));
            }
            Action::Waiting(groups) => {
                return self.hand_on(Job::of_waiting_groups(
                    self.clone(),
                    *groups,
                    kept,
                    Event::end,
                ));
            }
            Action::Callback(function) => {
                self.post_callback(function, kept);
                return smallvec![];
            }
        };
        drop(kept);
        self.conclude(result)
    }

    fn hand_on(&self, job: Job) -> Ready {
        self.advance(Status::Submitted);
        pool::publish(job);
        smallvec![]
    }

    fn run_inline(&self, steps: &dyn Parallel) -> Result<(), Fault> {
        self.advance(Status::Running);
        let (start, mut all) = (now_ns(), Some(0..steps.steps()));
        let result = guarded(|| steps.run(&mut || all.take()));
        steps.finish(now_ns() - start);
        result
    }

    fn post_callback(&self, function: Box<dyn FnOnce() + Send>, kept: Kept) {
        self.advance(Status::Submitted);
        let (event, lost) = (self.clone(), self.clone());
        let on_loss = move || {
            if !lost.has_ended() {
                lost.end(Err(Fault::Forked));
            }
        };
        callbacks::post(Some(Box::new(on_loss)), move || {
            event.advance(Status::Running);
            event.end(guarded(|| {
                function();
                drop(kept);
                Ok(())
            }));
        });
    }
}

fn is_tiny(steps: &dyn Parallel) -> bool {
    steps.steps() == 0 || steps.estimate_ns().is_some_and(|ns| ns < INLINE_NS)
}

/// A loop and not a recursion, since a chain of tiny commands may be very long.
fn start_all(mut ready: Ready) {
    while let Some(event) = ready.pop() {
        ready.extend(event.start());
    }
}
