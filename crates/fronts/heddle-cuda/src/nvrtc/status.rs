//! NVRTC's results, which have codes of their own.

use std::ffi::{CString, c_char};
use std::sync::LazyLock;

use heddle_cuda_core::{Error, ErrorCode, Result};

use crate::boundary::{guarded, plain_entry_points, table};

/// The shared checks of arguments fail with the runtime API's codes. NVRTC's are negative until
/// `finish`, to tell them apart.
const fn error(code: ErrorCode) -> Error {
    Error { code: -code, cause: None }
}

const INVALID_INPUT: Error = error(3);
pub const INVALID_PROGRAM: Error = error(4);
pub const INVALID_OPTION: Error = error(5);
pub const COMPILATION: Error = error(6);
pub const NO_NAME_EXPRESSIONS_AFTER_COMPILATION: Error = error(8);
pub const NO_LOWERED_NAMES_BEFORE_COMPILATION: Error = error(9);
pub const NAME_EXPRESSION_NOT_VALID: Error = error(10);
pub const INTERNAL_ERROR: Error = error(11);
pub const NO_PCH_CREATE_ATTEMPTED: Error = error(13);
pub const CANCELLED: Error = error(16);

pub fn finish(body: impl FnOnce() -> Result) -> ErrorCode {
    match guarded(body) {
        Ok(()) => 0,
        Err(error) if error.code < 0 => -error.code,
        Err(error) if error == Error::INVALID_VALUE => -INVALID_INPUT.code,
        Err(_) => -INTERNAL_ERROR.code,
    }
}

plain_entry_points! {
    fn nvrtcGetErrorString(code: ErrorCode) -> *const c_char {
        static NAMES: LazyLock<Vec<(ErrorCode, CString)>> = LazyLock::new(|| {
            let rows = table(include_str!("../../include/heddle/nvrtc/errors.def"));
            rows.map(|(name, code, _)| (code, CString::new(name).unwrap_or_default())).collect()
        });
        let found = NAMES.iter().find(|&&(known, _)| known == code);
        found.map_or(c"NVRTC_ERROR unknown", |(_, name)| name).as_ptr()
    }
}
