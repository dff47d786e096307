//! Wraps a plain function as a C entry point.

use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr;

use opencl_sys::*;

use super::{HandleType, Ref};
use crate::Result;

/// Runs `body` so that no panic crosses into C.
pub fn guarded<T>(body: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or(Err(CL_OUT_OF_RESOURCES))
}

/// The result of an entry point that returns a code.
pub fn status(body: impl FnOnce() -> Result) -> cl_int {
    guarded(body).err().unwrap_or(CL_SUCCESS)
}

/// The result of an entry point that returns a pointer and stores a code.
///
/// # Safety
/// `code` must be null or valid.
pub unsafe fn created<T: Created>(
    code: *mut cl_int,
    body: impl FnOnce() -> Result<T>,
) -> *mut c_void {
    let (pointer, status) = guarded(body).map_or_else(|error| (ptr::null_mut(), error), T::into_c);
    if !code.is_null() {
        // SAFETY: the caller promises that it is valid.
        unsafe { code.write(status) };
    }
    pointer
}

pub trait Created {
    fn into_c(self) -> (*mut c_void, cl_int);
}

impl Created for *mut c_void {
    fn into_c(self) -> (*mut c_void, cl_int) {
        (self, CL_SUCCESS)
    }
}

impl<T: HandleType> Created for Ref<T> {
    fn into_c(self) -> (*mut c_void, cl_int) {
        (self.hand_over(), CL_SUCCESS)
    }
}

/// An object that is returned even after a failure, because it holds the log.
impl<T: HandleType> Created for (Ref<T>, Result) {
    fn into_c(self) -> (*mut c_void, cl_int) {
        (self.0.hand_over(), self.1.err().unwrap_or(CL_SUCCESS))
    }
}

/// `shim!(STYLE function, Type, ...)` is a dispatch table's entry that calls `function`.
///
/// A type stands for one C parameter by way of `Param`; `Answer`, `Listing`, `Events`, `Handles`,
/// `List` and `Bytes` stand for several. The style says how the result returns: as a `status`, as a
/// `created` pointer with a stored code, as a bare `pointer`, or not at all (`void`).
macro_rules! shim {
    ($style:ident $function:expr, $($types:tt)*) => {
        shim!(@next [$style $function] [] [] $($types)* ,)
    };

    (@next $head:tt [$($c:tt)*] [$($rust:tt)*] Answer, $($rest:tt)*) => {
        shim!(@next $head [$($c)* a: usize, b: *mut c_void, c: *mut usize,]
            [$($rust)* Answer::new(a, b, c),] $($rest)*)
    };
    (@next $head:tt [$($c:tt)*] [$($rust:tt)*] Listing, $($rest:tt)*) => {
        shim!(@next $head [$($c)* a: cl_uint, b: *mut *mut c_void, c: *mut cl_uint,]
            [$($rust)* Listing::new(a, b, c),] $($rest)*)
    };
    (@next $head:tt [$($c:tt)*] [$($rust:tt)*] Events, $($rest:tt)*) => {
        shim!(@next $head [$($c)* a: cl_uint, b: *const cl_event, c: *mut cl_event,]
            [$($rust)* Events::new(Handles::new(a, b), c),] $($rest)*)
    };
    (@next $head:tt [$($c:tt)*] [$($rust:tt)*] Handles, $($rest:tt)*) => {
        shim!(@next $head [$($c)* a: cl_uint, b: *const *mut c_void,]
            [$($rust)* Handles::new(a, b),] $($rest)*)
    };
    (@next $head:tt [$($c:tt)*] [$($rust:tt)*] List<$item:ty>, $($rest:tt)*) => {
        shim!(@next $head [$($c)* a: cl_uint, b: *mut $item,]
            [$($rust)* List::new(a as usize, b),] $($rest)*)
    };
    (@next $head:tt [$($c:tt)*] [$($rust:tt)*] Bytes, $($rest:tt)*) => {
        shim!(@next $head [$($c)* a: *const c_void, b: usize,]
            [$($rust)* List::<u8>::new(b, a.cast()),] $($rest)*)
    };
    (@next $head:tt [$($c:tt)*] [$($rust:tt)*] $type:ty, $($rest:tt)*) => {
        shim!(@next $head [$($c)* a: <$type as Param>::Raw,]
            [$($rust)* <$type as Param>::from_c(a)?,] $($rest)*)
    };

    (@next [$style:ident $function:expr] $c:tt [$($rust:tt)*] $(,)?) => {
        shim!(@define $style $c || {
            // SAFETY: the host program passes what the specification asks for.
            #[allow(unused_unsafe)]
            unsafe { $function($($rust)*) }
        })
    };
    (@define status [$($c:tt)*] $call:expr) => {{
        unsafe extern "C" fn entry($($c)*) -> cl_int {
            status($call)
        }
        Some(entry)
    }};
    (@define created [$($c:tt)*] $call:expr) => {{
        unsafe extern "C" fn entry($($c)* code: *mut cl_int) -> *mut c_void {
            let call = $call;
            // SAFETY: the host program passes null or a place for the code.
            unsafe { created(code, call) }
        }
        Some(entry)
    }};
    (@define pointer [$($c:tt)*] $call:expr) => {{
        unsafe extern "C" fn entry($($c)*) -> *mut c_void {
            guarded($call).unwrap_or(std::ptr::null_mut())
        }
        Some(entry)
    }};
    (@define void [$($c:tt)*] $call:expr) => {{
        unsafe extern "C" fn entry($($c)*) {
            _ = guarded($call);
        }
        Some(entry)
    }};
}

pub(crate) use shim;
