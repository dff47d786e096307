//! Cutting a batch of results into tiles, one for each step of a command.

use std::ops::Range;

use heddle_cuda_library::{Stream, threads};

use crate::algebra::Matrix;
use crate::status::{Result, require};

/// So many that a thread that starts late, or is slow, keeps the others waiting only briefly.
const STEPS_PER_THREAD: usize = 4;
/// A tile that takes less is not worth cutting.
const LEAST_STEP_NS: f64 = 20_000.0;

#[derive(Clone, Copy)]
pub struct Steps {
    count: usize,
    shape: [usize; 2],
    tile: [usize; 2],
    ns_per_element: f64,
}

/// One step's share.
pub struct Tile {
    /// Which member of the batch.
    pub index: usize,
    pub rows: Range<usize>,
    pub columns: Range<usize>,
}

impl Tile {
    pub fn of(&self, batch: Matrix) -> Matrix {
        batch.nth(self.index).block(&self.rows, &self.columns)
    }
}

impl Steps {
    /// As a size of a tile, this keeps a dimension in one piece.
    pub const WHOLE: usize = usize::MAX;

    /// One step for each result. The time is a rough guess for one thread.
    pub fn new(count: usize, shape: [usize; 2], ns_per_element: f64) -> Steps {
        Steps { count, shape, tile: shape.map(|size| size.max(1)), ns_per_element }
    }

    pub fn single() -> Steps {
        Steps::new(1, [1, 1], 50.0)
    }

    pub fn at_most(self, tile: [usize; 2]) -> Steps {
        Steps { tile: [0, 1].map(|d| self.tile[d].min(tile[d])), ..self }
    }

    /// Halves the tiles until all threads have work. Their sizes become multiples of `unit`.
    pub fn shared(mut self, unit: [usize; 2]) -> Steps {
        let wanted = if threads() == 1 { 1 } else { STEPS_PER_THREAD * threads() };
        while self.len() < wanted
            && self.time_ns(self.tile) > LEAST_STEP_NS
            && let Some(d) =
                (0..2).filter(|&d| self.tile[d] > unit[d]).max_by_key(|&d| self.tile[d])
        {
            self.tile[d] = self.tile[d].div_ceil(2).next_multiple_of(unit[d]);
        }
        self
    }

    pub fn len(self) -> usize {
        self.count * self.along(0) * self.along(1)
    }

    /// Puts the work into a stream, unless there is none or an argument `is_missing`.
    pub fn run(
        self,
        stream: Stream,
        is_missing: bool,
        body: impl Fn(Tile) + Send + Sync + 'static,
    ) -> Result {
        self.run_boxed(stream, is_missing, Box::new(body))
    }

    fn run_boxed(
        self,
        stream: Stream,
        is_missing: bool,
        body: Box<dyn Fn(Tile) + Send + Sync>,
    ) -> Result {
        require(!is_missing || self.len() == 0)?;
        let estimate_ns = (self.count as f64 * self.time_ns(self.shape)) as u64;
        let run = move |steps: Range<usize>| steps.for_each(|step| body(self.tile(step)));
        Ok(stream.enqueue(self.len(), estimate_ns, run)?)
    }

    fn along(self, dimension: usize) -> usize {
        self.shape[dimension].div_ceil(self.tile[dimension])
    }

    fn time_ns(self, [rows, columns]: [usize; 2]) -> f64 {
        50.0 + rows as f64 * columns as f64 * self.ns_per_element
    }

    fn tile(self, step: usize) -> Tile {
        let range =
            |d: usize, at: usize| at * self.tile[d]..self.shape[d].min((at + 1) * self.tile[d]);
        let (down, across) = (self.along(0), self.along(1));
        let (rows, columns) = (range(0, step % down), range(1, step / down % across));
        Tile { index: step / down / across, rows, columns }
    }
}
