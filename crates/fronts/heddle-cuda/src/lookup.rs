//! The ways to the driver API for a program that is not linked with it.

use std::ffi::{CString, c_char};

use heddle_cuda_core::{Address, Result, require};

use crate::boundary::{Out, text};
use crate::per_thread;

/// `CUDART_VERSION` and `CUDA_VERSION` in the headers.
pub const VERSION: i32 = 12080;

/// The latest version of CUDA for which it is known what each name means.
const LATEST_KNOWN: i32 = 13000;

/// The version of CUDA from which a name means each of its forms, starting with `_v2`. A name that
/// is not listed means its `_v2` if it has one: that differs only from forms with 32-bit sizes.
const FORMS: &[(&str, &[i32])] = &[
    ("cuCtxCreate", &[3020, 11040, 12050]),
    ("cuCtxGetDevice", &[13000]),
    ("cuCtxSynchronize", &[13000]),
    ("cuGetProcAddress", &[12000]),
    ("cuGraphAddDependencies", &[12030]),
    ("cuGraphAddKernelNode", &[12000]),
    ("cuGraphAddNode", &[12030]),
    ("cuGraphExecKernelNodeSetParams", &[12000]),
    ("cuGraphExecUpdate", &[12000]),
    ("cuGraphGetEdges", &[12030]),
    ("cuGraphKernelNodeGetParams", &[12000]),
    ("cuGraphKernelNodeSetParams", &[12000]),
    ("cuGraphNodeGetDependencies", &[12030]),
    ("cuGraphNodeGetDependentNodes", &[12030]),
    ("cuGraphRemoveDependencies", &[12030]),
    ("cuMemAdvise", &[12020]),
    ("cuMemPrefetchAsync", &[12020]),
    ("cuMemcpyBatchAsync", &[13000]),
    ("cuStreamBeginCapture", &[10010]),
    ("cuStreamGetCaptureInfo", &[11030, 12030]),
    ("cuStreamGetCtx", &[12050]),
    ("cuStreamUpdateCaptureDependencies", &[12030]),
    ("cuTexRefSetAddress2D", &[3020, 4010]),
];

/// Gives the function that a name means in a version of CUDA, or null and the status "not found".
///
/// # Safety
/// Unless it is null, `name` must be a C string.
pub unsafe fn find_driver_function(
    name: *const c_char,
    function: Out<Address>,
    version: i32,
    flags: u64,
    status: Out<u32>,
) -> Result {
    // SAFETY: the caller's promise.
    let found = unsafe { driver_function(name, version, flags) }?;
    status.offer(found.is_none().into());
    function.put(found.unwrap_or(0))
}

/// # Safety
/// Unless it is null, `name` must be a C string.
pub unsafe fn driver_function(
    name: *const c_char,
    version: i32,
    flags: u64,
) -> Result<Option<Address>> {
    const PER_THREAD_DEFAULT_STREAM: u64 = 2;
    require(version <= LATEST_KNOWN && flags <= PER_THREAD_DEFAULT_STREAM)?;
    // SAFETY: the caller's promise.
    let name = unsafe { text(name) }?;
    let is_per_thread = flags == PER_THREAD_DEFAULT_STREAM || flags == 0 && per_thread::is_chosen();
    let prefix = if is_per_thread { "per_thread_" } else { "" };
    let is_of_driver = name.starts_with("cu") && !name.starts_with("cuda");
    let exported = |suffix| {
        let symbol = CString::new(format!("__heddle_{prefix}{name}{suffix}")).ok()?;
        // SAFETY: the name is a C string. The default scope includes the caller's own library.
        let address = unsafe { libc::dlsym(libc::RTLD_DEFAULT, symbol.as_ptr()) };
        (is_of_driver && !address.is_null()).then_some(address as Address)
    };
    Ok(match FORMS.iter().find(|forms| forms.0 == name) {
        Some((_, since)) => {
            exported(["", "_v2", "_v3", "_v4"][since.partition_point(|&since| since <= version)])
        }
        None => exported("_v2").or_else(|| exported("")),
    })
}
