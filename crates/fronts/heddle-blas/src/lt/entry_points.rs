//! What cuBLASLt exports.

use heddle_cuda_library::{Stream, export};

use super::descriptors::{Algorithm, Descriptor, Layout, Matmul, Preference, Transform, locate};
use super::matmul::{self, CheckedMatmul};
use crate::algebra::{Pointer, Type};
use crate::api::{VERSION, version_part};
use crate::call::Handle;
use crate::compute::{Scalar, elementwise};
use crate::entry::{Out, functions};
use crate::options::{ComputeType, DataType, Op};
use crate::status::{Result, Status, require, size, unsupported};

/// A `cublasLtMatmulHeuristicResult_t`. All zeros describe the one algorithm.
#[repr(C)]
#[derive(Default)]
struct Heuristic {
    algorithm: [u64; 8],
    workspace: usize,
    state: Status,
    waves: f32,
    reserved: [i32; 4],
}

fn given<T>(pointer: Option<T>) -> Result<T> {
    pointer.ok_or(Status::INVALID_VALUE)
}

/// cuBLASLt also takes a `cublasHandle_t` as its handle, and ignores the settings in it.
fn check(handle: Option<&Handle>) -> Result {
    handle.map(drop).ok_or(Status::NOT_INITIALIZED)
}

fn check_matmul(
    handle: Option<&Handle>,
    matmul: Option<&Matmul>,
    [a, b, c, d]: [(Option<&Layout>, Pointer); 4],
    stream: Stream,
) -> Result<CheckedMatmul> {
    check(handle)?;
    let matrices = [(given(a.0)?, a.1), (given(b.0)?, b.1), (given(c.0)?, c.1), (given(d.0)?, d.1)];
    CheckedMatmul::new(given(matmul)?, matrices, stream)
}

/// Says whether a description can be run.
fn judge(
    handle: Option<&Handle>,
    matmul: Option<&Matmul>,
    layouts: [Option<&Layout>; 4],
) -> Result {
    let matrices = layouts.map(|layout| (layout, Pointer::default()));
    check_matmul(handle, matmul, matrices, Stream::default()).map(drop)
}

/// # Safety
/// Unless they are null, the pointers must be to a descriptor and to `bytes` bytes.
unsafe fn set(
    descriptor: *mut impl Descriptor,
    attribute: u32,
    from: *const u8,
    bytes: usize,
) -> Result {
    let (place, own_bytes) = locate(descriptor, attribute)?;
    require(!from.is_null() && bytes == own_bytes)?;
    // SAFETY: the caller's promise, and see `Descriptor`.
    unsafe { place.copy_from(from, bytes) };
    Ok(())
}

/// With no room it only tells the size.
///
/// # Safety
/// As for [`set`].
unsafe fn get(
    descriptor: *mut impl Descriptor,
    attribute: u32,
    (to, bytes): (*mut u8, usize),
    written: &Out<usize>,
) -> Result {
    let (place, own_bytes) = locate(descriptor, attribute)?;
    if bytes == 0 {
        return written.put(own_bytes);
    }
    require(!to.is_null() && bytes == own_bytes)?;
    // SAFETY: the caller's promise.
    unsafe { place.copy_to(to, bytes) };
    _ = written.put(bytes);
    Ok(())
}

/// Exports the functions on a descriptor's attributes, and those that make and destroy it.
macro_rules! descriptor_functions {
    ($name:literal $D:ident $(($($param:ident: $ty:ty),*))?) => {
        export!(concat!("cublasLt", $name, "SetAttribute"),
            (descriptor: *mut $D, attribute: u32, from: *const u8, bytes: usize) -> Status {
            Status::of(&|| set(descriptor, attribute, from, bytes))
        });
        export!(concat!("cublasLt", $name, "GetAttribute"),
            (descriptor: *mut $D, attribute: u32, to: *mut u8, bytes: usize, written: Out<usize>)
            -> Status {
            Status::of(&|| get(descriptor, attribute, (to, bytes), &written))
        });
        $(
            export!(concat!("cublasLt", $name, "Create"),
                (new: Out<*mut $D>, $($param: $ty),*) -> Status {
                Status::of(&|| new.create($D::new($($param),*)))
            });
            export!(concat!("cublasLt", $name, "Init_internal"),
                (room: Out<$D>, bytes: usize, $($param: $ty),*) -> Status {
                let new = $D::new($($param),*);
                Status::of(&|| require(bytes >= size_of::<$D>()).and_then(|()| room.put(new)))
            });
            export!(concat!("cublasLt", $name, "Destroy"), (descriptor: Option<Box<$D>>) -> Status {
                drop(descriptor);
                Status::SUCCESS
            });
        )?
    };
}

descriptor_functions!("MatrixLayout" Layout(ty: DataType, rows: i64, columns: i64, leading: i64));
descriptor_functions!("MatmulDesc" Matmul(compute: ComputeType, scale: DataType));
descriptor_functions!("MatmulPreference" Preference());
descriptor_functions!("MatrixTransformDesc" Transform(scale: DataType));
descriptor_functions!("MatmulAlgoConfig" Algorithm);

export!("cublasLtGetVersion", () -> usize { VERSION as usize });

functions! {
    fn cublasLtCreate(handle: Out<*mut Handle>) {
        Stream::first().or(Err(Status::NOT_INITIALIZED))?;
        handle.create(Handle::default())
    }

    fn cublasLtDestroy(handle: *mut Handle) {
        check(handle.as_ref()).map(|()| drop(Box::from_raw(handle)))
    }

    fn cublasLtGetProperty(part: u32, value: Out<i32>) {
        value.put(version_part(part)?)
    }

    fn cublasLtMatmul(
        handle: Option<&Handle>, matmul: Option<&Matmul>, alpha: Pointer, a: Pointer,
        a_layout: Option<&Layout>, b: Pointer, b_layout: Option<&Layout>, beta: Pointer, c: Pointer,
        c_layout: Option<&Layout>, d: Pointer, d_layout: Option<&Layout>, _algorithm: Pointer,
        _workspace: Pointer, _workspace_bytes: usize, stream: Stream,
    ) {
        let matrices = [(a_layout, a), (b_layout, b), (c_layout, c), (d_layout, d)];
        check_matmul(handle, matmul, matrices, stream)?.enqueue(alpha, beta)
    }

    fn cublasLtMatmulAlgoGetHeuristic(
        handle: Option<&Handle>, matmul: Option<&Matmul>, a: Option<&Layout>, b: Option<&Layout>,
        c: Option<&Layout>, d: Option<&Layout>, preference: Option<&Preference>, wanted: i32,
        results: Out<Heuristic>, count: Out<i32>,
    ) {
        judge(handle, matmul, [a, b, c, d])?;
        require(preference.is_some() && wanted > 0).and(count.check())?;
        results.put(Heuristic::default())?;
        count.put(1)
    }

    fn cublasLtMatmulAlgoCheck(
        handle: Option<&Handle>, matmul: Option<&Matmul>, a: Option<&Layout>, b: Option<&Layout>,
        c: Option<&Layout>, d: Option<&Layout>, algorithm: Pointer,
        result: *mut Heuristic,
    ) {
        judge(handle, matmul, [a, b, c, d]).and(require(!algorithm.is_null()))?;
        // The result's own algorithm is left alone: it may be the one that is asked about.
        let result = given(result.as_mut())?;
        (result.workspace, result.state, result.waves) = (0, Status::SUCCESS, 0.0);
        Ok(())
    }

    fn cublasLtMatrixTransform(
        handle: Option<&Handle>, transform: Option<&Transform>, alpha: Pointer, a: Pointer,
        a_layout: Option<&Layout>, beta: Pointer, b: Pointer, b_layout: Option<&Layout>, c: Pointer,
        c_layout: Option<&Layout>, stream: Stream,
    ) {
        check(handle)?;
        let (transform, count) = (given(transform)?, given(c_layout)?.count);
        let call = matmul::call(stream, transform.scale.get()?, transform.pointer_mode)?;
        let c = given(c_layout)?.at(c, count)?;
        let term = |factor, start: Pointer, layout: Option<&Layout>, op: Op| {
            // A term may be left out altogether.
            let Some(layout) = layout.filter(|_| !start.is_null()) else {
                let is_needed = call.scalar(factor).is_ok_and(Scalar::is_surely_nonzero);
                return require(!is_needed).map(|()| (Scalar::ZERO, c));
            };
            let matrix = op.of(layout.at(start, count)?)?;
            require(matrix.shape() == c.shape())?;
            Ok((call.scalar(factor)?, matrix))
        };
        let a = term(alpha, a, a_layout, transform.transa)?;
        let terms = [a, term(beta, b, b_layout, transform.transb)?];
        let types = [terms[0].1.ty, terms[1].1.ty, c.ty];
        if types.iter().any(|ty| (ty.is_complex() || call.ty.is_complex()) && *ty != call.ty) {
            return Err(unsupported("conversions of complex numbers in cuBLASLt"));
        }
        let compute = if types.contains(&Type::I32) { Type::I32 } else { call.ty };
        elementwise::combine(stream, (size(count.into())?, compute), terms, c)
    }
}
