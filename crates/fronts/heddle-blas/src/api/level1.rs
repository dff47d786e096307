//! Vectors. A negative length is not an error here: it counts as zero.

use crate::algebra::{Matrix, Pointer, Type};
use crate::call::{Call, Int};
use crate::compute::elementwise;
use crate::compute::reduction::{Outcome, Reduction};
use crate::entry::routines;
use crate::options::DataType;
use crate::status::{Result, require, unsupported};

/// The call for the types of an `Ex` form's vectors, which must be the same.
pub fn for_vectors(call: Call, types: &[DataType], execution: DataType) -> Result<Call> {
    let call = call.with_type(types[0].get()?);
    if types.iter().any(|ty| *ty != types[0]) {
        return Err(unsupported("vectors of different types in cuBLAS"));
    }
    for_scalar(call, execution).map(|_| call)
}

/// The call for a scalar that goes with those vectors.
pub fn for_scalar(call: Call, ty: DataType) -> Result<Call> {
    use Type::*;
    match (call.ty, ty.get()?) {
        (F16, ty @ (F16 | F32)) | (BF16, ty @ (BF16 | F32)) => Ok(call.with_type(ty)),
        (F32 | F64 | C32 | C64, ty) if [call.ty, call.ty.real()].contains(&ty) => {
            Ok(call.with_type(ty))
        }
        (vector, ty) => {
            Err(unsupported(format_args!("{ty:?} with vectors of {vector:?} in cuBLAS")))
        }
    }
}

/// For the functions that do nothing unless the step is positive.
fn ascending(call: Call, n: Int, (x, incx): (Pointer, Int)) -> Matrix {
    call.any_vector((x, incx), if incx > 0 { n } else { 0 })
}

/// `call` has the type of the result.
fn reduce(call: Call, reduction: Reduction, x: Matrix, result: Pointer) -> Result {
    let result = call.place(result)?;
    reduction.run((call.stream, call.on_device), x, move |outcome| result.set_value(outcome.value))
}

fn locate(call: Call, reduction: Reduction, x: Matrix, result: Pointer) -> Result {
    require(!result.is_null())?;
    // SAFETY: the caller gave room for an integer of the function's size.
    let deliver = move |Outcome { position, .. }| unsafe {
        match call.index_bytes {
            4 => result.cast::<i32>().write(position as i32),
            _ => result.cast::<i64>().write(position as i64),
        }
    };
    reduction.run((call.stream, call.on_device), x, deliver)
}

/// The calls have the types of the vectors and of the result.
fn dot_as(
    calls: [Call; 2],
    n: Int,
    ends: [(Pointer, Int); 2],
    conjugates: bool,
    to: Pointer,
) -> Result {
    if calls[0].ty.is_complex() != calls[1].ty.is_complex() {
        return Err(unsupported("a real result of a complex dot product in cuBLAS"));
    }
    let [x, y] = ends.map(|vector| calls[0].any_vector(vector, n));
    reduce(calls[1], Reduction::Dot(y), x.conjugated_if(conjugates), to)
}

routines! {
    (i32 "", i64 "_64")

    [S D C Z "scal_v2"]
    fn scal(call, n: Int, alpha: Pointer, x: Pointer, incx: Int) {
        elementwise::scale(call.stream, call.scalar(alpha)?, ascending(call, n, (x, incx)))
    }

    [Cs Zd "scal_v2"]
    fn scal_by_real(call, n: Int, alpha: Pointer, x: Pointer, incx: Int) {
        elementwise::scale(call.stream, call.real().scalar(alpha)?, ascending(call, n, (x, incx)))
    }

    [Ex "ScalEx"]
    fn scal_ex(call, n: Int, alpha: Pointer, alpha_type: DataType, x: Pointer, x_type: DataType,
        incx: Int, execution: DataType) {
        let call = for_vectors(call, &[x_type], execution)?;
        let alpha = for_scalar(call, alpha_type)?.scalar(alpha)?;
        elementwise::scale(call.stream, alpha, ascending(call, n, (x, incx)))
    }

    [S D C Z "axpy_v2"]
    fn axpy(call, n: Int, alpha: Pointer, x: Pointer, incx: Int, y: Pointer, incy: Int) {
        let (x, y) = (call.any_vector((x, incx), n), call.any_vector((y, incy), n));
        elementwise::add_multiple(call.stream, call.scalar(alpha)?, x, y)
    }

    [Ex "AxpyEx"]
    fn axpy_ex(call, n: Int, alpha: Pointer, alpha_type: DataType, x: Pointer, x_type: DataType,
        incx: Int, y: Pointer, y_type: DataType, incy: Int, execution: DataType) {
        let call = for_vectors(call, &[x_type, y_type], execution)?;
        let (x, y) = (call.any_vector((x, incx), n), call.any_vector((y, incy), n));
        elementwise::add_multiple(call.stream, for_scalar(call, alpha_type)?.scalar(alpha)?, x, y)
    }

    [S D C Z "copy_v2"]
    fn copy(call, n: Int, x: Pointer, incx: Int, y: Pointer, incy: Int) {
        elementwise::copy(call.stream, call.any_vector((x, incx), n), call.any_vector((y, incy), n))
    }

    [Ex "CopyEx"]
    fn copy_ex(call, n: Int, x: Pointer, x_type: DataType, incx: Int, y: Pointer, y_type: DataType,
        incy: Int) {
        copy(for_vectors(call, &[x_type, y_type], x_type)?, n, x, incx, y, incy)
    }

    [S D C Z "swap_v2"]
    fn swap(call, n: Int, x: Pointer, incx: Int, y: Pointer, incy: Int) {
        elementwise::swap(call.stream, [(x, incx), (y, incy)].map(|v| call.any_vector(v, n)))
    }

    [Ex "SwapEx"]
    fn swap_ex(call, n: Int, x: Pointer, x_type: DataType, incx: Int, y: Pointer, y_type: DataType,
        incy: Int) {
        swap(for_vectors(call, &[x_type, y_type], x_type)?, n, x, incx, y, incy)
    }

    [S D "dot_v2", C Z "dotu_v2"]
    fn dot(call, n: Int, x: Pointer, incx: Int, y: Pointer, incy: Int, result: Pointer) {
        dot_as([call; 2], n, [(x, incx), (y, incy)], false, result)
    }

    [C Z "dotc_v2"]
    fn dotc(call, n: Int, x: Pointer, incx: Int, y: Pointer, incy: Int, result: Pointer) {
        dot_as([call; 2], n, [(x, incx), (y, incy)], true, result)
    }

    [Ex "DotEx"]
    fn dot_ex(call, n: Int, x: Pointer, x_type: DataType, incx: Int, y: Pointer, y_type: DataType,
        incy: Int, result: Pointer, result_type: DataType, execution: DataType) {
        let call = for_vectors(call, &[x_type, y_type], execution)?;
        dot_as([call, for_scalar(call, result_type)?], n, [(x, incx), (y, incy)], false, result)
    }

    [Ex "DotcEx"]
    fn dotc_ex(call, n: Int, x: Pointer, x_type: DataType, incx: Int, y: Pointer, y_type: DataType,
        incy: Int, result: Pointer, result_type: DataType, execution: DataType) {
        let call = for_vectors(call, &[x_type, y_type], execution)?;
        dot_as([call, for_scalar(call, result_type)?], n, [(x, incx), (y, incy)], true, result)
    }

    [S D Sc Dz "nrm2_v2"]
    fn nrm2(call, n: Int, x: Pointer, incx: Int, result: Pointer) {
        reduce(call.real(), Reduction::Norm, ascending(call, n, (x, incx)), result)
    }

    [Ex "Nrm2Ex"]
    fn nrm2_ex(call, n: Int, x: Pointer, x_type: DataType, incx: Int, result: Pointer,
        result_type: DataType, execution: DataType) {
        let call = for_vectors(call, &[x_type], execution)?;
        let x = ascending(call, n, (x, incx));
        reduce(for_scalar(call, result_type)?.real(), Reduction::Norm, x, result)
    }

    [S D Sc Dz "asum_v2"]
    fn asum(call, n: Int, x: Pointer, incx: Int, result: Pointer) {
        reduce(call.real(), Reduction::SumOfSizes, ascending(call, n, (x, incx)), result)
    }

    [Ex "AsumEx"]
    fn asum_ex(call, n: Int, x: Pointer, x_type: DataType, incx: Int, result: Pointer,
        result_type: DataType, execution: DataType) {
        let call = for_vectors(call, &[x_type], execution)?;
        let x = ascending(call, n, (x, incx));
        reduce(for_scalar(call, result_type)?.real(), Reduction::SumOfSizes, x, result)
    }

    [Is Id Ic Iz "amax_v2"]
    fn amax(call, n: Int, x: Pointer, incx: Int, result: Pointer) {
        locate(call, Reduction::Largest, ascending(call, n, (x, incx)), result)
    }

    [Ex "IamaxEx"]
    fn amax_ex(call, n: Int, x: Pointer, x_type: DataType, incx: Int, result: Pointer) {
        amax(for_vectors(call, &[x_type], x_type)?, n, x, incx, result)
    }

    [Is Id Ic Iz "amin_v2"]
    fn amin(call, n: Int, x: Pointer, incx: Int, result: Pointer) {
        locate(call, Reduction::Smallest, ascending(call, n, (x, incx)), result)
    }

    [Ex "IaminEx"]
    fn amin_ex(call, n: Int, x: Pointer, x_type: DataType, incx: Int, result: Pointer) {
        amin(for_vectors(call, &[x_type], x_type)?, n, x, incx, result)
    }
}
