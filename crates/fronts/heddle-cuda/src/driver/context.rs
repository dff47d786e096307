//! Creating contexts, holding the primary one, and choosing the current one.

use heddle_cuda_core::{Address, ContextId, Error, Result, Settings, require};
use heddle_runtime::lock;

use super::status::finish;
use crate::boundary::{Out, entry_points, same_as};
use crate::current::{self, primary_is_active, with_stack};
use crate::process::{PROCESS, check_device};
use crate::runtime::device::cudaSetDeviceFlags;

/// A `CUctxCreateParams`.
#[repr(C)]
pub struct CreateParams {
    affinities: Address,
    affinity_count: i32,
    graphics: Address,
}

/// A null handle means the current context.
pub fn given_or_current(id: ContextId) -> Result<ContextId> {
    if id == ContextId::default() { current::get() } else { current::check(id).map(|()| id) }
}

entry_points!(
    fn cuCtxCreate_v2(handle: Out<ContextId>, flags: u32, device: i32) -> Result {
        check_device(device).and(Settings::check_flags(flags))?;
        handle.put_with(|| {
            let id = lock(&PROCESS.contexts).create(flags);
            with_stack(|stack| stack.push(id));
            Ok(id)
        })
    }

    fn cuCtxCreate_v3(
        handle: Out<ContextId>,
        _affinities: Address,
        count: i32,
        flags: u32,
        device: i32,
    ) -> Result {
        Error::UNSUPPORTED_EXEC_AFFINITY.unless(count == 0)?;
        cuCtxCreate_v2(handle, flags, device)
    }

    fn cuCtxCreate_v4(
        handle: Out<ContextId>,
        params: Option<&CreateParams>,
        flags: u32,
        device: i32,
    ) -> Result {
        let Some(params) = params else { return cuCtxCreate_v2(handle, flags, device) };
        if params.graphics != 0 {
            return Err(Error::unsupported("graphics interoperability"));
        }
        cuCtxCreate_v3(handle, params.affinities, params.affinity_count, flags, device)
    }

    fn cuCtxDestroy_v2(id: ContextId) -> Result {
        require(id != ContextId::default())?;
        current::destroy(id)?;
        with_stack(|stack| {
            if stack.last() == Some(&id) {
                stack.pop();
            }
        });
        Ok(())
    }

    fn cuDevicePrimaryCtxRetain(handle: Out<ContextId>, device: i32) -> Result {
        check_device(device)?;
        handle.put(ContextId::PRIMARY)?;
        lock(&PROCESS.contexts).retains += 1;
        Ok(())
    }

    fn cuDevicePrimaryCtxRelease_v2(device: i32) -> Result {
        check_device(device)?;
        let mut contexts = lock(&PROCESS.contexts);
        contexts.retains = contexts.retains.checked_sub(1).ok_or(Error::DEVICE_UNINITIALIZED)?;
        drop(contexts);
        if primary_is_active() { Ok(()) } else { current::reset_primary() }
    }

    fn cuDevicePrimaryCtxReset_v2(device: i32) -> Result {
        check_device(device).and_then(|()| current::reset_primary())
    }

    fn cuDevicePrimaryCtxSetFlags_v2(device: i32, flags: u32) -> Result {
        check_device(device).and_then(|()| cudaSetDeviceFlags(flags))
    }

    fn cuDevicePrimaryCtxGetState(device: i32, flags: Out<u32>, is_active: Out<i32>) -> Result {
        check_device(device)?;
        flags.put(PROCESS.context.settings().flags())?;
        is_active.put(primary_is_active().into())
    }

    fn cuCtxPushCurrent_v2(id: ContextId) -> Result {
        current::check(id).map(|()| with_stack(|stack| stack.push(id)))
    }

    fn cuCtxPopCurrent_v2(handle: Out<ContextId>) -> Result {
        handle.offer(with_stack(|stack| stack.pop()).ok_or(Error::DEVICE_UNINITIALIZED)?);
        Ok(())
    }

    fn cuCtxGetCurrent(handle: Out<ContextId>) -> Result {
        handle.put(current::top().unwrap_or_default())
    }

    /// It replaces the top of the stack, and null takes that off.
    fn cuCtxSetCurrent(id: ContextId) -> Result {
        if id == ContextId::default() {
            with_stack(|stack| stack.pop());
            return Ok(());
        }
        current::check(id).map(|()| current::set(id))
    }

    fn cuCtxGetFlags(flags: Out<u32>) -> Result {
        let id = current::get()?;
        let own = lock(&PROCESS.contexts).flags(id).copied();
        flags.put(own.unwrap_or_else(|| PROCESS.context.settings().flags()))
    }

    fn cuCtxSetFlags(flags: u32) -> Result {
        let id = current::get()?;
        Settings::check_flags(flags)?;
        let changed = lock(&PROCESS.contexts).flags(id).map(|own| *own = flags);
        changed.map_or_else(|| cudaSetDeviceFlags(flags), Ok)
    }

    fn cuCtxGetId(id: ContextId, number: Out<ContextId>) -> Result {
        number.put(given_or_current(id)?)
    }

    /// Every context reports 3.2, the first version of the API with 64-bit sizes.
    fn cuCtxGetApiVersion(id: ContextId, version: Out<u32>) -> Result {
        given_or_current(id).and_then(|_| version.put(3020))
    }

    fn cuCtxGetDevice(device: Out<i32>) -> Result {
        cuCtxGetDevice_v2(device, ContextId::default())
    }

    fn cuCtxGetDevice_v2(device: Out<i32>, id: ContextId) -> Result {
        given_or_current(id).and_then(|_| device.put(0))
    }

    /// `cuCtxAttach` is absent, so a context has one user, and detaching destroys it.
    fn cuCtxDetach(id: ContextId) -> Result {
        Error::DEVICE_UNINITIALIZED.unless(current::top() == Some(id))?;
        cuCtxDestroy_v2(id)
    }
);

same_as! {
    cuCtxCreate = cuCtxCreate_v2(handle: Out<ContextId>, flags: u32, device: i32);
    cuCtxDestroy = cuCtxDestroy_v2(id: ContextId);
    cuCtxPushCurrent = cuCtxPushCurrent_v2(id: ContextId);
    cuCtxPopCurrent = cuCtxPopCurrent_v2(handle: Out<ContextId>);
    cuDevicePrimaryCtxRelease = cuDevicePrimaryCtxRelease_v2(device: i32);
    cuDevicePrimaryCtxReset = cuDevicePrimaryCtxReset_v2(device: i32);
    cuDevicePrimaryCtxSetFlags = cuDevicePrimaryCtxSetFlags_v2(device: i32, flags: u32);
}
