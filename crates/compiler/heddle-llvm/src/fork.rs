//! Keeps `fork` from happening while a thread holds a lock that the child would inherit.

use std::cell::Cell;
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::sync::{PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

static GATE: RwLock<()> = RwLock::new(());

// None of these has a destructor, so that they still serve while the thread or the process exits.
thread_local! {
    static CLOSED: Cell<Option<ManuallyDrop<RwLockWriteGuard<'static, ()>>>> =
        const { Cell::new(None) };
    static DEPTH: Cell<u32> = const { Cell::new(0) };
    static INSIDE: Cell<Option<ManuallyDrop<RwLockReadGuard<'static, ()>>>> =
        const { Cell::new(None) };
}

/// Belongs to the thread that made it.
pub struct Postponed(PhantomData<*const ()>);

/// Makes a `fork` wait until the result is dropped.
pub fn postpone() -> Postponed {
    enter();
    Postponed(PhantomData)
}

impl Drop for Postponed {
    fn drop(&mut self) {
        leave();
    }
}

/// Makes a `fork` wait until this thread has called `leave` as often.
pub fn enter() {
    if DEPTH.replace(DEPTH.get() + 1) == 0 {
        let guard = GATE.read().unwrap_or_else(PoisonError::into_inner);
        INSIDE.set(Some(ManuallyDrop::new(guard)));
    }
}

pub fn leave() {
    if DEPTH.replace(DEPTH.get().saturating_sub(1)) == 1 {
        drop(INSIDE.take().map(ManuallyDrop::into_inner));
    }
}

extern "C" fn close() {
    let guard = GATE.write().unwrap_or_else(PoisonError::into_inner);
    CLOSED.set(Some(ManuallyDrop::new(guard)));
}

extern "C" fn open() {
    drop(CLOSED.take().map(ManuallyDrop::into_inner));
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

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU32, Ordering::SeqCst};

    #[test]
    fn a_thread_may_fork_while_it_exits() {
        static FORKS: AtomicU32 = AtomicU32::new(0);
        struct ForksOnDrop;
        impl Drop for ForksOnDrop {
            fn drop(&mut self) {
                super::close();
                super::open();
                FORKS.fetch_add(1, SeqCst);
            }
        }
        thread_local!(static LAST: ForksOnDrop = const { ForksOnDrop });
        // The thread's variable that is used first is destroyed last.
        std::thread::spawn(|| LAST.with(|_| drop(ForksOnDrop))).join().unwrap();
        assert_eq!(FORKS.load(SeqCst), 2);
    }
}
