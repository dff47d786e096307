//! Loops over whole matrices, and the product.

use std::array;

use super::element::Element;
use super::matrix::Matrix;
use super::number::Number;

/// How many sums a reduction keeps, so that it becomes vector code.
const LANES: usize = 16;

impl Matrix {
    /// Gives each element a value made of its old one and of those in the same place of `inputs`.
    pub fn update<E: Element, I: Element, const N: usize>(
        self,
        inputs: [Matrix; N],
        make: impl Fn(E, [I; N]) -> E,
    ) {
        assert!(inputs.iter().all(|input| input.shape() == self.shape()));
        let oriented = |matrix: Matrix| matrix.transposed_if(self.runs_across());
        let (target, inputs) = (oriented(self), inputs.map(oriented));
        for column in 0..target.columns {
            let (target, inputs) = (target.column(column), inputs.map(|m| m.column(column)));
            let (to, from) = (target.first::<E>(), inputs.map(Matrix::first::<I>));
            let run = |step: isize, steps: [isize; N]| {
                for row in 0..target.rows as isize {
                    // SAFETY: each column has this row.
                    unsafe {
                        let read = |n: usize| inputs[n].as_read(*from[n].offset(row * steps[n]));
                        let place = to.offset(row * step);
                        *place = make(*place, array::from_fn(read));
                    }
                }
            };
            match (target.strides[0], inputs.map(|input| input.strides[0])) {
                // Constants let the loop become vector code.
                (1, steps) if steps == [1; N] => run(1, [1; N]),
                (step, steps) => run(step, steps),
            }
        }
    }

    /// Adds up a term for each row of some vectors.
    pub fn sum<T: Number, S: Number, const N: usize>(
        vectors: [Matrix; N],
        term: impl Fn([T; N]) -> S,
    ) -> S {
        let length = vectors[0].rows;
        assert!(vectors.iter().all(|vector| vector.shape() == [length, 1]));
        let from = vectors.map(Matrix::first::<T>);
        let run = |steps: [isize; N]| {
            let at = |row: usize| {
                // SAFETY: each vector has the rows that are asked for below.
                let read = |n: usize| unsafe { *from[n].offset(row as isize * steps[n]) };
                term(array::from_fn(|n| vectors[n].as_read(read(n))))
            };
            let mut sums = [S::zero(); LANES];
            for group in 0..length / LANES {
                for (lane, sum) in sums.iter_mut().enumerate() {
                    *sum = *sum + at(group * LANES + lane);
                }
            }
            let rest = (length - length % LANES..length).map(at);
            sums.into_iter().chain(rest).fold(S::zero(), |sum, more| sum + more)
        };
        match vectors.map(|vector| vector.strides[0]) {
            steps if steps == [1; N] => run([1; N]),
            steps => run(steps),
        }
    }

    pub fn dot<T: Number>(self, other: Matrix) -> T {
        Matrix::sum([self, other], |[x, y]: [T; 2]| x * y)
    }

    /// The Euclidean norm of a vector, whose squares may lie outside the range of doubles.
    pub fn norm<T: Number>(self) -> f64 {
        let scaled = |by: f64| Matrix::sum([self], |[x]: [T; 1]| x.widen().scale(by).norm_sqr());
        let (squares, shift) = (scaled(1.0), 2f64.powi(600));
        match squares {
            f64::INFINITY => scaled(shift.recip()).sqrt() * shift,
            _ if squares < shift.recip() => scaled(shift).sqrt() / shift,
            _ => squares.sqrt(),
        }
    }

    /// As for BLAS's `beta`, zero overwrites even what is not a number.
    pub fn scale<T: Number>(self, factor: T) {
        if factor == T::zero() {
            self.update([], |_, []: [T; 0]| factor);
        } else if factor != T::one() {
            self.update([], |old: T, []: [T; 0]| factor * old);
        }
    }

    pub fn add_multiple<T: Number>(self, factor: T, other: Matrix) {
        self.update([other], |old: T, [x]: [T; 1]| old + factor * x);
    }

    pub fn drop_imaginary_parts<T: Number>(self) {
        self.update([], |old: T, []: [T; 0]| T::of(old.widen().re));
    }

    pub fn swap<T: Number>(self, other: Matrix) {
        self.update_pairs(other, |x: T, y| [y, x]);
    }

    pub fn update_pairs<T: Number>(self, other: Matrix, make: impl Fn(T, T) -> [T; 2]) {
        for column in 0..self.columns {
            for row in 0..self.rows {
                let [x, y] = make(self.get(row, column), other.get(row, column));
                self.set(row, column, x);
                other.set(row, column, y);
            }
        }
    }

    /// Becomes `alpha a b + beta self`, and is not read if `beta` is zero.
    pub fn multiply<T: Number>(self, alpha: T, a: Matrix, b: Matrix, beta: T) {
        assert!(self.shape() == [a.rows, b.columns] && a.columns == b.rows);
        let ([c_down, c_across], [a_down, a_across]) = (self.strides, a.strides);
        let [b_down, b_across] = b.strides;
        // SAFETY: the shapes agree, and the type is one of the four that `gemm` knows.
        unsafe {
            gemm::gemm(
                self.rows,
                self.columns,
                a.columns,
                self.first::<T>(),
                c_across,
                c_down,
                beta != T::zero(),
                a.first(),
                a_across,
                a_down,
                b.first(),
                b_across,
                b_down,
                beta,
                alpha,
                false,
                a.is_conjugated,
                b.is_conjugated,
                gemm::Parallelism::None,
            );
        }
    }
}
