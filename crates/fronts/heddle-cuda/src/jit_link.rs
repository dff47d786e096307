//! nvJitLink.

use std::ffi::c_char;

use heddle_compiler::Unit;
use heddle_compiler::cuda::{Cause, RELEASE, Refusal, to_text};
use heddle_cuda_core::{Error, ErrorCode, LinkId, Result};
use heddle_runtime::while_compiling;

use crate::boundary::{Out, entry_points, guarded, list, path, text};
use crate::linker::{Linker, Links};
use crate::loader::read_file;

// The values of `nvJitLinkResult`.
const UNRECOGNIZED_OPTION: Error = status(1);
const MISSING_ARCH: Error = status(2);
const INVALID_INPUT: Error = status(3);
const PTX_COMPILE: Error = status(4);
const INTERNAL: Error = status(6);
const UNRECOGNIZED_INPUT: Error = status(8);
const NULL_INPUT: Error = status(10);
const INCORRECT_INPUT_TYPE: Error = status(12);

/// These tune code for a GPU, or say how much is reported. Each may have a value after `=`.
const WITHOUT_EFFECT: &[&str] = &[
    "-maxrregcount",
    "-time",
    "-verbose",
    "-lto",
    "-ptx",
    "-g",
    "-lineinfo",
    "-O0",
    "-O1",
    "-O2",
    "-O3",
    "-ftz",
    "-prec-div",
    "-prec-sqrt",
    "-fma",
    "-kernels-used",
    "-variables-used",
    "-optimize-unused-variables",
    "-Xptxas",
    "-Xnvvm",
    "-split-compile",
    "-split-compile-extended",
    "-jump-table-density",
    "-no-cache",
    "-device-stack-protector",
];

const fn status(code: ErrorCode) -> Error {
    Error { code, cause: None }
}

#[derive(Default)]
struct JitLink {
    linker: Linker,
    /// The number in a name such as `sm_80`.
    architecture: Option<u32>,
    log: String,
    result: Option<Unit>,
}

static LINKS: Links<JitLink> = Links::new();

fn finish(body: impl FnOnce() -> Result) -> ErrorCode {
    match guarded(body) {
        Ok(()) => 0,
        Err(error) if error == Error::UNKNOWN => INTERNAL.code,
        Err(error) if error == Error::INVALID_RESOURCE_HANDLE => NULL_INPUT.code,
        Err(error) => error.code,
    }
}

/// For a check that fails on a null pointer.
fn not_null<T>(result: Result<T>) -> Result<T> {
    result.or(Err(NULL_INPUT))
}

impl JitLink {
    fn fail(&mut self, error: Error, message: impl std::fmt::Display) -> Error {
        self.log += &format!("{message}\n");
        error
    }

    fn take_option(&mut self, option: &str) -> Result {
        let (name, value) = option.split_once('=').unwrap_or((option, ""));
        if name != "-arch" {
            return match WITHOUT_EFFECT.contains(&name) {
                true => Ok(()),
                false => Err(self.fail(UNRECOGNIZED_OPTION, format!("unknown option `{option}`"))),
            };
        }
        let number = value.strip_prefix("sm_").or(value.strip_prefix("compute_"));
        self.architecture = number.and_then(|it| it.trim_end_matches(['a', 'f']).parse().ok());
        match self.architecture {
            Some(_) => Ok(()),
            None => Err(self.fail(UNRECOGNIZED_OPTION, format!("unknown architecture `{value}`"))),
        }
    }

    fn add(&mut self, input_type: u32, bytes: &[u8], name: &str) -> Result {
        INCORRECT_INPUT_TYPE.unless(matches!(input_type, 1..=6 | 10))?;
        self.linker.add(bytes, name).map_err(|refusal| self.refuse(refusal))
    }

    fn refuse(&mut self, refusal: Refusal) -> Error {
        let error = match refusal.cause {
            Cause::InvalidImage => UNRECOGNIZED_INPUT,
            Cause::NoBinaryForDevice => INVALID_INPUT,
            Cause::InvalidPtx | Cause::UnsupportedPtxVersion => PTX_COMPILE,
        };
        self.fail(error, refusal)
    }

    fn cubin(&mut self) -> Result<Vec<u8>> {
        self.unit().map(Unit::to_bytes)
    }

    fn ptx(&mut self) -> Result<Vec<u8>> {
        let architecture = self.architecture.ok_or(MISSING_ARCH)?;
        let unit = self.unit()?;
        let text = while_compiling(|| to_text(unit, architecture));
        text.map(|text| with_nul(&text)).map_err(|failure| self.fail(INTERNAL, failure))
    }

    fn error_log(&mut self) -> Result<Vec<u8>> {
        Ok(with_nul(&self.log))
    }

    fn info_log(&mut self) -> Result<Vec<u8>> {
        Ok(with_nul(""))
    }

    fn unit(&mut self) -> Result<&Unit> {
        if self.result.is_none() {
            return Err(self.fail(INTERNAL, "the link has not been completed"));
        }
        self.result.as_ref().ok_or(INTERNAL)
    }
}

fn with_nul(text: &str) -> Vec<u8> {
    [text.as_bytes(), &[0]].concat()
}

entry_points!(
    fn nvJitLinkVersion(major: Out<u32>, minor: Out<u32>) -> Result {
        not_null(major.put(RELEASE.0).and(minor.put(RELEASE.1)))
    }

    /// There is a handle even after a bad option, so that the log can be read.
    unsafe fn nvJitLinkCreate(
        id: Out<LinkId>,
        count: u32,
        options: *const *const c_char,
    ) -> Result {
        let mut link = JitLink::default();
        // SAFETY: the caller gives this many C strings.
        let taken = unsafe {
            let options = not_null(list(options, count as usize))?;
            options.iter().try_for_each(|&option| link.take_option(&not_null(text(option))?))
        };
        let result = taken.and_then(|()| match link.architecture {
            Some(_) => Ok(()),
            None => Err(link.fail(MISSING_ARCH, "the option `-arch` is missing")),
        });
        not_null(id.put_with(|| Ok(LINKS.add(link)))).and(result)
    }

    fn nvJitLinkDestroy(id: Option<&mut LinkId>) -> Result {
        LINKS.remove(std::mem::take(id.ok_or(NULL_INPUT)?))
    }

    unsafe fn nvJitLinkAddData(
        id: LinkId,
        input_type: u32,
        data: *const u8,
        size: usize,
        name: *const c_char,
    ) -> Result {
        // SAFETY: the caller gives these bytes, and a C string or null.
        let (bytes, name) =
            unsafe { (not_null(list(data, size))?, text(name).unwrap_or_default()) };
        LINKS.with(id, |link| link.add(input_type, bytes, &name))
    }

    unsafe fn nvJitLinkAddFile(id: LinkId, input_type: u32, file: *const c_char) -> Result {
        // SAFETY: the caller gives a C string.
        let file = not_null(unsafe { path(file) })?;
        LINKS.with(id, |link| match read_file(file) {
            Ok(bytes) => link.add(input_type, &bytes, &file.to_string_lossy()),
            Err(error) => Err(link.fail(INVALID_INPUT, error.cause.unwrap_or_default())),
        })
    }

    fn nvJitLinkComplete(id: LinkId) -> Result {
        LINKS.with(id, |link| {
            link.result = Some(link.linker.complete().map_err(|why| link.fail(INTERNAL, why))?);
            Ok(())
        })
    }
);

/// The two functions that give the size of something, and that store it.
macro_rules! outputs {
    ($($get_size:ident, $get:ident: $make:path;)*) => {$(
        entry_points!(
            fn $get_size(id: LinkId, size: Out<usize>) -> Result {
                not_null(size.put(LINKS.with(id, $make)?.len()))
            }

            unsafe fn $get(id: LinkId, place: *mut u8) -> Result {
                let bytes = LINKS.with(id, $make)?;
                NULL_INPUT.unless(!place.is_null())?;
                // SAFETY: the caller gives the room that the other function asks for.
                unsafe { place.copy_from(bytes.as_ptr(), bytes.len()) };
                Ok(())
            }
        );
    )*};
}

outputs! {
    nvJitLinkGetLinkedCubinSize, nvJitLinkGetLinkedCubin: JitLink::cubin;
    nvJitLinkGetLinkedPtxSize, nvJitLinkGetLinkedPtx: JitLink::ptx;
    nvJitLinkGetErrorLogSize, nvJitLinkGetErrorLog: JitLink::error_log;
    nvJitLinkGetInfoLogSize, nvJitLinkGetInfoLog: JitLink::info_log;
}
