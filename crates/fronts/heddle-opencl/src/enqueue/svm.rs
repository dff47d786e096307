//! Commands on shared virtual memory.

use std::ffi::c_void;

use heddle_runtime::{Work, lock};
use opencl_sys::*;

use super::Events;
use super::map::{check_map_flags, check_migration_flags};
use super::transfer::{check_apart, pattern_for};
use crate::boundary::{List, Ref, UserData};
use crate::queue::Queue;
use crate::{Result, require};

pub type Free = Option<unsafe extern "C" fn(cl_command_queue, u32, *mut *mut c_void, *mut c_void)>;

/// Refuses a range that starts in an allocation and runs past its end. Other addresses are the
/// host's own.
fn check_range(queue: &Queue, start: *const c_void, size: usize) -> Result {
    require(
        !start.is_null() && !queue.context.overruns_shared(start.addr(), size),
        CL_INVALID_VALUE,
    )
}

pub fn free(
    queue: Ref<Queue>,
    pointers: List<*mut c_void>,
    callback: Free,
    data: UserData,
    events: Events,
) -> Result {
    let pointers = pointers.get(CL_INVALID_VALUE)?;
    let mut addresses: Vec<usize> = pointers.iter().map(|p| p.expose_provenance()).collect();
    let command = events.command(&queue, CL_COMMAND_SVM_FREE)?;
    let owner = queue.clone();
    command.submit(match callback {
        // SAFETY: the host program asked for this call.
        Some(callback) => Work::callback(move || unsafe {
            let count = addresses.len() as cl_uint;
            callback(owner.handle(), count, addresses.as_mut_ptr().cast(), data.get());
        }),
        None => Work::host(move || {
            let mut shared = lock(&owner.context.shared);
            addresses.into_iter().for_each(|address| drop(shared.remove(address)));
            Ok(())
        }),
    })
}

/// # Safety
/// Each pointer must be null or point to `size` bytes until the command ends.
pub unsafe fn copy(
    queue: Ref<Queue>,
    blocking: bool,
    to: *mut c_void,
    from: *const c_void,
    size: usize,
    events: Events,
) -> Result {
    let command = events.command(&queue, CL_COMMAND_SVM_MEMCPY)?;
    check_range(&queue, to, size)?;
    check_range(&queue, from, size)?;
    check_apart(to.cast(), from.cast(), size)?;
    // SAFETY: the caller vouches for both ranges.
    let work = unsafe { Work::copy(to.cast(), from.cast(), size) };
    command.submit_and_wait_if(blocking, work.keeping(queue.context.clone()))
}

/// # Safety
/// `to` must be null or point to `size` bytes until the command ends.
pub unsafe fn fill(
    queue: Ref<Queue>,
    to: *mut c_void,
    pattern: List<u8>,
    size: usize,
    events: Events,
) -> Result {
    let command = events.command(&queue, CL_COMMAND_SVM_MEMFILL)?;
    check_range(&queue, to, size)?;
    let pattern = pattern_for(&pattern, to.addr(), size)?;
    // SAFETY: the caller vouches for the range.
    command.submit(unsafe { Work::fill(to.cast(), pattern, size) }.keeping(queue.context.clone()))
}

pub fn map(
    queue: Ref<Queue>,
    blocking: bool,
    flags: cl_map_flags,
    start: *mut c_void,
    size: usize,
    events: Events,
) -> Result {
    let command = events.command(&queue, CL_COMMAND_SVM_MAP)?;
    check_range(&queue, start, size)?;
    require(size > 0, CL_INVALID_VALUE)?;
    check_map_flags(flags)?;
    command.submit_and_wait_if(blocking, Work::none())
}

pub fn unmap(queue: Ref<Queue>, start: *mut c_void, events: Events) -> Result {
    let command = events.command(&queue, CL_COMMAND_SVM_UNMAP)?;
    check_range(&queue, start, 0)?;
    command.submit(Work::none())
}

/// # Safety
/// `sizes` must be null or have a size for each pointer.
pub unsafe fn migrate(
    queue: Ref<Queue>,
    pointers: List<*const c_void>,
    sizes: *const usize,
    flags: cl_mem_migration_flags,
    events: Events,
) -> Result {
    for (index, &start) in pointers.some(CL_INVALID_VALUE)?.iter().enumerate() {
        // SAFETY: the caller promises this size.
        let size = if sizes.is_null() { 0 } else { unsafe { sizes.add(index).read() } };
        check_range(&queue, start, size)?;
    }
    check_migration_flags(flags)?;
    events.command(&queue, CL_COMMAND_SVM_MIGRATE_MEM)?.submit(Work::none())
}
