//! Living in someone else's process: its signals, its forks and its exit.

use std::cell::RefCell;
use std::mem::MaybeUninit;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, Once, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};
use std::thread::{self, Thread};
use std::{io, ptr};

use crate::callbacks::{self, Mailbox};
use crate::large_objects::{self, Places};
use crate::pool::{self, Pool};
use crate::slabs::{self, Slabs};
use crate::tuner::{self, Tuner};
use crate::{Fault, image, lock};

/// Callbacks are the host's code, and expect the stack that its own threads have.
const STACK_BYTES: usize = 8 << 20;
/// A callback or a group that is still running after this long is lost to a child process.
const FORK_PATIENCE_NS: u64 = 10_000_000_000;
const EXIT_PATIENCE_NS: u64 = 200_000_000;

static ONE_FORK: Mutex<()> = Mutex::new(());
static FORKING: RwLock<()> = RwLock::new(());
static EXITING: AtomicBool = AtomicBool::new(false);
static COMPILING: AtomicUsize = AtomicUsize::new(0);

/// The locks that a forking thread holds, so that the child finds none held by a missing thread.
struct Held {
    _forking: RwLockWriteGuard<'static, ()>,
    _compiler: heddle_compiler::Pause,
    pool: MutexGuard<'static, Pool>,
    mailbox: MutexGuard<'static, Mailbox>,
    tuner: MutexGuard<'static, Tuner>,
    _slabs: MutexGuard<'static, Slabs>,
    _images: MutexGuard<'static, image::Registry>,
    _large_objects: MutexGuard<'static, Places>,
    _one_fork: MutexGuard<'static, ()>,
}

thread_local! {
    static HELD: RefCell<Option<Held>> = const { RefCell::new(None) };
}

pub(crate) fn is_exiting() -> bool {
    EXITING.load(Relaxed)
}

/// Runs `compile`, which a launch is held up by. Kernels that may be waiting for that launch slow
/// down meanwhile, since a GPU's program would not have made them wait so long.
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

/// Makes forks and the exit safe from now on. Making a queue does so too, but a host that may fork
/// after only building a program needs it sooner.
pub fn watch_process() {
    static ONCE: Once = Once::new();
    // SAFETY: the handlers may be called at any time, and Heddle's libraries are never unloaded.
    ONCE.call_once(|| unsafe {
        libc::pthread_atfork(Some(before_fork), Some(in_parent), Some(in_child));
        libc::atexit(at_exit);
    });
}

/// Both processes go on from the same point of every unfinished command.
extern "C" fn before_fork() {
    let _one_fork = lock(&ONE_FORK);
    // A callback may wait for the workers, and both may compile, so they stop in this order.
    callbacks::pause(FORK_PATIENCE_NS);
    pool::pause(FORK_PATIENCE_NS);
    let held = Held {
        _forking: FORKING.write().unwrap_or_else(PoisonError::into_inner),
        _compiler: heddle_compiler::pause_for_fork(),
        pool: pool::hold(),
        mailbox: callbacks::hold(),
        tuner: tuner::hold(),
        _slabs: slabs::hold(),
        _large_objects: large_objects::hold(),
        _images: image::hold(),
        _one_fork,
    };
    HELD.set(Some(held));
}

extern "C" fn in_parent() {
    if let Some(mut held) = HELD.take() {
        held.pool.resume();
        held.mailbox.resume();
    }
}

extern "C" fn in_child() {
    let Some(mut held) = HELD.take() else { return };
    COMPILING.store(0, Relaxed);
    held.tuner.forget_threads();
    held.pool.forget_threads();
    held.pool.resume();
    let lost = held.mailbox.forget_thread();
    held.mailbox.resume();
    drop(held);
    if let Some(event) = lost.filter(|event| !event.has_ended()) {
        event.end(Err(Fault::Forked));
    }
}

/// Stops the workers before the host and LLVM free what they may be using.
extern "C" fn at_exit() {
    EXITING.store(true, Relaxed);
    pool::pause(EXIT_PATIENCE_NS);
}
