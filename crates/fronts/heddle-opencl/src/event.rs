//! Events.

use std::ffi::c_void;

use heddle_runtime::{Fault, Status};
use opencl_sys::*;

use crate::boundary::{Answer, HandleType, Handles, Ref, UserData};
use crate::context::Context;
use crate::queue::Queue;
use crate::{Result, require};

pub type Callback = Option<unsafe extern "C" fn(cl_event, cl_int, *mut c_void)>;

pub struct Event {
    pub context: Ref<Context>,
    /// `None` for a user event.
    pub queue: Option<Ref<Queue>>,
    pub command: cl_command_type,
    pub progress: heddle_runtime::Event,
}

impl HandleType for Event {
    const INVALID: cl_int = CL_INVALID_EVENT;
}

fn fault_code(fault: Fault) -> cl_int {
    match fault {
        Fault::Raised(code) => code,
        Fault::Prerequisite => CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
        _ => CL_OUT_OF_RESOURCES,
    }
}

fn status_code(status: Status) -> cl_int {
    match status {
        Status::Queued => CL_QUEUED,
        Status::Submitted => CL_SUBMITTED,
        Status::Running => CL_RUNNING,
        Status::Complete => CL_COMPLETE,
        Status::Failed(fault) => fault_code(fault),
    }
}

pub fn create_user(context: Ref<Context>) -> Result<Ref<Event>> {
    let progress = heddle_runtime::Event::user();
    Ok(Ref::new(Event { context, queue: None, command: CL_COMMAND_USER, progress }))
}

pub fn set_status(event: Ref<Event>, status: cl_int) -> Result {
    require(event.queue.is_none(), CL_INVALID_EVENT)?;
    require(status <= CL_COMPLETE, CL_INVALID_VALUE)?;
    let result = if status == CL_COMPLETE { Ok(()) } else { Err(Fault::Raised(status)) };
    require(event.progress.finish(result), CL_INVALID_OPERATION)
}

/// Waits for a command, and explains a failure that its code does not.
pub fn wait_for(progress: &heddle_runtime::Event, context: &Context) -> Result {
    progress.wait().map_err(|fault| match fault {
        Fault::Raised(_) | Fault::Prerequisite => fault_code(fault),
        _ => context.fail(fault_code(fault), format_args!("a command failed: {fault}")),
    })
}

pub fn wait(events: Handles) -> Result {
    let events = events.some::<Event>()?;
    events.iter().try_for_each(|event| event.context.check_same(&events[0].context))?;
    let has_failed = |event: &&Ref<Event>| wait_for(&event.progress, &event.context).is_err();
    let failures = events.iter().filter(has_failed).count();
    require(failures == 0, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
}

pub fn info(event: Ref<Event>, query: cl_event_info, answer: Answer) -> Result {
    match query {
        CL_EVENT_CONTEXT => answer.object(&event.context),
        CL_EVENT_COMMAND_QUEUE => answer.optional(event.queue.as_ref()),
        CL_EVENT_COMMAND_TYPE => answer.uint(event.command),
        CL_EVENT_REFERENCE_COUNT => answer.uint(event.reference_count()),
        CL_EVENT_COMMAND_EXECUTION_STATUS => answer.int(status_code(event.progress.status())),
        _ => Err(CL_INVALID_VALUE),
    }
}

pub fn profiling_info(event: Ref<Event>, query: cl_profiling_info, answer: Answer) -> Result {
    let is_complete = event.progress.status() == Status::Complete;
    let times = event.progress.times();
    let time = match query {
        CL_PROFILING_COMMAND_QUEUED => times.queued,
        CL_PROFILING_COMMAND_SUBMIT => times.submitted,
        CL_PROFILING_COMMAND_START => times.started,
        CL_PROFILING_COMMAND_END | CL_PROFILING_COMMAND_COMPLETE => times.ended,
        _ => return Err(CL_INVALID_VALUE),
    };
    require(is_complete && time != 0, CL_PROFILING_INFO_NOT_AVAILABLE)?;
    answer.ulong(time)
}

pub fn on_status(event: Ref<Event>, stage: cl_int, callback: Callback, data: UserData) -> Result {
    let callback = callback.ok_or(CL_INVALID_VALUE)?;
    let stages = [Status::Submitted, Status::Running, Status::Complete];
    let stage = stages.into_iter().find(|&s| status_code(s) == stage).ok_or(CL_INVALID_VALUE)?;
    event.progress.clone().on(stage, move |status| {
        // SAFETY: the host program asked for this call.
        unsafe { callback(event.handle(), status_code(status), data.get()) }
    });
    Ok(())
}
