//! A clang that has paused, and forks to read on. `snapshots.h` of the plugin is the other side.
//!
//! A snapshot is no child of the host, so it troubles none that waits for its children. It ends when
//! its socket closes, or has been silent for a while. A request is one message, so threads and
//! forks of the host share a snapshot without a lock.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, IoSlice, Read, Seek, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::SystemTime;

use rustix::fs::{MemfdFlags, memfd_create};
use rustix::net::{SendAncillaryBuffer, SendAncillaryMessage, SendFlags, sendmsg};

use super::command::{Command, VIRTUAL_FOLDER};
use super::probes::Probes;
use crate::clang::{cap_memory, front_end, response_file};
use crate::limits::{MAX_FRONT_END_TIME, MAX_LOG_BYTES};

pub struct Snapshot(UnixStream);

/// What came of reading one part.
pub struct Step {
    /// Of use only if clang has paused again.
    pub snapshot: Snapshot,
    /// Empty unless clang has read the last part, without an error.
    pub bitcode: Vec<u8>,
    pub log: String,
    pub probes: Option<Probes>,
}

/// Our ends of a process's standard streams.
struct Streams {
    socket: UnixStream,
    output: File,
    errors: File,
    start: SystemTime,
}

impl Snapshot {
    /// Starts clang, which reads the built-in headers.
    pub fn start(command: &Command) -> io::Result<Step> {
        let scratch = tempfile::Builder::new().prefix("heddle-").tempdir()?;
        let mut arguments = command.arguments.clone();
        let seconds = MAX_FRONT_END_TIME.as_secs();
        arguments.extend(["-plugin-arg-heddle".into(), format!("snapshots={seconds}").into()]);
        // Of two files with one name clang keeps the last.
        for (index, header) in command.headers.iter().rev().enumerate() {
            let file = scratch.path().join(index.to_string());
            fs::write(&file, header.text)?;
            let folder = if header.name.starts_with('/') { "" } else { VIRTUAL_FOLDER };
            let mut mapping = OsString::from(format!("{folder}{};", header.name.replace(';', "_")));
            mapping.push(file);
            arguments.extend(["-remap-file".into(), mapping]);
        }
        let list = scratch.path().join("arguments");
        fs::write(&list, response_file(&arguments))?;

        let (streams, socket) = Streams::new()?;
        let mut child = front_end(&command.clang)
            .arg(OsString::from_iter(["@".as_ref(), list.as_os_str()]))
            .stdin(OwnedFd::from(socket))
            .stdout(streams.output.try_clone()?)
            .stderr(streams.errors.try_clone()?)
            .spawn()?;
        cap_memory(&child);
        let step = streams.finish();
        // It leaves a fork behind when it pauses. The host may have reaped it already.
        let _ = child.wait();
        step
    }

    pub fn read_on(&self, text: &[u8]) -> io::Result<Step> {
        let mut input = memory_file()?;
        input.write_all(text)?;
        let (streams, socket) = Streams::new()?;
        let files = [socket.as_fd(), streams.output.as_fd(), streams.errors.as_fd(), input.as_fd()];
        let mut room = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(4))];
        let mut rights = SendAncillaryBuffer::new(&mut room);
        rights.push(SendAncillaryMessage::ScmRights(&files));
        rustix::io::retry_on_intr(|| {
            sendmsg(&self.0, &[IoSlice::new(&[0])], &mut rights, SendFlags::NOSIGNAL)
        })?;
        drop(socket);
        streams.finish()
    }
}

impl Streams {
    /// Also gives the process's end of the socket.
    fn new() -> io::Result<(Self, UnixStream)> {
        let (socket, theirs) = UnixStream::pair()?;
        let (output, errors) = (memory_file()?, memory_file()?);
        Ok((Streams { socket, output, errors, start: SystemTime::now() }, theirs))
    }

    /// Waits until the process pauses or ends. It keeps to the limit of time itself.
    fn finish(mut self) -> io::Result<Step> {
        let report = self.report();
        let log = contents(self.errors, MAX_LOG_BYTES as u64)?;
        let log = String::from_utf8_lossy(&log).into_owned();
        let Ok(report) = report else {
            if self.start.elapsed().is_ok_and(|time| time >= MAX_FRONT_END_TIME) {
                let seconds = MAX_FRONT_END_TIME.as_secs();
                let what = format!("it did not finish within the limit of {seconds} seconds");
                return Err(io::Error::new(io::ErrorKind::TimedOut, what));
            }
            return Err(io::Error::other(format!("it ended early\n{log}")));
        };
        let (bitcode, probes) =
            (contents(self.output, u64::MAX)?, Probes::record(&report, self.start));
        Ok(Step { snapshot: Snapshot(self.socket), bitcode, log, probes })
    }

    fn report(&mut self) -> io::Result<Vec<u8>> {
        let mut length = [0; 4];
        self.socket.read_exact(&mut length)?;
        let mut report = vec![0; u32::from_ne_bytes(length) as usize];
        self.socket.read_exact(&mut report)?;
        Ok(report)
    }
}

fn memory_file() -> io::Result<File> {
    Ok(memfd_create("heddle", MemfdFlags::CLOEXEC)?.into())
}

fn contents(mut file: File, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}
