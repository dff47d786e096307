//! Code of the host's that the pool shares out like a launch.

use std::ops::Range;

use crate::float_mode::in_kernel_mode;
use crate::host::LaunchState;
use crate::parallel::Parallel;
use crate::{Fate, Fault, Work};

struct Routine<F> {
    steps: u64,
    estimate_ns: u64,
    state: LaunchState,
    body: F,
}

impl Work {
    /// Calls `body` with ranges that cover `0..steps` once, on many threads and in a kernel's
    /// floating-point mode. It must never block. `estimate_ns` is one thread's time for all steps.
    pub fn routine(
        (steps, estimate_ns): (u64, u64),
        fate: Fate,
        body: impl Fn(Range<u64>) -> Result<(), Fault> + Send + Sync + 'static,
    ) -> Work {
        let state = LaunchState::new(Some(fate), None);
        Work::parallel(Routine { steps, estimate_ns, state, body })
    }
}

impl<F: Fn(Range<u64>) -> Result<(), Fault> + Send + Sync> Parallel for Routine<F> {
    fn steps(&self) -> u64 {
        self.steps
    }

    fn estimate_ns(&self) -> Option<u64> {
        Some(self.estimate_ns)
    }

    fn run(&self, claim: &mut dyn FnMut() -> Option<Range<u64>>) -> Result<(), Fault> {
        in_kernel_mode(false, || {
            while self.state.fault().is_none()
                && let Some(steps) = claim()
            {
                (self.body)(steps).unwrap_or_else(|fault| self.state.stop(fault));
            }
        });
        self.state.fault().map_or(Ok(()), Err)
    }
}
