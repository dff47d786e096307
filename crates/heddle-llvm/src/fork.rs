//! Keeps `fork` from happening while a thread is inside LLVM, whose locks the child would inherit.

use std::cell::Cell;
use std::sync::{PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

static GATE: RwLock<()> = RwLock::new(());

thread_local! {
    static CLOSED: Cell<Option<RwLockWriteGuard<'static, ()>>> = const { Cell::new(None) };
}

/// Makes a `fork` wait until the result is dropped. Calls must not nest.
pub fn postpone() -> RwLockReadGuard<'static, ()> {
    GATE.read().unwrap_or_else(PoisonError::into_inner)
}

extern "C" fn close() {
    CLOSED.set(Some(GATE.write().unwrap_or_else(PoisonError::into_inner)));
}

extern "C" fn open() {
    CLOSED.take();
}

extern "C" fn register() {
    // SAFETY: the handlers are plain functions, which libc forgets if the library is unloaded.
    unsafe { libc::pthread_atfork(Some(close), Some(open), Some(open)) };
}

/// The handler that is registered first runs last, so callers' locks are taken before this one,
/// in the same order as when they compile.
#[used]
#[unsafe(link_section = ".init_array")]
static REGISTER_ON_LOAD: extern "C" fn() = register;
