//! `d = alpha a b + beta c`, for batches of matrices of any types.

use heddle_cuda_library::Stream;

use super::epilogue::Epilogue;
use super::scalar::Scalar;
use super::steps::{Steps, Tile};
use crate::algebra::{Matrix, Number, Type, with_number};
use crate::status::Result;

/// Whole register blocks of the `gemm` crate, and whole bytes of an epilogue's mask.
const UNIT: [usize; 2] = [64, 24];
/// These bound the copies of operands that have to be converted.
const LARGEST_TILE: [usize; 2] = [2048, 2048];
const CONVERTED_DEPTH: usize = 256;

#[derive(Clone, Copy)]
pub struct Product {
    pub count: usize,
    pub alpha: Scalar,
    pub a: Matrix,
    pub b: Matrix,
    pub beta: Scalar,
    pub c: Matrix,
    pub d: Matrix,
    /// Its [`Number`] holds the sums.
    pub compute: Type,
    pub epilogue: Option<Epilogue>,
}

impl Product {
    /// One product, which replaces `c`.
    pub fn new([alpha, beta]: [Scalar; 2], [a, b, c]: [Matrix; 3]) -> Product {
        Product { count: 1, alpha, a, b, beta, c, d: c, compute: c.ty, epilogue: None }
    }

    /// Makes batches of `a`, `b` and `c`, each with its own argument.
    pub fn batched<T>(
        self,
        count: usize,
        make: fn(Matrix, T) -> Matrix,
        [a, b, c]: [T; 3],
    ) -> Self {
        let c = make(self.c, c);
        Product { count, a: make(self.a, a), b: make(self.b, b), c, d: c, ..self }
    }

    pub fn is_missing(&self) -> bool {
        self.d.is_missing() || self.alpha.lacks(&[self.a, self.b]) || self.beta.lacks(&[self.c])
    }

    pub fn enqueue(self, stream: Stream) -> Result {
        // A narrow product waits for memory, and a wide one for the arithmetic.
        let narrowest = self.d.rows.min(self.d.columns).max(1) as f64;
        let ns_per_byte = 0.004 + 0.05 / narrowest;
        let bytes = (self.a.columns + 16) * self.compute.bytes();
        let steps = Steps::new(self.count, self.d.shape(), bytes as f64 * ns_per_byte);
        let run = move |tile| with_number!(self.compute, T => self.run::<T>(&tile));
        steps.at_most(LARGEST_TILE).shared(UNIT).run(stream, self.is_missing(), run)
    }

    fn run<T: Number>(&self, tile: &Tile) {
        let scales = self.epilogue.map_or([T::one(); 2], |epilogue| epilogue.input_scales());
        let (alpha, beta) = (self.alpha.get::<T>() * scales[0], self.beta.get::<T>() * scales[1]);
        tile.of(self.d).write_as::<T>(|sums| {
            if beta != T::zero() {
                sums.load::<T>(tile.of(self.c));
            }
            if alpha == T::zero() || self.a.columns == 0 {
                sums.scale(beta);
            } else {
                let (a, b) = (self.a.nth(tile.index), self.b.nth(tile.index));
                accumulate(sums, [alpha, beta], a.rows(&tile.rows), b.columns(&tile.columns));
            }
            if let Some(epilogue) = &self.epilogue {
                epilogue.apply::<T>(sums, tile);
            }
        });
    }
}

fn accumulate<T: Number>(sums: Matrix, [alpha, beta]: [T; 2], a: Matrix, b: Matrix) {
    let depth = if [a.ty, b.ty] == [T::TYPE; 2] { a.columns } else { CONVERTED_DEPTH };
    for start in (0..a.columns).step_by(depth) {
        let part = start..a.columns.min(start + depth);
        let kept = if start == 0 { beta } else { T::one() };
        a.columns(&part).read_as::<T, ()>(|a| {
            b.rows(&part).read_as::<T, ()>(|b| sums.multiply(alpha, a, b, kept));
        });
    }
}
