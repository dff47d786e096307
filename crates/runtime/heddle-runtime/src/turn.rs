//! What passes between a fiber and the thread that resumes it.

use std::ops::Range;

/// What a fiber is told when it gets a thread.
pub(crate) struct Turn {
    /// The groups to start. It is empty if the fiber is in the middle of one.
    pub chunk: Range<u64>,
    /// A group that it will get after those, unless it stops first.
    pub reserved: Option<u64>,
    /// How often its groups may yield before it stops.
    pub slice: u32,
}

/// Why a fiber gave its thread back.
pub(crate) enum Stop {
    /// Its chunk is done.
    Ended { has_yielded: bool },
    /// A group may be waiting. The fiber will finish that one, but not start the `rest`.
    Yielded { rest: Range<u64> },
}
