//! What a library such as cuBLAS runs in place of a kernel.

use std::ops::Range;
use std::sync::Arc;

use heddle_runtime::{Fate, Fault, Work};

#[derive(Clone)]
pub struct Routine {
    pub steps: u64,
    /// How long one thread would take over all steps.
    pub estimate_ns: u64,
    /// Runs some of the steps, and says whether it could.
    pub body: Arc<dyn Fn(Range<u64>) -> bool + Send + Sync>,
}

impl Routine {
    pub(crate) fn work(&self, fate: Fate) -> Work {
        let body = Arc::clone(&self.body);
        let run = move |steps| body(steps).then_some(()).ok_or(Fault::Panic);
        Work::routine((self.steps, self.estimate_ns), fate, run)
    }
}
