//! Heddle's OpenCL driver, an ICD for the standard loader.
//!
//! It checks arguments and maps errors to OpenCL's codes; `heddle-runtime` does the work.
//! `dispatch` lists every entry point beside the plain function that implements it, and `boundary`
//! turns C's arguments into those functions' types. Each kind of object has a file.

mod boundary;
mod buffer;
mod build;
mod context;
mod device;
mod device_info;
mod dispatch;
mod enqueue;
mod event;
mod image;
mod kernel;
mod kernel_info;
mod mem_object;
mod parameter;
mod platform;
mod processor;
mod program;
mod queue;
mod sampler;
mod svm;

/// The error is one of OpenCL's codes.
type Result<T = ()> = std::result::Result<T, opencl_sys::cl_int>;

fn require(condition: bool, error: opencl_sys::cl_int) -> Result {
    if condition { Ok(()) } else { Err(error) }
}
