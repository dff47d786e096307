//! Builds and runs CUDA programs with a copy of the compiler and the runtime library.

mod binding;
mod blas;
mod cases;
mod cccl;
mod clients;
mod dialect;
mod driver;
mod driver_api;
mod fft;
mod headers;
mod nvrtc;
mod nvvm;
// The first release made objects only for this architecture.
#[cfg(target_arch = "x86_64")]
mod primitives;
mod ptx;
mod rand;
mod references;
mod refusals;
mod tensor_cores;
mod toolkit;
