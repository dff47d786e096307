//! The copies to and from arrays that count in bytes.

use heddle_cuda_core::{
    Address, ArrayId, CopyEnd, CopyParams, Direction, PitchedPointer, Result, RowUnit,
};

use super::status::finish;
use super::transfer::copy;
use crate::boundary::entry_points;
use crate::process::context;
use crate::stream::Stream;

/// One end of a copy.
#[derive(Clone, Copy)]
pub enum End {
    /// With its pitch, if the copy has rows.
    Memory(Address, usize),
    /// With a number of bytes into a row, and the row.
    Array(ArrayId, [usize; 2]),
}

impl End {
    fn is_array(self) -> bool {
        matches!(self, End::Array(..))
    }
}

/// # Safety
/// As for [`copy`].
pub unsafe fn copy_in_bytes(params: CopyParams, stream: Option<Stream>) -> Result {
    // SAFETY: the caller's promise.
    unsafe { copy(params.without_arrays(&context()?.arrays, RowUnit::Bytes)?, stream) }
}

/// # Safety
/// As for [`copy`].
unsafe fn copy_rows(
    ends: [End; 2],
    [width, height]: [usize; 2],
    kind: Direction,
    stream: Option<Stream>,
) -> Result {
    let [to, from] = ends.map(|end| match end {
        End::Memory(start, pitch) => {
            Ok(CopyEnd::at_start(PitchedPointer { start, pitch, width, height }))
        }
        End::Array(id, [x, y]) => CopyEnd::in_array(id, [x, y, 0]),
    });
    // SAFETY: the caller's promise.
    unsafe { copy_in_bytes(CopyParams::new(to?, from?, [width, height, 1], kind), stream) }
}

/// Copies bytes that run on from each of an array's rows to the next. The target comes first.
///
/// # Safety
/// As for [`copy`].
pub unsafe fn copy_span(
    ends: [End; 2],
    size: usize,
    kind: Direction,
    stream: Option<Stream>,
) -> Result {
    kind.check_arrays(ends[1].is_array(), ends[0].is_array())?;
    let [to, from] = ends.map(|end| match end {
        End::Memory(start, _) => Ok(start),
        End::Array(id, corner) => context()?.arrays.get(id)?.span(corner, size),
    });
    // SAFETY: the caller's promise.
    unsafe { copy(CopyParams::linear(to?, from?, size, kind), stream) }
}

/// Defines a copy's synchronous form, and the one that also takes a stream.
macro_rules! copies {
    ($([$name:ident $(, $async:ident)?] $parameters:tt = $how:ident $arguments:tt;)*) => {$(
        copies!(@form $name $parameters [] $how $arguments None);
        $(copies!(@form $async $parameters [stream] $how $arguments Some(stream));)?
    )*};
    (@form $name:ident ($($parameter:ident: $ty:ty),*) [$($stream:ident)?]
        $how:ident ($($argument:expr),*) $timing:expr) => {
        entry_points!(
            unsafe fn $name($($parameter: $ty,)* $($stream: Stream)?) -> Result {
                // SAFETY: the caller gives the bytes that lie in no array.
                unsafe { $how($($argument,)* $timing) }
            }
        );
    };
}

pub(crate) use copies;

copies! {
    [cudaMemcpy2DToArray, cudaMemcpy2DToArrayAsync]
    (to: ArrayId, x: usize, y: usize, from: Address, pitch: usize, width: usize, height: usize,
        kind: Direction) =
        copy_rows([End::Array(to, [x, y]), End::Memory(from, pitch)], [width, height], kind);

    [cudaMemcpy2DFromArray, cudaMemcpy2DFromArrayAsync]
    (to: Address, pitch: usize, from: ArrayId, x: usize, y: usize, width: usize, height: usize,
        kind: Direction) =
        copy_rows([End::Memory(to, pitch), End::Array(from, [x, y])], [width, height], kind);

    [cudaMemcpy2DArrayToArray]
    (to: ArrayId, to_x: usize, to_y: usize, from: ArrayId, x: usize, y: usize, width: usize,
        height: usize, kind: Direction) =
        copy_rows([End::Array(to, [to_x, to_y]), End::Array(from, [x, y])], [width, height], kind);

    [cudaMemcpyToArray, cudaMemcpyToArrayAsync]
    (to: ArrayId, x: usize, y: usize, from: Address, size: usize, kind: Direction) =
        copy_span([End::Array(to, [x, y]), End::Memory(from, 0)], size, kind);

    [cudaMemcpyFromArray, cudaMemcpyFromArrayAsync]
    (to: Address, from: ArrayId, x: usize, y: usize, size: usize, kind: Direction) =
        copy_span([End::Memory(to, 0), End::Array(from, [x, y])], size, kind);

    [cudaMemcpyArrayToArray]
    (to: ArrayId, to_x: usize, to_y: usize, from: ArrayId, x: usize, y: usize, size: usize,
        kind: Direction) =
        copy_span([End::Array(to, [to_x, to_y]), End::Array(from, [x, y])], size, kind);
}
