//! A generator's options, and what it may be asked for.

use heddle_cuda_library::{Stream, report_unsupported};

use crate::directions::DIMENSIONS;
use crate::engine::{Engine, Family};
use crate::job::{Job, Request};
use crate::pseudo::Pseudo;
use crate::quasi::Quasi;
use crate::status::{Failure, Result};

pub struct Generator {
    /// A generator for the host has none.
    pub stream: Option<Stream>,
    /// Counts values, or points. It advances with each call, and a new seed leaves it as it is.
    offset: u64,
    source: Source,
}

/// A `state` is made when it is needed, and dropped when an option changes.
enum Source {
    Pseudo { engine: Engine, seed: u64, is_legacy: bool, state: Option<Pseudo> },
    Quasi { is_wide: bool, is_scrambled: bool, dimensions: usize, state: Option<Quasi> },
}

impl Generator {
    /// Takes a `curandRngType_t`.
    pub fn new(kind: i32) -> Result<Generator> {
        let pseudo = |engine| Source::Pseudo { engine, seed: 0, is_legacy: false, state: None };
        let quasi = |is_wide, is_scrambled| Source::Quasi {
            is_wide,
            is_scrambled,
            dimensions: 1,
            state: None,
        };
        let source = match kind {
            100 | 101 => pseudo(Engine::Xorwow),
            121 => pseudo(Engine::Mrg32k3a),
            161 => pseudo(Engine::Philox),
            200 | 201 => quasi(false, false),
            202 => quasi(false, true),
            203 => quasi(true, false),
            204 => quasi(true, true),
            141 | 142 => {
                report_unsupported("cuRAND's Mersenne Twisters, MTGP32 and MT19937");
                return Err(Failure::TypeError);
            }
            _ => return Err(Failure::TypeError),
        };
        Ok(Generator { stream: None, offset: 0, source })
    }

    pub fn set_seed(&mut self, new: u64) -> Result {
        let Source::Pseudo { seed, state, .. } = &mut self.source else {
            return Err(Failure::TypeError);
        };
        (*seed, *state) = (new, None);
        Ok(())
    }

    pub fn set_offset(&mut self, offset: u64) {
        self.offset = offset;
        if let Source::Pseudo { state, .. } = &mut self.source {
            *state = None;
        }
    }

    /// Takes a `curandOrdering_t`.
    pub fn set_ordering(&mut self, ordering: i32) -> Result {
        const LEGACY: i32 = 103;
        match (&mut self.source, ordering) {
            (Source::Pseudo { is_legacy, state, .. }, 100..=104) => {
                (*is_legacy, *state) = (ordering == LEGACY, None);
                Ok(())
            }
            (Source::Quasi { .. }, 201) => Ok(()),
            _ => Err(Failure::OutOfRange),
        }
    }

    pub fn set_dimensions(&mut self, new: usize) -> Result {
        let Source::Quasi { dimensions, state, .. } = &mut self.source else {
            return Err(Failure::TypeError);
        };
        Failure::OutOfRange.unless((1..=DIMENSIONS).contains(&new))?;
        (*dimensions, *state) = (new, None);
        Ok(())
    }

    pub fn next_job(&mut self, request: Request) -> Result<Job> {
        let (Request { from, count, .. }, offset) = (request, self.offset);
        let gives_wide_bits = matches!(self.source, Source::Quasi { is_wide: true, .. });
        Failure::TypeError.unless(from.kind != Family::Bits || from.is_wide == gives_wide_bits)?;
        let (job, taken) = match self.source {
            Source::Pseudo { engine, seed, is_legacy, ref mut state } => {
                Failure::LengthNotMultiple.unless(count % 2 == 0 || !from.comes_in_pairs())?;
                let start = || Pseudo::new(engine, is_legacy, seed, offset, from);
                (state.get_or_insert_with(start).next_job(request), count)
            }
            Source::Quasi { is_wide, is_scrambled, dimensions, ref mut state } => {
                Failure::LengthNotMultiple.unless(count % dimensions == 0)?;
                let start = || Quasi::new(is_wide, is_scrambled, dimensions);
                (state.get_or_insert_with(start).job(offset, request), count / dimensions)
            }
        };
        self.offset = offset.wrapping_add(taken as u64);
        Ok(job)
    }
}
