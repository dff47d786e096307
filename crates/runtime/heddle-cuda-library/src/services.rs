//! The interface between the runtime and a library. Both come from one build.

use std::ffi::{CStr, c_void};
use std::sync::LazyLock;

/// A `cudaError_t`.
pub type ErrorCode = i32;

#[repr(C)]
pub struct Services {
    /// Starts CUDA, and fails if there is no device or a kernel has failed.
    pub start: extern "C" fn() -> ErrorCode,
    pub threads: extern "C" fn() -> usize,
    /// Takes a `cudaStream_t`, and owns the task even if it fails.
    pub enqueue: unsafe extern "C" fn(usize, Task) -> ErrorCode,
    pub synchronize: extern "C" fn(usize) -> ErrorCode,
    pub synchronize_device: extern "C" fn() -> ErrorCode,
    /// `cudaMemcpy2D`, or its asynchronous form if there is a stream.
    pub copy: unsafe extern "C" fn(Rows, Rows, &[usize; 2], Option<&usize>) -> ErrorCode,
}

/// The first row of a copy's target or source, and the distance to the next.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Rows {
    pub start: usize,
    pub pitch: usize,
}

/// A closure of the library's, which any number of threads may call at once.
#[repr(C)]
pub struct Task {
    pub(crate) data: *mut c_void,
    pub(crate) run: unsafe extern "C" fn(*mut c_void, u64, u64) -> bool,
    pub(crate) release: unsafe extern "C" fn(*mut c_void),
    pub steps: u64,
    pub estimate_ns: u64,
}

// SAFETY: a task is only made of a closure that is `Send` and `Sync`.
unsafe impl Send for Task {}
// SAFETY: as for `Send`.
unsafe impl Sync for Task {}

impl Task {
    /// Returns false after a panic.
    pub fn run(&self, start: u64, end: u64) -> bool {
        // SAFETY: the function was made for the data.
        unsafe { (self.run)(self.data, start, end) }
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        // SAFETY: the function was made for the data, which is not used again.
        unsafe { (self.release)(self.data) }
    }
}

/// Those of the runtime that the process has, or else of the one beside this library.
pub(crate) static SERVICES: LazyLock<Option<&Services>> = LazyLock::new(|| {
    const PLACES: [&CStr; 2] = [c"libheddle_cuda.so", c"$ORIGIN/libheddle_cuda.so"];
    // SAFETY: the names are C strings, and the runtime defines the symbol with this type and is
    // never unloaded.
    unsafe {
        let mut opened = PLACES.iter().map(|name| libc::dlopen(name.as_ptr(), libc::RTLD_NOW));
        let runtime = opened.find(|runtime| !runtime.is_null())?;
        libc::dlsym(runtime, c"__heddle_services".as_ptr()).cast::<Services>().as_ref()
    }
});
