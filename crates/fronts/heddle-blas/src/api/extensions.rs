//! Sums of matrices, and products with a diagonal one.

use crate::algebra::Pointer;
use crate::call::Int;
use crate::compute::elementwise;
use crate::entry::routines;
use crate::options::{Op, Side};
use crate::status::require;

routines! {
    (i32 "", i64 "_64")

    [S D C Z "geam"]
    fn geam(call, transa: Op, transb: Op, m: Int, n: Int, alpha: Pointer, a: Pointer, lda: Int,
        beta: Pointer, b: Pointer, ldb: Int, c: Pointer, ldc: Int) {
        let term = |factor, trans, (start, leading)| {
            require(start != c || c.is_null() || (trans, leading) == (Op::NONE, ldc))?;
            let matrix = call.operand(trans, (start, leading), [m, n])?;
            call.scalar(factor).map(|factor| (factor, matrix))
        };
        let terms = [term(alpha, transa, (a, lda))?, term(beta, transb, (b, ldb))?];
        elementwise::combine(call.stream, (1, call.ty), terms, call.matrix((c, ldc), [m, n])?)
    }

    [S D C Z "dgmm"]
    fn dgmm(call, side: Side, m: Int, n: Int, a: Pointer, lda: Int, x: Pointer, incx: Int,
        c: Pointer, ldc: Int) {
        let (a, c) = (call.matrix((a, lda), [m, n])?, call.matrix((c, ldc), [m, n])?);
        let factors = match side.is_right()? {
            true => call.any_vector((x, incx), n).spread(c.rows).transposed(),
            false => call.any_vector((x, incx), m).spread(c.columns),
        };
        elementwise::multiply(call.stream, [a, factors], c)
    }
}
