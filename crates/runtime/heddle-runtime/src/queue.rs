//! Queues: each new command is made to wait for the right earlier ones.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use crate::queue_position::{QueueOptions, QueuePosition};
use crate::{Event, Work, lock, watch_process};

/// A sequence of commands. They run even if the queue is dropped.
#[derive(Clone)]
pub struct Queue(Arc<Mutex<QueueState>>);

struct QueueState {
    id: u64,
    options: QueueOptions,
    submitted: u64,
    /// The newest command that all later ones wait for.
    barrier: Option<Event>,
    /// The commands since then, less some that have ended.
    unordered: Vec<Event>,
}

/// How a command is ordered within an out-of-order queue.
#[derive(Clone, Copy)]
struct Order {
    follows_all: bool,
    precedes_all: bool,
}

impl Queue {
    pub fn new(options: QueueOptions) -> Queue {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        watch_process();
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        let state = QueueState { id, options, submitted: 0, barrier: None, unordered: Vec::new() };
        Queue(Arc::new(Mutex::new(state)))
    }

    /// Adds a command that also waits for `after`. It fails if one of those does, but not because
    /// an earlier command of the queue has failed.
    pub fn submit(&self, work: Work, after: &[Event]) -> Event {
        self.add(work, after, Order { follows_all: false, precedes_all: false })
    }

    /// Adds a command that waits for `after`, or for all earlier commands if that is empty.
    pub fn marker(&self, after: &[Event]) -> Event {
        self.add(Work::none(), after, Order { follows_all: after.is_empty(), precedes_all: false })
    }

    /// Adds a marker that all later commands wait for.
    pub fn barrier(&self, after: &[Event]) -> Event {
        self.add(Work::none(), after, Order { follows_all: after.is_empty(), precedes_all: true })
    }

    /// An event that ends when all commands so far have, unless they are known to have ended.
    pub fn last(&self) -> Option<Event> {
        let state = lock(&self.0);
        if state.unordered.is_empty() {
            return state.barrier.as_ref().filter(|event| !event.has_ended()).cloned();
        }
        drop(state);
        Some(self.marker(&[]))
    }

    /// Waits for all commands so far. Their own events say whether they failed.
    pub fn finish(&self) {
        if let Some(last) = self.last() {
            _ = last.wait();
        }
    }

    /// Changes how the commands after this call are run.
    pub fn set_options(&self, options: QueueOptions) {
        lock(&self.0).options = options;
    }

    fn add(&self, work: Work, after: &[Event], order: Order) -> Event {
        let mut state = lock(&self.0);
        let options = state.options;
        let follows_all = order.follows_all || !options.out_of_order;
        let precedes_all = order.precedes_all || !options.out_of_order;
        state.submitted += 1;
        let position =
            QueuePosition { queue: state.id, number: state.submitted, follows_all, options };
        let event = Event::new(work, position);

        after.iter().for_each(|earlier| event.follow(earlier, true));
        let unordered = if follows_all { &state.unordered[..] } else { &[] };
        for earlier in state.barrier.iter().chain(unordered).filter(|event| !event.has_ended()) {
            event.follow(earlier, false);
        }

        if follows_all {
            state.unordered.clear();
        } else if state.unordered.len() == state.unordered.capacity() {
            state.unordered.retain(|earlier| !earlier.has_ended());
            let left = state.unordered.len();
            state.unordered.reserve(left);
        }
        if precedes_all {
            state.barrier = Some(event.clone());
        }
        if !(follows_all && precedes_all) {
            state.unordered.push(event.clone());
        }
        drop(state);
        event.release();
        event
    }
}
