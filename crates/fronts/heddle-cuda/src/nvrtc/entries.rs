//! NVRTC's functions.

use std::ffi::{c_char, c_int, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::ptr;
use std::sync::LazyLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use heddle_compiler::cuda::{ARCHITECTURES, RELEASE};
use heddle_cuda_core::{Result, require};

use super::program::{Product, SourceProgram};
use super::status::{CANCELLED, INVALID_PROGRAM, NO_PCH_CREATE_ATTEMPTED, finish};
use crate::boundary::{Out, entry_points, given, list, path, store, text};

/// Gives 1 to cancel a compilation. It takes its payload, and null.
type FlowCallback = unsafe extern "C" fn(*mut c_void, *mut c_void) -> c_int;

/// What an `nvrtcProgram` points to. NVRTC lets one thread at a time use it.
pub struct ProgramHandle {
    program: SourceProgram,
    callback: Option<(FlowCallback, *mut c_void)>,
}

/// Only remembered, as no header is precompiled. It starts as the manual says.
static PCH_HEAP_BYTES: AtomicUsize = AtomicUsize::new(256 << 20);

/// The toolkit's folder, which lies beside this library.
static TOOLKIT: LazyLock<PathBuf> = LazyLock::new(|| {
    // SAFETY: zeros are a valid `Dl_info`, and `dladdr` leaves null or a C string in it.
    let library = unsafe {
        let mut found: libc::Dl_info = std::mem::zeroed();
        libc::dladdr((&raw const PCH_HEAP_BYTES).cast(), &mut found);
        path(found.dli_fname).map(PathBuf::from).unwrap_or_default()
    };
    library.canonicalize().unwrap_or(library).with_file_name("cuda")
});

entry_points! {
    fn nvrtcVersion(major: Out<u32>, minor: Out<u32>) -> Result {
        major.put(RELEASE.0).and(minor.put(RELEASE.1))
    }

    fn nvrtcGetNumSupportedArchs(count: Out<u32>) -> Result {
        count.put(ARCHITECTURES.len() as u32)
    }

    unsafe fn nvrtcGetSupportedArchs(architectures: *mut c_void) -> Result {
        // SAFETY: the caller has room for as many as there are.
        unsafe { store(architectures, ARCHITECTURES) }
    }

    unsafe fn nvrtcCreateProgram(
        handle: Out<*mut ProgramHandle>,
        source: *const c_char,
        name: *const c_char,
        count: c_int,
        headers: *const *const c_char,
        header_names: *const *const c_char,
    ) -> Result {
        INVALID_PROGRAM.unless(handle.is_given())?;
        // SAFETY: these are C strings, or lists of `count` of them.
        let program = unsafe {
            let names = strings(header_names, count, text)?.into_iter().map(String::from);
            let headers = names.zip(strings(headers, count, bytes)?).collect();
            SourceProgram::new(text(name).unwrap_or_default().into(), bytes(source)?, headers)
        };
        handle.put(Box::into_raw(Box::new(ProgramHandle { program, callback: None })))
    }

    fn nvrtcDestroyProgram(handle: Option<&mut Option<Box<ProgramHandle>>>) -> Result {
        handle.and_then(Option::take).map(drop).ok_or(INVALID_PROGRAM)
    }

    unsafe fn nvrtcAddNameExpression(
        handle: Option<&mut ProgramHandle>,
        name: *const c_char,
    ) -> Result {
        // SAFETY: it is a C string.
        valid(handle)?.program.add_name_expression(unsafe { text(name) }?.into())
    }

    fn nvrtcSetFlowCallback(
        handle: Option<&mut ProgramHandle>,
        callback: Option<FlowCallback>,
        payload: *mut c_void,
    ) -> Result {
        let handle = valid(handle)?;
        handle.callback = Some((given(callback)?, payload));
        Ok(())
    }

    unsafe fn nvrtcCompileProgram(
        handle: Option<&mut ProgramHandle>,
        count: c_int,
        options: *const *const c_char,
    ) -> Result {
        let ProgramHandle { program, callback } = valid(handle)?;
        // SAFETY: there are `count` C strings.
        let options = unsafe { strings(options, count, text) }?;
        // SAFETY: the client gave the function for this call.
        let cancels = |(function, payload): (FlowCallback, _)| unsafe {
            function(payload, ptr::null_mut()) == 1
        };
        program.reset();
        CANCELLED.unless(!callback.is_some_and(cancels))?;
        heddle_runtime::watch_process();
        program.compile(&TOOLKIT, &options)?;
        CANCELLED.unless(!callback.is_some_and(cancels)).inspect_err(|_| program.reset())
    }

    unsafe fn nvrtcGetLoweredName(
        handle: Option<&mut ProgramHandle>,
        expression: *const c_char,
        name: Out<*const c_char>,
    ) -> Result {
        let program = &valid(handle)?.program;
        // SAFETY: it is a C string.
        name.put_with(|| Ok(program.lowered_name(&unsafe { text(expression) }?)?.as_ptr()))
    }

    fn nvrtcGetPCHCreateStatus(handle: Option<&mut ProgramHandle>) -> Result {
        valid(handle).and(Err(NO_PCH_CREATE_ATTEMPTED))
    }

    fn nvrtcGetPCHHeapSizeRequired(handle: Option<&mut ProgramHandle>, size: Out<usize>) -> Result {
        valid(handle).and_then(|_| size.put(0))
    }

    fn nvrtcGetPCHHeapSize(size: Out<usize>) -> Result {
        size.put(PCH_HEAP_BYTES.load(Relaxed))
    }

    fn nvrtcSetPCHHeapSize(size: usize) -> Result {
        PCH_HEAP_BYTES.store(given(size.checked_next_multiple_of(4096))?, Relaxed);
        Ok(())
    }
}

/// Defines the functions that give a product's size and its bytes.
macro_rules! products {
    ($($size:ident, $bytes:ident => $product:ident;)*) => {$(entry_points! {
        fn $size(handle: Option<&mut ProgramHandle>, size: Out<usize>) -> Result {
            let program = &mut valid(handle)?.program;
            size.put_with(|| Ok(program.product(Product::$product)?.len()))
        }

        unsafe fn $bytes(handle: Option<&mut ProgramHandle>, place: *mut u8) -> Result {
            let bytes = valid(handle)?.program.product(Product::$product)?;
            require(!place.is_null() || bytes.is_empty())?;
            // SAFETY: the caller has room for the size that it was told.
            unsafe { place.copy_from(bytes.as_ptr(), bytes.len()) };
            Ok(())
        }
    })*};
}

products! {
    nvrtcGetProgramLogSize, nvrtcGetProgramLog => Log;
    nvrtcGetPTXSize, nvrtcGetPTX => Ptx;
    nvrtcGetCUBINSize, nvrtcGetCUBIN => Cubin;
    nvrtcGetLTOIRSize, nvrtcGetLTOIR => LtoIr;
    nvrtcGetNVVMSize, nvrtcGetNVVM => LtoIr;
    nvrtcGetOptiXIRSize, nvrtcGetOptiXIR => OptixIr;
}

fn valid(handle: Option<&mut ProgramHandle>) -> Result<&mut ProgramHandle> {
    handle.ok_or(INVALID_PROGRAM)
}

/// # Safety
/// Unless it is null, `string` must be a C string.
unsafe fn bytes(string: *const c_char) -> Result<Vec<u8>> {
    // SAFETY: the caller's promise.
    Ok(unsafe { path(string) }?.as_os_str().as_bytes().into())
}

/// # Safety
/// Unless it is null, `start` must point to `count` pointers that `read` may be given.
unsafe fn strings<T>(
    start: *const *const c_char,
    count: c_int,
    read: unsafe fn(*const c_char) -> Result<T>,
) -> Result<Vec<T>> {
    require(count >= 0)?;
    // SAFETY: the caller's promise.
    unsafe { list(start, count as usize)?.iter().map(|&string| read(string)).collect() }
}
