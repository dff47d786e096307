//! What a library's entry points share.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::{Write, stderr};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, PoisonError};

/// Exports a C function under a name, and under a second that starts with `__heddle_`. By that the
/// library with NVIDIA's SONAME reaches it. The body is unsafe code, and must not panic.
#[macro_export]
macro_rules! export {
    ($name:expr, ($($param:ident: $ty:ty),* $(,)?) -> $result:ty $body:block) => {
        const _: () = {
            #[unsafe(export_name = concat!("__heddle_", $name))]
            #[inline(never)]
            #[allow(unused_unsafe, clippy::macro_metavars_in_unsafe)]
            unsafe extern "C" fn second($($param: $ty),*) -> $result {
                // SAFETY: NVIDIA's manual asks of the caller what the body needs.
                unsafe { $body }
            }

            #[unsafe(export_name = $name)]
            unsafe extern "C" fn plain($($param: $ty),*) -> $result {
                // SAFETY: it is the same function.
                unsafe { second($($param),*) }
            }
        };
    };
}

/// Exports functions whose bodies give `Result<(), E>`, where `E` is an enum of C's statuses and
/// success is 0. First comes the status for a panic.
#[macro_export]
macro_rules! export_with_status {
    ($on_panic:expr; $($name:expr, ($($param:ident: $ty:ty),* $(,)?) $body:block)*) => {$(
        $crate::export!($name, ($($param: $ty),*) -> i32 {
            let result = $crate::guarded(|| $body).unwrap_or(Err($on_panic));
            result.map_or_else(|failure| failure as i32, |()| 0)
        });
    )*};
}

/// Keeps a panic from crossing into C.
pub fn guarded<T>(body: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(body)).ok()
}

/// Says once why a call gives "not supported", since a status cannot.
pub fn report_unsupported(what: impl Display) {
    static REPORTED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    let message = format!("Heddle does not support {what}\n");
    if REPORTED.lock().unwrap_or_else(PoisonError::into_inner).insert(message.clone()) {
        _ = stderr().write_all(message.as_bytes());
    }
}
