//! What launches, transfers and routines have in common.

use std::ops::Range;

use crate::Fault;

/// Work made of numbered steps that several threads can share.
pub(crate) trait Parallel: Send + Sync {
    fn steps(&self) -> u64;

    /// How long one thread would take over all of it, if that is known.
    fn estimate_ns(&self) -> Option<u64>;

    /// Is called once, when the prerequisites have ended.
    fn begin(&mut self) -> Result<(), Fault> {
        Ok(())
    }

    /// Runs each range of steps that `claim` gives. Every thread that takes part calls this.
    fn run(&self, claim: &mut dyn FnMut() -> Option<Range<u64>>) -> Result<(), Fault>;

    /// Is called once, after the last step, with the time that all threads spent together.
    fn finish(&self, _spent_ns: u64) {}
}
