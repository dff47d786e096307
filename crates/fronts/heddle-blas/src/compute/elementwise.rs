//! Operations in which each element of the result depends only on those in its place.

use heddle_cuda_library::Stream;

use super::scalar::Scalar;
use super::steps::{Steps, Tile};
use crate::algebra::{Matrix, Number, Type, with_number};
use crate::status::Result;

const TILE_ELEMENTS: usize = 8192;
/// The cache keeps this many lines of an operand that is transposed.
const TILE_ROWS: usize = 256;

/// Runs `body` on tiles of results that have the shape of the first of the `needed` matrices.
fn run(
    stream: Stream,
    count: usize,
    needed: &[Matrix],
    is_missing: bool,
    body: impl Fn(Tile) + Send + Sync + 'static,
) -> Result {
    let result = needed[0];
    let rows = TILE_ROWS.max(TILE_ELEMENTS / result.columns.max(1)).min(result.rows.max(1));
    let rows = if result.repeats() { Steps::WHOLE } else { rows };
    let steps = Steps::new(count, result.shape(), 0.06 * result.ty.bytes() as f64);
    let is_missing = is_missing || needed.iter().any(|matrix| matrix.is_missing());
    steps.at_most([rows, TILE_ELEMENTS.div_ceil(rows)]).run(stream, is_missing, body)
}

pub fn scale(stream: Stream, alpha: Scalar, x: Matrix) -> Result {
    run(stream, 1, &[x], false, move |tile| {
        with_number!(x.ty, T => {
            let alpha = alpha.get::<T>();
            // Unlike `beta`, a zero here keeps what is not a number.
            tile.of(x).modify_as::<T>(|x| x.update([], |old: T, []: [T; 0]| alpha * old));
        });
    })
}

pub fn copy(stream: Stream, from: Matrix, to: Matrix) -> Result {
    run(stream, 1, &[to, from], false, move |tile| tile.of(to).copy(tile.of(from)))
}

pub fn add_multiple(stream: Stream, alpha: Scalar, x: Matrix, y: Matrix) -> Result {
    run(stream, 1, &[y], alpha.lacks(&[x]), move |tile| {
        with_number!(y.ty, T => if let Some(alpha) = alpha.nonzero::<T>() {
            let (x, y) = (tile.of(x), tile.of(y));
            y.modify_as::<T>(|y| x.read_as::<T, ()>(|x| y.add_multiple(alpha, x)));
        });
    })
}

pub fn swap(stream: Stream, [x, y]: [Matrix; 2]) -> Result {
    run(stream, 1, &in_order([x, y]), false, move |tile| {
        with_number!(x.ty, T => modify_both::<T>(&tile, [x, y], Matrix::swap::<T>));
    })
}

/// Multiplies pairs of elements by the matrix that `rotation` gives by columns, if it gives one.
pub fn rotate(
    stream: Stream,
    [x, y]: [Matrix; 2],
    rotation: impl Fn() -> Option<[Scalar; 4]> + Send + Sync + 'static,
) -> Result {
    run(stream, 1, &in_order([x, y]), false, move |tile| {
        let Some(rotation) = rotation() else { return };
        with_number!(x.ty, T => {
            let h = rotation.map(Scalar::get::<T>);
            let turn = |x: T, y: T| [h[0] * x + h[2] * y, h[1] * x + h[3] * y];
            modify_both::<T>(&tile, [x, y], |x, y| x.update_pairs(y, turn));
        });
    })
}

/// `c = alpha a + beta b`, in the [`Number`] of `compute`. Either term may be `c` itself.
pub fn combine(
    stream: Stream,
    (count, compute): (usize, Type),
    terms: [(Scalar, Matrix); 2],
    c: Matrix,
) -> Result {
    fn combine_tile<T: Number>(tile: &Tile, terms: [(Scalar, Matrix); 2], c: Matrix) {
        match terms.map(|(factor, term)| factor.nonzero::<T>().map(|f| (f, tile.of(term)))) {
            [None, None] => c.scale(T::zero()),
            [Some((factor, term)), None] | [None, Some((factor, term))] => {
                term.read_as::<T, ()>(|term| c.update([term], |_, [x]: [T; 1]| factor * x));
            }
            [Some((alpha, a)), Some((beta, b))] => a.read_as::<T, ()>(|a| {
                b.read_as::<T, ()>(|b| c.update([a, b], |_, [x, y]: [T; 2]| alpha * x + beta * y));
            }),
        }
    }
    let is_missing = terms.iter().any(|(factor, term)| factor.lacks(&[*term]));
    run(stream, count, &[c], is_missing, move |tile| {
        let c = tile.of(c);
        with_number!(compute, T => c.write_as::<T>(|c| combine_tile::<T>(&tile, terms, c)));
    })
}

pub fn multiply(stream: Stream, [a, b]: [Matrix; 2], c: Matrix) -> Result {
    run(stream, 1, &[c, a, b], false, move |tile| {
        let factors = [tile.of(a), tile.of(b)];
        with_number!(c.ty, T => tile.of(c).update(factors, |_, [x, y]: [T; 2]| x * y));
    })
}

/// Puts a result with a step of zero first, so that `run` leaves its one element to one thread.
fn in_order([x, y]: [Matrix; 2]) -> [Matrix; 2] {
    if y.repeats() { [y, x] } else { [x, y] }
}

fn modify_both<T: Number>(tile: &Tile, [x, y]: [Matrix; 2], body: impl Fn(Matrix, Matrix)) {
    tile.of(x).modify_as::<T>(|x| tile.of(y).modify_as::<T>(|y| body(x, y)));
}
