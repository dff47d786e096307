//! What all entry points share.

use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::context;
use crate::error::{self, Code, Error, Result};

/// A pointer that is only compared or passed on.
pub type Address = usize;

/// Where the caller wants a result.
#[repr(transparent)]
pub struct Out<'a, T>(Option<&'a mut MaybeUninit<T>>);

impl<T> Out<'_, T> {
    pub fn put(self, value: T) -> Result {
        self.put_with(|| Ok(value))
    }

    /// Makes the value only if there is a place for it.
    pub fn put_with(self, make: impl FnOnce() -> Result<T>) -> Result {
        self.0.ok_or(Error::InvalidValue)?.write(make()?);
        Ok(())
    }

    /// For a result that the caller may do without.
    pub fn offer(self, value: T) {
        _ = self.put(value);
    }
}

/// Runs an entry point and records its error.
pub fn call(body: impl FnOnce() -> Result) -> Code {
    error::record(catch_unwind(AssertUnwindSafe(body)).unwrap_or(Err(Error::Unknown)))
}

/// Like [`call`], for what no longer works once a kernel has failed.
pub fn in_context(body: impl FnOnce() -> Result) -> Code {
    call(|| context::check_health().and_then(|()| body()))
}

pub fn require(condition: bool) -> Result {
    if condition { Ok(()) } else { Err(Error::InvalidValue) }
}

/// A handle that differs from all before it and from the special streams.
pub fn new_handle() -> usize {
    static NEXT: AtomicUsize = AtomicUsize::new(0x1000);
    NEXT.fetch_add(16, Relaxed)
}

/// The rows of one of the headers' tables, `X(name, code, rest)`.
pub fn table(text: &str) -> impl Iterator<Item = (&str, i32, &str)> {
    text.lines().filter_map(|line| {
        let mut fields = line.strip_prefix("X(")?.strip_suffix(')')?.splitn(3, ", ");
        Some((fields.next()?, fields.next()?.parse().ok()?, fields.next()?))
    })
}
