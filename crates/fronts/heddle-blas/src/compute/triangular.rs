//! Level 3 with a triangle. It stands on the left, so the columns of a result are independent.

use heddle_cuda_library::Stream;

use super::scalar::Scalar;
use super::steps::Steps;
use crate::algebra::{Matrix, Mirror, Number, Triangle, with_number};
use crate::status::Result;

fn by_columns(count: usize, result: Matrix, depth: usize) -> Steps {
    let ns_per_element = 0.004 * ((depth + 64) * result.ty.bytes()) as f64;
    Steps::new(count, result.shape(), ns_per_element).shared([Steps::WHOLE, 16])
}

/// `x = alpha a⁻¹ x`
pub fn solve(stream: Stream, count: usize, alpha: Scalar, a: Triangle, x: Matrix) -> Result {
    let is_missing = x.is_missing() || alpha.lacks(&[a.square]);
    by_columns(count, x, x.rows).run(stream, is_missing, move |tile| {
        with_number!(x.ty, T => {
            tile.of(x).scale(alpha.get::<T>());
            if alpha.nonzero::<T>().is_some() {
                a.nth(tile.index).solve::<T>(tile.of(x));
            }
        });
    })
}

/// `c = alpha a b`, where `c` may be `b`.
pub fn multiply(stream: Stream, alpha: Scalar, a: Triangle, [b, c]: [Matrix; 2]) -> Result {
    let is_missing = c.is_missing() || alpha.lacks(&[a.square, b]);
    by_columns(1, c, c.rows).run(stream, is_missing, move |tile| {
        with_number!(c.ty, T => {
            if alpha.nonzero::<T>().is_some() {
                tile.of(c).load::<T>(tile.of(b));
                a.apply::<T>(tile.of(c));
            }
            tile.of(c).scale(alpha.get::<T>());
        });
    })
}

/// `c = alpha s b + beta c`, where `s` is `a` together with its mirror image.
pub fn multiply_symmetric(
    stream: Stream,
    [alpha, beta]: [Scalar; 2],
    (a, mirror): (Triangle, Mirror),
    [b, c]: [Matrix; 2],
) -> Result {
    let is_missing = c.is_missing() || alpha.lacks(&[a.square, b]);
    by_columns(1, c, c.rows).run(stream, is_missing, move |tile| {
        with_number!(c.ty, T => {
            tile.of(c).scale(beta.get::<T>());
            if let Some(alpha) = alpha.nonzero::<T>() {
                a.add_symmetric_product(mirror, alpha, tile.of(b), tile.of(c));
            }
        });
    })
}

/// One triangle of `c = alpha a b' + beta c`, where `'` mirrors.
#[derive(Clone, Copy)]
pub struct RankUpdate {
    pub scalars: [Scalar; 2],
    pub factors: [Matrix; 2],
    pub c: Triangle,
    pub mirror: Mirror,
    /// Whether the mirror image of the product is added too.
    pub is_doubled: bool,
}

impl RankUpdate {
    pub fn enqueue(self, stream: Stream) -> Result {
        let square = self.c.square;
        let is_missing = square.is_missing() || self.scalars[0].lacks(&self.factors);
        by_columns(1, square, self.factors[0].columns).run(stream, is_missing, move |tile| {
            with_number!(square.ty, T => self.run::<T>(&tile.columns));
        })
    }

    fn run<T: Number>(self, columns: &std::ops::Range<usize>) {
        let RankUpdate { scalars, factors: [a, b], c, mirror, is_doubled } = self;
        let [alpha, beta] = scalars.map(Scalar::get::<T>);
        let rows = if c.is_lower { columns.end..c.square.rows } else { 0..columns.start };
        let (corner, rest) = (c.part(columns), c.square.block(&rows, columns));
        let adds = alpha != T::zero() && a.columns != 0;
        // The imaginary parts of the diagonal need not be set, and are zero afterwards.
        let make_real = || {
            if mirror == Mirror::Hermitian && (adds || beta != T::one()) {
                corner.square.diagonal().drop_imaginary_parts::<T>();
            }
        };
        make_real();
        corner.scale(beta);
        rest.scale(beta);
        let terms = [(adds, alpha, a, b), (adds && is_doubled, mirror.of_number(alpha), b, a)];
        for (_, alpha, left, right) in terms.into_iter().filter(|term| term.0) {
            let right = mirror.of(right.rows(columns));
            corner.add_product(alpha, left.rows(columns), right);
            rest.multiply(alpha, left.rows(&rows), right, T::one());
        }
        make_real();
    }
}
