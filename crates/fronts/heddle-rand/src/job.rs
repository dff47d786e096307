//! One call's work.

use std::ops::Range;

use crate::engine::Distribution;

/// What a call asks for.
#[derive(Clone, Copy)]
pub struct Request {
    pub from: Distribution,
    pub count: usize,
    output: usize,
}

impl Request {
    /// # Safety
    /// `output` must have room for `count` values whenever a job for the request runs.
    pub unsafe fn new(from: Distribution, output: *mut u8, count: usize) -> Request {
        Request { from, count, output: output.expose_provenance() }
    }

    /// Where a value goes.
    pub fn place(&self, index: usize) -> *mut u8 {
        std::ptr::with_exposed_provenance_mut(self.output + index * self.from.value_bytes())
    }
}

/// Its steps write different values, and may run in any order and at once.
pub struct Job {
    pub steps: usize,
    pub body: Box<dyn Fn(Range<usize>) + Send + Sync>,
}
