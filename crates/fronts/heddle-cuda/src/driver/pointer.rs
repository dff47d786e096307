//! The attributes of pointers.

use std::ffi::c_void;
use std::sync::atomic::Ordering::Relaxed;

use heddle_cuda_core::{
    Address, Allocation, ContextId, Error, MemoryKind, PoolId, Residence, Result, require,
};
use heddle_runtime::lock;

use super::status::finish;
use crate::boundary::{entry_points, given, list, load, store};
use crate::contexts::Owned;
use crate::process::PROCESS;
use crate::runtime::memory::NO_DEVICE;

// The values of `CUpointer_attribute`.
const CONTEXT: u32 = 1;
const MEMORY_TYPE: u32 = 2;
const DEVICE_POINTER: u32 = 3;
const HOST_POINTER: u32 = 4;
const PEER_TOKENS: u32 = 5;
const SYNCHRONOUS_COPIES: u32 = 6;
const BUFFER_ID: u32 = 7;
const IS_MANAGED: u32 = 8;
const DEVICE_ORDINAL: u32 = 9;
const CAN_BE_SHARED: u32 = 10;
const RANGE_START: u32 = 11;
const RANGE_SIZE: u32 = 12;
const IS_MAPPED: u32 = 13;
const HANDLE_TYPES: u32 = 14;
const HAS_REMOTE_ACCESS: u32 = 15;
const ACCESS_FLAGS: u32 = 16;
const POOL: u32 = 17;
const MAPPING_SIZE: u32 = 18;
const MAPPING_START: u32 = 19;
const BLOCK_ID: u32 = 20;
const CAN_DECOMPRESS: u32 = 21;

/// Those of a pointer that the device does not know are null.
///
/// # Safety
/// `place` must have room for the attribute.
unsafe fn describe(
    place: *mut c_void,
    attribute: u32,
    at: Address,
    of: Option<&Allocation>,
) -> Result {
    let residence = of.map_or(Residence::Pageable, |found| found.kind.residence());
    let memory_type: u32 = match residence {
        Residence::Pageable => 0,
        Residence::Pinned => 1,
        Residence::Managed | Residence::Device => 2,
    };
    let pool = match of.map(|found| found.kind) {
        Some(MemoryKind::Pooled { pool, .. }) => pool,
        _ => PoolId::default(),
    };
    let owner = |found: &Allocation| lock(&PROCESS.contexts).owner(Owned::Memory(found.start()));
    let is_synchronous = |found: &Allocation| found.has_synchronous_copies.load(Relaxed);
    // SAFETY: the caller's promise.
    unsafe {
        match attribute {
            CONTEXT => store(place, of.map_or(ContextId::default(), owner)),
            MEMORY_TYPE => store(place, memory_type),
            DEVICE_POINTER => store(place, of.map_or(0, |_| at)),
            HOST_POINTER => store(place, if residence == Residence::Device { 0 } else { at }),
            PEER_TOKENS => Err(Error::unsupported("tokens for remote access")),
            SYNCHRONOUS_COPIES => store(place, u32::from(of.is_some_and(is_synchronous))),
            BUFFER_ID | BLOCK_ID => store(place, of.map_or(0, |found| found.id)),
            IS_MANAGED => store(place, u32::from(residence == Residence::Managed)),
            DEVICE_ORDINAL => store(place, of.map_or(NO_DEVICE, |_| 0)),
            RANGE_START | MAPPING_START => store(place, of.map_or(0, Allocation::start)),
            RANGE_SIZE | MAPPING_SIZE => store(place, of.map_or(0, Allocation::size)),
            IS_MAPPED => store(place, u32::from(of.is_some())),
            ACCESS_FLAGS => store(place, of.map_or(0, |found| found.kind.access() as u32)),
            POOL => store(place, pool),
            CAN_BE_SHARED | HANDLE_TYPES | HAS_REMOTE_ACCESS | CAN_DECOMPRESS => store(place, 0u32),
            _ => Err(Error::INVALID_VALUE),
        }
    }
}

entry_points!(
    /// Programs tell pageable memory by the error that this gives for it.
    unsafe fn cuPointerGetAttribute(
        value: *mut c_void,
        attribute: u32,
        pointer: Address,
    ) -> Result {
        let found = given(PROCESS.context.allocations.find(pointer))?;
        // SAFETY: the caller gives room for the attribute.
        unsafe { describe(value, attribute, pointer, Some(&found)) }
    }

    unsafe fn cuPointerGetAttributes(
        count: u32,
        attributes: *const u32,
        values: *const *mut c_void,
        pointer: Address,
    ) -> Result {
        let found = PROCESS.context.allocations.find(pointer);
        // SAFETY: the caller gives this many attributes, and room for each.
        unsafe {
            let mut all =
                list(values, count as usize)?.iter().zip(list(attributes, count as usize)?);
            all.try_for_each(|(place, id)| describe(*place, *id, pointer, found.as_deref()))
        }
    }

    unsafe fn cuPointerSetAttribute(
        value: *const c_void,
        attribute: u32,
        pointer: Address,
    ) -> Result {
        require(attribute == SYNCHRONOUS_COPIES)?;
        let found = given(PROCESS.context.allocations.find(pointer))?;
        // SAFETY: the caller gives a truth value, whose first byte tells.
        found.has_synchronous_copies.store(unsafe { load::<u8>(value) }? != 0, Relaxed);
        Ok(())
    }
);
