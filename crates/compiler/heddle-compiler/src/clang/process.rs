//! A clang process that is started before it is told what to do.
//!
//! Loading clang takes three times as long as compiling a typical kernel. So each build leaves a
//! *standby* behind: a clang that has loaded, and waits to read its arguments from a pipe. The
//! standby ends when the pipe closes, so it cannot outlive the host, however that ends. A host
//! that waits for all of its children would wait for the standby too. Therefore the standby is
//! dismissed when it has been idle for a while, and for good once the host forks.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStderr, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Sender};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Resource, Rlimit, Signal, getrlimit, kill_process_group, prlimit};

use crate::limits::{MAX_FRONT_END_BYTES, MAX_LOG_BYTES};

const STANDBY_LIFETIME: Duration = Duration::from_secs(10);

static STANDBY: Mutex<Standby> = Mutex::new(Standby::Absent);

enum Standby {
    Absent,
    /// A thread holds the process until its time is up, or until it is asked for.
    Kept {
        request: Sender<()>,
        keeper: JoinHandle<Option<Clang>>,
    },
    Retired,
}

pub(super) struct Clang {
    child: Child,
    arguments: Option<PipeWriter>,
    /// While the pipe has a reader, writing to it cannot raise `SIGPIPE` in the host.
    _reader: PipeReader,
    /// The working directory that it inherited.
    directory: Option<PathBuf>,
}

pub(super) struct Outcome {
    /// Unknown if the host ignores `SIGCHLD` or reaps children itself.
    pub status: Option<ExitStatus>,
    pub log: String,
}

impl Clang {
    /// The standby, or else a new process. Either way a new standby starts to load.
    pub(super) fn take(program: &Path) -> io::Result<Self> {
        let mut standby = lock_standby();
        let ready = standby.take().and_then(|mut clang| clang.is_usable().then_some(clang));
        let clang = ready.map_or_else(|| Self::start(program), Ok)?;
        if !matches!(*standby, Standby::Retired) {
            *standby = Standby::start(program.into());
        }
        Ok(clang)
    }

    fn start(program: &Path) -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        let child = front_end(program)
            .arg("@/dev/stdin")
            .stdin(reader.try_clone()?)
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()?;
        cap_memory(&child);
        let directory = std::env::current_dir().ok();
        Ok(Clang { child, arguments: Some(writer), _reader: reader, directory })
    }

    fn is_usable(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None)) && self.directory == std::env::current_dir().ok()
    }

    /// Runs to the end with `arguments`, which are in the syntax of a response file and short
    /// enough for a pipe's buffer. A process that takes longer than `limit` is killed, and gives
    /// nothing.
    pub(super) fn run(mut self, arguments: &[u8], limit: Duration) -> io::Result<Option<Outcome>> {
        let deadline = Instant::now() + limit;
        if let Some(mut pipe) = self.arguments.take() {
            pipe.write_all(arguments)?;
        }
        let mut log = Vec::new();
        if let Some(pipe) = self.child.stderr.take() {
            let mut errors = Errors { pipe, deadline };
            let head = errors.by_ref().take(MAX_LOG_BYTES as u64).read_to_end(&mut log);
            match head.and_then(|_| io::copy(&mut errors, &mut io::sink())) {
                Err(error) if error.kind() == io::ErrorKind::TimedOut => return Ok(None),
                other => other?,
            };
        }
        let log = String::from_utf8_lossy(&log).into();
        Ok(Some(Outcome { status: self.child.wait().ok(), log }))
    }
}

/// clang's standard error, for which nobody waits past the deadline.
struct Errors {
    pipe: ChildStderr,
    deadline: Instant,
}

impl Read for Errors {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.deadline.saturating_duration_since(Instant::now());
        let left = Timespec::try_from(left).map_err(io::Error::other)?;
        match poll(&mut [PollFd::new(&self.pipe, PollFlags::IN)], Some(&left))? {
            0 => Err(io::ErrorKind::TimedOut.into()),
            _ => self.pipe.read(buffer),
        }
    }
}

/// clang's front end, set apart from the host.
pub(crate) fn front_end(program: &Path) -> Command {
    let mut command = Command::new(program);
    // What the host preloads, such as a sanitizer or another C++ runtime, is its own.
    command.arg("-cc1").env_remove("LD_PRELOAD");
    // Out of the host's group, it does not die of a Ctrl-C that the host survives.
    command.process_group(0);
    command
}

/// A few lines of macros can expand without bound. clang should fail before the machine does.
pub(crate) fn cap_memory(child: &Child) {
    let inherited = getrlimit(Resource::Data).current.unwrap_or(u64::MAX);
    let most = Some(inherited.min(MAX_FRONT_END_BYTES));
    let limit = Rlimit { current: most, maximum: most };
    // Where a sandbox forbids this, a build is still better than none.
    let _ = prlimit(Some(Pid::from_child(child)), Resource::Data, limit);
}

impl Drop for Clang {
    fn drop(&mut self) {
        // If the host has reaped it, its id may be another process's by now.
        // Its group also holds the real clang, if this is a script that wraps it.
        if matches!(self.child.try_wait(), Ok(None))
            && kill_process_group(Pid::from_child(&self.child), Signal::KILL).is_ok()
        {
            let _ = self.child.wait();
        }
    }
}

impl Standby {
    fn start(program: PathBuf) -> Self {
        let (request, requests) = mpsc::channel();
        let keep = move || {
            let clang = Clang::start(&program).ok()?;
            requests.recv_timeout(STANDBY_LIFETIME).ok().map(|()| clang)
        };
        let keeper = thread::Builder::new().name("heddle-standby".into()).spawn(keep);
        keeper.map_or(Standby::Absent, |keeper| Standby::Kept { request, keeper })
    }

    fn take(&mut self) -> Option<Clang> {
        match std::mem::replace(self, Standby::Absent) {
            Standby::Kept { request, keeper } => {
                // A keeper whose time is up no longer listens, and returns nothing.
                let _ = request.send(());
                keeper.join().ok()?
            }
            other => {
                *self = other;
                None
            }
        }
    }
}

fn lock_standby() -> MutexGuard<'static, Standby> {
    STANDBY.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends the standby and starts no other. A program that builds only once saves some work so.
pub fn retire_standby() {
    let mut standby = lock_standby();
    drop(standby.take());
    *standby = Standby::Retired;
}

#[cfg(test)]
mod tests {
    use super::*;

    fn started() -> Clang {
        Clang::start(&crate::clang_path().unwrap()).unwrap()
    }

    #[test]
    fn a_standby_ends_when_its_host_is_gone() {
        let mut clang = started();
        clang.arguments = None;
        assert!(clang.child.wait().unwrap().success());
    }

    #[test]
    fn a_standby_that_died_or_stands_elsewhere_is_not_used() {
        let mut clang = started();
        assert!(clang.is_usable());
        let directory = clang.directory.replace("/elsewhere".into());
        assert!(!clang.is_usable());
        clang.directory = directory;
        clang.child.kill().unwrap();
        clang.child.wait().unwrap();
        assert!(!clang.is_usable());
    }

    #[test]
    fn its_memory_is_capped() {
        let clang = started();
        let limits = std::fs::read_to_string(format!("/proc/{}/limits", clang.child.id())).unwrap();
        let data = limits.lines().find_map(|line| line.strip_prefix("Max data size")).unwrap();
        let bytes: u64 = data.split_whitespace().next().unwrap().parse().unwrap();
        assert!(bytes <= MAX_FRONT_END_BYTES);
    }

    #[test]
    fn a_dismissed_standby_leaves_no_process() {
        let mut standby = Standby::start(crate::clang_path().unwrap());
        let process = format!("/proc/{}", standby.take().unwrap().child.id());
        assert!(!Path::new(&process).exists());
    }
}
