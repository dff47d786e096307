//! What becomes of a call's result, and each thread's last error.

use std::cell::Cell;
use std::ffi::c_char;

use heddle_cuda_core::{ContextId, Error, ErrorCode, Result};
use heddle_runtime::lock;

use crate::boundary::{guarded, plain_entry_points};
use crate::current;
use crate::process::PROCESS;
use crate::words::runtime_name;

const UNRECOGNIZED: &str = "unrecognized error code";

thread_local! {
    static LAST: Cell<ErrorCode> = const { Cell::new(0) };
}

/// Runs an entry point, which makes the primary context current if none is.
pub fn finish(body: impl FnOnce() -> Result) -> ErrorCode {
    if current::top().is_none_or(|id| id == ContextId::PRIMARY) {
        current::set_primary_for_runtime();
    }
    let code = code_of(guarded(body));
    if code != 0 && code != Error::NOT_READY.code {
        LAST.set(code);
    }
    code
}

pub fn code_of(result: Result) -> ErrorCode {
    let Err(error) = result else { return 0 };
    let code = error.code;
    lock(&PROCESS.words).note(error);
    code
}

/// Reading the error of a failed kernel does not clear it.
fn or_sticky(last: ErrorCode) -> ErrorCode {
    if last == 0 { code_of(PROCESS.context.health.check()) } else { last }
}

plain_entry_points!(
    fn cudaGetLastError() -> ErrorCode {
        or_sticky(LAST.take())
    }

    fn cudaPeekAtLastError() -> ErrorCode {
        or_sticky(LAST.get())
    }

    fn cudaGetErrorName(error: ErrorCode) -> *const c_char {
        lock(&PROCESS.words).keep(runtime_name(error).unwrap_or(UNRECOGNIZED))
    }

    fn cudaGetErrorString(error: ErrorCode) -> *const c_char {
        let mut words = lock(&PROCESS.words);
        let description = words.description(error);
        words.keep(description.as_deref().unwrap_or(UNRECOGNIZED))
    }
);
