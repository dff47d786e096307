//! cuRAND's host API, as `curand.h` declares it.
//!
//! The generators and distributions are written once, in the headers that kernels include. This
//! crate compiles those for the host, and adds handles, cuRAND's order and Sobol's vectors.

mod api;
mod directions;
mod engine;
mod generator;
mod job;
mod pseudo;
mod quasi;
mod status;
