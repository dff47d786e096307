//! The built-in functions of OpenCL C and CUDA, as LLVM IR to link into a program.
//!
//! Each is defined once, for scalars and generic in its type, by the C++ in `library/`. For every
//! overload that a program calls, an adapter is written that spreads the scalar function over the
//! lanes. All of it is inlined, and then vectorized across work-items with the kernel.

mod adapt;
mod library;
pub mod printf;
mod signature;
mod types;
mod writer;

use library::{Bundle, Piece};

/// The functions among the definitions that need CUDA's runtime.
pub const SYSTEM_CALLS: &[&str] =
    &["malloc", "free", "__assertfail", "cudaCGGetIntrinsicHandle", "cudaCGSynchronize"];

/// A module in LLVM's text form that defines those of the functions that are built in, and holds
/// nothing that they do not need. It calls only intrinsics, Heddle's primitives and SLEEF.
pub fn definitions<'a>(undefined: impl IntoIterator<Item = &'a str>) -> String {
    let mut bundle = Bundle::default();
    for symbol in undefined {
        if symbol.starts_with("_Z") || symbol.starts_with("__to_") {
            // Names in a namespace are the program's own. The importer reports what stays undefined.
            if !symbol.starts_with("_ZN") {
                adapt::define(&mut bundle, symbol);
            }
        } else if let Some(piece) = Piece::named(symbol).filter(|piece| piece.result().is_some()) {
            bundle.include(piece);
        }
    }
    bundle.text
}
