//! Maps and migrations. There is only one copy of a buffer, so these only take their turn.

use std::ffi::c_void;

use heddle_runtime::{Work, lock};
use opencl_sys::*;

use super::Events;
use super::transfer::locate;
use crate::boundary::{Handles, Ref};
use crate::buffer::Buffer;
use crate::queue::Queue;
use crate::{Result, require};

pub(super) fn check_map_flags(flags: cl_map_flags) -> Result {
    let is_plain = flags & !(CL_MAP_READ | CL_MAP_WRITE) == 0;
    require(is_plain || flags == CL_MAP_WRITE_INVALIDATE_REGION, CL_INVALID_VALUE)
}

pub(super) fn check_migration_flags(flags: cl_mem_migration_flags) -> Result {
    let known = CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
    require(flags & !known == 0, CL_INVALID_VALUE)
}

pub fn map(
    queue: Ref<Queue>,
    buffer: Ref<Buffer>,
    blocking: bool,
    flags: cl_map_flags,
    offset: usize,
    size: usize,
    events: Events,
) -> Result<*mut c_void> {
    let start = locate(&queue, &buffer, offset, size)?;
    require(size > 0, CL_INVALID_VALUE)?;
    check_map_flags(flags)?;
    let command = events.command(&queue, CL_COMMAND_MAP_BUFFER)?;
    if flags & CL_MAP_READ != 0 {
        buffer.check_host_may_read()?;
    }
    if flags & !CL_MAP_READ != 0 {
        buffer.check_host_may_write()?;
    }
    command.submit_and_wait_if(blocking, Work::none().keeping(buffer.clone()))?;
    lock(&buffer.maps).push(start.addr());
    Ok(start.cast())
}

pub fn unmap(queue: Ref<Queue>, buffer: Ref<Buffer>, start: *mut c_void, events: Events) -> Result {
    queue.context.check_same(&buffer.context)?;
    let command = events.command(&queue, CL_COMMAND_UNMAP_MEM_OBJECT)?;
    let mut maps = lock(&buffer.maps);
    let index = maps.iter().rposition(|&map| map == start.addr()).ok_or(CL_INVALID_VALUE)?;
    maps.swap_remove(index);
    drop(maps);
    command.submit(Work::none().keeping(buffer))
}

pub fn migrate(queue: Ref<Queue>, buffers: Handles, flags: u64, events: Events) -> Result {
    let buffers = buffers.some::<Buffer>()?;
    buffers.iter().try_for_each(|buffer| queue.context.check_same(&buffer.context))?;
    check_migration_flags(flags)?;
    events.command(&queue, CL_COMMAND_MIGRATE_MEM_OBJECTS)?.submit(Work::none())
}
