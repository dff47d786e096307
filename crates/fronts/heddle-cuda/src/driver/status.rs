//! What becomes of a call's result. The driver API keeps no last error.

use heddle_cuda_core::{Error, ErrorCode, Result};
use heddle_runtime::lock;

use crate::boundary::guarded;
use crate::current;
use crate::process::{PROCESS, is_initialized};
use crate::words::driver_name;

/// Runs an entry point that needs CUDA to have been started, by either API.
pub fn finish(body: impl FnOnce() -> Result) -> ErrorCode {
    finish_unstarted(|| Error::INITIALIZATION_ERROR.unless(is_initialized()).and_then(|()| body()))
}

pub fn finish_unstarted(body: impl FnOnce() -> Result) -> ErrorCode {
    let Err(mut error) = guarded(body) else { return 0 };
    // The codes that both APIs have mean the same in both.
    if error == Error::INVALID_DEVICE_FUNCTION {
        error = Error::INVALID_RESOURCE_HANDLE;
    } else if driver_name(error.code).is_none() {
        error.code = Error::INVALID_VALUE.code;
    }
    let code = error.code;
    lock(&PROCESS.words).note(error);
    code
}

/// For a call that works on the thread's current context.
pub fn require_current() -> Result {
    current::get().map(drop)
}
