//! Reads, writes, copies and fills of a contiguous range.

use std::ffi::c_void;

use heddle_runtime::Work;
use opencl_sys::*;

use super::Events;
use crate::boundary::{List, Ref};
use crate::buffer::Buffer;
use crate::device::BASE_ALIGN;
use crate::queue::Queue;
use crate::{Result, require};

/// The address of a range within a buffer that the queue may use.
pub(super) fn locate(
    queue: &Queue,
    buffer: &Buffer,
    offset: usize,
    size: usize,
) -> Result<*mut u8> {
    queue.context.check_same(&buffer.context)?;
    buffer.range(offset, size)
}

pub(super) fn check_apart(first: *const u8, second: *const u8, size: usize) -> Result {
    require(first.addr().abs_diff(second.addr()) >= size, CL_MEM_COPY_OVERLAP)
}

/// The pattern of a fill, which must be as large as some type and divide `start` and `size`.
pub(super) fn pattern_for(pattern: &List<u8>, start: usize, size: usize) -> Result<&[u8]> {
    let pattern = pattern.some(CL_INVALID_VALUE)?;
    require(pattern.len().is_power_of_two() && pattern.len() <= BASE_ALIGN, CL_INVALID_VALUE)?;
    require((start | size).is_multiple_of(pattern.len()), CL_INVALID_VALUE)?;
    Ok(pattern)
}

/// # Safety
/// `host` must be null or have room for `size` bytes until the command ends.
pub unsafe fn read(
    queue: Ref<Queue>,
    buffer: Buffer,
    blocking: bool,
    offset: usize,
    size: usize,
    host: *mut c_void,
    events: Events,
) -> Result {
    let from = locate(&queue, &buffer, offset, size)?;
    require(!host.is_null(), CL_INVALID_VALUE)?;
    let command = events.command(&queue, CL_COMMAND_READ_BUFFER)?;
    buffer.check_host_may_read()?;
    // SAFETY: the work keeps the buffer, and the caller vouches for the host's bytes.
    let work = unsafe { Work::copy(host.cast(), from, size) };
    command.submit_and_wait_if(blocking, work.keeping(buffer))
}

/// # Safety
/// `host` must be null or point to `size` bytes until the command ends.
pub unsafe fn write(
    queue: Ref<Queue>,
    buffer: Buffer,
    blocking: bool,
    offset: usize,
    size: usize,
    host: *const c_void,
    events: Events,
) -> Result {
    let to = locate(&queue, &buffer, offset, size)?;
    require(!host.is_null(), CL_INVALID_VALUE)?;
    let command = events.command(&queue, CL_COMMAND_WRITE_BUFFER)?;
    buffer.check_host_may_write()?;
    // SAFETY: the work keeps the buffer, and the caller vouches for the host's bytes.
    let work = unsafe { Work::copy(to, host.cast(), size) };
    command.submit_and_wait_if(blocking, work.keeping(buffer))
}

pub fn copy(
    queue: Ref<Queue>,
    source: Buffer,
    target: Buffer,
    source_offset: usize,
    target_offset: usize,
    size: usize,
    events: Events,
) -> Result {
    let from = locate(&queue, &source, source_offset, size)?;
    let to = locate(&queue, &target, target_offset, size)?;
    let command = events.command(&queue, CL_COMMAND_COPY_BUFFER)?;
    if source.whole() == target.whole() {
        check_apart(to, from, size)?;
    }
    // SAFETY: both ranges lie in buffers that the work keeps.
    command.submit(unsafe { Work::copy(to, from, size) }.keeping((source, target)))
}

pub fn fill(
    queue: Ref<Queue>,
    buffer: Buffer,
    pattern: List<u8>,
    offset: usize,
    size: usize,
    events: Events,
) -> Result {
    let to = locate(&queue, &buffer, offset, size)?;
    let pattern = pattern_for(&pattern, offset, size)?;
    let command = events.command(&queue, CL_COMMAND_FILL_BUFFER)?;
    // SAFETY: the range lies in a buffer that the work keeps.
    command.submit(unsafe { Work::fill(to, pattern, size) }.keeping(buffer))
}
