//! Choosing the one device, and its settings.

use std::ffi::c_char;

use heddle_cuda_core::{Address, Error, Limit, require};

use super::status::finish;
use crate::boundary::{Out, entry_points, list};
use crate::current;
use crate::lookup::{VERSION, find_driver_function};
use crate::process::{PROCESS, check_device, context, context_to_wait_in, initialize};

entry_points!(
    fn cudaRuntimeGetVersion(version: Out<i32>) -> Result {
        version.put(VERSION)
    }

    fn cudaDriverGetVersion(version: Out<i32>) -> Result {
        version.put(VERSION)
    }

    unsafe fn cudaGetDriverEntryPoint(
        name: *const c_char,
        function: Out<Address>,
        flags: u64,
        status: Out<u32>,
    ) -> Result {
        // SAFETY: the caller gives a C string.
        unsafe { cudaGetDriverEntryPointByVersion(name, function, VERSION, flags, status) }
    }

    unsafe fn cudaGetDriverEntryPointByVersion(
        name: *const c_char,
        function: Out<Address>,
        version: i32,
        flags: u64,
        status: Out<u32>,
    ) -> Result {
        initialize()?;
        // SAFETY: the caller gives a C string.
        unsafe { find_driver_function(name, function, version, flags, status) }
    }

    fn cudaGetDeviceCount(count: Out<i32>) -> Result {
        count.put_or(0, || initialize().map(|()| 1))
    }

    fn cudaGetDevice(device: Out<i32>) -> Result {
        device.put_with(|| initialize().map(|()| 0))
    }

    fn cudaChooseDevice(device: Out<i32>, wanted: Address) -> Result {
        require(wanted != 0)?;
        cudaGetDevice(device)
    }

    fn cudaSetDevice(device: i32) -> Result {
        check_device(device).map(|()| current::set_primary_for_runtime())
    }

    fn cudaInitDevice(device: i32, device_flags: u32, flags: u32) -> Result {
        const DEVICE_FLAGS_ARE_VALID: u32 = 1;
        check_device(device)?;
        match flags {
            DEVICE_FLAGS_ARE_VALID => cudaSetDeviceFlags(device_flags),
            _ => require(flags == 0),
        }
    }

    unsafe fn cudaSetValidDevices(devices: *const i32, count: i32) -> Result {
        require(count >= 0)?;
        // SAFETY: the caller gives this many.
        unsafe { list(devices, count as usize) }?.iter().copied().try_for_each(check_device)
    }

    fn cudaGetDeviceFlags(flags: Out<u32>) -> Result {
        initialize()?;
        flags.put(PROCESS.context.settings().flags())
    }

    fn cudaSetDeviceFlags(flags: u32) -> Result {
        initialize()?;
        PROCESS.context.settings().set_flags(flags)
    }

    fn cudaDeviceGetLimit(value: Out<usize>, limit: u32) -> Result {
        value.put(context()?.settings().limit(Limit::from_code(limit)?))
    }

    fn cudaDeviceSetLimit(limit: u32, value: usize) -> Result {
        context()?.set_limit(Limit::from_code(limit)?, value)
    }

    fn cudaDeviceGetCacheConfig(preference: Out<u32>) -> Result {
        preference.put(context()?.settings().cache_preference)
    }

    fn cudaDeviceSetCacheConfig(preference: u32) -> Result {
        require(preference < 4)?;
        context()?.settings().cache_preference = preference;
        Ok(())
    }

    /// As on every GPU that CUDA still supports, banks are four bytes wide whatever is set.
    fn cudaDeviceGetSharedMemConfig(bank_size: Out<u32>) -> Result {
        context().and_then(|_| bank_size.put(1))
    }

    fn cudaDeviceSetSharedMemConfig(bank_size: u32) -> Result {
        context().and(require(bank_size < 3))
    }

    fn cudaCtxResetPersistingL2Cache() -> Result {
        context().map(drop)
    }

    /// A device is not its own peer, here and in the next three.
    fn cudaDeviceCanAccessPeer(can: Out<i32>, device: i32, peer: i32) -> Result {
        check_device(device).and(check_device(peer))?;
        can.put(0)
    }

    fn cudaDeviceEnablePeerAccess(_peer: i32, _flags: u32) -> Result {
        context().and(Err(Error::INVALID_DEVICE))
    }

    fn cudaDeviceDisablePeerAccess(peer: i32) -> Result {
        context().and(check_device(peer)).and(Err(Error::PEER_ACCESS_NOT_ENABLED))
    }

    fn cudaDeviceGetP2PAttribute(
        _value: Out<i32>,
        _attribute: u32,
        _from: i32,
        _to: i32,
    ) -> Result {
        initialize().and(Err(Error::INVALID_DEVICE))
    }

    fn cudaDeviceSynchronize() -> Result {
        context_to_wait_in()?.synchronize()
    }

    fn cudaThreadSynchronize() -> Result {
        cudaDeviceSynchronize()
    }

    fn cudaDeviceReset() -> Result {
        current::reset_primary()
    }

    fn cudaThreadExit() -> Result {
        cudaDeviceReset()
    }

    /// These two mark a part of the run for a GPU's profiler, and do nothing without one.
    fn cudaProfilerStart() -> Result {
        initialize()
    }

    fn cudaProfilerStop() -> Result {
        initialize()
    }
);
