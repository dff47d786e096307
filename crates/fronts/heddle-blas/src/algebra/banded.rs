//! Level 2: matrices of which only a run of each column is stored. A triangle is a wide band.

use std::ops::Range;

use super::element::Type;
use super::matrix::{Matrix, Pointer};
use super::number::Number;
use super::triangle::Mirror;

#[derive(Clone, Copy)]
pub enum Storage {
    /// Each element has its place in a matrix with this leading dimension.
    Full(usize),
    /// Each diagonal is a row of a matrix with this leading dimension.
    Band(usize),
    /// The runs of a triangle follow each other.
    Packed,
}

#[derive(Clone, Copy)]
pub struct Banded {
    pub start: Pointer,
    pub ty: Type,
    pub storage: Storage,
    pub shape: [usize; 2],
    /// How many diagonals lie below the main one, and above it.
    pub below: usize,
    pub above: usize,
}

impl Banded {
    /// The rows of a column that are stored.
    pub fn rows_of(self, column: usize) -> Range<usize> {
        let within = |row: usize| row.min(self.shape[0]);
        within(column.saturating_sub(self.above))..within(column + self.below + 1)
    }

    /// A view of some stored rows of a column.
    pub fn run(self, column: usize, rows: &Range<usize>) -> Matrix {
        let stored = self.rows_of(column);
        assert!(rows.is_empty() || stored.start <= rows.start && rows.end <= stored.end);
        let diagonal = match self.storage {
            Storage::Full(leading) => column * (leading + 1),
            Storage::Band(leading) => column * leading + self.above,
            Storage::Packed if self.above > 0 => column * (column + 3) / 2,
            Storage::Packed => column * (2 * self.shape[0] + 1 - column) / 2,
        };
        let first = (diagonal + rows.start) as isize - column as isize;
        Matrix::vector(self.start.plus(first * self.ty.bytes() as isize), self.ty, rows.len(), 1)
    }

    /// A view that serves only to ask [`Matrix::is_missing`].
    pub fn storage(self) -> Matrix {
        Matrix::new(self.start, self.ty, self.shape, [0, 0])
    }

    /// The most elements in a row or a column.
    pub fn width(self) -> usize {
        (self.below + self.above + 1).min(self.shape[0].max(self.shape[1]))
    }

    pub fn on_diagonal(self, index: usize) -> Matrix {
        self.run(index, &(index..index + 1))
    }

    /// The rows of a triangle's column, but for the diagonal.
    fn off_diagonal(self, column: usize) -> Range<usize> {
        let Range { start, end } = self.rows_of(column);
        if self.above > 0 { start..column } else { column + 1..end }
    }

    /// Adds `alpha self x` to some rows of `y`.
    pub fn add_product<T: Number>(self, alpha: T, x: Matrix, y: Matrix, rows: &Range<usize>) {
        self.add_runs(alpha, x, y, rows, Banded::rows_of);
    }

    /// The same for the transpose.
    pub fn add_mirrored_product<T: Number>(
        self,
        mirror: Mirror,
        alpha: T,
        [x, y]: [Matrix; 2],
        rows: &Range<usize>,
    ) {
        for row in rows.clone() {
            let sum = self.mirrored_dot::<T>(mirror, row, &self.rows_of(row), x);
            y.set(row, 0, y.get::<T>(row, 0) + alpha * sum);
        }
    }

    /// The same for the matrix that a triangle and its mirror image make.
    pub fn add_symmetric_product<T: Number>(
        self,
        mirror: Mirror,
        alpha: T,
        [x, y]: [Matrix; 2],
        rows: &Range<usize>,
    ) {
        self.add_runs(alpha, x, y, rows, Banded::off_diagonal);
        for row in rows.clone() {
            let own = mirror.on_diagonal::<T>(self.on_diagonal(row).get(0, 0)) * x.get(row, 0);
            let sum = own + self.mirrored_dot(mirror, row, &self.off_diagonal(row), x);
            y.set(row, 0, y.get::<T>(row, 0) + alpha * sum);
        }
    }

    /// Multiplies `x` by a triangle or by its mirror image, or by the inverse of that.
    pub fn apply_triangle<T: Number>(
        self,
        mirror: Option<Mirror>,
        is_unit: bool,
        inverts: bool,
        x: Matrix,
    ) {
        // A product uses the elements of `x` that are still old, and a solution those that are new.
        let ascends = (self.above == 0) != (mirror.is_some() == inverts);
        let sign = T::of(if inverts { -1.0 } else { 1.0 });
        for step in 0..x.rows {
            let index = if ascends { step } else { x.rows - 1 - step };
            let by_diagonal = |value: T| {
                let conjugates = mirror == Some(Mirror::Hermitian);
                let diagonal = || self.on_diagonal(index).conjugated_if(conjugates).get(0, 0);
                match (is_unit, inverts) {
                    (true, _) => value,
                    (false, true) => value.over(diagonal()),
                    (false, false) => value * diagonal(),
                }
            };
            let (old, others) = (x.get::<T>(index, 0), self.off_diagonal(index));
            let new = match mirror.map(|mirror| self.mirrored_dot::<T>(mirror, index, &others, x)) {
                Some(sum) if inverts => by_diagonal(old - sum),
                Some(sum) => by_diagonal(old) + sum,
                None => {
                    let new = by_diagonal(old);
                    let factor = sign * if inverts { new } else { old };
                    x.rows(&others).add_multiple(factor, self.run(index, &others));
                    new
                }
            };
            x.set(index, 0, new);
        }
    }

    fn mirrored_dot<T: Number>(
        self,
        mirror: Mirror,
        column: usize,
        rows: &Range<usize>,
        x: Matrix,
    ) -> T {
        self.run(column, rows).conjugated_if(mirror == Mirror::Hermitian).dot(x.rows(rows))
    }

    fn add_runs<T: Number>(
        self,
        alpha: T,
        x: Matrix,
        y: Matrix,
        rows: &Range<usize>,
        run_of: fn(Banded, usize) -> Range<usize>,
    ) {
        let end = self.shape[1].min(rows.end + self.above);
        for column in rows.start.saturating_sub(self.below)..end {
            let run = run_of(self, column);
            let shared = run.start.max(rows.start)..run.end.min(rows.end);
            y.rows(&shared).add_multiple(alpha * x.get(column, 0), self.run(column, &shared));
        }
    }
}
