//! cuBLAS's entry points. Their contracts are those of NVIDIA's manual, whose names their
//! parameters have.

mod extensions;
mod factorizations;
mod gemm;
mod handle;
mod level1;
mod level2;
mod level3;
mod rotations;
mod transfers;

pub use handle::{VERSION, version_part};
