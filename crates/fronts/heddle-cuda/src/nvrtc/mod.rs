//! NVRTC, which compiles CUDA C++ at run time. It needs no device, and shares no state with the
//! other APIs.

mod entries;
mod program;
mod status;
