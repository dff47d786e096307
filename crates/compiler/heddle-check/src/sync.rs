//! Locking.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Goes on after another thread's panic, since a hook must not unwind into a kernel.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
