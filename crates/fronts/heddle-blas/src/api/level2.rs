//! Matrices with vectors.

use crate::algebra::{Banded, Matrix, Mirror, Pointer, Storage};
use crate::call::{Call, Int};
use crate::compute::banded::{self, Reading};
use crate::compute::{Product, Scalar};
use crate::entry::routines;
use crate::options::{Diagonal, Fill, Op};
use crate::status::{Result, require, size};

/// How a triangle is given: its start, and then its leading dimension and its other diagonals.
#[derive(Clone, Copy)]
enum Given {
    Full(Pointer, Int),
    Band(Pointer, Int, Int),
    Packed(Pointer),
}

fn triangle(call: Call, uplo: Fill, n: Int, given: Given) -> Result<Banded> {
    let (start, storage, width) = match given {
        Given::Full(a, lda) => (a, require(lda >= n.max(1)).and(size(lda)).map(Storage::Full)?, n),
        Given::Band(a, lda, k) => (a, require(lda > k).and(size(lda)).map(Storage::Band)?, k),
        Given::Packed(a) => (a, Storage::Packed, n),
    };
    let [below, above] = if uplo.is_lower()? { [size(width)?, 0] } else { [0, size(width)?] };
    Ok(Banded { start, ty: call.ty, storage, shape: [size(n)?; 2], below, above })
}

fn symmetric_product(
    call: Call,
    (mirror, uplo, n, a): (Mirror, Fill, Int, Given),
    [alpha, beta]: [Pointer; 2],
    [x, y]: [(Pointer, Int); 2],
) -> Result {
    let a = (triangle(call, uplo, n, a)?, Reading::Symmetric(mirror));
    let vectors = [call.vector(x, n)?, call.vector(y, n)?];
    banded::multiply(call.stream, call.scalars(alpha, beta)?, a, vectors)
}

fn apply(
    call: Call,
    (uplo, trans, diag): (Fill, Op, Diagonal),
    (n, a): (Int, Given),
    inverts: bool,
    x: (Pointer, Int),
) -> Result {
    let a = (triangle(call, uplo, n, a)?, trans.mirror()?, diag.is_unit()?);
    banded::apply_triangle(call.stream, a, inverts, call.vector(x, n)?)
}

fn update(
    call: Call,
    (mirror, uplo, n, a): (Mirror, Fill, Int, Given),
    alpha: Pointer,
    x: (Pointer, Int),
    y: Option<(Pointer, Int)>,
) -> Result {
    let is_real = mirror == Mirror::Hermitian && y.is_none();
    let alpha = if is_real { call.real() } else { call }.scalar(alpha)?;
    let vectors = (call.vector(x, n)?, y.map(|y| call.vector(y, n)).transpose()?);
    banded::update(call.stream, alpha, vectors, (triangle(call, uplo, n, a)?, mirror))
}

/// `y` is left alone if `x` is empty.
fn vectors(
    call: Call,
    [rows, columns]: [Int; 2],
    [x, y]: [(Pointer, Int); 2],
) -> Result<[Matrix; 2]> {
    Ok([call.vector(x, columns)?, call.vector(y, if columns == 0 { 0 } else { rows })?])
}

fn general_product(
    call: Call,
    (trans, m, n): (Op, Int, Int),
    [alpha, beta]: [Pointer; 2],
    [a, x, y]: [(Pointer, Int); 3],
) -> Result<Product> {
    let a = trans.of(call.matrix(a, [m, n])?)?;
    let [x, y] = vectors(call, trans.shape([m, n]), [x, y])?;
    Ok(Product::new(call.scalars(alpha, beta)?, [a, x, y]))
}

fn outer_product(
    call: Call,
    mirror: Mirror,
    ([m, n], alpha): ([Int; 2], Pointer),
    [x, y, a]: [(Pointer, Int); 3],
) -> Result {
    let matrices = [call.vector(x, m)?, mirror.of(call.vector(y, n)?), call.matrix(a, [m, n])?];
    Product::new([call.scalar(alpha)?, Scalar::ONE], matrices).enqueue(call.stream)
}

routines! {
    (i32 "", i64 "_64")

    [S D C Z "gemv_v2"]
    fn gemv(call, trans: Op, m: Int, n: Int, alpha: Pointer, a: Pointer, lda: Int, x: Pointer,
        incx: Int, beta: Pointer, y: Pointer, incy: Int) {
        general_product(call, (trans, m, n), [alpha, beta], [(a, lda), (x, incx), (y, incy)])?
            .enqueue(call.stream)
    }

    [S D C Z "gemvBatched"]
    fn gemv_batched(call, trans: Op, m: Int, n: Int, alpha: Pointer, a: Pointer, lda: Int,
        x: Pointer, incx: Int, beta: Pointer, y: Pointer, incy: Int, count: Int) {
        general_product(call, (trans, m, n), [alpha, beta], [(a, lda), (x, incx), (y, incy)])?
            .batched(size(count)?, Matrix::listed, [a, x, y])
            .enqueue(call.stream)
    }

    [S D C Z "gemvStridedBatched"]
    fn gemv_strided(call, trans: Op, m: Int, n: Int, alpha: Pointer, a: Pointer, lda: Int,
        stride_a: i64, x: Pointer, incx: Int, stride_x: i64, beta: Pointer, y: Pointer, incy: Int,
        stride_y: i64, count: Int) {
        general_product(call, (trans, m, n), [alpha, beta], [(a, lda), (x, incx), (y, incy)])?
            .batched(size(count)?, Matrix::strided, [stride_a, stride_x, stride_y])
            .enqueue(call.stream)
    }

    [S D C Z "gbmv_v2"]
    fn gbmv(call, trans: Op, m: Int, n: Int, kl: Int, ku: Int, alpha: Pointer, a: Pointer, lda: Int,
        x: Pointer, incx: Int, beta: Pointer, y: Pointer, incy: Int) {
        let (shape, below, above) = ([size(m)?, size(n)?], size(kl)?, size(ku)?);
        require(size(lda)? > below + above)?;
        let storage = Storage::Band(size(lda)?);
        let a = Banded { start: a, ty: call.ty, storage, shape, below, above };
        let vectors = vectors(call, trans.shape([m, n]), [(x, incx), (y, incy)])?;
        let a = (a, Reading::General(trans.mirror()?));
        banded::multiply(call.stream, call.scalars(alpha, beta)?, a, vectors)
    }

    [S D "ger_v2", C Z "geru_v2"]
    fn ger(call, m: Int, n: Int, alpha: Pointer, x: Pointer, incx: Int, y: Pointer, incy: Int,
        a: Pointer, lda: Int) {
        outer_product(call, Mirror::Symmetric, ([m, n], alpha), [(x, incx), (y, incy), (a, lda)])
    }

    [C Z "gerc_v2"]
    fn gerc(call, m: Int, n: Int, alpha: Pointer, x: Pointer, incx: Int, y: Pointer, incy: Int,
        a: Pointer, lda: Int) {
        outer_product(call, Mirror::Hermitian, ([m, n], alpha), [(x, incx), (y, incy), (a, lda)])
    }
}

/// Defines the functions on a symmetric or a Hermitian matrix in its three storages.
macro_rules! symmetric {
    ($mirror:expr; $mv:tt $bmv:tt $pmv:tt $r:tt $pr:tt $r2:tt $pr2:tt)
    => { const _: () = { routines! {
        (i32 "", i64 "_64")

        $mv fn full(call, uplo: Fill, n: Int, alpha: Pointer, a: Pointer, lda: Int, x: Pointer,
            incx: Int, beta: Pointer, y: Pointer, incy: Int) {
            let a = ($mirror, uplo, n, Given::Full(a, lda));
            symmetric_product(call, a, [alpha, beta], [(x, incx), (y, incy)])
        }

        $bmv fn band(call, uplo: Fill, n: Int, k: Int, alpha: Pointer, a: Pointer, lda: Int,
            x: Pointer, incx: Int, beta: Pointer, y: Pointer, incy: Int) {
            let a = ($mirror, uplo, n, Given::Band(a, lda, k));
            symmetric_product(call, a, [alpha, beta], [(x, incx), (y, incy)])
        }

        $pmv fn packed(call, uplo: Fill, n: Int, alpha: Pointer, a: Pointer, x: Pointer, incx: Int,
            beta: Pointer, y: Pointer, incy: Int) {
            let a = ($mirror, uplo, n, Given::Packed(a));
            symmetric_product(call, a, [alpha, beta], [(x, incx), (y, incy)])
        }

        $r fn rank_1(call, uplo: Fill, n: Int, alpha: Pointer, x: Pointer, incx: Int, a: Pointer,
            lda: Int) {
            update(call, ($mirror, uplo, n, Given::Full(a, lda)), alpha, (x, incx), None)
        }

        $pr fn packed_rank_1(call, uplo: Fill, n: Int, alpha: Pointer, x: Pointer, incx: Int,
            a: Pointer) {
            update(call, ($mirror, uplo, n, Given::Packed(a)), alpha, (x, incx), None)
        }

        $r2 fn rank_2(call, uplo: Fill, n: Int, alpha: Pointer, x: Pointer, incx: Int, y: Pointer,
            incy: Int, a: Pointer, lda: Int) {
            update(call, ($mirror, uplo, n, Given::Full(a, lda)), alpha, (x, incx), Some((y, incy)))
        }

        $pr2 fn packed_rank_2(call, uplo: Fill, n: Int, alpha: Pointer, x: Pointer, incx: Int,
            y: Pointer, incy: Int, a: Pointer) {
            update(call, ($mirror, uplo, n, Given::Packed(a)), alpha, (x, incx), Some((y, incy)))
        }
    }};};
}

symmetric!(Mirror::Symmetric; [S D C Z "symv_v2"] [S D "sbmv_v2"] [S D "spmv_v2"]
    [S D C Z "syr_v2"] [S D "spr_v2"] [S D C Z "syr2_v2"] [S D "spr2_v2"]);
symmetric!(Mirror::Hermitian; [C Z "hemv_v2"] [C Z "hbmv_v2"] [C Z "hpmv_v2"]
    [C Z "her_v2"] [C Z "hpr_v2"] [C Z "her2_v2"] [C Z "hpr2_v2"]);

/// Defines the products or the solutions with a triangle in its three storages.
macro_rules! triangular {
    (inverts: $inverts:literal; $full:tt $band:tt $packed:tt) => { const _: () = { routines! {
        (i32 "", i64 "_64")

        $full fn full(call, uplo: Fill, trans: Op, diag: Diagonal, n: Int, a: Pointer, lda: Int,
            x: Pointer, incx: Int) {
            apply(call, (uplo, trans, diag), (n, Given::Full(a, lda)), $inverts, (x, incx))
        }

        $band fn band(call, uplo: Fill, trans: Op, diag: Diagonal, n: Int, k: Int, a: Pointer,
            lda: Int, x: Pointer, incx: Int) {
            apply(call, (uplo, trans, diag), (n, Given::Band(a, lda, k)), $inverts, (x, incx))
        }

        $packed fn packed(call, uplo: Fill, trans: Op, diag: Diagonal, n: Int, a: Pointer,
            x: Pointer, incx: Int) {
            apply(call, (uplo, trans, diag), (n, Given::Packed(a)), $inverts, (x, incx))
        }
    }};};
}

triangular!(inverts: false; [S D C Z "trmv_v2"] [S D C Z "tbmv_v2"] [S D C Z "tpmv_v2"]);
triangular!(inverts: true; [S D C Z "trsv_v2"] [S D C Z "tbsv_v2"] [S D C Z "tpsv_v2"]);

routines! {
    (i32 "")

    [S D C Z "tpttr"]
    fn unpack(call, uplo: Fill, n: Int, packed: Pointer, a: Pointer, lda: Int) {
        let from = triangle(call, uplo, n, Given::Packed(packed))?;
        banded::copy(call.stream, from, triangle(call, uplo, n, Given::Full(a, lda))?)
    }

    [S D C Z "trttp"]
    fn pack(call, uplo: Fill, n: Int, a: Pointer, lda: Int, packed: Pointer) {
        let from = triangle(call, uplo, n, Given::Full(a, lda))?;
        banded::copy(call.stream, from, triangle(call, uplo, n, Given::Packed(packed))?)
    }
}
