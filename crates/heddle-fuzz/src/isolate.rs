//! Runs a check in a child process, so that a crash or an endless loop is just a finding.

use std::io::{Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

/// Gives what `work` wrote, followed by the cause if it did not return.
///
/// # Safety
///
/// The process must have no other thread, since the child goes on without an `exec`.
pub unsafe fn isolate(
    cpu_seconds: u64,
    work: impl FnOnce(&mut dyn Write),
) -> std::io::Result<String> {
    let (mut reader, mut writer) = std::io::pipe()?;
    let for_panics = writer.try_clone()?;
    // SAFETY: by the caller's promise, no lock is held by a thread that the child lacks.
    let child = unsafe { libc::fork() };
    if child < 0 {
        return Err(std::io::Error::last_os_error());
    }
    if child == 0 {
        std::panic::set_hook(Box::new(move |panic| {
            let place = panic.location().map(ToString::to_string).unwrap_or_default();
            _ = write!(&for_panics, "panic at {place}: {}", panic.payload_as_str().unwrap_or(""));
            leave();
        }));
        limit(libc::RLIMIT_CPU, cpu_seconds);
        limit(libc::RLIMIT_DATA, 2 << 30);
        limit(libc::RLIMIT_CORE, 0);
        work(&mut writer);
        leave();
    }

    drop((writer, for_panics));
    let (mut text, mut status) = (String::new(), 0);
    reader.read_to_string(&mut text)?;
    // SAFETY: `status` is a valid place for the result.
    unsafe { libc::waitpid(child, &mut status, 0) };
    match ExitStatus::from_raw(status) {
        status if status.success() => {}
        status if status.signal() == Some(libc::SIGXCPU) => text.push_str("hang: out of time"),
        status => text.push_str(&format!("crash: {status}")),
    }
    Ok(text)
}

fn limit(resource: libc::__rlimit_resource_t, most: u64) {
    // SAFETY: the limit is read from a valid place.
    unsafe { libc::setrlimit(resource, &libc::rlimit { rlim_cur: most, rlim_max: most + 1 }) };
}

fn leave() -> ! {
    // SAFETY: this ends the child without running the parent's exit handlers.
    unsafe { libc::_exit(0) }
}
