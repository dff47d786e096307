//! The general product in all its forms.

use crate::algebra::{Matrix, Pointer, Type};
use crate::call::{Call, Int};
use crate::compute::Product;
use crate::entry::routines;
use crate::options::{ComputeType, DataType, Op};
use crate::status::{Result, require, size, unsupported};

/// The types of one product.
#[derive(Clone, Copy)]
struct Types {
    matrices: [Type; 3],
    scale: Type,
}

impl Types {
    fn of(call: Call) -> Types {
        Types { matrices: [call.ty; 3], scale: call.ty }
    }

    /// All algorithms are the same here.
    fn given([a, b, c]: [DataType; 3], compute: ComputeType, algorithm: i32) -> Result<Types> {
        require(matches!(algorithm, -1..=23 | 99..=115))?;
        let matrices = [a.get()?, b.get()?, c.get()?];
        if matches!(matrices, [Type::E4M3 | Type::E5M2, ..] | [.., Type::I8]) {
            return Err(unsupported("fp8 factors or int8 results outside cuBLASLt"));
        }
        Ok(Types { matrices, scale: compute.scale_type(matrices)? })
    }
}

fn product(
    (call, types): (Call, Types),
    [transa, transb]: [Op; 2],
    [m, n, k]: [Int; 3],
    [alpha, beta]: [Pointer; 2],
    [a, b, c]: [(Pointer, Int); 3],
) -> Result<Product> {
    let [of_a, of_b, of_c] = types.matrices.map(|ty| call.with_type(ty));
    let (a, b) = (of_a.operand(transa, a, [m, k])?, of_b.operand(transb, b, [k, n])?);
    let scalars = call.with_type(types.scale).scalars(alpha, beta)?;
    Ok(Product::new(scalars, [a, b, of_c.matrix(c, [m, n])?]))
}

routines! {
    (i32 "", i64 "_64")

    [S D C Z "gemm_v2", H "gemm", C Z "gemm3m"]
    fn gemm(call, transa: Op, transb: Op, m: Int, n: Int, k: Int, alpha: Pointer, a: Pointer,
        lda: Int, b: Pointer, ldb: Int, beta: Pointer, c: Pointer, ldc: Int) {
        let matrices = [(a, lda), (b, ldb), (c, ldc)];
        product((call, Types::of(call)), [transa, transb], [m, n, k], [alpha, beta], matrices)?
            .enqueue(call.stream)
    }

    [S D C Z H "gemmBatched", C "gemm3mBatched"]
    fn gemm_batched(call, transa: Op, transb: Op, m: Int, n: Int, k: Int, alpha: Pointer,
        a: Pointer, lda: Int, b: Pointer, ldb: Int, beta: Pointer, c: Pointer, ldc: Int,
        count: Int) {
        let matrices = [(a, lda), (b, ldb), (c, ldc)];
        product((call, Types::of(call)), [transa, transb], [m, n, k], [alpha, beta], matrices)?
            .batched(size(count)?, Matrix::listed, [a, b, c])
            .enqueue(call.stream)
    }

    [S D C Z H "gemmStridedBatched", C "gemm3mStridedBatched"]
    fn gemm_strided(call, transa: Op, transb: Op, m: Int, n: Int, k: Int, alpha: Pointer,
        a: Pointer, lda: Int, stride_a: i64, b: Pointer, ldb: Int, stride_b: i64, beta: Pointer,
        c: Pointer, ldc: Int, stride_c: i64, count: Int) {
        let matrices = [(a, lda), (b, ldb), (c, ldc)];
        product((call, Types::of(call)), [transa, transb], [m, n, k], [alpha, beta], matrices)?
            .batched(size(count)?, Matrix::strided, [stride_a, stride_b, stride_c])
            .enqueue(call.stream)
    }

    [S C "gemmEx"]
    fn gemm_in_floats(call, transa: Op, transb: Op, m: Int, n: Int, k: Int, alpha: Pointer,
        a: Pointer, a_type: DataType, lda: Int, b: Pointer, b_type: DataType, ldb: Int,
        beta: Pointer, c: Pointer, c_type: DataType, ldc: Int) {
        let types = Types::given([a_type, b_type, c_type], ComputeType::FLOAT, -1)?;
        if types.scale != call.ty {
            return Err(unsupported("real and complex numbers in one product"));
        }
        let matrices = [(a, lda), (b, ldb), (c, ldc)];
        product((call, types), [transa, transb], [m, n, k], [alpha, beta], matrices)?
            .enqueue(call.stream)
    }

    [Ex "GemmEx"]
    fn gemm_ex(call, transa: Op, transb: Op, m: Int, n: Int, k: Int, alpha: Pointer, a: Pointer,
        a_type: DataType, lda: Int, b: Pointer, b_type: DataType, ldb: Int, beta: Pointer,
        c: Pointer, c_type: DataType, ldc: Int, compute: ComputeType, algorithm: i32) {
        let types = Types::given([a_type, b_type, c_type], compute, algorithm)?;
        let matrices = [(a, lda), (b, ldb), (c, ldc)];
        product((call, types), [transa, transb], [m, n, k], [alpha, beta], matrices)?
            .enqueue(call.stream)
    }

    [Ex "GemmBatchedEx"]
    fn gemm_batched_ex(call, transa: Op, transb: Op, m: Int, n: Int, k: Int, alpha: Pointer,
        a: Pointer, a_type: DataType, lda: Int, b: Pointer, b_type: DataType, ldb: Int,
        beta: Pointer, c: Pointer, c_type: DataType, ldc: Int, count: Int, compute: ComputeType,
        algorithm: i32) {
        let types = Types::given([a_type, b_type, c_type], compute, algorithm)?;
        let matrices = [(a, lda), (b, ldb), (c, ldc)];
        product((call, types), [transa, transb], [m, n, k], [alpha, beta], matrices)?
            .batched(size(count)?, Matrix::listed, [a, b, c])
            .enqueue(call.stream)
    }

    [Ex "GemmStridedBatchedEx"]
    fn gemm_strided_ex(call, transa: Op, transb: Op, m: Int, n: Int, k: Int, alpha: Pointer,
        a: Pointer, a_type: DataType, lda: Int, stride_a: i64, b: Pointer, b_type: DataType,
        ldb: Int, stride_b: i64, beta: Pointer, c: Pointer, c_type: DataType, ldc: Int,
        stride_c: i64, count: Int, compute: ComputeType, algorithm: i32) {
        let types = Types::given([a_type, b_type, c_type], compute, algorithm)?;
        let matrices = [(a, lda), (b, ldb), (c, ldc)];
        product((call, types), [transa, transb], [m, n, k], [alpha, beta], matrices)?
            .batched(size(count)?, Matrix::strided, [stride_a, stride_b, stride_c])
            .enqueue(call.stream)
    }
}
