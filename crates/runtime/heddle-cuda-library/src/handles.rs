//! The objects that a program knows by number.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Numbers start at 1 and are never used again, so a destroyed object is known as such.
pub struct Handles<T> {
    last: AtomicUsize,
    live: Mutex<BTreeMap<usize, Arc<Mutex<T>>>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<T> Handles<T> {
    #[expect(clippy::new_without_default, reason = "it is for statics")]
    pub const fn new() -> Self {
        Handles { last: AtomicUsize::new(0), live: Mutex::new(BTreeMap::new()) }
    }

    pub fn add(&self, object: T) -> usize {
        let handle = self.last.fetch_add(1, Relaxed) + 1;
        lock(&self.live).insert(handle, Arc::new(Mutex::new(object)));
        handle
    }

    /// Returns false if there is no such object.
    pub fn remove(&self, handle: usize) -> bool {
        lock(&self.live).remove(&handle).is_some()
    }

    /// Other objects stay usable meanwhile.
    pub fn with<R>(&self, handle: usize, body: impl FnOnce(&mut T) -> R) -> Option<R> {
        let object = Arc::clone(lock(&self.live).get(&handle)?);
        Some(body(&mut lock(&object)))
    }
}
