//! Commands. Each entry point checks its arguments, makes a `Work`, and submits it here.

pub mod image;
pub mod launch;
pub mod map;
pub mod order;
pub mod rect;
pub mod svm;
pub mod transfer;

use heddle_runtime::Work;
use opencl_sys::*;

use crate::Result;
use crate::boundary::{Handles, Ref};
use crate::event::{Event, wait_for};
use crate::queue::Queue;

/// The last three parameters of a command: what it waits for, and the place for its own event.
pub struct Events {
    after: Handles,
    result: *mut cl_event,
}

impl Events {
    /// # Safety
    /// `result` must be null or valid, for as long as this lives.
    pub unsafe fn new(after: Handles, result: *mut cl_event) -> Events {
        Events { after, result }
    }

    /// Checks the wait list now, so that the command cannot be refused for it after submission.
    fn command(self, queue: &Ref<Queue>, kind: cl_command_type) -> Result<Command<'_>> {
        let events = self.after.get::<Event>().map_err(|_| CL_INVALID_EVENT_WAIT_LIST)?;
        Ok(Command { queue, kind, after: progress_of(queue, &events)?, result: self.result })
    }
}

fn progress_of(queue: &Queue, events: &[Ref<Event>]) -> Result<Vec<heddle_runtime::Event>> {
    events.iter().try_for_each(|event| queue.context.check_same(&event.context))?;
    Ok(events.iter().map(|event| event.progress.clone()).collect())
}

/// A command that lacks only its work.
struct Command<'a> {
    queue: &'a Ref<Queue>,
    kind: cl_command_type,
    after: Vec<heddle_runtime::Event>,
    result: *mut cl_event,
}

impl Command<'_> {
    fn submit(self, work: Work) -> Result {
        self.submit_and_wait_if(false, work)
    }

    fn submit_and_wait_if(self, blocking: bool, work: Work) -> Result {
        let progress = self.queue.commands.submit(work, &self.after);
        if blocking {
            wait_for(&progress, &self.queue.context)?;
        }
        self.publish(progress)
    }

    /// Gives the host program the command's event, if it asked for it.
    fn publish(self, progress: heddle_runtime::Event) -> Result {
        if !self.result.is_null() {
            let (context, queue) = (self.queue.context.clone(), Some(self.queue.clone()));
            let event = Ref::new(Event { context, queue, command: self.kind, progress });
            // SAFETY: `Events::new` was promised that it is valid.
            unsafe { self.result.write(event.hand_over()) };
        }
        Ok(())
    }
}
