//! Keeps the compiler's stack, panics and locks away from the host program.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Once, PoisonError, RwLock, RwLockWriteGuard};
use std::thread;

use crate::{Failure, clang};

/// LLVM and the passes recurse as deep as the source nests. Only touched pages take memory.
const STACK_BYTES: usize = 256 << 20;

/// Every job holds this for reading.
static JOBS: RwLock<()> = RwLock::new(());

thread_local! {
    static IN_JOB: Cell<bool> = const { Cell::new(false) };
    static PANIC_MESSAGE: Cell<String> = const { Cell::new(String::new()) };
}

/// Runs `job` on a thread with a large stack, and turns a panic into a failure.
pub(crate) fn isolate<T: Send>(
    job: impl FnOnce() -> Result<T, Failure> + Send,
) -> Result<T, Failure> {
    if IN_JOB.get() {
        return job();
    }
    let _running = JOBS.read().unwrap_or_else(PoisonError::into_inner);
    capture_panics();
    on_own_thread(job)
}

/// The same for a job that a fork does not wait for, since it takes no lock.
pub(crate) fn isolate_beside_forks<T: Send>(
    job: impl FnOnce() -> Result<T, Failure> + Send,
) -> Result<T, Failure> {
    let running = JOBS.read().unwrap_or_else(PoisonError::into_inner);
    capture_panics();
    drop(running);
    on_own_thread(job)
}

fn on_own_thread<T: Send>(job: impl FnOnce() -> Result<T, Failure> + Send) -> Result<T, Failure> {
    let guarded = || {
        IN_JOB.set(true);
        panic::catch_unwind(AssertUnwindSafe(job)).unwrap_or_else(|_| {
            Err(Failure::new(format!("a fault in Heddle's compiler: {}", PANIC_MESSAGE.take())))
        })
    };
    thread::scope(|scope| {
        thread::Builder::new()
            .name("heddle-compiler".into())
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, guarded)
            .map_err(|error| Failure::new(format!("cannot start the compiler's thread: {error}")))?
            .join()
            .unwrap_or_else(|_| Err(Failure::new("a fault in Heddle's compiler")))
    })
}

/// Sends the messages of a job's panics to its log. Other panics are reported as before.
fn capture_panics() {
    static HOOKED: Once = Once::new();
    HOOKED.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if IN_JOB.get() { PANIC_MESSAGE.set(info.to_string()) } else { previous(info) }
        }));
    });
}

/// While this lives the compiler does nothing, holds no lock and has no child process.
pub struct Pause {
    _jobs: RwLockWriteGuard<'static, ()>,
}

/// Waits for the builds in flight. Call it before `fork`, and drop the result in both processes.
pub fn pause_for_fork() -> Pause {
    let jobs = JOBS.write().unwrap_or_else(PoisonError::into_inner);
    clang::retire_standby();
    Pause { _jobs: jobs }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_log() {
        let log = isolate::<()>(|| panic!("no such block")).unwrap_err().log;
        assert!(log.contains("no such block") && log.contains("isolate.rs"), "{log}");
    }

    #[test]
    fn deep_recursion_does_not_use_the_callers_stack() {
        fn depth(left: u32) -> u32 {
            let frame = std::hint::black_box([1u8; 1024]);
            if left == 0 { 0 } else { depth(left - 1) + u32::from(frame[0]) }
        }
        let caller = thread::Builder::new().stack_size(64 << 10);
        let result = caller.spawn(|| isolate(|| Ok(depth(10_000)))).unwrap().join().unwrap();
        assert_eq!(result, Ok(10_000));
    }
}
