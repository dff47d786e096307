//! The options of a load or a link. All but the logs tune code for a GPU, and have no effect.

use std::ffi::c_char;
use std::time::Instant;

use heddle_compiler::cuda::{Cause, Refusal};
use heddle_cuda_core::{Address, Error, Result, require};

use crate::boundary::{list, store_text};

// The values of `CUjit_option`.
const WALL_TIME: u32 = 2;
const INFO_LOG: u32 = 3;
const INFO_LOG_SIZE: u32 = 4;
const ERROR_LOG: u32 = 5;
const ERROR_LOG_SIZE: u32 = 6;
const HOST_SYMBOL_COUNT: u32 = 19;
const OPTION_COUNT: u32 = 36;

/// A buffer of the caller's for a text. It may be null.
#[derive(Clone, Copy)]
pub struct Log {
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

    pub fn report(self, refusal: Refusal) -> Error {
        self.write(&refusal.log);
        error_of(refusal)
    }
}

pub struct JitOptions<'a> {
    keys: &'a [u32],
    values: &'a mut [usize],
}

impl JitOptions<'_> {
    /// # Safety
    /// There must be this many of both, and a log's buffer must last as long as any [`Log`] of it.
    pub unsafe fn read(count: u32, keys: *const u32, values: *mut usize) -> Result<Self> {
        // SAFETY: the caller's promise.
        let keys = unsafe { list(keys, count as usize) }?;
        require(keys.iter().all(|&key| key < OPTION_COUNT) && (count == 0 || !values.is_null()))?;
        let values = match count {
            0 => &mut [][..],
            // SAFETY: the caller's promise.
            _ => unsafe { std::slice::from_raw_parts_mut(values, count as usize) },
        };
        let options = JitOptions { keys, values };
        if options.get(HOST_SYMBOL_COUNT) as u32 != 0 {
            return Err(Error::unsupported("binding device symbols to the host's addresses"));
        }
        options.log(INFO_LOG, INFO_LOG_SIZE).write("");
        options.error_log().write("");
        Ok(options)
    }

    pub fn error_log(&self) -> Log {
        self.log(ERROR_LOG, ERROR_LOG_SIZE)
    }

    /// Does the work, and stores its time, its errors and the lengths of the logs.
    pub fn run<T>(mut self, work: impl FnOnce() -> std::result::Result<T, Refusal>) -> Result<T> {
        let start = Instant::now();
        let result = work();
        let logged = result.as_ref().err().map_or(0, |error| self.error_log().write(&error.log));
        self.set(WALL_TIME, (start.elapsed().as_secs_f32() * 1e3).to_bits() as usize);
        self.set(INFO_LOG_SIZE, 0);
        self.set(ERROR_LOG_SIZE, logged);
        result.map_err(error_of)
    }

    fn log(&self, start: u32, size: u32) -> Log {
        Log { start: self.get(start), size: self.get(size) as u32 }
    }

    fn get(&self, key: u32) -> usize {
        self.keys.iter().rposition(|&own| own == key).map_or(0, |index| self.values[index])
    }

    fn set(&mut self, key: u32, value: usize) {
        if let Some(index) = self.keys.iter().rposition(|&own| own == key) {
            self.values[index] = value;
        }
    }
}

fn error_of(refusal: Refusal) -> Error {
    let error = match refusal.cause {
        Cause::InvalidImage => Error::INVALID_KERNEL_IMAGE,
        Cause::NoBinaryForDevice => Error::NO_KERNEL_IMAGE_FOR_DEVICE,
        Cause::InvalidPtx => Error::INVALID_PTX,
        Cause::UnsupportedPtxVersion => Error::UNSUPPORTED_PTX_VERSION,
    };
    error.because(refusal)
}
