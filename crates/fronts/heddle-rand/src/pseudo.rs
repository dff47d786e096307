//! Pseudorandom numbers in cuRAND's order.
//!
//! Thousands of *lanes* take turns, each on a subsequence of its own. In its turn a lane gives a
//! *run* of one, two or four values, and one turn of every lane makes a *row*. Threads share the
//! lanes in *blocks*, so the values do not depend on the number of threads.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use crate::engine::{Distribution, Engine, Lane, heddle_rand_draw, heddle_rand_start};
use crate::job::{Job, Request};

const BLOCK_LANES: usize = 256;
const LONGEST_RUN: usize = 4;

pub struct Pseudo {
    lanes: Arc<Lanes>,
    /// The position in the current row. It counts quarters of a run, since a run has one, two or
    /// four values, and the next call may be for another distribution.
    turn: usize,
}

/// A job changes these when it runs, so each launch of a graph gives new numbers.
struct Lanes {
    engine: Engine,
    seed: u64,
    /// So many values of this distribution are skipped at the start.
    offset: (u64, Distribution),
    /// A block is empty until its first turn.
    blocks: Vec<Mutex<Vec<Lane>>>,
}

fn run_length(engine: Engine, from: &Distribution) -> usize {
    match engine {
        Engine::Philox => 16 / from.value_bytes(),
        _ => 1 + usize::from(from.comes_in_pairs()),
    }
}

impl Pseudo {
    /// `offset` counts values of the distribution that is drawn `first`.
    pub fn new(
        engine: Engine,
        is_legacy: bool,
        seed: u64,
        offset: u64,
        first: Distribution,
    ) -> Self {
        let lanes = match (engine, is_legacy) {
            (Engine::Xorwow, _) | (Engine::Mrg32k3a, true) => 4096,
            (Engine::Mrg32k3a, false) => 81920,
            (Engine::Philox, true) => 8192,
            (Engine::Philox, false) => 65536,
        };
        let run = run_length(engine, &first);
        let turn = (offset % (lanes * run) as u64) as usize * (LONGEST_RUN / run);
        let blocks = (0..lanes / BLOCK_LANES).map(|_| Mutex::default()).collect();
        Pseudo { lanes: Arc::new(Lanes { engine, seed, offset: (offset, first), blocks }), turn }
    }

    pub fn next_job(&mut self, request: Request) -> Job {
        let lanes = Arc::clone(&self.lanes);
        let (run, blocks) = (run_length(lanes.engine, &request.from), lanes.blocks.len());
        let (chunk, quarters) = (BLOCK_LANES * run, LONGEST_RUN / run);

        // Positions count from the start of the current row. A chunk is a block's part of a row.
        let start = self.turn.div_ceil(quarters);
        let end = start + request.count;
        self.turn = end % (blocks * chunk) * quarters;
        let chunks = start / chunk..end.div_ceil(chunk);

        let steps = chunks.len().min(blocks);
        let serve_block = move |step: usize| {
            let first = chunks.start + step;
            lanes.with_block(first % blocks, |block| {
                for base in (first..chunks.end).step_by(blocks).map(|index| index * chunk) {
                    let part = start.max(base)..end.min(base + chunk);
                    let output = request.place(part.start - start);
                    let within = part.start - base..part.end - base;
                    // SAFETY: the part lies in the request's output.
                    unsafe { lanes.draw(block, &request.from, within, output) };
                }
            });
        };
        Job { steps, body: Box::new(move |steps| steps.for_each(&serve_block)) }
    }
}

impl Lanes {
    fn with_block(&self, index: usize, body: impl FnOnce(&mut [Lane])) {
        let mut block = self.blocks[index].lock().unwrap_or_else(PoisonError::into_inner);
        if block.is_empty() {
            *block = self.start_block(index);
        }
        body(&mut block);
    }

    /// Skips the offset's whole rows, then draws and discards the rest of it.
    fn start_block(&self, index: usize) -> Vec<Lane> {
        let (engine, (offset, from)) = (self.engine, &self.offset);
        let run = run_length(engine, from);
        let chunk = BLOCK_LANES * run;
        let row = (self.blocks.len() * chunk) as u64;
        let numbers_per_value = if from.is_wide && engine != Engine::Mrg32k3a { 2 } else { 1 };
        let skipped = offset / row * (run * numbers_per_value) as u64;
        let rest = ((offset % row) as usize).saturating_sub(index * chunk).min(chunk);

        let (mut block, mut unwanted) = (vec![Lane::default(); BLOCK_LANES], vec![0u64; rest]);
        let first = (index * BLOCK_LANES) as u64;
        // SAFETY: the block has so many lanes, and `unwanted` has room for the widest values.
        unsafe {
            heddle_rand_start(engine, self.seed, first, skipped, block.as_mut_ptr(), BLOCK_LANES);
            self.draw(&mut block, from, 0..rest, unwanted.as_mut_ptr().cast());
        }
        block
    }

    /// Draws a part of a block's chunk.
    ///
    /// # Safety
    /// `to` must have room for the part.
    unsafe fn draw(
        &self,
        block: &mut [Lane],
        from: &Distribution,
        part: Range<usize>,
        to: *mut u8,
    ) {
        let run = run_length(self.engine, from);
        assert!(part.end <= block.len() * run);
        let lanes = block.as_mut_ptr();
        // SAFETY: the caller's promise, and the part's lanes exist.
        unsafe { heddle_rand_draw(self.engine, from, lanes, run, part.start, part.len(), to) }
    }
}
