//! Runs a check in a child process, so that a crash or an endless loop is just a finding.

use std::io::{self, PipeReader, Read, Write};
use std::num::NonZeroU16;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::atomic::{AtomicBool, AtomicU16, Ordering};

/// The CPU time in which the machine code of a launch must end. A kernel here takes milliseconds.
const MACHINE_CODE_SECONDS: i64 = 1;

static IS_CHILD: AtomicBool = AtomicBool::new(false);
static PATIENCE: AtomicU16 = AtomicU16::new(1);

/// Multiplies every limit on a child's time, as an emulator needs.
pub fn set_patience(factor: NonZeroU16) {
    PATIENCE.store(factor.get(), Ordering::Relaxed);
}

/// A process at work. It must write less than a pipe holds, as nobody reads before its end.
pub struct Child {
    id: libc::pid_t,
    reader: PipeReader,
}

/// Gives what `work` wrote, followed by the cause if it did not return.
///
/// # Safety
///
/// As for [`Child::start`].
pub unsafe fn isolate(cpu_seconds: u64, work: impl FnOnce(&mut dyn Write)) -> io::Result<String> {
    // SAFETY: the caller's promise is passed on.
    let child = unsafe { Child::start(cpu_seconds, work) }?;
    let (_, status) = wait(child.id)?;
    child.report(status)
}

impl Child {
    /// # Safety
    ///
    /// The process must have no other thread, since the child goes on without an `exec`.
    pub unsafe fn start(cpu_seconds: u64, work: impl FnOnce(&mut dyn Write)) -> io::Result<Child> {
        let (reader, mut writer) = io::pipe()?;
        let for_panics = writer.try_clone()?;
        // SAFETY: by the caller's promise, no lock is held by a thread that the child lacks.
        let id = unsafe { libc::fork() };
        if id < 0 {
            return Err(io::Error::last_os_error());
        }
        if id > 0 {
            return Ok(Child { id, reader });
        }

        // SAFETY: this only asks to be ended with the parent.
        unsafe { libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL) };
        IS_CHILD.store(true, Ordering::Relaxed);
        std::panic::set_hook(Box::new(move |panic| {
            let place = panic.location().map(ToString::to_string).unwrap_or_default();
            let message = brief(panic.payload_as_str().unwrap_or(""));
            _ = write!(&for_panics, "panic at {place}: {message}");
            // SAFETY: this only ends the process.
            unsafe { libc::_exit(0) }
        }));
        limit(libc::RLIMIT_CPU, cpu_seconds * u64::from(PATIENCE.load(Ordering::Relaxed)));
        limit(libc::RLIMIT_DATA, 2 << 30);
        limit(libc::RLIMIT_CORE, 0);
        work(&mut writer);
        // The exit handlers run, because one of them writes the counts for line coverage.
        std::process::exit(0)
    }

    /// Takes out the first child to end, and gives its tag and its report, as `isolate` does.
    pub fn first_to_end<T>(children: &mut Vec<(T, Child)>) -> io::Result<(T, String)> {
        loop {
            let (id, status) = wait(-1)?;
            if let Some(index) = children.iter().position(|(_, child)| child.id == id) {
                let (tag, child) = children.remove(index);
                return Ok((tag, child.report(status)?));
            }
        }
    }

    /// Ends a child whose work is no longer wanted.
    pub fn cancel(self) -> io::Result<()> {
        // SAFETY: the child has not been waited for, so the id is still its own.
        unsafe { libc::kill(self.id, libc::SIGKILL) };
        wait(self.id).map(drop)
    }

    fn report(mut self, status: ExitStatus) -> io::Result<String> {
        let mut text = String::new();
        self.reader.read_to_string(&mut text)?;
        match status.signal() {
            _ if status.success() => {}
            Some(libc::SIGXCPU) => text.push_str("too slow: the check ran out of time"),
            Some(libc::SIGVTALRM) => text.push_str("hang: the machine code did not end"),
            _ => text.push_str(&format!("crash: {status}")),
        }
        Ok(text)
    }
}

/// As much of a message as a child may write.
pub fn brief(message: &str) -> &str {
    &message[..message.floor_char_boundary(2000)]
}

/// Runs machine code. In a child, it ends the process if that takes too long.
pub fn watch(run: impl FnOnce()) {
    let set_timer = |tv_sec| {
        let [it_interval, it_value] =
            [0, tv_sec].map(|tv_sec| libc::timeval { tv_sec, tv_usec: 0 });
        let timer = libc::itimerval { it_interval, it_value };
        if IS_CHILD.load(Ordering::Relaxed) {
            // SAFETY: the setting is read from a valid place.
            unsafe { libc::setitimer(libc::ITIMER_VIRTUAL, &timer, std::ptr::null_mut()) };
        }
    };
    set_timer(MACHINE_CODE_SECONDS * i64::from(PATIENCE.load(Ordering::Relaxed)));
    run();
    set_timer(0);
}

fn wait(id: libc::pid_t) -> io::Result<(libc::pid_t, ExitStatus)> {
    let mut status = 0;
    // SAFETY: `status` is a valid place for the result.
    match unsafe { libc::waitpid(id, &mut status, 0) } {
        -1 => Err(io::Error::last_os_error()),
        ended => Ok((ended, ExitStatus::from_raw(status))),
    }
}

fn limit(resource: libc::__rlimit_resource_t, most: u64) {
    // SAFETY: the limit is read from a valid place.
    unsafe { libc::setrlimit(resource, &libc::rlimit { rlim_cur: most, rlim_max: most + 1 }) };
}
