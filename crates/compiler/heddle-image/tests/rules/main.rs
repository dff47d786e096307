//! Holds the crate to the rules in OpenCL's specification and in CUDA's Programming Guide, which
//! are stated here a second time, in their own terms and in double precision.

mod formats;
mod sampling;
