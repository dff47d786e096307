//! Matrices with a triangular, symmetric or Hermitian one.

use crate::algebra::{Matrix, Mirror, Pointer, Triangle};
use crate::call::{Call, Int};
use crate::compute::Scalar;
use crate::compute::triangular::{self, RankUpdate};
use crate::entry::routines;
use crate::options::{Diagonal, Fill, Op, Side};
use crate::status::{Result, require, size};

/// A call on matrices of `m` by `n`. One with the triangle on the right is transposed as a whole.
#[derive(Clone, Copy)]
struct Sided {
    call: Call,
    is_right: bool,
    shape: [Int; 2],
}

impl Sided {
    fn new(call: Call, side: Side, shape: [Int; 2]) -> Result<Sided> {
        Ok(Sided { call, is_right: side.is_right()?, shape })
    }

    fn matrix(self, stored: (Pointer, Int)) -> Result<Matrix> {
        Ok(self.call.matrix(stored, self.shape)?.transposed_if(self.is_right))
    }

    fn triangle(
        self,
        uplo: Fill,
        trans: Op,
        diag: Diagonal,
        a: (Pointer, Int),
    ) -> Result<Triangle> {
        let square = self.call.operand(trans, a, [self.shape[self.is_right as usize]; 2])?;
        let is_lower = uplo.is_lower()? == (trans == Op::NONE);
        Ok(Triangle { square, is_lower, is_unit: diag.is_unit()? }.transposed_if(self.is_right))
    }
}

fn rank_update(
    call: Call,
    (mirror, uplo, trans): (Mirror, Fill, Op),
    [n, k]: [Int; 2],
    [a, b, c]: [(Pointer, Int); 3],
    (alpha, beta): (Scalar, Pointer),
) -> Result<RankUpdate> {
    require(!call.ty.is_complex() || trans.mirror()?.is_none_or(|given| given == mirror))?;
    let factors = [call.operand(trans, a, [n, k])?, call.operand(trans, b, [n, k])?];
    let c =
        Triangle { square: call.matrix(c, [n, n])?, is_lower: uplo.is_lower()?, is_unit: false };
    let scalars = [alpha, on_diagonal(call, mirror).scalar(beta)?];
    Ok(RankUpdate { scalars, factors, c, mirror, is_doubled: false })
}

/// The call for a factor that must be real in the Hermitian case, so that the diagonal stays real.
fn on_diagonal(call: Call, mirror: Mirror) -> Call {
    if mirror == Mirror::Hermitian { call.real() } else { call }
}

/// Defines the functions on a symmetric or a Hermitian matrix.
macro_rules! symmetric {
    ($mirror:expr; $mm:tt $rk:tt $r2k:tt $rkx:tt) => { const _: () = { routines! {
        (i32 "", i64 "_64")

        $mm fn product(call, side: Side, uplo: Fill, m: Int, n: Int, alpha: Pointer, a: Pointer,
            lda: Int, b: Pointer, ldb: Int, beta: Pointer, c: Pointer, ldc: Int) {
            let sided = Sided::new(call, side, [m, n])?;
            let a = (sided.triangle(uplo, Op::NONE, Diagonal::STORED, (a, lda))?, $mirror);
            let others = [sided.matrix((b, ldb))?, sided.matrix((c, ldc))?];
            triangular::multiply_symmetric(call.stream, call.scalars(alpha, beta)?, a, others)
        }

        $rk fn rank_k(call, uplo: Fill, trans: Op, n: Int, k: Int, alpha: Pointer, a: Pointer,
            lda: Int, beta: Pointer, c: Pointer, ldc: Int) {
            let scalars = (on_diagonal(call, $mirror).scalar(alpha)?, beta);
            let matrices = [(a, lda), (a, lda), (c, ldc)];
            rank_update(call, ($mirror, uplo, trans), [n, k], matrices, scalars)?
                .enqueue(call.stream)
        }

        $r2k fn rank_2k(call, uplo: Fill, trans: Op, n: Int, k: Int, alpha: Pointer, a: Pointer,
            lda: Int, b: Pointer, ldb: Int, beta: Pointer, c: Pointer, ldc: Int) {
            let (matrices, scalars) = ([(a, lda), (b, ldb), (c, ldc)], (call.scalar(alpha)?, beta));
            let half = rank_update(call, ($mirror, uplo, trans), [n, k], matrices, scalars)?;
            RankUpdate { is_doubled: true, ..half }.enqueue(call.stream)
        }

        $rkx fn rank_kx(call, uplo: Fill, trans: Op, n: Int, k: Int, alpha: Pointer, a: Pointer,
            lda: Int, b: Pointer, ldb: Int, beta: Pointer, c: Pointer, ldc: Int) {
            let (matrices, scalars) = ([(a, lda), (b, ldb), (c, ldc)], (call.scalar(alpha)?, beta));
            rank_update(call, ($mirror, uplo, trans), [n, k], matrices, scalars)?
                .enqueue(call.stream)
        }
    }};};
}

symmetric!(Mirror::Symmetric;
    [S D C Z "symm_v2"] [S D C Z "syrk_v2"] [S D C Z "syr2k_v2"] [S D C Z "syrkx"]);
symmetric!(Mirror::Hermitian; [C Z "hemm_v2"] [C Z "herk_v2"] [C Z "her2k_v2"] [C Z "herkx"]);

routines! {
    (i32 "", i64 "_64")

    [S D C Z "trmm_v2"]
    fn trmm(call, side: Side, uplo: Fill, trans: Op, diag: Diagonal, m: Int, n: Int, alpha: Pointer,
        a: Pointer, lda: Int, b: Pointer, ldb: Int, c: Pointer, ldc: Int) {
        let sided = Sided::new(call, side, [m, n])?;
        let a = sided.triangle(uplo, trans, diag, (a, lda))?;
        let others = [sided.matrix((b, ldb))?, sided.matrix((c, ldc))?];
        triangular::multiply(call.stream, call.scalar(alpha)?, a, others)
    }

    [S D C Z "trsm_v2"]
    fn trsm(call, side: Side, uplo: Fill, trans: Op, diag: Diagonal, m: Int, n: Int, alpha: Pointer,
        a: Pointer, lda: Int, b: Pointer, ldb: Int) {
        let sided = Sided::new(call, side, [m, n])?;
        let a = sided.triangle(uplo, trans, diag, (a, lda))?;
        triangular::solve(call.stream, 1, call.scalar(alpha)?, a, sided.matrix((b, ldb))?)
    }

    [S D C Z "trsmBatched"]
    fn trsm_batched(call, side: Side, uplo: Fill, trans: Op, diag: Diagonal, m: Int, n: Int,
        alpha: Pointer, a: Pointer, lda: Int, b: Pointer, ldb: Int, count: Int) {
        let sided = Sided::new(call, side, [m, n])?;
        let first = sided.triangle(uplo, trans, diag, (a, lda))?;
        let a = Triangle { square: first.square.listed(a), ..first };
        let x = sided.matrix((b, ldb))?.listed(b);
        triangular::solve(call.stream, size(count)?, call.scalar(alpha)?, a, x)
    }
}
