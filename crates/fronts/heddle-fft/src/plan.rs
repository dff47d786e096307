//! A problem's passes, and the arrays between them.

use std::hint::black_box;
use std::sync::Arc;

use heddle_cuda_library::Stream;
use realfft::RealFftPlanner;
use rustfft::{FftDirection, FftNum, FftPlanner};

use crate::layout::{Domain, LAST_AXIS, Problem};
use crate::pass::{Array, AxisTransform, Buffered, Pass};
use crate::status::{Failure, Result};

/// An axis, and the transform of the lines along it.
type Stage = (usize, Arc<dyn AxisTransform>);

pub struct Plan {
    pub problem: Problem,
    /// Forward and inverse. A real transform has its one direction as both.
    stages: [Vec<Stage>; 2],
    /// A pass that only copies.
    copy: Stage,
    /// Each with the stream that used it last. Queued passes share in it.
    spares: Vec<(Stream, Arc<Spare>)>,
}

/// Memory for the spectrum between passes, when the caller's arrays cannot hold it.
struct Spare {
    start: usize,
    _memory: Vec<u128>,
}

impl Spare {
    fn new(bytes: usize) -> Result<Spare> {
        let mut memory = Vec::<u128>::new();
        memory.try_reserve_exact(bytes.div_ceil(16)).map_err(|_| Failure::Allocation)?;
        Ok(Spare { start: memory.as_mut_ptr().expose_provenance(), _memory: memory })
    }
}

impl Plan {
    pub fn new(problem: Problem) -> Result<Plan> {
        // The libraries abort if their tables do not fit, so ask for as much memory first.
        let longest = problem.shape[1..].iter().fold(1, |most, &size| size.max(most));
        black_box(Spare::new(longest.saturating_mul(4 * problem.kind.complex_bytes()))?);
        Ok(if problem.kind.is_double { Plan::of::<f64>(problem) } else { Plan::of::<f32>(problem) })
    }

    fn of<T: FftNum + Default>(problem: Problem) -> Plan {
        use FftDirection::{Forward, Inverse};
        let mut planner = FftPlanner::<T>::new();
        let mut complex = |length, direction| -> Arc<dyn AxisTransform> {
            Arc::new(Buffered::new(planner.plan_fft(length, direction)))
        };
        let (shape, length) = (problem.shape, problem.shape[LAST_AXIS]);
        // A transform of length 1 copies. Only a plan of one stage needs this, and its axis 1 has
        // that size.
        let copy = (1, complex(1, Forward));

        let mut stages = |direction| {
            let last: Arc<dyn AxisTransform> = match problem.kind.domain {
                Domain::Complex => complex(length, direction),
                Domain::FromReal => {
                    Arc::new(Buffered::new(RealFftPlanner::<T>::new().plan_fft_forward(length)))
                }
                Domain::ToReal => {
                    Arc::new(Buffered::new(RealFftPlanner::<T>::new().plan_fft_inverse(length)))
                }
            };
            let others = [2, 1].into_iter().filter(|&axis| shape[axis] > 1);
            let others = others.map(|axis| (axis, complex(shape[axis], direction)));
            [(LAST_AXIS, last)].into_iter().chain(others).collect::<Vec<Stage>>()
        };
        let stages = match problem.kind.domain {
            Domain::Complex => [stages(Forward), stages(Inverse)],
            Domain::FromReal => twice(stages(Forward)),
            Domain::ToReal => twice(stages(Inverse).into_iter().rev().collect()),
        };
        Plan { problem, stages, copy, spares: Vec::new() }
    }

    /// # Safety
    /// The addresses must be those of aligned arrays with the problem's layouts, whenever the
    /// stream gets there. The output's elements must be distinct.
    pub unsafe fn enqueue(
        &mut self,
        stream: Stream,
        addresses: [usize; 2],
        is_inverse: bool,
    ) -> Result {
        let problem = &self.problem;
        let is_in_place = addresses[0] == addresses[1];
        let layouts = if is_in_place { problem.in_place } else { problem.apart };
        let [input, output] =
            [0, 1].map(|side| Array { start: addresses[side], strides: layouts[side].strides });
        let ends_before =
            |a: usize, b: usize| addresses[a].saturating_add(layouts[a].extent) <= addresses[b];
        let mut stages = self.stages[usize::from(is_inverse)].clone();

        // A real output has no room for the spectrum, and the input is to stay as it is.
        let is_to_real = problem.kind.domain == Domain::ToReal;
        let needs_spare = match ends_before(0, 1) || ends_before(1, 0) {
            true => is_to_real && stages.len() > 1,
            false => !(is_in_place && problem.lines_coincide()),
        };
        if needs_spare && stages.len() == 1 {
            stages.insert(usize::from(!is_to_real), self.copy.clone());
        }
        let (spectrum, strides) = (problem.spectrum, problem.packed.strides);
        let spare = if needs_spare { Some(self.spare_for(stream)?) } else { None };
        let between = match &spare {
            Some(spare) => Array { start: spare.start, strides },
            None if is_to_real => input,
            None => output,
        };

        let last = stages.len() - 1;
        stages.into_iter().enumerate().try_for_each(|(index, (axis, transform))| {
            let from = if index == 0 { input } else { between };
            let to = if index == last { output } else { between };
            let (pass, spare) = (Pass::new(spectrum, axis, from, to), spare.clone());
            let queued = stream.enqueue(pass.steps(), pass.estimate_ns(), move |steps| {
                let _kept = &spare;
                // SAFETY: the caller's promise. Arrays that overlap do so line by line.
                unsafe { transform.run(&pass, steps) }
            });
            queued.map_err(|_| Failure::Execution)
        })
    }

    /// A spare that no other stream is using.
    fn spare_for(&mut self, stream: Stream) -> Result<Arc<Spare>> {
        let own = self.spares.iter().position(|(user, _)| *user == stream);
        // Unlike a look at the count, `get_mut` orders the last user's accesses before the next's.
        let idle = || self.spares.iter_mut().position(|(_, spare)| Arc::get_mut(spare).is_some());
        let spare = match own.or_else(idle) {
            Some(index) => self.spares.swap_remove(index).1,
            None => Arc::new(Spare::new(self.problem.packed.extent)?),
        };
        self.spares.push((stream, Arc::clone(&spare)));
        Ok(spare)
    }
}

fn twice(stages: Vec<Stage>) -> [Vec<Stage>; 2] {
    [stages.clone(), stages]
}
