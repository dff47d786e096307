//! Markers and barriers, old and new.

use opencl_sys::*;

use super::{Command, Events, progress_of};
use crate::boundary::{Handles, Ref};
use crate::queue::Queue;
use crate::{Result, require};

pub fn marker(queue: Ref<Queue>, events: Events) -> Result {
    let command = events.command(&queue, CL_COMMAND_MARKER)?;
    let progress = queue.commands.marker(&command.after);
    command.publish(progress)
}

pub fn barrier(queue: Ref<Queue>, events: Events) -> Result {
    let command = events.command(&queue, CL_COMMAND_BARRIER)?;
    let progress = queue.commands.barrier(&command.after);
    command.publish(progress)
}

/// # Safety
/// `result` must be null or valid.
pub unsafe fn plain_marker(queue: Ref<Queue>, result: *mut cl_event) -> Result {
    require(!result.is_null(), CL_INVALID_VALUE)?;
    let command = Command { queue: &queue, kind: CL_COMMAND_MARKER, after: Vec::new(), result };
    command.publish(queue.commands.marker(&[]))
}

pub fn plain_barrier(queue: Ref<Queue>) -> Result {
    queue.commands.barrier(&[]);
    Ok(())
}

pub fn wait_for(queue: Ref<Queue>, events: Handles) -> Result {
    queue.commands.barrier(&progress_of(&queue, &events.some()?)?);
    Ok(())
}
