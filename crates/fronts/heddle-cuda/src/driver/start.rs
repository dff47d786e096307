//! What works before CUDA is started.

use std::ffi::c_char;
use std::ptr::null;

use heddle_cuda_core::{Address, Error, ErrorCode, require};
use heddle_runtime::lock;

use super::status::finish_unstarted as finish;
use crate::boundary::{Out, entry_points, given};
use crate::lookup::{VERSION, driver_function, find_driver_function};
use crate::process::{PROCESS, initialize};
use crate::words::driver_name;

entry_points!(
    fn cuInit(flags: u32) -> Result {
        require(flags == 0).and_then(|()| initialize())
    }

    fn cuDriverGetVersion(version: Out<i32>) -> Result {
        version.put(VERSION)
    }

    fn cuGetErrorName(error: ErrorCode, name: Out<*const c_char>) -> Result {
        name.put_or(null(), || Ok(lock(&PROCESS.words).keep(given(driver_name(error))?)))
    }

    fn cuGetErrorString(error: ErrorCode, description: Out<*const c_char>) -> Result {
        description.put_or(null(), || {
            let (name, mut words) = (given(driver_name(error))?, lock(&PROCESS.words));
            let text = words.description(error);
            Ok(words.keep(text.as_deref().unwrap_or(name)))
        })
    }

    unsafe fn cuGetProcAddress(
        name: *const c_char,
        function: Out<Address>,
        version: i32,
        flags: u64,
    ) -> Result {
        // SAFETY: the caller gives a C string.
        let found = unsafe { driver_function(name, version, flags) }?;
        function.put_or(0, || found.ok_or(Error::SYMBOL_NOT_FOUND))
    }

    unsafe fn cuGetProcAddress_v2(
        name: *const c_char,
        function: Out<Address>,
        version: i32,
        flags: u64,
        status: Out<u32>,
    ) -> Result {
        // SAFETY: the caller gives a C string.
        unsafe { find_driver_function(name, function, version, flags, status) }
    }
);
