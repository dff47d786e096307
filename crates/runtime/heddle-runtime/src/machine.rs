//! What the machine grants this process.

use std::num::NonZero;
use std::path::Path;
use std::sync::LazyLock;

use crate::cgroup;

/// The threads that run kernels at once: the CPUs that the affinity mask and the cgroup's quota
/// allowed when this was first asked.
pub fn threads() -> usize {
    static THREADS: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZero::get));
    *THREADS
}

/// The bytes of physical memory, or the limit of the process's cgroup if that is lower.
pub fn memory_size() -> u64 {
    static SIZE: LazyLock<u64> = LazyLock::new(|| {
        // SAFETY: `sysconf` has no preconditions.
        let [pages, page] =
            [libc::_SC_PHYS_PAGES, libc::_SC_PAGESIZE].map(|name| unsafe { libc::sysconf(name) });
        cgroup::memory_limit(Path::new("/")).unwrap_or(u64::MAX).min((pages * page) as u64)
    });
    *SIZE
}

/// Nanoseconds on the system's monotonic clock.
pub fn now_ns() -> u64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: `time` is a valid place for the result.
    unsafe { libc::clock_gettime(libc::CLOCK_MONOTONIC, &mut time) };
    time.tv_sec as u64 * 1_000_000_000 + time.tv_nsec as u64
}

/// Spins until `done` or for `limit_ns`, and says whether it was done.
pub(crate) fn spin_until(limit_ns: u64, mut done: impl FnMut() -> bool) -> bool {
    /// After this long the thread being waited for may be waiting for this very CPU.
    const YIELD_AFTER_NS: u64 = 20_000;
    let start = now_ns();
    loop {
        for _ in 0..8 {
            if done() {
                return true;
            }
            std::hint::spin_loop();
        }
        match now_ns() - start {
            spent if spent >= limit_ns => return false,
            spent if spent >= YIELD_AFTER_NS => std::thread::yield_now(),
            _ => {}
        }
    }
}
