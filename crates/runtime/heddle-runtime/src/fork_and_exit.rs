//! Brings Heddle's threads to a stop when the host process forks or exits.

use std::cell::RefCell;
use std::sync::{Mutex, MutexGuard, Once, RwLockWriteGuard};

use crate::callbacks::{self, Mailbox};
use crate::large_objects::{self, Places};
use crate::pool::{self, Pool};
use crate::slabs::{self, Slabs};
use crate::tuner::{self, Tuner};
use crate::{image, lock, process};

/// A callback or a group that is still running after this long is lost to a child process.
const FORK_PATIENCE_NS: u64 = 10_000_000_000;
const EXIT_PATIENCE_NS: u64 = 200_000_000;

static ONE_FORK: Mutex<()> = Mutex::new(());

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
        _forking: process::begin_fork(),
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
    process::become_child();
    held.tuner.forget_threads();
    held.pool.forget_threads();
    held.pool.resume();
    let lost = held.mailbox.forget_thread();
    held.mailbox.resume();
    drop(held);
    if let Some(on_loss) = lost {
        on_loss();
    }
}

/// Stops the workers before the host and LLVM free what they may be using.
extern "C" fn at_exit() {
    process::begin_exit();
    pool::pause(EXIT_PATIENCE_NS);
}
