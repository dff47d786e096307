//! The attributes of launches, which streams and kernel nodes have some of.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use heddle_cuda_core::{AccessPolicy, Error, Hints, Launch, Result, require};

use crate::boundary::{list, load, store};

// The values of `cudaLaunchAttributeID`.
const IGNORE: u32 = 0;
const ACCESS_POLICY: u32 = 1;
const COOPERATIVE: u32 = 2;
const WAITING_POLICY: u32 = 3;
const CLUSTER_SIZE: u32 = 4;
const CLUSTER_SCHEDULING: u32 = 5;
const MAY_OVERLAP: u32 = 6;
const PROGRAMMATIC_EVENT: u32 = 7;
const PRIORITY: u32 = 8;
const DOMAIN_MAP: u32 = 9;
const DOMAIN: u32 = 10;
const PREFERRED_CLUSTER_SIZE: u32 = 11;
const COMPLETION_EVENT: u32 = 12;
const DEVICE_UPDATABLE: u32 = 13;
const CARVEOUT: u32 = 14;

/// A `cudaLaunchAttribute`.
#[repr(C)]
pub struct Attribute {
    id: u32,
    value: MaybeUninit<[u64; 8]>,
}

/// # Safety
/// Unless it is null, `value` must hold the member of `cudaLaunchAttributeValue` that `id` names.
pub unsafe fn set_hint(hints: &mut Hints, id: u32, value: *const c_void) -> Result {
    // SAFETY: the caller's promise.
    unsafe {
        match id {
            ACCESS_POLICY => hints.access_policy = load::<AccessPolicy>(value)?.checked()?,
            WAITING_POLICY => {
                let policy = load(value)?;
                require((1..=4).contains(&policy))?;
                hints.waiting_policy = Some(policy);
            }
            // The device has one priority and one domain, to which any other is rounded.
            PRIORITY | DOMAIN | DOMAIN_MAP => require(!value.is_null())?,
            _ => return Err(Error::INVALID_VALUE),
        }
    }
    Ok(())
}

/// # Safety
/// Unless it is null, `value` must have room for a `cudaLaunchAttributeValue`.
pub unsafe fn get_hint(hints: &Hints, id: u32, value: *mut c_void) -> Result {
    const AUTOMATIC: u32 = 1;
    // SAFETY: the caller's promise.
    unsafe {
        match id {
            ACCESS_POLICY => store(value, hints.access_policy),
            WAITING_POLICY => store(value, hints.waiting_policy.unwrap_or(AUTOMATIC)),
            PRIORITY | DOMAIN | DOMAIN_MAP => store(value, 0u32),
            _ => Err(Error::INVALID_VALUE),
        }
    }
}

/// # Safety
/// As for [`set_hint`].
pub unsafe fn set(launch: &mut Launch, id: u32, value: *const c_void) -> Result {
    // SAFETY: the caller's promise.
    unsafe {
        match id {
            COOPERATIVE => launch.set_cooperative(load::<i32>(value)? != 0),
            CLUSTER_SIZE => {
                let is_single = load::<[u32; 3]>(value)?.iter().all(|&blocks| blocks <= 1);
                let error = || Error::INVALID_CLUSTER_SIZE.because("the device has no clusters");
                if is_single { Ok(()) } else { Err(error()) }
            }
            CARVEOUT => require(load::<u32>(value)? <= 100),
            // These allow or prefer something, and ask for nothing.
            IGNORE | MAY_OVERLAP | CLUSTER_SCHEDULING | PREFERRED_CLUSTER_SIZE => Ok(()),
            PROGRAMMATIC_EVENT | COMPLETION_EVENT => Err(Error::unsupported("events of a launch")),
            DEVICE_UPDATABLE => match load::<i32>(value)? {
                0 => Ok(()),
                _ => Err(Error::unsupported("changing a graph from the device")),
            },
            _ => set_hint(&mut launch.hints, id, value),
        }
    }
}

/// # Safety
/// As for [`get_hint`].
pub unsafe fn get(launch: &Launch, id: u32, value: *mut c_void) -> Result {
    // SAFETY: the caller's promise.
    unsafe {
        match id {
            COOPERATIVE => store(value, i32::from(launch.is_cooperative())),
            _ => get_hint(&launch.hints, id, value),
        }
    }
}

/// # Safety
/// There must be this many attributes, each with the value that it names.
pub unsafe fn set_all(launch: &mut Launch, attributes: *const Attribute, count: u32) -> Result {
    // SAFETY: the caller's promise.
    unsafe {
        let all = list(attributes, count as usize)?;
        all.iter().try_for_each(|one| set(launch, one.id, one.value.as_ptr().cast()))
    }
}
