//! Keeps LLVM usable while the host's destructors run.
//!
//! `exit` destroys C++ objects in the reverse order of their making. LLVM's are younger than the
//! host's global objects, whose destructors may still build or launch. LLVM has no way to opt out.
//! So its calls to `__cxa_atexit` are redirected here, and the destructors that it registers wait
//! until this library is finalized, which is after those of the host. They do not run at all if a
//! thread that the exit does not wait for is still compiling.

use std::ffi::{c_int, c_void};
use std::ptr;
use std::sync::{Mutex, PoisonError, RwLock, RwLockReadGuard};

use crate::import_slot::Redirection;

type Destructor = unsafe extern "C" fn(*mut c_void);

/// Each with the address of its object.
static DESTRUCTORS: Mutex<Vec<(Destructor, usize)>> = Mutex::new(Vec::new());
static AT_EXIT: Redirection = Redirection::new();
/// Whoever runs the destructors takes this for writing, and for good.
static INTACT: RwLock<()> = RwLock::new(());

#[used]
#[unsafe(link_section = ".init_array")]
static ON_LOAD: extern "C" fn() = on_load;

#[used]
#[unsafe(link_section = ".fini_array")]
static ON_UNLOAD: extern "C" fn() = on_unload;

/// Keeps LLVM whole for as long as it lives, even if the process exits meanwhile.
pub struct KeptIntact {
    _intact: RwLockReadGuard<'static, ()>,
}

/// Gives nothing if it is too late.
pub fn keep_intact() -> Option<KeptIntact> {
    Some(KeptIntact { _intact: INTACT.try_read().ok()? })
}

extern "C" fn on_load() {
    // SAFETY: `register` has the signature of `__cxa_atexit`, and is taken out again on unloading.
    unsafe { AT_EXIT.begin(c"__cxa_atexit", register as *const () as usize) };
}

extern "C" fn on_unload() {
    AT_EXIT.end();
    let Ok(for_good) = INTACT.try_write() else { return };
    std::mem::forget(for_good);
    let next = || DESTRUCTORS.lock().unwrap_or_else(PoisonError::into_inner).pop();
    while let Some((destructor, object)) = next() {
        // SAFETY: LLVM asked for this call, and it is still loaded since this library needs it.
        unsafe { destructor(ptr::with_exposed_provenance_mut(object)) };
    }
}

extern "C" fn register(destructor: Destructor, object: *mut c_void, _: *mut c_void) -> c_int {
    let _busy = crate::fork::postpone();
    let mut all = DESTRUCTORS.lock().unwrap_or_else(PoisonError::into_inner);
    all.push((destructor, object.expose_provenance()));
    0
}
