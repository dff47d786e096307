//! The ways in which a caller describes a transform.

use heddle_cuda_library::report_unsupported;

use crate::layout::{Domain, Embedding, FftType, Problem};
use crate::status::{Failure, Result};

pub fn basic(sizes: &[i32], kind: i32, batch: i32) -> Result<Problem> {
    let sizes: Vec<i64> = sizes.iter().map(|&size| size.into()).collect();
    Problem::new(FftType::from_code(kind)?, &sizes, batch.into(), None)
}

/// Each side has its embedding, stride and distance. If either embedding is null, the layout is
/// the basic one.
///
/// # Safety
/// Each pointer must be null or point to `rank` numbers.
pub unsafe fn many<Int: Copy + Into<i64>>(
    rank: i32,
    sizes: *const Int,
    sides: [(*const Int, Int, Int); 2],
    kind: FftType,
    batch: Int,
) -> Result<Problem> {
    Failure::InvalidValue.unless((1..=3).contains(&rank) && !sizes.is_null())?;
    let read = |list: *const Int| -> Vec<i64> {
        // SAFETY: the caller's promise, and no null gets here.
        (0..rank as usize).map(|index| unsafe { list.add(index).read() }.into()).collect()
    };
    let embedding = |(sizes, stride, distance): (_, Int, Int)| Embedding {
        sizes: read(sizes),
        stride: stride.into(),
        distance: distance.into(),
    };
    let is_advanced = sides.iter().all(|side| !side.0.is_null());
    Problem::new(kind, &read(sizes), batch.into(), is_advanced.then(|| sides.map(embedding)))
}

/// Takes the `cudaDataType`s of the input, the output and the arithmetic.
pub fn kind_of_types(types: [i32; 3]) -> Result<FftType> {
    const REAL: [i32; 2] = [0, 1];
    const COMPLEX: [i32; 2] = [4, 5];
    const HALF_OR_BFLOAT: [i32; 4] = [2, 6, 14, 15];
    if types.iter().all(|one| HALF_OR_BFLOAT.contains(one)) {
        report_unsupported("cuFFT with 16-bit floats");
        return Err(Failure::NotSupported);
    }
    let precision = COMPLEX.iter().position(|&one| one == types[2]).ok_or(Failure::InvalidType)?;
    let (real, complex) = (REAL[precision], COMPLEX[precision]);
    let domain = match [types[0], types[1]] {
        sides if sides == [complex, complex] => Domain::Complex,
        sides if sides == [real, complex] => Domain::FromReal,
        sides if sides == [complex, real] => Domain::ToReal,
        _ => return Err(Failure::InvalidType),
    };
    Ok(FftType { domain, is_double: precision == 1 })
}
