//! Handles, their settings, and what the library says of itself.

use std::ffi::c_char;

use heddle_cuda_library::{Stream, export, synchronize_device};

use crate::algebra::Pointer;
use crate::call::{Handle, settings};
use crate::entry::{Out, functions};
use crate::status::{Result, Status, require, unsupported};

/// `CUBLAS_VERSION` in the header.
pub const VERSION: i32 = 120803;

/// The part of the version that a `libraryPropertyType` names.
pub fn version_part(part: u32) -> Result<i32> {
    let parts = [VERSION / 10000, VERSION / 100 % 100, VERSION % 100];
    parts.get(part as usize).copied().ok_or(Status::INVALID_VALUE)
}

functions! {
    fn cublasCreate_v2(handle: Out<*mut Handle>) {
        Stream::first().or(Err(Status::NOT_INITIALIZED))?;
        handle.create(Handle::default())
    }

    fn cublasDestroy_v2(handle: *mut Handle) {
        drop(settings(handle.as_ref())?);
        drop(Box::from_raw(handle));
        // The manual says that this waits. A failure is for the runtime API to report.
        _ = synchronize_device();
        Ok(())
    }

    fn cublasSetStream_v2(handle: Option<&Handle>, stream: Stream) {
        settings(handle).map(|mut settings| settings.stream = stream)
    }

    fn cublasGetStream_v2(handle: Option<&Handle>, stream: Out<Stream>) {
        stream.put(settings(handle)?.stream)
    }

    fn cublasSetPointerMode_v2(handle: Option<&Handle>, mode: u32) {
        let mut settings = settings(handle)?;
        require(mode <= 1).map(|()| settings.pointer_mode = mode)
    }

    fn cublasGetPointerMode_v2(handle: Option<&Handle>, mode: Out<u32>) {
        mode.put(settings(handle)?.pointer_mode)
    }

    fn cublasSetMathMode(handle: Option<&Handle>, mode: u32) {
        const NO_REDUCED_PRECISION: u32 = 16;
        let mut settings = settings(handle)?;
        require(mode & !NO_REDUCED_PRECISION <= 3).map(|()| settings.math_mode = mode)
    }

    fn cublasGetMathMode(handle: Option<&Handle>, mode: Out<u32>) {
        mode.put(settings(handle)?.math_mode)
    }

    fn cublasSetAtomicsMode(handle: Option<&Handle>, mode: u32) {
        let mut settings = settings(handle)?;
        require(mode <= 1).map(|()| settings.atomics_mode = mode)
    }

    fn cublasGetAtomicsMode(handle: Option<&Handle>, mode: Out<u32>) {
        mode.put(settings(handle)?.atomics_mode)
    }

    fn cublasSetSmCountTarget(handle: Option<&Handle>, count: i32) {
        let mut settings = settings(handle)?;
        require(count >= 0).map(|()| settings.multiprocessors = count as u32)
    }

    fn cublasGetSmCountTarget(handle: Option<&Handle>, count: Out<u32>) {
        count.put(settings(handle)?.multiprocessors)
    }

    /// No function needs a workspace, so it is only checked.
    fn cublasSetWorkspace_v2(handle: Option<&Handle>, workspace: Pointer, _size: usize) {
        settings(handle).and(require(workspace.address().is_multiple_of(256)))
    }

    fn cublasGetVersion_v2(_handle: Option<&Handle>, version: Out<i32>) {
        version.put(VERSION)
    }

    fn cublasGetProperty(part: u32, value: Out<i32>) {
        value.put(version_part(part)?)
    }

    fn cublasLoggerConfigure(is_on: i32, _to_output: i32, _to_errors: i32, _file: Pointer) {
        if is_on == 0 { Ok(()) } else { Err(unsupported("cuBLAS's log")) }
    }
}

/// Exports what both libraries say alike.
macro_rules! descriptions {
    ($($library:literal),*) => {$(
        export!(concat!($library, "GetStatusName"), (status: Status) -> *const c_char {
            status.name_and_description()[0].as_ptr()
        });
        export!(concat!($library, "GetStatusString"), (status: Status) -> *const c_char {
            status.name_and_description()[1].as_ptr()
        });
        export!(concat!($library, "GetCudartVersion"), () -> usize { 12080 });
    )*};
}

descriptions!("cublas", "cublasLt");
