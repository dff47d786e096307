//! Sobol's points in cuRAND's order: all first coordinates, then all second ones, and so on.

use std::sync::Arc;

use crate::directions::{self, Dimension};
use crate::engine::heddle_rand_sobol;
use crate::job::{Job, Request};

const STEP_POINTS: usize = 8192;

pub struct Quasi {
    is_wide: bool,
    dimensions: Arc<[Dimension]>,
}

impl Quasi {
    pub fn new(is_wide: bool, is_scrambled: bool, dimensions: usize) -> Quasi {
        Quasi { is_wide, dimensions: directions::all(is_scrambled).take(dimensions).collect() }
    }

    /// Gives the points from `offset` on. The request must be for whole points.
    pub fn job(&self, offset: u64, request: Request) -> Job {
        let (is_wide, dimensions) = (self.is_wide, Arc::clone(&self.dimensions));
        let points = request.count / dimensions.len();
        let parts = points.div_ceil(STEP_POINTS);
        let steps = parts * dimensions.len();
        let draw_part = move |step: usize| {
            let (index, first) = (step / parts, step % parts * STEP_POINTS);
            let Dimension { vectors, shift } = &dimensions[index];
            let point = offset.wrapping_add(first as u64);
            let (count, to) =
                (STEP_POINTS.min(points - first), request.place(index * points + first));
            // SAFETY: the part lies in the request's output.
            unsafe { heddle_rand_sobol(is_wide, &request.from, vectors, *shift, point, count, to) }
        };
        Job { steps, body: Box::new(move |steps| steps.for_each(&draw_part)) }
    }
}
