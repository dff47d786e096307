//! The host functions that machine code calls.

use std::cell::Cell;
use std::ffi::c_void;

use heddle_ir::abi::{HOST_STACK_OVERFLOW, HOST_YIELD};
use heddle_ir::image::HOST_IMAGE;

thread_local! {
    static HAS_OVERFLOWED: Cell<bool> = const { Cell::new(false) };
}

pub fn find(name: &str) -> Option<*const c_void> {
    match name {
        HOST_YIELD => Some(host_yield as *const c_void),
        HOST_STACK_OVERFLOW => Some(stack_overflow as *const c_void),
        HOST_IMAGE => Some(heddle_runtime::access_image as *const c_void),
        _ => None,
    }
}

/// Whether a work-item's stack has overflowed since this was last asked.
pub fn take_stack_overflow() -> bool {
    HAS_OVERFLOWED.take()
}

/// Groups run one after another, so there is nobody to yield to.
extern "C" fn host_yield(_: *mut c_void) {}

extern "C" fn stack_overflow(_: *mut c_void) {
    HAS_OVERFLOWED.set(true);
}
