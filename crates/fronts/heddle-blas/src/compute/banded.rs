//! Level 2 with a band or a triangle.

use heddle_cuda_library::Stream;

use super::scalar::Scalar;
use super::steps::Steps;
use crate::algebra::{Banded, Matrix, Mirror, with_number};
use crate::status::Result;

/// What a stored band stands for.
#[derive(Clone, Copy)]
pub enum Reading {
    /// Itself, or its mirror image.
    General(Option<Mirror>),
    /// Both together.
    Symmetric(Mirror),
}

/// Steps over rows or columns of a band.
fn lines(a: Banded, count: usize) -> Steps {
    Steps::new(1, [count, 1], 10.0 + 0.05 * (a.width() * a.ty.bytes()) as f64)
}

/// `y = alpha a x + beta y`
pub fn multiply(
    stream: Stream,
    [alpha, beta]: [Scalar; 2],
    (a, reading): (Banded, Reading),
    [x, y]: [Matrix; 2],
) -> Result {
    let is_missing = y.is_missing() || alpha.lacks(&[a.storage(), x]);
    lines(a, y.rows).shared([64, 1]).run(stream, is_missing, move |tile| {
        with_number!(a.ty, T => {
            tile.of(y).scale(beta.get::<T>());
            let Some(alpha) = alpha.nonzero::<T>() else { return };
            match reading {
                Reading::General(None) => a.add_product(alpha, x, y, &tile.rows),
                Reading::General(Some(m)) => a.add_mirrored_product(m, alpha, [x, y], &tile.rows),
                Reading::Symmetric(m) => a.add_symmetric_product(m, alpha, [x, y], &tile.rows),
            }
        });
    })
}

/// See [`Banded::apply_triangle`]. It works in place, and so in one step.
pub fn apply_triangle(
    stream: Stream,
    (a, mirror, is_unit): (Banded, Option<Mirror>, bool),
    inverts: bool,
    x: Matrix,
) -> Result {
    lines(a, x.rows).run(stream, x.is_missing() || a.storage().is_missing(), move |_| {
        with_number!(a.ty, T => a.apply_triangle::<T>(mirror, is_unit, inverts, x));
    })
}

/// Adds `alpha x x'` to a triangle, or else `alpha x y'` and its mirror image.
pub fn update(
    stream: Stream,
    alpha: Scalar,
    (x, y): (Matrix, Option<Matrix>),
    (a, mirror): (Banded, Mirror),
) -> Result {
    let other = y.unwrap_or(x);
    let is_missing = alpha.lacks(&[a.storage(), x, other]);
    lines(a, x.rows).shared([16, 1]).run(stream, is_missing, move |tile| {
        with_number!(a.ty, T => {
            let Some(alpha) = alpha.nonzero::<T>() else { return };
            for column in tile.rows {
                let rows = a.rows_of(column);
                let add = |alpha: T, left: Matrix, right: Matrix| {
                    let factor = alpha * mirror.of_number(right.get::<T>(column, 0));
                    a.run(column, &rows).add_multiple(factor, left.rows(&rows));
                };
                add(alpha, x, other);
                if let Some(y) = y {
                    add(mirror.of_number(alpha), y, x);
                }
                if mirror == Mirror::Hermitian {
                    a.on_diagonal(column).drop_imaginary_parts::<T>();
                }
            }
        });
    })
}

/// Copies a triangle into another storage.
pub fn copy(stream: Stream, from: Banded, to: Banded) -> Result {
    let is_missing = from.storage().is_missing() || to.storage().is_missing();
    lines(to, to.shape[1]).shared([16, 1]).run(stream, is_missing, move |tile| {
        for column in tile.rows {
            let rows = to.rows_of(column);
            to.run(column, &rows).copy(from.run(column, &rows));
        }
    })
}
