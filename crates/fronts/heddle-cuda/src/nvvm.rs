//! libNVVM: programs of modules in NVVM IR. A result is Heddle's container, which is written as
//! text unless it is asked for as LTO IR.

use std::collections::BTreeMap;
use std::ffi::{CStr, c_char};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use heddle_compiler::Unit;
use heddle_compiler::cuda::{
    NVVM_IR_VERSION, NvvmFailure, NvvmModule, NvvmOptions, compile_nvvm, to_text,
};
use heddle_cuda_library::guarded;
use heddle_runtime::lock;

use crate::boundary::{Out, list, plain_entry_points, text};

/// An `nvvmResult`.
type Status = i32;
type Result<T = ()> = std::result::Result<T, Status>;
const IR_VERSION_MISMATCH: Status = 3;
const INVALID_INPUT: Status = 4;
const INVALID_PROGRAM: Status = 5;
const INVALID_IR: Status = 6;
const INVALID_OPTION: Status = 7;
const NO_MODULE_IN_PROGRAM: Status = 8;
const COMPILATION: Status = 9;

const STATUS_NAMES: &[&CStr] = &[
    c"NVVM_SUCCESS",
    c"NVVM_ERROR_OUT_OF_MEMORY",
    c"NVVM_ERROR_PROGRAM_CREATION_FAILURE",
    c"NVVM_ERROR_IR_VERSION_MISMATCH",
    c"NVVM_ERROR_INVALID_INPUT",
    c"NVVM_ERROR_INVALID_PROGRAM",
    c"NVVM_ERROR_INVALID_IR",
    c"NVVM_ERROR_INVALID_OPTION",
    c"NVVM_ERROR_NO_MODULE_IN_PROGRAM",
    c"NVVM_ERROR_COMPILATION",
    c"NVVM_ERROR_CANCELLED",
];

/// The release of LLVM whose IR a client should write for the architectures that Heddle has.
const DIALECT: i32 = 7;

#[derive(Default)]
struct Program {
    modules: Vec<NvvmModule>,
    /// A text comes with its NUL.
    result: Option<Vec<u8>>,
    log: String,
}

static PROGRAMS: Mutex<BTreeMap<usize, Arc<Mutex<Program>>>> = Mutex::new(BTreeMap::new());
static NEXT_HANDLE: AtomicUsize = AtomicUsize::new(1);

fn finish(body: impl FnOnce() -> Result) -> Status {
    guarded(body).unwrap_or(Err(COMPILATION)).err().unwrap_or(0)
}

fn with_program(handle: usize, body: impl FnOnce(&mut Program) -> Result) -> Status {
    finish(|| {
        let program = lock(&PROGRAMS).get(&handle).cloned().ok_or(INVALID_PROGRAM)?;
        body(&mut lock(&program))
    })
}

fn put<T>(place: Out<T>, value: T) -> Result {
    place.put(value).or(Err(INVALID_INPUT))
}

/// # Safety
/// Unless `place` is null, it must have room for the bytes.
unsafe fn copy_out(place: *mut c_char, bytes: &[u8]) -> Result {
    if place.is_null() {
        return Err(INVALID_INPUT);
    }
    // SAFETY: the caller's promise.
    unsafe { place.copy_from(bytes.as_ptr().cast(), bytes.len()) };
    Ok(())
}

impl Program {
    /// # Safety
    /// The arguments are those of `nvvmAddModuleToProgram`.
    unsafe fn add(
        &mut self,
        start: *const u8,
        size: usize,
        name: *const c_char,
        is_lazy: bool,
    ) -> Result {
        // SAFETY: the caller's promise.
        let (content, name) = unsafe { (list(start, size), text(name).ok()) };
        let content = content.or(Err(INVALID_INPUT))?.to_vec();
        let name = name.filter(|name| !name.is_empty()).unwrap_or("<unnamed>".into()).into();
        self.modules.push(NvvmModule { name, content, is_lazy });
        Ok(())
    }

    /// Verifying a program takes little less than compiling it, so both do this.
    ///
    /// # Safety
    /// The arguments are those of `nvvmCompileProgram`.
    unsafe fn translate(
        &mut self,
        count: i32,
        options: *const *const c_char,
    ) -> Result<(Unit, NvvmOptions)> {
        self.log.clear();
        let count = count.try_into().or(Err(INVALID_INPUT))?;
        // SAFETY: the caller's promise.
        let options = unsafe { list(options, count) }.or(Err(INVALID_INPUT))?;
        // SAFETY: likewise.
        let options = options.iter().map(|&option| unsafe { text(option) }.ok());
        let options = options.collect::<Option<Vec<_>>>().ok_or(INVALID_OPTION)?;
        let options = NvvmOptions::parse(options.iter().map(AsRef::as_ref));
        let options = options.map_err(|failure| self.fail(failure))?;
        if self.modules.iter().all(|module| module.is_lazy) {
            return Err(NO_MODULE_IN_PROGRAM);
        }
        let unit = compile_nvvm(&self.modules, &options).map_err(|failure| self.fail(failure))?;
        Ok((unit, options))
    }

    fn fail(&mut self, failure: NvvmFailure) -> Status {
        self.log = format!("{failure}\n").replace('\0', "");
        match failure {
            NvvmFailure::Option(_) => INVALID_OPTION,
            NvvmFailure::Invalid(_) => INVALID_IR,
            NvvmFailure::Version(_) => IR_VERSION_MISMATCH,
            NvvmFailure::Compilation(_) => COMPILATION,
        }
    }

    fn result(&self) -> Result<&[u8]> {
        self.result.as_deref().ok_or(INVALID_PROGRAM)
    }
}

plain_entry_points! {
    fn nvvmGetErrorString(status: Status) -> *const c_char {
        let name = usize::try_from(status).ok().and_then(|index| STATUS_NAMES.get(index));
        name.unwrap_or(&c"<unknown>").as_ptr()
    }

    fn nvvmVersion(major: Out<i32>, minor: Out<i32>) -> Status {
        finish(|| put(major, 2).and(put(minor, 0)))
    }

    fn nvvmIRVersion(major: Out<u32>, minor: Out<u32>, debug_major: Out<u32>, debug_minor: Out<u32>) -> Status {
        let places = [major, minor, debug_major, debug_minor];
        finish(|| places.into_iter().zip(NVVM_IR_VERSION).try_for_each(|(at, it)| put(at, it)))
    }

    unsafe fn nvvmLLVMVersion(architecture: *const c_char, major: Out<i32>) -> Status {
        finish(|| {
            // SAFETY: it is a string.
            let name = unsafe { text(architecture) }.or(Err(INVALID_INPUT))?;
            NvvmOptions::architecture(&name).ok_or(INVALID_INPUT)?;
            put(major, DIALECT)
        })
    }

    fn nvvmCreateProgram(place: Out<usize>) -> Status {
        finish(|| {
            let handle = NEXT_HANDLE.fetch_add(1, Relaxed);
            place.put(handle).or(Err(INVALID_PROGRAM))?;
            lock(&PROGRAMS).insert(handle, Arc::default());
            Ok(())
        })
    }

    fn nvvmDestroyProgram(place: Option<&mut usize>) -> Status {
        finish(|| {
            let handle = place.ok_or(INVALID_PROGRAM)?;
            lock(&PROGRAMS).remove(handle).ok_or(INVALID_PROGRAM)?;
            *handle = 0;
            Ok(())
        })
    }

    unsafe fn nvvmAddModuleToProgram(handle: usize, start: *const u8, size: usize, name: *const c_char) -> Status {
        // SAFETY: the caller's promise.
        with_program(handle, |program| unsafe { program.add(start, size, name, false) })
    }

    unsafe fn nvvmLazyAddModuleToProgram(handle: usize, start: *const u8, size: usize, name: *const c_char) -> Status {
        // SAFETY: the caller's promise.
        with_program(handle, |program| unsafe { program.add(start, size, name, true) })
    }

    unsafe fn nvvmVerifyProgram(handle: usize, count: i32, options: *const *const c_char) -> Status {
        // SAFETY: the caller's promise.
        with_program(handle, |program| match unsafe { program.translate(count, options) } {
            Err(COMPILATION) => Err(INVALID_IR),
            outcome => outcome.map(drop),
        })
    }

    unsafe fn nvvmCompileProgram(handle: usize, count: i32, options: *const *const c_char) -> Status {
        with_program(handle, |program| {
            program.result = None;
            // SAFETY: the caller's promise.
            let (unit, options) = unsafe { program.translate(count, options) }?;
            program.result = Some(if options.for_link_time {
                unit.to_bytes()
            } else {
                let text = to_text(&unit, options.code.architecture);
                (text.map_err(|failure| program.fail(NvvmFailure::Compilation(failure)))? + "\0").into()
            });
            Ok(())
        })
    }

    fn nvvmGetCompiledResultSize(handle: usize, size: Out<usize>) -> Status {
        with_program(handle, |program| put(size, program.result()?.len()))
    }

    unsafe fn nvvmGetCompiledResult(handle: usize, place: *mut c_char) -> Status {
        // SAFETY: the caller has asked for the size.
        with_program(handle, |program| unsafe { copy_out(place, program.result()?) })
    }

    fn nvvmGetProgramLogSize(handle: usize, size: Out<usize>) -> Status {
        with_program(handle, |program| put(size, program.log.len() + 1))
    }

    unsafe fn nvvmGetProgramLog(handle: usize, place: *mut c_char) -> Status {
        // SAFETY: the caller has asked for the size.
        with_program(handle, |program| unsafe { copy_out(place, format!("{}\0", program.log).as_bytes()) })
    }
}
