//! What kernels call in this library; `include/heddle/primitives.h` declares them.

use std::ffi::{CStr, c_char, c_void};
use std::io::Write;

use heddle_cuda_core::{Address, Error};
use heddle_runtime::{HostContext, now_ns};

use crate::process::PROCESS;

pub fn all() -> [(&'static str, *const c_void); 7] {
    [
        ("__heddle_host_assert", assert as _),
        ("__heddle_host_trap", trap as _),
        ("__heddle_host_malloc", malloc as _),
        ("__heddle_host_free", free as _),
        ("__heddle_host_clock", clock as _),
        ("__heddle_host_grid_is_valid", grid_is_valid as _),
        ("__heddle_host_grid_sync", grid_sync as _),
    ]
}

unsafe extern "C" fn assert(
    context: &HostContext,
    condition: *const c_char,
    file: *const c_char,
    line: u32,
    function: *const c_char,
    block_x: u32,
    block_y: u32,
    block_z: u32,
    x: u32,
    y: u32,
    z: u32,
) {
    // SAFETY: the `assert` macro passes string literals.
    let texts = [condition, file, function].map(|text| unsafe { CStr::from_ptr(text) });
    context.shielded(|| {
        let [condition, file, function] = texts.map(CStr::to_string_lossy);
        let place = format!("block: [{block_x},{block_y},{block_z}], thread: [{x},{y},{z}]");
        let text = format!("{file}:{line}: {function}: {place} Assertion `{condition}` failed.\n");
        _ = std::io::stderr().write_all(text.as_bytes());
    });
    fail(context, || Error::ASSERT);
}

extern "C" fn trap(context: &HostContext) {
    fail(context, || Error::LAUNCH_FAILURE);
}

extern "C" fn malloc(context: &HostContext, size: usize) -> Address {
    context.shielded(|| PROCESS.context.allocate_on_heap(size)).unwrap_or(0)
}

extern "C" fn free(context: &HostContext, address: Address) {
    if address != 0 && !context.shielded(|| PROCESS.context.free_on_heap(address)) {
        fail(context, || {
            Error::LAUNCH_FAILURE.because("a kernel freed what `malloc` did not give")
        });
    }
}

/// The device's clock runs at 1 GHz.
extern "C" fn clock(_: &HostContext) -> u64 {
    now_ns()
}

extern "C" fn grid_is_valid(context: &HostContext) -> i32 {
    context.is_cooperative().into()
}

extern "C" fn grid_sync(context: &HostContext) {
    // SAFETY: this function holds nothing.
    if !unsafe { context.sync_groups() } {
        let cause = "a grid can only synchronize in a cooperative launch";
        fail(context, || Error::LAUNCH_FAILURE.because(cause));
    }
}

fn fail(context: &HostContext, error: impl FnOnce() -> Error) {
    context.shielded(|| {
        let error = error();
        let code = error.code;
        PROCESS.context.health.note_raised(error);
        context.raise(code);
    });
}
