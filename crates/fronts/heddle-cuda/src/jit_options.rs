//! The options of a load or a link. All but the logs and the time only tune code for a GPU.

use std::ffi::c_char;
use std::slice;
use std::time::{Duration, Instant};

use heddle_compiler::cuda::{Cause, Refusal};
use heddle_cuda_core::{Address, Error, Result, require};

use crate::boundary::{list, store_text};

/// What compiling or linking gives.
pub type Outcome<T> = std::result::Result<T, Refusal>;

// The values of `CUjit_option`.
const WALL_TIME: u32 = 2;
const INFO_LOG: u32 = 3;
const INFO_LOG_SIZE: u32 = 4;
const ERROR_LOG: u32 = 5;
const ERROR_LOG_SIZE: u32 = 6;
const HOST_SYMBOL_COUNT: u32 = 19;
const OPTION_COUNT: u32 = 36;

/// The options that CUDA overwrites with a result.
const OUTPUTS: [u32; 3] = [WALL_TIME, INFO_LOG_SIZE, ERROR_LOG_SIZE];

/// A buffer of the caller's for a text. It may be null.
#[derive(Clone, Copy, Default)]
struct Log {
    start: Address,
    size: u32,
}

impl Log {
    /// Gives how many bytes of the text fit.
    fn write(self, text: &str) -> usize {
        let size = self.size.min(i32::MAX as u32);
        // SAFETY: whoever read the options vouched for the buffer.
        let stored = unsafe { store_text(self.start as *mut c_char, size as i32, text) };
        stored.map_or(0, |()| text.len().min(size as usize - 1))
    }
}

#[derive(Default)]
pub struct JitOptions {
    keys: Vec<u32>,
    /// The caller's list of values, and a copy of what it held when it was last read or written.
    list: Address,
    values: Vec<usize>,
    /// Kept apart, since the length of the text replaces the size of the buffer in the list.
    error_log: Log,
    error_length: usize,
    time: Duration,
}

impl JitOptions {
    /// # Safety
    /// There must be this many of both. The logs' buffers must last as long as the result, and so
    /// must `values` if it has any of the `OUTPUTS`.
    pub unsafe fn read(count: u32, keys: *const u32, values: *mut usize) -> Result<Self> {
        let count = count as usize;
        // SAFETY: the caller's promise.
        let (keys, given) = unsafe { (list(keys, count)?.to_vec(), list(values, count)?.to_vec()) };
        require(keys.iter().all(|&key| key < OPTION_COUNT))?;
        let mut options =
            JitOptions { keys, list: values as Address, values: given, ..Self::default() };
        if options.get(HOST_SYMBOL_COUNT) as u32 != 0 {
            return Err(Error::unsupported("binding device symbols to the host's addresses"));
        }
        options.log(INFO_LOG, INFO_LOG_SIZE).write("");
        options.error_log = options.log(ERROR_LOG, ERROR_LOG_SIZE);
        options.error_log.write("");
        Ok(options)
    }

    /// Does some work, and stores its errors, the lengths of the logs and the time so far.
    pub fn run<T>(&mut self, work: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
        let start = Instant::now();
        let result = work();
        self.time += start.elapsed();
        if let Err(refusal) = &result {
            self.error_length = self.error_log.write(&refusal.log);
        }
        self.store_outputs();
        result
    }

    /// A list that has changed is left alone. CUDA asks that a link's list last as long as the
    /// link, but some bindings free it early, and a write would then corrupt their heap.
    fn store_outputs(&mut self) {
        if !self.keys.iter().any(|key| OUTPUTS.contains(key)) {
            return;
        }
        // SAFETY: whoever read the options vouched for a list with outputs.
        let list = unsafe { slice::from_raw_parts_mut(self.list as *mut usize, self.values.len()) };
        if *list != *self.values {
            return;
        }
        for (key, value) in self.keys.iter().zip(&mut self.values) {
            match *key {
                WALL_TIME => *value = (self.time.as_secs_f32() * 1e3).to_bits() as usize,
                INFO_LOG_SIZE => *value = 0,
                ERROR_LOG_SIZE => *value = self.error_length,
                _ => {}
            }
        }
        list.copy_from_slice(&self.values);
    }

    fn log(&self, start: u32, size: u32) -> Log {
        Log { start: self.get(start), size: self.get(size) as u32 }
    }

    fn get(&self, key: u32) -> usize {
        self.keys.iter().rposition(|&own| own == key).map_or(0, |index| self.values[index])
    }
}

pub fn error_of(refusal: Refusal) -> Error {
    let error = match refusal.cause {
        Cause::InvalidImage => Error::INVALID_KERNEL_IMAGE,
        Cause::NoBinaryForDevice => Error::NO_KERNEL_IMAGE_FOR_DEVICE,
        Cause::InvalidPtx => Error::INVALID_PTX,
        Cause::UnsupportedPtxVersion => Error::UNSUPPORTED_PTX_VERSION,
    };
    error.because(refusal)
}
