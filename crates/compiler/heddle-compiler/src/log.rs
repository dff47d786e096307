//! What `HEDDLE_LOG` shows: a line on standard error for each stage of a build, and each launch.

use std::fmt::Arguments;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

pub fn is_on() -> bool {
    static ON: LazyLock<bool> = LazyLock::new(|| {
        std::env::var_os("HEDDLE_LOG").is_some_and(|value| !value.is_empty() && value != "0")
    });
    *ON
}

/// Says what took this long. Ask `is_on` first.
pub fn write(what: Arguments, took: Duration) {
    let line = format!("heddle: {:10.3} ms  {what}\n", took.as_secs_f64() * 1e3);
    // One system call keeps threads' lines apart, with no lock that a fork could leave held.
    let _ = rustix::io::write(std::io::stderr(), line.as_bytes());
}

/// Where the result of a stage came from.
#[derive(Clone, Copy)]
pub(crate) enum Provenance {
    Made,
    Cache,
}

/// Runs a stage of a build, and logs it as `describe` says, which is shown the result if any.
pub(crate) fn stage<T, E>(
    describe: impl FnOnce(Option<&T>) -> String,
    run: impl FnOnce() -> Result<(T, Provenance), E>,
) -> Result<T, E> {
    let start = is_on().then(Instant::now);
    let result = run();
    if let Some(start) = start {
        let (value, ending) = match &result {
            Ok((value, Provenance::Made)) => (Some(value), ""),
            Ok((value, Provenance::Cache)) => (Some(value), " (cached)"),
            Err(_) => (None, " (failed)"),
        };
        write(format_args!("{}{ending}", describe(value)), start.elapsed());
    }
    result.map(|(value, _)| value)
}
