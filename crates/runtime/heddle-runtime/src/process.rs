//! What Heddle's threads need to know of the host's process, which may take signals, fork or exit.

use std::mem::MaybeUninit;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize, Ordering::Relaxed};
use std::sync::{PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};
use std::thread::{self, Thread};
use std::{io, ptr};

/// Callbacks are the host's code, and expect the stack that its own threads have.
const STACK_BYTES: usize = 8 << 20;

static FORKING: RwLock<()> = RwLock::new(());
static EXITING: AtomicBool = AtomicBool::new(false);
static COMPILING: AtomicUsize = AtomicUsize::new(0);
static GENERATION: AtomicU32 = AtomicU32::new(1);

/// Changes with each fork, in the child. It is never zero.
pub(crate) fn generation() -> u32 {
    GENERATION.load(Relaxed)
}

/// Is called in the child of a fork, which has none of the threads that were compiling.
pub(crate) fn become_child() {
    COMPILING.store(0, Relaxed);
    GENERATION.fetch_add(1, Relaxed);
}

pub(crate) fn begin_exit() {
    EXITING.store(true, Relaxed);
}

pub(crate) fn is_exiting() -> bool {
    EXITING.load(Relaxed)
}

/// Runs `compile`, which holds up a launch. Kernels that may be waiting for that launch are slowed
/// meanwhile, so that a bounded wait which suffices on a GPU does not run out here.
pub fn while_compiling<T>(compile: impl FnOnce() -> T) -> T {
    struct Counted;
    impl Drop for Counted {
        fn drop(&mut self) {
            COMPILING.fetch_sub(1, Relaxed);
        }
    }
    COMPILING.fetch_add(1, Relaxed);
    let _counted = Counted;
    compile()
}

pub(crate) fn is_compiling() -> bool {
    COMPILING.load(Relaxed) > 0
}

/// No fork happens while this lives.
pub(crate) fn delay_fork() -> RwLockReadGuard<'static, ()> {
    FORKING.read().unwrap_or_else(PoisonError::into_inner)
}

/// Waits for every guard of [`delay_fork`]. No further one is given out while this lives.
pub(crate) fn begin_fork() -> RwLockWriteGuard<'static, ()> {
    FORKING.write().unwrap_or_else(PoisonError::into_inner)
}

/// Starts a thread that receives none of the signals meant for the host.
pub(crate) fn spawn(name: String, body: impl FnOnce() + Send + 'static) -> io::Result<Thread> {
    let (mut blocked, mut usual) = (MaybeUninit::uninit(), MaybeUninit::uninit());
    // SAFETY: `sigfillset` initializes `blocked`, and `pthread_sigmask` initializes `usual`.
    unsafe {
        libc::sigfillset(blocked.as_mut_ptr());
        // These belong to the thread that causes them, and profilers need to sample every thread.
        for signal in [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGFPE, libc::SIGPROF] {
            libc::sigdelset(blocked.as_mut_ptr(), signal);
        }
        libc::pthread_sigmask(libc::SIG_SETMASK, blocked.as_ptr(), usual.as_mut_ptr());
    }
    let spawned = thread::Builder::new().name(name).stack_size(STACK_BYTES).spawn(body);
    // SAFETY: `usual` was initialized above.
    unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, usual.as_ptr(), ptr::null_mut()) };
    Ok(spawned?.thread().clone())
}
