//! What a command knows of its queue.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct QueueOptions {
    /// Commands wait only for barriers and for the events that they name.
    pub out_of_order: bool,
    /// Events record their [`crate::Times`].
    pub timed: bool,
    /// The most threads that work on one command.
    pub max_threads: Option<usize>,
}

/// Where a command stands in its queue.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct QueuePosition {
    /// Zero for a user event.
    pub queue: u64,
    pub number: u64,
    /// Whether it waits for every earlier command of the queue.
    pub follows_all: bool,
    pub options: QueueOptions,
}
