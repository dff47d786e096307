//! Running a library's code in a stream's order.

use std::ffi::c_void;
use std::ops::Range;

use crate::entry::guarded;
use crate::services::{ErrorCode, Rows, SERVICES, Services, Task};

/// Why the runtime did not do what it was asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuntimeError {
    /// There is no runtime, or it shows no device.
    NoDevice,
    /// The stream is bad or may not be waited for, or earlier work has failed.
    Failed,
}

/// A `cudaStream_t`.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stream(usize);

impl Stream {
    /// The default stream, for a new handle. This starts CUDA.
    pub fn first() -> Result<Stream, RuntimeError> {
        call(|services| (services.start)()).map(|()| Stream(0))
    }

    /// Adds a command that calls `body` with ranges that cover `0..steps` once, on many threads.
    /// It must not block. While the stream is captured it becomes a node of the graph, and so may
    /// run many times. `estimate_ns` is one thread's time for all steps.
    pub fn enqueue<F>(self, steps: usize, estimate_ns: u64, body: F) -> Result<(), RuntimeError>
    where
        F: Fn(Range<usize>) + Send + Sync + 'static,
    {
        unsafe extern "C" fn run<F: Fn(Range<usize>)>(body: *mut c_void, a: u64, b: u64) -> bool {
            // SAFETY: the task's data is a live `F`.
            guarded(|| unsafe { (*body.cast::<F>())(a as usize..b as usize) }).is_some()
        }
        unsafe extern "C" fn release<F>(body: *mut c_void) {
            // SAFETY: the task's data is a box of an `F`, and it is released once.
            guarded(|| drop(unsafe { Box::from_raw(body.cast::<F>()) }));
        }
        if steps == 0 {
            return Ok(());
        }
        let (data, steps) = (Box::into_raw(Box::new(body)).cast(), steps as u64);
        let task = Task { data, run: run::<F>, release: release::<F>, steps, estimate_ns };
        // SAFETY: the task is well formed, and its code stays loaded.
        call(|services| unsafe { (services.enqueue)(self.0, task) })
    }

    /// Waits for the commands so far. After an error they may still run, so they must not write
    /// to the caller's host memory themselves.
    pub fn synchronize(self) -> Result<(), RuntimeError> {
        call(|services| (services.synchronize)(self.0))
    }
}

pub fn synchronize_device() -> Result<(), RuntimeError> {
    call(|services| (services.synchronize_device)())
}

/// Copies so many bytes of so many rows. Without a stream it waits as `cudaMemcpy2D` does.
///
/// # Safety
/// Rows in pageable memory must be valid during the call, or at each launch if this is captured.
pub unsafe fn copy(
    to: Rows,
    from: Rows,
    extent: [usize; 2],
    stream: Option<Stream>,
) -> Result<(), RuntimeError> {
    let stream = stream.map(|stream| stream.0);
    // SAFETY: the caller's promise.
    call(|services| unsafe { (services.copy)(to, from, &extent, stream.as_ref()) })
}

/// How many threads share a command's steps.
pub fn threads() -> usize {
    SERVICES.map_or(1, |services| (services.threads)())
}

fn call(service: impl FnOnce(&Services) -> ErrorCode) -> Result<(), RuntimeError> {
    const NO_DEVICE: ErrorCode = 100;
    match SERVICES.map_or(NO_DEVICE, service) {
        0 => Ok(()),
        NO_DEVICE => Err(RuntimeError::NoDevice),
        _ => Err(RuntimeError::Failed),
    }
}
