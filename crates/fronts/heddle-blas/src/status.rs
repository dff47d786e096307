//! How a call fails.

use std::ffi::CStr;
use std::fmt::Display;

use heddle_cuda_library::{RuntimeError, guarded, report_unsupported};

/// A `cublasStatus_t`.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Status(u32);

pub type Result<T = ()> = std::result::Result<T, Status>;

impl Status {
    pub const SUCCESS: Status = Status(0);
    pub const NOT_INITIALIZED: Status = Status(1);
    pub const INVALID_VALUE: Status = Status(7);
    pub const MAPPING_ERROR: Status = Status(11);
    const EXECUTION_FAILED: Status = Status(13);
    const INTERNAL_ERROR: Status = Status(14);
    const NOT_SUPPORTED: Status = Status(15);

    /// Runs an entry point.
    pub fn of(body: &dyn Fn() -> Result) -> Status {
        guarded(body).unwrap_or(Err(Status::INTERNAL_ERROR)).err().unwrap_or(Status::SUCCESS)
    }

    pub fn name_and_description(self) -> [&'static CStr; 2] {
        match self.0 {
            0 => [c"CUBLAS_STATUS_SUCCESS", c"no error"],
            1 => [c"CUBLAS_STATUS_NOT_INITIALIZED", c"there is no handle, or no device"],
            3 => [c"CUBLAS_STATUS_ALLOC_FAILED", c"there is not enough memory"],
            7 => [c"CUBLAS_STATUS_INVALID_VALUE", c"an argument is not valid"],
            8 => [c"CUBLAS_STATUS_ARCH_MISMATCH", c"the device lacks a feature"],
            11 => [c"CUBLAS_STATUS_MAPPING_ERROR", c"a copy to or from the device failed"],
            13 => [c"CUBLAS_STATUS_EXECUTION_FAILED", c"the stream could not run the work"],
            14 => [c"CUBLAS_STATUS_INTERNAL_ERROR", c"an internal error"],
            15 => [c"CUBLAS_STATUS_NOT_SUPPORTED", c"this is not supported"],
            16 => [c"CUBLAS_STATUS_LICENSE_ERROR", c"a licence is missing"],
            _ => [c"unknown status"; 2],
        }
    }
}

impl From<RuntimeError> for Status {
    fn from(error: RuntimeError) -> Status {
        match error {
            RuntimeError::NoDevice => Status::NOT_INITIALIZED,
            RuntimeError::Failed => Status::EXECUTION_FAILED,
        }
    }
}

/// Checks an argument.
pub fn require(condition: bool) -> Result {
    condition.then_some(()).ok_or(Status::INVALID_VALUE)
}

/// A size or a count, which must not be negative.
pub fn size(number: i64) -> Result<usize> {
    number.try_into().or(Err(Status::INVALID_VALUE))
}

pub fn unsupported(what: impl Display) -> Status {
    report_unsupported(what);
    Status::NOT_SUPPORTED
}
