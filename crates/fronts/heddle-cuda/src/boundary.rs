//! What all entry points share.

use std::borrow::Cow;
use std::ffi::{CStr, OsStr, c_char, c_void};
use std::os::unix::ffi::OsStrExt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use heddle_cuda_core::{Error, Result, require};

/// Defines plain functions that return a `Result`, and exports a C wrapper for each. The wrapper
/// hands the call to the `finish` that is in scope, which makes its API's status of it.
///
/// Each has a second name that starts with `__heddle_`. A forwarding library jumps to that,
/// since its own export hides the plain name. A third, with `__heddle_per_thread_`, is the form
/// for which the null stream is the calling thread's own.
macro_rules! entry_points {
    ($($(#[$meta:meta])* $($word:ident)+ ($($name:ident: $ty:ty),* $(,)?) -> Result $body:block)*) => {$(
        $(#[$meta])*
        #[allow(clippy::too_many_arguments)]
        pub $($word)+ ($($name: $ty),*) -> heddle_cuda_core::Result $body

        $crate::boundary::entry_points!(@export $($word)+ ($($name: $ty),*));
    )*};
    (@export $(unsafe)? fn $function:ident ($($name:ident: $ty:ty),*)) => {
        const _: () = {
            #[allow(unused_unsafe, clippy::too_many_arguments)]
            unsafe fn call($($name: $ty),*) -> heddle_cuda_core::ErrorCode {
                // SAFETY: CUDA asks of its caller what the function does.
                finish(|| unsafe { $function($($name),*) })
            }

            #[unsafe(export_name = stringify!($function))]
            unsafe extern "C" fn plain($($name: $ty),*) -> heddle_cuda_core::ErrorCode {
                // SAFETY: as above.
                unsafe { call($($name),*) }
            }

            #[unsafe(export_name = concat!("__heddle_", stringify!($function)))]
            unsafe extern "C" fn second($($name: $ty),*) -> heddle_cuda_core::ErrorCode {
                // SAFETY: as above.
                unsafe { call($($name),*) }
            }

            #[unsafe(export_name = concat!("__heddle_per_thread_", stringify!($function)))]
            unsafe extern "C" fn third($($name: $ty),*) -> heddle_cuda_core::ErrorCode {
                let before = $crate::per_thread::choose(true);
                // SAFETY: as above.
                let code = unsafe { call($($name),*) };
                $crate::per_thread::choose(before);
                code
            }
        };
    };
}

/// Exports both names of a function that gives something other than a status. It must not panic.
macro_rules! plain_entry_points {
    ($($(#[$meta:meta])* $($word:ident)+ ($($name:ident: $ty:ty),* $(,)?) -> $result:ty $body:block)*) => {$(
        $(#[$meta])*
        $($word)+ ($($name: $ty),*) -> $result $body

        plain_entry_points!(@export "" $($word)+ ($($name: $ty),*) $result);
        plain_entry_points!(@export "__heddle_" $($word)+ ($($name: $ty),*) $result);
    )*};
    (@export $prefix:literal $(unsafe)? fn $function:ident ($($name:ident: $ty:ty),*) $result:ty) => {
        const _: () = {
            #[unsafe(export_name = concat!($prefix, stringify!($function)))]
            #[allow(unused_unsafe)]
            unsafe extern "C" fn wrapper($($name: $ty),*) -> $result {
                // SAFETY: CUDA asks of its caller what the function does.
                unsafe { $function($($name),*) }
            }
        };
    };
}

/// Defines entry points that pass their arguments on to another. With `after CHECK:` at the start,
/// each calls that function first.
macro_rules! same_as {
    (after $check:ident: $($rows:tt)*) => { $crate::boundary::same_as!(@rows [$check] $($rows)*); };
    (@rows $check:tt $($($name:ident),+ = $other:ident $parameters:tt;)*) => {
        $($($crate::boundary::same_as!(@one $check $name $other $parameters);)+)*
    };
    (@one [$($check:ident)?] $name:ident $other:ident ($($parameter:ident: $ty:ty),*)) => {
        $crate::boundary::entry_points!(
            #[allow(unused_unsafe)]
            unsafe fn $name($($parameter: $ty),*) -> Result {
                $($check()?;)?
                // SAFETY: both ask the same of their caller.
                unsafe { $other($($parameter),*) }
            }
        );
    };
    ($($rows:tt)*) => { $crate::boundary::same_as!(@rows [] $($rows)*); };
}

/// Defines entry points that say what Heddle lacks, for the clients that bind every function as
/// they start. They need no parameters: in C the caller removes the arguments.
macro_rules! absent {
    ($($what:literal: $($name:ident),+;)*) => {$($(
        $crate::boundary::entry_points!(
            fn $name() -> Result {
                Err(heddle_cuda_core::Error::unsupported($what))
            }
        );
    )+)*};
}

pub(crate) use {absent, entry_points, plain_entry_points, same_as};

/// Keeps a panic from crossing into C.
pub fn guarded(body: impl FnOnce() -> Result) -> Result {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or(Err(Error::UNKNOWN))
}

/// Where the caller wants a result: null, or room for a `T`. Only a C caller makes one that is not
/// null, and it may point into another argument.
#[repr(transparent)]
pub struct Out<T>(*mut T);

impl<T> Out<T> {
    pub const NONE: Self = Out(std::ptr::null_mut());

    pub fn is_given(&self) -> bool {
        !self.0.is_null()
    }

    pub fn put(self, value: T) -> Result {
        self.put_with(|| Ok(value))
    }

    /// Makes the value only if there is a place for it.
    pub fn put_with(self, make: impl FnOnce() -> Result<T>) -> Result {
        require(!self.0.is_null())?;
        // SAFETY: see the type.
        unsafe { self.0.write(make()?) };
        Ok(())
    }

    /// For a result that the caller may do without.
    pub fn offer(self, value: T) {
        _ = self.put(value);
    }

    /// Stores `on_failure` if the value cannot be made.
    pub fn put_or(self, on_failure: T, make: impl FnOnce() -> Result<T>) -> Result {
        Out(self.0).offer(on_failure);
        self.put_with(make)
    }
}

/// A pointer that must not be null.
pub fn given<T>(pointer: Option<T>) -> Result<T> {
    pointer.ok_or(Error::INVALID_VALUE)
}

/// # Safety
/// Unless `start` is null, it must point to `count` values that last for `'a`.
pub unsafe fn list<'a, T>(start: *const T, count: usize) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    require(!start.is_null())?;
    // SAFETY: the caller's promise.
    Ok(unsafe { std::slice::from_raw_parts(start, count) })
}

/// # Safety
/// Unless `place` is null, it must have room for a `T`.
pub unsafe fn store<T>(place: *mut c_void, value: T) -> Result {
    require(!place.is_null())?;
    // SAFETY: the caller's promise.
    unsafe { place.cast::<T>().write_unaligned(value) };
    Ok(())
}

/// # Safety
/// Unless `place` is null, it must hold a `T`.
pub unsafe fn load<T>(place: *const c_void) -> Result<T> {
    require(!place.is_null())?;
    // SAFETY: the caller's promise.
    Ok(unsafe { place.cast::<T>().read_unaligned() })
}

/// # Safety
/// Unless `start` is null, it must be a C string that lasts for `'a`.
pub unsafe fn path<'a>(start: *const c_char) -> Result<&'a Path> {
    require(!start.is_null())?;
    // SAFETY: the caller's promise.
    Ok(Path::new(OsStr::from_bytes(unsafe { CStr::from_ptr(start) }.to_bytes())))
}

/// # Safety
/// As for [`path`].
pub unsafe fn text<'a>(start: *const c_char) -> Result<Cow<'a, str>> {
    // SAFETY: the caller's promise.
    unsafe { path(start) }.map(Path::to_string_lossy)
}

/// Stores as much of a text as fits, and a zero.
///
/// # Safety
/// Unless `place` is null, it must have room for `size` bytes.
pub unsafe fn store_text(place: *mut c_char, size: i32, text: &str) -> Result {
    require(!place.is_null() && size > 0)?;
    let length = text.len().min(size as usize - 1);
    // SAFETY: the caller's promise.
    unsafe {
        place.copy_from(text.as_ptr().cast(), length);
        place.add(length).write(0);
    }
    Ok(())
}

/// The rows of one of the headers' tables: the name and the number of each `X(name, number, ...)`,
/// and the rest.
pub fn table(text: &str) -> impl Iterator<Item = (&str, i32, &str)> {
    text.lines().filter_map(|line| {
        let mut fields = line.strip_prefix("X(")?.strip_suffix(')')?.splitn(3, ", ");
        Some((fields.next()?, fields.next()?.parse().ok()?, fields.next().unwrap_or_default()))
    })
}
