//! Programs: how they are made, and what they say of themselves. `build` changes their state.

use std::ffi::{CStr, c_char};
use std::slice;
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Mutex};

use heddle_compiler::{Language, Unit, UnitKind};
use heddle_ir::Space;
use heddle_runtime::lock;
use opencl_sys::*;

use crate::boundary::{Answer, HandleType, Handles, List, Ref};
use crate::context::Context;
use crate::device::Device;
use crate::{Result, require};

/// All devices run the same code, so a program has one build for all of its devices.
pub struct ProgramObject {
    pub context: Ref<Context>,
    pub devices: Vec<Ref<Device>>,
    pub source: Option<Vec<u8>>,
    pub build: Mutex<BuildState>,
    /// The kernel objects that exist. While there are any, it cannot be built again.
    pub kernels: AtomicUsize,
}

/// What the latest build, compilation or link left.
pub struct BuildState {
    pub status: cl_build_status,
    pub options: Vec<u8>,
    pub log: String,
    pub binary: Option<Binary>,
}

#[derive(Clone)]
pub enum Binary {
    Stored(Arc<Unit>),
    Loaded(heddle_runtime::LoadedProgram),
}

impl Binary {
    pub fn unit(&self) -> &Unit {
        match self {
            Binary::Stored(unit) => unit,
            Binary::Loaded(program) => program.compiled().unit(),
        }
    }
}

impl HandleType for ProgramObject {
    const INVALID: cl_int = CL_INVALID_PROGRAM;
}

impl BuildState {
    pub fn executable(&self) -> Result<&heddle_runtime::LoadedProgram> {
        match &self.binary {
            Some(Binary::Loaded(program)) if self.status == CL_BUILD_SUCCESS => Ok(program),
            _ => Err(CL_INVALID_PROGRAM_EXECUTABLE),
        }
    }
}

pub fn new(
    context: Ref<Context>,
    devices: Vec<Ref<Device>>,
    source: Option<Vec<u8>>,
    binary: Option<Binary>,
) -> Ref<ProgramObject> {
    let build =
        BuildState { status: CL_BUILD_NONE, options: Vec::new(), log: String::new(), binary };
    Ref::new(ProgramObject {
        context,
        devices,
        source,
        build: Mutex::new(build),
        kernels: 0.into(),
    })
}

pub fn check_devices(devices: &[Ref<Device>], allowed: &[Ref<Device>]) -> Result {
    require(devices.iter().all(|device| allowed.contains(device)), CL_INVALID_DEVICE)
}

/// # Safety
/// `lengths` must be null or have one for each string; a string without one must end in zero.
pub unsafe fn from_source(
    context: Ref<Context>,
    strings: List<*const c_char>,
    lengths: *const usize,
) -> Result<Ref<ProgramObject>> {
    let mut source = Vec::new();
    for (index, &string) in strings.some(CL_INVALID_VALUE)?.iter().enumerate() {
        require(!string.is_null(), CL_INVALID_VALUE)?;
        // SAFETY: the caller promises the length, and a string of that length or with an end.
        let mut text = unsafe {
            match if lengths.is_null() { 0 } else { lengths.add(index).read() } {
                0 => CStr::from_ptr(string).to_bytes(),
                length => slice::from_raw_parts(string.cast(), length),
            }
        };
        // Many programs count the closing zero in the length.
        while let [rest @ .., 0] = text {
            text = rest;
        }
        source.try_reserve(text.len()).map_err(|_| CL_OUT_OF_HOST_MEMORY)?;
        source.extend_from_slice(text);
    }
    let devices = context.devices.clone();
    Ok(new(context, devices, Some(source), None))
}

/// # Safety
/// Each array must be null or have an element for each device, and each binary its length.
pub unsafe fn from_binary(
    context: Ref<Context>,
    devices: Handles,
    lengths: *const usize,
    binaries: *mut *const u8,
    statuses: *mut cl_int,
) -> Result<Ref<ProgramObject>> {
    let devices = devices.some()?;
    check_devices(&devices, &context.devices)?;
    require(!lengths.is_null() && !binaries.is_null(), CL_INVALID_VALUE)?;
    let read = |index: usize| {
        // SAFETY: the caller promises both elements, and a binary of that length.
        let bytes = unsafe { List::new(lengths.add(index).read(), binaries.add(index).read()) };
        let unit = Unit::from_bytes(bytes.some(CL_INVALID_VALUE)?);
        let unit = unit.map_err(|reason| context.fail(CL_INVALID_BINARY, reason))?;
        require(unit.language == Language::OpenCl, CL_INVALID_BINARY).map(|()| unit)
    };
    let units: Vec<Result<Unit>> = (0..devices.len()).map(read).collect();
    for (index, unit) in units.iter().enumerate().filter(|_| !statuses.is_null()) {
        // SAFETY: the caller promises this element.
        unsafe { statuses.add(index).write(unit.as_ref().err().copied().unwrap_or(CL_SUCCESS)) };
    }
    let unit = units.into_iter().collect::<Result<Vec<_>>>()?.swap_remove(0);
    Ok(new(context, devices, None, Some(Binary::Stored(Arc::new(unit)))))
}

/// Always fails, since the device has no built-in kernels.
pub fn from_built_ins(
    context: Ref<Context>,
    devices: Handles,
    _: Option<&CStr>,
) -> Result<Ref<ProgramObject>> {
    check_devices(&devices.some()?, &context.devices)?;
    Err(CL_INVALID_VALUE)
}

/// # Safety
/// For `CL_PROGRAM_BINARIES`, the answer must hold pointers that are null or have room.
pub unsafe fn info(program: Ref<ProgramObject>, query: cl_program_info, answer: Answer) -> Result {
    let build = lock(&program.build);
    let binary = || build.binary.as_ref().map(|found| found.unit().to_bytes()).unwrap_or_default();
    let kernels = || build.executable().map(|loaded| loaded.compiled().kernels());
    let device_count = program.devices.len();
    match query {
        CL_PROGRAM_REFERENCE_COUNT => answer.uint(program.reference_count()),
        CL_PROGRAM_CONTEXT => answer.object(&program.context),
        CL_PROGRAM_NUM_DEVICES => answer.uint(device_count as cl_uint),
        CL_PROGRAM_DEVICES => answer.objects(&program.devices),
        CL_PROGRAM_SOURCE => answer.text(program.source.as_deref().unwrap_or_default()),
        CL_PROGRAM_IL => answer.nothing(),
        CL_PROGRAM_BINARY_SIZES => answer.list(&vec![binary().len(); device_count]),
        CL_PROGRAM_BINARIES => {
            if let Some(places) = answer.reserve(device_count * size_of::<*mut u8>())? {
                let bytes = binary();
                // SAFETY: the caller promises the pointers, and room behind those that are not null.
                unsafe {
                    let places = slice::from_raw_parts(places.cast::<*mut u8>(), device_count);
                    for place in places.iter().filter(|place| !place.is_null()) {
                        place.copy_from(bytes.as_ptr(), bytes.len());
                    }
                }
            }
            Ok(())
        }
        CL_PROGRAM_NUM_KERNELS => answer.size(kernels()?.len()),
        CL_PROGRAM_KERNEL_NAMES => {
            answer.text(kernels()?.iter().map(|kernel| &*kernel.name).collect::<Vec<_>>().join(";"))
        }
        CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT | CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT => {
            answer.flag(false)
        }
        _ => Err(CL_INVALID_VALUE),
    }
}

pub fn build_info(
    program: Ref<ProgramObject>,
    device: Ref<Device>,
    query: u32,
    answer: Answer,
) -> Result {
    check_devices(&[device], &program.devices)?;
    let build = lock(&program.build);
    match query {
        CL_PROGRAM_BUILD_STATUS => answer.int(build.status),
        CL_PROGRAM_BUILD_OPTIONS => answer.text(&build.options),
        CL_PROGRAM_BUILD_LOG => answer.text(&build.log),
        CL_PROGRAM_BINARY_TYPE => answer.uint(match build.binary.as_ref().map(|b| b.unit().kind) {
            None => CL_PROGRAM_BINARY_TYPE_NONE,
            Some(UnitKind::Object) => CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT,
            Some(UnitKind::Library) => CL_PROGRAM_BINARY_TYPE_LIBRARY,
            Some(UnitKind::Executable) => CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
        }),
        CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE => {
            let variables =
                build.executable().map_or(&[][..], |found| found.compiled().variables());
            let global = variables.iter().filter(|variable| variable.space == Space::Global);
            answer.size(global.map(|variable| variable.size as usize).sum())
        }
        _ => Err(CL_INVALID_VALUE),
    }
}
