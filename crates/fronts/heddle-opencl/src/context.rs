//! Contexts.

use std::ffi::{CString, c_char, c_void};
use std::fmt::Display;
use std::ptr;
use std::sync::Mutex;

use heddle_runtime::{AddressMap, Memory, lock};
use opencl_sys::*;

use crate::boundary::{
    Answer, Destructors, HandleType, Handles, Notify, Properties, Ref, UserData,
};
use crate::device::{self, Device};
use crate::platform::PLATFORM;
use crate::{Result, require};

/// The callback that hears the reasons for errors.
pub type Report = Option<unsafe extern "C" fn(*const c_char, *const c_void, usize, *mut c_void)>;

pub struct Context {
    pub devices: Vec<Ref<Device>>,
    /// The allocations of shared virtual memory.
    pub shared: Mutex<AddressMap<Memory>>,
    properties: Properties<isize>,
    report: (Report, UserData),
    destructors: Destructors,
}

impl HandleType for Context {
    const INVALID: cl_int = CL_INVALID_CONTEXT;

    fn destroy(&mut self, handle: *mut c_void) {
        self.destructors.run(handle);
    }
}

impl Context {
    /// Tells the host program the reason for an error, if it asked to hear them. Returns `code`.
    pub fn fail(&self, code: cl_int, reason: impl Display) -> cl_int {
        if let ((Some(report), data), Ok(text)) = (self.report, CString::new(reason.to_string())) {
            // SAFETY: the host program asked for this call.
            unsafe { report(text.as_ptr(), ptr::null(), 0, data.get()) };
        }
        code
    }

    /// Whether a range starts in an allocation of shared virtual memory and runs past its end.
    pub fn overruns_shared(&self, start: usize, size: usize) -> bool {
        let shared = lock(&self.shared);
        shared.find(start).is_some_and(|(first, length, _)| size > first + length - start)
    }
}

impl Ref<Context> {
    pub fn check_same(&self, other: &Ref<Context>) -> Result {
        require(self == other, CL_INVALID_CONTEXT)
    }
}

pub fn create(
    properties: Properties<isize>,
    devices: Handles,
    report: Report,
    data: UserData,
) -> Result<Ref<Context>> {
    let mut distinct = Vec::new();
    for device in devices.some()? {
        if !distinct.contains(&device) {
            distinct.push(device);
        }
    }
    new(properties, distinct, (report, data))
}

pub fn create_from_type(
    properties: Properties<isize>,
    types: cl_device_type,
    report: Report,
    data: UserData,
) -> Result<Ref<Context>> {
    new(properties, vec![device::of_type(types)?], (report, data))
}

fn new(
    properties: Properties<isize>,
    devices: Vec<Ref<Device>>,
    report: (Report, UserData),
) -> Result<Ref<Context>> {
    for &[key, value] in properties.pairs().ok_or(CL_INVALID_PROPERTY)? {
        match key {
            CL_CONTEXT_PLATFORM => {
                require(value == PLATFORM.handle() as isize, CL_INVALID_PLATFORM)
            }
            CL_CONTEXT_INTEROP_USER_SYNC => require(matches!(value, 0 | 1), CL_INVALID_PROPERTY),
            _ => Err(CL_INVALID_PROPERTY),
        }?;
    }
    require(report.0.is_some() || report.1.get().is_null(), CL_INVALID_VALUE)?;
    heddle_runtime::watch_process();
    let (shared, destructors) = Default::default();
    Ok(Ref::new(Context { devices, shared, properties, report, destructors }))
}

pub fn info(context: Ref<Context>, query: cl_context_info, answer: Answer) -> Result {
    match query {
        CL_CONTEXT_REFERENCE_COUNT => answer.uint(context.reference_count()),
        CL_CONTEXT_NUM_DEVICES => answer.uint(context.devices.len() as cl_uint),
        CL_CONTEXT_DEVICES => answer.objects(&context.devices),
        CL_CONTEXT_PROPERTIES => answer.list(&context.properties.0),
        _ => Err(CL_INVALID_VALUE),
    }
}

pub fn on_destroy(context: Ref<Context>, callback: Notify, data: UserData) -> Result {
    context.destructors.add(callback, data)
}
