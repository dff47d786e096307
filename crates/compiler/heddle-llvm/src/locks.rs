//! Lets a `fork` through while LLVM generates code, which may take many seconds.
//!
//! A child inherits nothing harmful from such a thread unless it holds one of LLVM's global locks:
//! a mutex, or the guard of something that is being initialized. LLVM takes them all through a few
//! functions of the C and C++ runtimes, and briefly. Its calls of those are redirected here, and
//! postpone forks for just that long.

use std::cell::Cell;
use std::ffi::{CStr, c_int, c_void};
use std::sync::OnceLock;

use crate::fork;
use crate::import_slot::Redirection;

/// Each function takes the address of the lock, and `pthread_once` a second argument.
type Locking = unsafe extern "C" fn(*mut c_void, *mut c_void) -> c_int;

const FUNCTIONS: [(&CStr, Locking); 8] = [
    (c"pthread_mutex_lock", acquire::<0, 0>),
    (c"pthread_mutex_unlock", release::<1>),
    (c"pthread_rwlock_rdlock", acquire::<2, 0>),
    (c"pthread_rwlock_wrlock", acquire::<3, 0>),
    (c"pthread_rwlock_unlock", release::<4>),
    (c"__cxa_guard_acquire", acquire::<5, 1>),
    (c"__cxa_guard_release", release::<6>),
    (c"pthread_once", hold::<7>),
];

/// In the order of `FUNCTIONS`.
static REDIRECTIONS: [Redirection; FUNCTIONS.len()] = [const { Redirection::new() }; _];
static ARE_ALL_REDIRECTED: OnceLock<bool> = OnceLock::new();

thread_local! {
    /// Other threads, such as those of another user of LLVM, may keep a lock while they sleep.
    static IS_WATCHED: Cell<bool> = const { Cell::new(false) };
}

#[used]
#[unsafe(link_section = ".init_array")]
static ON_LOAD: extern "C" fn() = on_load;

#[used]
#[unsafe(link_section = ".fini_array")]
static ON_UNLOAD: extern "C" fn() = on_unload;

extern "C" fn on_load() {
    let redirect = |(redirection, (name, ours)): (&Redirection, (&CStr, Locking))| {
        // SAFETY: ours passes its arguments on to the original, and returns what that does.
        unsafe { redirection.begin(name, ours as usize) }
    };
    _ = ARE_ALL_REDIRECTED.set(REDIRECTIONS.iter().zip(FUNCTIONS).all(redirect));
}

extern "C" fn on_unload() {
    REDIRECTIONS.iter().for_each(Redirection::end);
}

/// Runs `job`, which calls LLVM and must take no other lock without `fork::postpone`.
pub fn admitting_forks<T>(job: impl FnOnce() -> T) -> T {
    struct Restore(bool);
    impl Drop for Restore {
        fn drop(&mut self) {
            IS_WATCHED.set(self.0);
        }
    }
    let throughout = (ARE_ALL_REDIRECTED.get() != Some(&true)).then(fork::postpone);
    let _restore = Restore(IS_WATCHED.replace(throughout.is_none()));
    job()
}

/// # Safety
/// The arguments must be those that LLVM passed for the function at `index`.
unsafe fn original(index: usize, lock: *mut c_void, second: *mut c_void) -> c_int {
    // SAFETY: the C calling convention lets a function ignore an argument, and a caller a result.
    unsafe { std::mem::transmute::<usize, Locking>(REDIRECTIONS[index].original())(lock, second) }
}

/// `GRANTED` is what the function returns if the caller now holds the lock.
unsafe extern "C" fn acquire<const INDEX: usize, const GRANTED: c_int>(
    lock: *mut c_void,
    second: *mut c_void,
) -> c_int {
    let postponed = IS_WATCHED.get().then(fork::postpone);
    // SAFETY: the arguments are LLVM's.
    let result = unsafe { original(INDEX, lock, second) };
    if postponed.is_some() && result == GRANTED {
        fork::enter();
    }
    result
}

unsafe extern "C" fn release<const INDEX: usize>(lock: *mut c_void, second: *mut c_void) -> c_int {
    // SAFETY: the arguments are LLVM's.
    let result = unsafe { original(INDEX, lock, second) };
    if IS_WATCHED.get() {
        fork::leave();
    }
    result
}

unsafe extern "C" fn hold<const INDEX: usize>(lock: *mut c_void, second: *mut c_void) -> c_int {
    let _postponed = IS_WATCHED.get().then(fork::postpone);
    // SAFETY: the arguments are LLVM's.
    unsafe { original(INDEX, lock, second) }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_lock_of_llvm_is_seen() {
        assert_eq!(super::ARE_ALL_REDIRECTED.get(), Some(&true));
    }
}
