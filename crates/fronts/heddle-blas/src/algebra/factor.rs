//! LU and QR factorizations of small matrices, stored as LAPACK stores them.

use super::matrix::Matrix;
use super::number::Number;
use super::triangle::{Mirror, Triangle};

/// For each row, the row that it was exchanged with, counted from one. `None` means no pivoting.
pub type Pivots = Option<Matrix>;

/// Replaces a square with its factors `L` and `U`.
pub fn lu<T: Number>(a: Matrix, pivots: Pivots) {
    for step in 0..a.rows {
        if let Some(pivots) = pivots {
            let size = |row: usize| a.get::<T>(row, step).l1_norm();
            let larger = |best, row| if size(row) > size(best) { row } else { best };
            let best = (step + 1..a.rows).fold(step, larger);
            pivots.set(step, 0, best as i32 + 1);
            a.row(step).swap::<T>(a.row(best));
        }
        let (pivot, rest) = (a.get::<T>(step, step), step + 1..a.rows);
        let multipliers = a.column(step).rows(&rest);
        if pivot != T::zero() {
            multipliers.update([], |old: T, []: [T; 0]| old.over(pivot));
        }
        let top = a.row(step).columns(&rest);
        a.block(&rest, &rest).multiply(-T::one(), multipliers, top, T::one());
    }
}

/// Where the first zero lies on the diagonal, counted from one, or zero if there is none.
pub fn first_zero<T: Number>(a: Matrix) -> i32 {
    let diagonal = a.diagonal();
    (0..diagonal.rows)
        .position(|i| diagonal.get::<T>(i, 0) == T::zero())
        .map_or(0, |i| i as i32 + 1)
}

/// Replaces `x` with the solution for a factored matrix, or for its mirror image.
pub fn solve<T: Number>(factors: Matrix, pivots: Pivots, mirror: Option<Mirror>, x: Matrix) {
    let exchange = |row: usize| {
        if let Some(pivots) = pivots {
            x.row(row).swap::<T>(x.row(pivots.get::<i32>(row, 0) as usize - 1));
        }
    };
    let square = mirror.map_or(factors, |mirror| mirror.of(factors));
    if mirror.is_none() {
        (0..x.rows).for_each(exchange);
    }
    Triangle { square, is_lower: true, is_unit: mirror.is_none() }.solve::<T>(x);
    Triangle { square, is_lower: false, is_unit: mirror.is_some() }.solve::<T>(x);
    if mirror.is_some() {
        (0..x.rows).rev().for_each(exchange);
    }
}

/// Gives [`first_zero`], and if there is one, an inverse that is not finite: CuPy counts on that.
pub fn invert<T: Number>(factors: Matrix, pivots: Pivots, inverse: Matrix) -> i32 {
    inverse.scale(T::zero());
    inverse.diagonal().update([], |_, []: [T; 0]| T::one());
    solve::<T>(factors, pivots, None, inverse);
    first_zero::<T>(factors)
}

/// The same for a matrix that has not been factored, and that is left as it is.
pub fn invert_unfactored<T: Number>(a: Matrix, inverse: Matrix) -> i32 {
    Matrix::scratch::<T, i32>(a.shape(), |factors| {
        Matrix::scratch::<i32, i32>([a.rows, 1], |pivots| {
            factors.copy(a);
            lu::<T>(factors, Some(pivots));
            invert::<T>(factors, Some(pivots), inverse)
        })
    })
}

/// Replaces a matrix with `R` and with Householder's vectors, whose factors `note` is given. The
/// same reflections are applied to `others`.
pub fn qr<T: Number>(a: Matrix, others: Matrix, note: impl Fn(usize, T)) {
    for step in 0..a.rows.min(a.columns) {
        let (head, rest) = (a.get::<T>(step, step).widen(), step + 1..a.rows);
        let tail = a.column(step).rows(&rest);
        let tail_norm = tail.norm::<T>();
        if tail_norm == 0.0 && head.im == 0.0 {
            note(step, T::zero());
            continue;
        }
        let new_head = -head.norm().hypot(tail_norm).copysign(head.re);
        let factor = T::narrow((new_head - head) / new_head);
        tail.update([], |old: T, []: [T; 0]| old.over(T::narrow(head - new_head)));
        a.set(step, step, T::of(new_head));
        note(step, factor);

        let later = (step + 1..a.columns).map(|column| a.column(column));
        for x in later.chain((0..others.columns).map(|column| others.column(column))) {
            let first = x.get::<T>(step, 0);
            let along = factor.conj() * (first + tail.conjugated_if(true).dot(x.rows(&rest)));
            x.set(step, 0, first - along);
            x.rows(&rest).add_multiple(-along, tail);
        }
    }
}
