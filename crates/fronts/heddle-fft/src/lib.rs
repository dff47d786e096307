//! cuFFT, as `cufft.h` and `cufftXt.h` declare it.
//!
//! RustFFT and RealFFT transform one *line*: the elements along one axis. A transform is a *pass*
//! for each axis, and a pass is one command of the stream, whose lines the workers share.

mod api;
mod arguments;
mod layout;
mod line;
mod pass;
mod plan;
mod status;
