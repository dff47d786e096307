//! The place of a stream's next command.

use heddle_runtime::{Event, Queue, Work};
use smallvec::SmallVec;

/// A queue, and the work in others that its next command must wait for.
pub(crate) struct Turn {
    queue: Queue,
    after: SmallVec<[Event; 2]>,
}

impl Turn {
    pub fn next_in(queue: &Queue) -> Turn {
        Turn { queue: queue.clone(), after: SmallVec::new() }
    }

    pub fn after(mut self, events: impl IntoIterator<Item = Event>) -> Turn {
        self.after.extend(events);
        self
    }

    /// The work that has yet to end before a command could start.
    pub fn pending(&self) -> impl Iterator<Item = Event> {
        self.after.iter().cloned().chain(self.queue.last())
    }

    /// The work is left out if what it waits for in another queue fails.
    pub fn submit(self, work: Work) -> Event {
        self.queue.submit(work, &self.after)
    }

    /// Makes the queue itself wait, so that its later commands run whatever becomes of the others.
    pub fn into_queue(self) -> Queue {
        if !self.after.is_empty() {
            self.queue.submit(Work::none(), &self.after);
        }
        self.queue
    }
}
