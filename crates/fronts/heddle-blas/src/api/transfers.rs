//! Copies of vectors and matrices. The direction makes no difference.

use heddle_cuda_library::{Rows, Stream, copy, export};

use crate::algebra::Pointer;
use crate::call::Int;
use crate::status::{Result, Status, require, size};

/// A vector is a matrix of one row.
fn matrix<I: Into<Int>>(sizes: [I; 3], ends: [(Pointer, I); 2], stream: Option<Stream>) -> Result {
    let [rows, columns, element] = sizes.map(I::into);
    let ends: [(Pointer, Int); 2] = ends.map(|(start, leading)| (start, leading.into()));
    require(element > 0 && ends.iter().all(|&(_, leading)| leading > 0))?;
    require(columns <= 1 || ends.iter().all(|&(_, leading)| leading >= rows))?;
    let (width, height) = (size(rows.saturating_mul(element))?, size(columns)?);
    let [from, to] = ends.map(|(start, leading)| Rows {
        start: start.address(),
        pitch: leading.max(rows).saturating_mul(element) as usize,
    });
    // SAFETY: see `Pointer`.
    unsafe { copy(to, from, [width, height], stream) }.or(Err(Status::MAPPING_ERROR))
}

/// Exports the copies in one direction, for an integer type and with a stream or without.
macro_rules! transfers {
    ($($verb:literal $int:ident $suffix:literal $(($stream:ident))?,)*) => {$(
        export!(
            concat!("cublas", $verb, "Vector", $suffix),
            (n: $int, element: $int, x: Pointer, incx: $int, y: Pointer, incy: $int
                $(, $stream: Stream)?) -> Status {
                let stream = [$($stream)?].first().copied();
                Status::of(&|| matrix([1, n, element], [(x, incx), (y, incy)], stream))
            }
        );
        export!(
            concat!("cublas", $verb, "Matrix", $suffix),
            (rows: $int, columns: $int, element: $int, a: Pointer, lda: $int, b: Pointer, ldb: $int
                $(, $stream: Stream)?) -> Status {
                let stream = [$($stream)?].first().copied();
                Status::of(&|| matrix([rows, columns, element], [(a, lda), (b, ldb)], stream))
            }
        );
    )*};
}

transfers! {
    "Set" i32 "", "Set" i64 "_64", "Set" i32 "Async" (stream), "Set" i64 "Async_64" (stream),
    "Get" i32 "", "Get" i64 "_64", "Get" i32 "Async" (stream), "Get" i64 "Async_64" (stream),
}
