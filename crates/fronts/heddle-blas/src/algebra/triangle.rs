//! Level 3 on triangles. Halving one leaves two triangles and a plain product.

use std::ops::Range;

use super::matrix::Matrix;
use super::number::Number;

/// A triangle of at most this size becomes a square of its own, if it is to be multiplied.
const SQUARE: usize = 48;
/// One of at most this size is solved row by row.
const ROW_BY_ROW: usize = 4;

/// How an element relates to the one across the diagonal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mirror {
    Symmetric,
    Hermitian,
}

impl Mirror {
    pub fn of(self, matrix: Matrix) -> Matrix {
        matrix.transposed().conjugated_if(self == Mirror::Hermitian)
    }

    pub fn of_number<T: Number>(self, number: T) -> T {
        number.conjugated_if(self == Mirror::Hermitian)
    }

    /// What a stored element of the diagonal stands for.
    pub fn on_diagonal<T: Number>(self, stored: T) -> T {
        if self == Mirror::Hermitian { T::of(stored.widen().re) } else { stored }
    }
}

/// One half of a square, with its diagonal. The other half is never touched.
#[derive(Clone, Copy)]
pub struct Triangle {
    pub square: Matrix,
    pub is_lower: bool,
    /// Whether the diagonal counts as ones, and is not read.
    pub is_unit: bool,
}

impl Triangle {
    pub fn transposed_if(self, condition: bool) -> Triangle {
        let square = self.square.transposed_if(condition);
        Triangle { square, is_lower: self.is_lower != condition, ..self }
    }

    pub fn nth(self, index: usize) -> Triangle {
        Triangle { square: self.square.nth(index), ..self }
    }

    pub fn part(self, indices: &Range<usize>) -> Triangle {
        Triangle { square: self.square.block(indices, indices), ..self }
    }

    /// Replaces `x` with the solution for it.
    pub fn solve<T: Number>(self, x: Matrix) {
        if x.rows <= SQUARE && x.columns >= SQUARE && !x.runs_across() {
            // Small triangles work along the rows, which should therefore be contiguous.
            return Matrix::scratch::<T, ()>(x.transposed().shape(), |copy| {
                copy.transposed().load::<T>(x);
                self.solve::<T>(copy.transposed());
                x.store::<T>(copy.transposed());
            });
        }
        if x.rows <= ROW_BY_ROW {
            return self.substitute::<T>(x);
        }
        let ([first, second], between) = self.halves();
        self.part(&first).solve::<T>(x.rows(&first));
        x.rows(&second).multiply(-T::one(), between, x.rows(&first), T::one());
        self.part(&second).solve::<T>(x.rows(&second));
    }

    /// Replaces `x` with its product.
    pub fn apply<T: Number>(self, x: Matrix) {
        if x.rows <= SQUARE {
            return Matrix::scratch::<T, ()>(x.shape(), |old| {
                old.load::<T>(x);
                self.filled::<T>(None, |square| x.multiply(T::one(), square, old, T::zero()));
            });
        }
        let ([first, second], between) = self.halves();
        self.part(&second).apply::<T>(x.rows(&second));
        x.rows(&second).multiply(T::one(), between, x.rows(&first), T::one());
        self.part(&first).apply::<T>(x.rows(&first));
    }

    /// Adds `alpha s x` to `y`, where `s` is the triangle together with its mirror image.
    pub fn add_symmetric_product<T: Number>(self, mirror: Mirror, alpha: T, x: Matrix, y: Matrix) {
        if x.rows <= SQUARE {
            return self.filled::<T>(Some(mirror), |square| y.multiply(alpha, square, x, T::one()));
        }
        let ([first, second], between) = self.halves();
        y.rows(&second).multiply(alpha, between, x.rows(&first), T::one());
        y.rows(&first).multiply(alpha, mirror.of(between), x.rows(&second), T::one());
        for half in [first, second] {
            self.part(&half).add_symmetric_product(mirror, alpha, x.rows(&half), y.rows(&half));
        }
    }

    /// Adds its own share of `alpha a b`.
    pub fn add_product<T: Number>(self, alpha: T, a: Matrix, b: Matrix) {
        if a.rows <= SQUARE {
            return Matrix::scratch::<T, ()>(self.square.shape(), |whole| {
                whole.multiply(alpha, a, b, T::zero());
                for (rows, column) in self.runs() {
                    let run = |square: Matrix| square.column(column).rows(&rows);
                    run(self.square).add_multiple(T::one(), run(whole));
                }
            });
        }
        let ([first, second], between) = self.halves();
        between.multiply(alpha, a.rows(&second), b.columns(&first), T::one());
        for half in [first, second] {
            self.part(&half).add_product(alpha, a.rows(&half), b.columns(&half));
        }
    }

    pub fn scale<T: Number>(self, factor: T) {
        self.runs().for_each(|(rows, column)| self.square.column(column).rows(&rows).scale(factor));
    }

    /// The rows that each column has.
    fn runs(self) -> impl Iterator<Item = (Range<usize>, usize)> {
        let size = self.square.rows;
        (0..size)
            .map(move |column| (if self.is_lower { column..size } else { 0..column + 1 }, column))
    }

    /// Two sets of indices, and the block with the columns of the first and the rows of the second.
    fn halves(self) -> ([Range<usize>; 2], Matrix) {
        let size = self.square.rows;
        let middle = size.next_power_of_two() / 2;
        let halves =
            if self.is_lower { [0..middle, middle..size] } else { [middle..size, 0..middle] };
        let between = self.square.block(&halves[1], &halves[0]);
        (halves, between)
    }

    /// Lends a square that has the mirror image in its other half, or else zeros.
    fn filled<T: Number>(self, mirror: Option<Mirror>, body: impl FnOnce(Matrix)) {
        Matrix::scratch::<T, ()>(self.square.shape(), |whole| {
            for (row, column) in self.runs().flat_map(|(rows, c)| rows.map(move |r| (r, c))) {
                let is_one = row == column && self.is_unit;
                let value = if is_one { T::one() } else { self.square.get(row, column) };
                whole.set(row, column, value);
                match mirror {
                    Some(mirror) if row == column => whole.set(row, row, mirror.on_diagonal(value)),
                    Some(mirror) => whole.set(column, row, mirror.of_number(value)),
                    None => {}
                }
            }
            body(whole);
        });
    }

    fn substitute<T: Number>(self, x: Matrix) {
        let index = |step: usize| if self.is_lower { step } else { x.rows - 1 - step };
        for step in 0..x.rows {
            let row = index(step);
            for earlier in (0..step).map(index) {
                x.row(row).add_multiple(-self.square.get::<T>(row, earlier), x.row(earlier));
            }
            if !self.is_unit {
                let diagonal = self.square.get(row, row);
                x.row(row).update([], |old: T, []: [T; 0]| old.over(diagonal));
            }
        }
    }
}
