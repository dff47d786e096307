//! Batches of factorizations and solutions. Each member is one step.

use crate::algebra::factor::{self, Pivots};
use crate::algebra::{Matrix, Pointer, Triangle, Type, with_number};
use crate::call::{Call, Int};
use crate::compute::Steps;
use crate::entry::{Out, routines};
use crate::options::Op;
use crate::status::{Result, require, size, unsupported};

/// The largest matrix that `matinvBatched` takes.
const LARGEST_INVERTED: Int = 32;

fn batch(call: Call, (list, leading): (Pointer, Int), shape: [Int; 2]) -> Result<Matrix> {
    Ok(call.matrix((list, leading), shape)?.listed(list))
}

/// So many integers in device memory for each member, unless the pointer is null.
fn integers(start: Pointer, each: Int) -> Option<Matrix> {
    let all = Matrix::vector(start, Type::I32, each.max(0) as usize, 1).strided(each);
    (!start.is_null()).then_some(all)
}

fn nth(pivots: Pivots, index: usize) -> Pivots {
    pivots.map(|pivots| pivots.nth(index))
}

fn note(infos: Option<Matrix>, index: usize, info: i32) {
    infos.inspect(|infos| infos.nth(index).set(0, 0, info));
}

/// Runs `body` for each member, unless the first of the matrices is empty.
fn for_each(
    call: Call,
    count: Int,
    matrices: &[Matrix],
    body: impl Fn(usize) + Send + Sync + 'static,
) -> Result {
    let first = matrices[0];
    let steps = Steps::new(size(count)?, first.shape(), 2.0 + 0.1 * first.rows as f64);
    let is_missing = matrices.iter().any(|matrix| matrix.is_missing());
    steps.run(call.stream, is_missing, move |tile| body(tile.index))
}

/// Checks parameters by their numbers, and tells `info` the first that is wrong.
fn check(info: Pointer, conditions: &[(i32, bool)]) -> Result {
    let wrong = conditions.iter().find(|(_, holds)| !holds);
    Out::at(info).put(wrong.map_or(0, |(number, _)| -number))?;
    require(wrong.is_none())
}

routines! {
    (i32 "")

    [S D C Z "getrfBatched"]
    fn getrf(call, n: Int, a: Pointer, lda: Int, pivots: Pointer, infos: Pointer, count: Int) {
        let (a, pivots) = (batch(call, (a, lda), [n, n])?, integers(pivots, n));
        let infos = integers(infos, 1);
        for_each(call, count, &[a], move |index| with_number!(a.ty, T => {
            factor::lu::<T>(a.nth(index), nth(pivots, index));
            note(infos, index, factor::first_zero::<T>(a.nth(index)));
        }))
    }

    [S D C Z "getriBatched"]
    fn getri(call, n: Int, a: Pointer, lda: Int, pivots: Pointer, c: Pointer, ldc: Int,
        infos: Pointer, count: Int) {
        let (a, c) = (batch(call, (a, lda), [n, n])?, batch(call, (c, ldc), [n, n])?);
        let (pivots, infos) = (integers(pivots, n), integers(infos, 1));
        for_each(call, count, &[a, c], move |index| with_number!(a.ty, T => {
            note(infos, index, factor::invert::<T>(a.nth(index), nth(pivots, index), c.nth(index)));
        }))
    }

    [S D C Z "matinvBatched"]
    fn matinv(call, n: Int, a: Pointer, lda: Int, c: Pointer, ldc: Int, infos: Pointer,
        count: Int) {
        require(n <= LARGEST_INVERTED)?;
        let (a, c) = (batch(call, (a, lda), [n, n])?, batch(call, (c, ldc), [n, n])?);
        let infos = integers(infos, 1);
        for_each(call, count, &[a, c], move |index| with_number!(a.ty, T => {
            note(infos, index, factor::invert_unfactored::<T>(a.nth(index), c.nth(index)));
        }))
    }

    [S D C Z "getrsBatched"]
    fn getrs(call, trans: Op, n: Int, nrhs: Int, a: Pointer, lda: Int, pivots: Pointer, b: Pointer,
        ldb: Int, info: Pointer, count: Int) {
        let (least, mirror) = (n.max(1), trans.mirror());
        check(info, &[(1, mirror.is_ok()), (2, n >= 0), (3, nrhs >= 0), (5, lda >= least),
            (8, ldb >= least), (10, count >= 0)])?;
        let (a, b) = (batch(call, (a, lda), [n, n])?, batch(call, (b, ldb), [n, nrhs])?);
        let (pivots, mirror) = (integers(pivots, n), mirror?);
        for_each(call, count, &[b, a], move |index| with_number!(a.ty, T => {
            factor::solve::<T>(a.nth(index), nth(pivots, index), mirror, b.nth(index));
        }))
    }

    [S D C Z "geqrfBatched"]
    fn geqrf(call, m: Int, n: Int, a: Pointer, lda: Int, tau: Pointer, info: Pointer, count: Int) {
        check(info, &[(1, m >= 0), (2, n >= 0), (4, lda >= m.max(1)), (7, count >= 0)])?;
        let (a, tau) = (batch(call, (a, lda), [m, n])?, batch(call, (tau, lda), [m.min(n), 1])?);
        for_each(call, count, &[a, tau], move |index| with_number!(a.ty, T => {
            let (a, tau) = (a.nth(index), tau.nth(index));
            factor::qr::<T>(a, a.columns(&(0..0)), |step, value| tau.set(step, 0, value));
        }))
    }

    [S D C Z "gelsBatched"]
    fn gels(call, trans: Op, m: Int, n: Int, nrhs: Int, a: Pointer, lda: Int, c: Pointer, ldc: Int,
        info: Pointer, infos: Pointer, count: Int) {
        check(info, &[(1, trans.mirror().is_ok()), (2, m >= 0), (3, n >= 0), (4, nrhs >= 0),
            (6, lda >= m.max(1)), (8, ldc >= m.max(1)), (11, count >= 0)])?;
        if trans != Op::NONE || m < n {
            return Err(unsupported("least squares with a transposed or wide matrix, as in cuBLAS"));
        }
        let (a, c) = (batch(call, (a, lda), [m, n])?, batch(call, (c, ldc), [m, nrhs])?);
        let infos = integers(infos, 1);
        for_each(call, count, &[a, c], move |index| with_number!(a.ty, T => {
            let (a, c, top) = (a.nth(index), c.nth(index), 0..a.columns);
            factor::qr::<T>(a, c, |_, _| {});
            let zero = factor::first_zero::<T>(a);
            if zero == 0 {
                let r = Triangle { square: a.rows(&top), is_lower: false, is_unit: false };
                r.solve::<T>(c.rows(&top));
            }
            note(infos, index, zero);
        }))
    }
}
