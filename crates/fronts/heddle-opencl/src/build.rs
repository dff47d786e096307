//! Building, compiling and linking programs. Each call finishes before it returns.

use std::ffi::{CStr, c_char};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use heddle_compiler::{Compiled, Header, Options, Source, Stage, Unit, UnitKind};
use heddle_runtime::lock;
use opencl_sys::*;

use crate::boundary::{Handles, List, Notify, Ref, UserData};
use crate::context::Context;
use crate::program::{self, Binary, ProgramObject, check_devices};
use crate::{Result, require};

/// What logs call a program's source.
fn source_name(text: &[u8]) -> String {
    heddle_check::session::keep_source(text).unwrap_or_else(|| "program.cl".to_owned())
}

/// What the three calls have in common.
struct BuildRequest<'a> {
    stage: Stage,
    options: &'a [u8],
    notify: Notify,
    data: UserData,
}

impl BuildRequest<'_> {
    fn new(
        stage: Stage,
        options: Option<&CStr>,
        notify: Notify,
        data: UserData,
    ) -> Result<BuildRequest<'_>> {
        require(notify.is_some() || data.get().is_null(), CL_INVALID_VALUE)?;
        Ok(BuildRequest { stage, options: options.unwrap_or_default().to_bytes(), notify, data })
    }

    /// The errors for bad options and for a failure.
    fn errors(&self) -> (cl_int, cl_int) {
        match self.stage {
            Stage::Build => (CL_INVALID_BUILD_OPTIONS, CL_BUILD_PROGRAM_FAILURE),
            Stage::Compile => (CL_INVALID_COMPILER_OPTIONS, CL_COMPILE_PROGRAM_FAILURE),
            Stage::Link => (CL_INVALID_LINKER_OPTIONS, CL_LINK_PROGRAM_FAILURE),
        }
    }

    /// Gives the program the unit that `make` makes, or the log of its failure.
    fn run(
        &self,
        program: &Ref<ProgramObject>,
        make: impl FnOnce(&Options) -> std::result::Result<Compiled, heddle_compiler::Failure>,
    ) -> Result {
        let mut build = lock(&program.build);
        let is_free = build.status != CL_BUILD_IN_PROGRESS && program.kernels.load(Relaxed) == 0;
        require(is_free, CL_INVALID_OPERATION)?;
        (build.status, build.options) = (CL_BUILD_IN_PROGRESS, self.options.to_vec());
        drop(build);

        let (bad_options, failure) = self.errors();
        let outcome = Options::parse(&String::from_utf8_lossy(self.options), self.stage)
            .map_err(|reason| (bad_options, format!("error: {reason}\n")))
            .and_then(|options| make(&options).map_err(|failed| (failure, failed.log)))
            .and_then(|Compiled { unit, log }| match load(unit) {
                Ok(binary) => Ok((binary, log)),
                Err(reason) => Err((failure, format!("{log}{reason}\n"))),
            });

        let mut build = lock(&program.build);
        let result = match outcome {
            Ok((binary, log)) => {
                (build.status, build.log, build.binary) = (CL_BUILD_SUCCESS, log, Some(binary));
                Ok(())
            }
            Err((code, log)) => {
                (build.status, build.log) = (CL_BUILD_ERROR, log);
                build.binary.take_if(|_| program.source.is_some());
                Err(code)
            }
        };
        drop(build);
        if let Some(notify) = self.notify.filter(|_| result != Err(bad_options)) {
            // SAFETY: the host program asked for this call.
            unsafe { notify(program.handle(), self.data.get()) };
        }
        result
    }
}

fn load(unit: Unit) -> std::result::Result<Binary, heddle_runtime::Error> {
    if unit.kind != UnitKind::Executable {
        return Ok(Binary::Stored(Arc::new(unit)));
    }
    heddle_runtime::LoadedProgram::new(heddle_compiler::Program::build(unit)?).map(Binary::Loaded)
}

fn without_log(unit: Unit) -> Compiled {
    Compiled { unit, log: String::new() }
}

pub fn build(
    program: Ref<ProgramObject>,
    devices: Handles,
    options: Option<&CStr>,
    notify: Notify,
    data: UserData,
) -> Result {
    check_devices(&devices.get()?, &program.devices)?;
    let request = BuildRequest::new(Stage::Build, options, notify, data)?;
    if let Some(text) = &program.source {
        let source = Source { name: &source_name(text), text, headers: &[] };
        return request.run(&program, |options| heddle_compiler::compile(&source, options));
    }
    let binary = lock(&program.build).binary.clone().ok_or(CL_INVALID_OPERATION)?;
    request
        .run(&program, |options| heddle_compiler::link(&[binary.unit()], options).map(without_log))
}

/// # Safety
/// `names` must be null or have a string for each header.
pub unsafe fn compile(
    program: Ref<ProgramObject>,
    devices: Handles,
    options: Option<&CStr>,
    headers: Handles,
    names: *mut *const c_char,
    notify: Notify,
    data: UserData,
) -> Result {
    check_devices(&devices.get()?, &program.devices)?;
    let request = BuildRequest::new(Stage::Compile, options, notify, data)?;
    let programs = headers.get::<ProgramObject>()?;
    // SAFETY: the caller promises this many names.
    let names = unsafe { List::new(programs.len(), names) };
    let mut headers = Vec::new();
    for (header, &name) in programs.iter().zip(names.get(CL_INVALID_VALUE)?) {
        require(!name.is_null(), CL_INVALID_VALUE)?;
        // SAFETY: the caller promises a string.
        let name = unsafe { CStr::from_ptr(name) }.to_str().map_err(|_| CL_INVALID_VALUE)?;
        headers.push(Header { name, text: header.source.as_deref().ok_or(CL_INVALID_OPERATION)? });
    }
    let text = program.source.as_deref().ok_or(CL_INVALID_OPERATION)?;
    let source = Source { name: &source_name(text), text, headers: &headers };
    request.run(&program, |options| heddle_compiler::compile(&source, options))
}

/// A link that fails still gives a program, which holds the log.
pub fn link(
    context: Ref<Context>,
    devices: Handles,
    options: Option<&CStr>,
    inputs: Handles,
    notify: Notify,
    data: UserData,
) -> Result<(Ref<ProgramObject>, Result)> {
    let mut devices = devices.get()?;
    check_devices(&devices, &context.devices)?;
    if devices.is_empty() {
        devices.clone_from(&context.devices);
    }
    let request = BuildRequest::new(Stage::Link, options, notify, data)?;
    let binary_of = |input: &Ref<ProgramObject>| {
        let build = lock(&input.build);
        let is_ready = |binary: &Binary| {
            build.status != CL_BUILD_IN_PROGRESS && binary.unit().kind != UnitKind::Executable
        };
        build.binary.clone().filter(is_ready).ok_or(CL_INVALID_OPERATION)
    };
    let binaries = inputs.some()?.iter().map(binary_of).collect::<Result<Vec<_>>>()?;
    let units: Vec<&Unit> = binaries.iter().map(Binary::unit).collect();

    let program = program::new(context, devices, None, None);
    match request.run(&program, |options| heddle_compiler::link(&units, options).map(without_log)) {
        Err(CL_INVALID_LINKER_OPTIONS) => Err(CL_INVALID_LINKER_OPTIONS),
        result => Ok((program, result)),
    }
}
