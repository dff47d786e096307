//! Command queues.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use heddle_runtime::QueueOptions;
use opencl_sys::*;

use crate::boundary::{Answer, HandleType, Properties, Ref};
use crate::context::Context;
use crate::device::Device;
use crate::{Result, require};

/// The properties that a queue may have.
pub const QUEUE_PROPERTIES: cl_command_queue_properties =
    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;

pub struct Queue {
    pub context: Ref<Context>,
    pub device: Ref<Device>,
    pub commands: heddle_runtime::Queue,
    flags: AtomicU64,
    properties: Properties<u64>,
}

impl HandleType for Queue {
    const INVALID: cl_int = CL_INVALID_COMMAND_QUEUE;
}

fn options(device: &Device, flags: cl_command_queue_properties) -> QueueOptions {
    QueueOptions {
        out_of_order: flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE != 0,
        timed: flags & CL_QUEUE_PROFILING_ENABLE != 0,
        max_threads: Some(device.units),
    }
}

pub fn create(context: Ref<Context>, device: Ref<Device>, flags: u64) -> Result<Ref<Queue>> {
    new(context, device, flags, Properties::default())
}

pub fn create_with_properties(
    context: Ref<Context>,
    device: Ref<Device>,
    properties: Properties<u64>,
) -> Result<Ref<Queue>> {
    let (mut flags, mut has_size) = (0, false);
    for &[key, value] in properties.pairs().ok_or(CL_INVALID_VALUE)? {
        match u32::try_from(key) {
            Ok(CL_QUEUE_PROPERTIES) => flags = value,
            Ok(CL_QUEUE_SIZE) => has_size = true,
            _ => return Err(CL_INVALID_VALUE),
        }
    }
    let on_device = CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    require(flags & on_device != on_device, CL_INVALID_QUEUE_PROPERTIES)?;
    require(!has_size, CL_INVALID_VALUE)?;
    new(context, device, flags, properties)
}

fn new(
    context: Ref<Context>,
    device: Ref<Device>,
    flags: cl_command_queue_properties,
    properties: Properties<u64>,
) -> Result<Ref<Queue>> {
    require(context.devices.contains(&device), CL_INVALID_DEVICE)?;
    require(flags & !QUEUE_PROPERTIES == 0, CL_INVALID_VALUE)?;
    let commands = heddle_runtime::Queue::new(options(&device, flags));
    Ok(Ref::new(Queue { context, device, commands, flags: flags.into(), properties }))
}

pub fn info(queue: Ref<Queue>, query: cl_command_queue_info, answer: Answer) -> Result {
    match query {
        CL_QUEUE_CONTEXT => answer.object(&queue.context),
        CL_QUEUE_DEVICE => answer.object(&queue.device),
        CL_QUEUE_REFERENCE_COUNT => answer.uint(queue.reference_count()),
        CL_QUEUE_PROPERTIES => answer.ulong(queue.flags.load(Relaxed)),
        CL_QUEUE_PROPERTIES_ARRAY => answer.list(&queue.properties.0),
        CL_QUEUE_DEVICE_DEFAULT => answer.null(),
        CL_QUEUE_SIZE => Err(CL_INVALID_COMMAND_QUEUE),
        _ => Err(CL_INVALID_VALUE),
    }
}

/// # Safety
/// `old` must be null or valid.
pub unsafe fn set_property(queue: Ref<Queue>, flags: u64, enable: bool, old: *mut u64) -> Result {
    require(flags & !QUEUE_PROPERTIES == 0, CL_INVALID_VALUE)?;
    let before = queue.flags.load(Relaxed);
    let after = if enable { before | flags } else { before & !flags };
    queue.flags.store(after, Relaxed);
    queue.commands.set_options(options(&queue.device, after));
    if !old.is_null() {
        // SAFETY: the caller promises that it is valid.
        unsafe { old.write(before) };
    }
    Ok(())
}

/// Commands start as soon as they can, so none is ever held back.
pub fn flush(_: Ref<Queue>) -> Result {
    Ok(())
}

pub fn finish(queue: Ref<Queue>) -> Result {
    queue.commands.finish();
    Ok(())
}
