//! Entry points of optional features that the device does not have.

use std::ffi::c_void;

use opencl_sys::cl_int;

use super::created;

/// A dispatch table's entry that fails with `ERROR`, whatever its parameters.
pub trait Absent<const ERROR: cl_int> {
    const ENTRY: Self;
}

/// Implements `Absent` for both kinds of entry point, with up to this many parameters.
macro_rules! absent {
    () => {};
    ($first:ident $($rest:ident)*) => {
        absent!(@one $first $($rest)*);
        absent!($($rest)*);
    };
    (@one $($type:ident)*) => {
        impl<const ERROR: cl_int, $($type),*> Absent<ERROR>
            for Option<unsafe extern "C" fn($($type),*) -> cl_int>
        {
            const ENTRY: Self = {
                extern "C" fn refuse<const ERROR: cl_int, $($type),*>($(_: $type),*) -> cl_int {
                    ERROR
                }
                Some(refuse::<ERROR, $($type),*>)
            };
        }

        impl<const ERROR: cl_int, $($type),*> Absent<ERROR>
            for Option<unsafe extern "C" fn($($type,)* *mut cl_int) -> *mut c_void>
        {
            const ENTRY: Self = {
                unsafe extern "C" fn refuse<const ERROR: cl_int, $($type),*>(
                    $(_: $type,)*
                    code: *mut cl_int,
                ) -> *mut c_void {
                    // SAFETY: the last parameter of such an entry point is the place for its code.
                    unsafe { created::<*mut c_void>(code, || Err(ERROR)) }
                }
                Some(refuse::<ERROR, $($type),*>)
            };
        }
    };
}

absent!(A B C D E F G H I J K);
