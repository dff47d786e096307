//! Calls SLEEF's scalar functions by name.

use std::sync::LazyLock;

use heddle_ir::{Scalar, Type};
use libloading::Library;

use crate::Bits;

// SAFETY: loading SLEEF runs nothing that has preconditions.
static SLEEF: LazyLock<Option<Library>> =
    LazyLock::new(|| unsafe { Library::new("libsleef.so.3") }.ok());

/// Gives nothing if there is no such function.
pub fn call(name: &str, ty: Type, operands: &[Bits]) -> Option<Bits> {
    let single = |&bits: &Bits| f32::from_bits(bits as u32);
    let double = |&bits: &Bits| f64::from_bits(bits as u64);
    match ty.scalar {
        Scalar::F32 => Some(call_on(name, operands.iter().map(single).collect())?.to_bits().into()),
        Scalar::F64 => Some(call_on(name, operands.iter().map(double).collect())?.to_bits().into()),
        _ => None,
    }
}

fn call_on<F: Copy>(name: &str, operands: Vec<F>) -> Option<F> {
    let (sleef, name) = (SLEEF.as_ref()?, name.as_bytes());
    // SAFETY: `Op::Math` names a pure function whose operands and result are all of type `F`.
    unsafe {
        Some(match operands[..] {
            [a] => sleef.get::<extern "C" fn(F) -> F>(name).ok()?(a),
            [a, b] => sleef.get::<extern "C" fn(F, F) -> F>(name).ok()?(a, b),
            [a, b, c] => sleef.get::<extern "C" fn(F, F, F) -> F>(name).ok()?(a, b, c),
            _ => return None,
        })
    }
}
