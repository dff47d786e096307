//! Views of the caller's memory.

use std::ops::Range;

use super::element::{Element, Type};

/// An address that a C caller gave. The caller vouches for what the call's other arguments say lies
/// there, for as long as the call's work may run. That is why using a [`Matrix`] is safe.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pointer(usize);

impl Pointer {
    pub fn is_null(self) -> bool {
        self.0 == 0
    }

    pub fn address(self) -> usize {
        self.0
    }

    /// The address of a result or a scalar that is not part of a matrix.
    pub fn cast<T>(self) -> *mut T {
        self.0 as *mut T
    }

    pub fn plus(self, bytes: isize) -> Pointer {
        Pointer(self.0.wrapping_add_signed(bytes))
    }

    /// For memory of the library's own, which must outlast every view of it.
    pub(super) fn to<T>(own: *const T) -> Pointer {
        Pointer(own as usize)
    }
}

/// A matrix, a vector as its only column, or the first of a batch of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Matrix {
    start: Pointer,
    pub ty: Type,
    pub rows: usize,
    pub columns: usize,
    /// In elements, from one row to the next and from one column to the next.
    pub(super) strides: [isize; 2],
    /// Whether reading gives the conjugates of what is stored.
    pub(super) is_conjugated: bool,
    batch: Batch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Batch {
    /// The distance in elements.
    Strided(isize),
    /// An array holds the address of each, to which `start` is added.
    Listed(Pointer),
}

impl Matrix {
    pub fn new(start: Pointer, ty: Type, [rows, columns]: [usize; 2], strides: [isize; 2]) -> Self {
        Matrix { start, ty, rows, columns, strides, is_conjugated: false, batch: Batch::Strided(0) }
    }

    /// With a negative step, the last element lies at `lowest`.
    pub fn vector(lowest: Pointer, ty: Type, length: usize, step: isize) -> Matrix {
        let ascending = Matrix::new(lowest, ty, [length, 1], [step.abs(), 0]);
        if step < 0 { ascending.upside_down() } else { ascending }
    }

    pub fn ones(length: usize) -> Matrix {
        Matrix::vector(Pointer::to(&1f32), Type::F32, length, 0)
    }

    pub fn strided(self, stride: i64) -> Matrix {
        Matrix { batch: Batch::Strided(stride as isize), ..self }
    }

    /// For a view that was made at `list`, which really is an array of addresses.
    pub fn listed(self, list: Pointer) -> Matrix {
        let start = Pointer(self.start.0.wrapping_sub(list.0));
        Matrix { start, batch: Batch::Listed(list), ..self }
    }

    /// A member of the batch. This may read device memory.
    pub fn nth(self, index: usize) -> Matrix {
        let offset = match self.batch {
            Batch::Strided(stride) => stride * (index * self.ty.bytes()) as isize,
            // SAFETY: see `Pointer`.
            Batch::Listed(list) => unsafe { list.cast::<isize>().add(index).read() },
        };
        Matrix { start: self.start.plus(offset), batch: Batch::Strided(0), ..self }
    }

    /// Whether it has elements, but a null pointer.
    pub fn is_missing(self) -> bool {
        let given = match self.batch {
            Batch::Listed(list) => list,
            // With a negative step, the caller gives the address of the last element.
            Batch::Strided(_) => {
                let lowest = |d: usize| match self.strides[d] {
                    ..0 => self.shape()[d].saturating_sub(1),
                    _ => 0,
                };
                self.place(lowest(0), lowest(1))
            }
        };
        given.is_null() && self.count() != 0
    }

    pub fn shape(self) -> [usize; 2] {
        [self.rows, self.columns]
    }

    pub fn count(self) -> usize {
        self.rows * self.columns
    }

    /// Whether all rows are one and the same.
    pub fn repeats(self) -> bool {
        self.strides[0] == 0
    }

    pub fn transposed(self) -> Matrix {
        let [down, across] = self.strides;
        Matrix { rows: self.columns, columns: self.rows, strides: [across, down], ..self }
    }

    pub fn transposed_if(self, condition: bool) -> Matrix {
        if condition { self.transposed() } else { self }
    }

    pub fn conjugated_if(self, condition: bool) -> Matrix {
        Matrix { is_conjugated: self.is_conjugated ^ (condition && self.ty.is_complex()), ..self }
    }

    fn upside_down(self) -> Matrix {
        let [down, across] = self.strides;
        Matrix {
            start: self.place(self.rows.saturating_sub(1), 0),
            strides: [-down, across],
            ..self
        }
    }

    /// Repeats the only column.
    pub fn spread(self, columns: usize) -> Matrix {
        assert_eq!(self.columns, 1);
        Matrix { columns, strides: [self.strides[0], 0], ..self }
    }

    pub fn block(self, rows: &Range<usize>, columns: &Range<usize>) -> Matrix {
        assert!(rows.end <= self.rows && columns.end <= self.columns);
        let start = self.place(rows.start, columns.start);
        Matrix { start, rows: rows.len(), columns: columns.len(), ..self }
    }

    pub fn rows(self, rows: &Range<usize>) -> Matrix {
        self.block(rows, &(0..self.columns))
    }

    pub fn columns(self, columns: &Range<usize>) -> Matrix {
        self.block(&(0..self.rows), columns)
    }

    pub fn row(self, index: usize) -> Matrix {
        self.rows(&(index..index + 1))
    }

    pub fn column(self, index: usize) -> Matrix {
        self.columns(&(index..index + 1))
    }

    pub fn diagonal(self) -> Matrix {
        let strides = [self.strides[0] + self.strides[1], 0];
        Matrix { rows: self.rows.min(self.columns), columns: 1, strides, ..self }
    }

    /// Whether neighbours in a row lie closer than those in a column.
    pub(super) fn runs_across(self) -> bool {
        let [down, across] = self.strides.map(isize::abs);
        self.columns > 1 && (self.rows == 1 || across < down)
    }

    /// The first element, of a matrix that holds this type and is not a listed batch.
    pub(super) fn first<E: Element>(self) -> *mut E {
        assert!(self.ty == E::TYPE && matches!(self.batch, Batch::Strided(_)));
        self.start.cast()
    }

    fn place(self, row: usize, column: usize) -> Pointer {
        let [down, across] = self.strides;
        self.start.plus((row as isize * down + column as isize * across) * self.ty.bytes() as isize)
    }

    fn element<E: Element>(self, row: usize, column: usize) -> *mut E {
        assert!(row < self.rows && column < self.columns);
        let [down, across] = self.strides;
        self.first::<E>().wrapping_offset(row as isize * down + column as isize * across)
    }

    pub fn get<E: Element>(self, row: usize, column: usize) -> E {
        // SAFETY: the element is one of the matrix.
        let stored = unsafe { self.element::<E>(row, column).read_unaligned() };
        self.as_read(stored)
    }

    pub fn set<E: Element>(self, row: usize, column: usize, value: E) {
        // SAFETY: the element is one of the matrix.
        unsafe { self.element::<E>(row, column).write_unaligned(value) }
    }

    pub(super) fn as_read<E: Element>(self, stored: E) -> E {
        match E::TYPE.is_complex() && self.is_conjugated {
            true => E::narrow(stored.widen().conj()),
            false => stored,
        }
    }
}
