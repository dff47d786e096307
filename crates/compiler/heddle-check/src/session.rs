//! The folder through which `heddle check` and the processes under it talk.

use std::fs::{self, File};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::Finding;

/// Names the folder. Only the command sets it.
pub const VARIABLE: &str = "HEDDLE_CHECK_SESSION";
const EVENTS: &str = "events";

static FOLDER: LazyLock<Option<PathBuf>> =
    LazyLock::new(|| std::env::var_os(VARIABLE).map(PathBuf::from));

/// One line of the folder's log.
#[derive(Debug, Serialize, Deserialize)]
pub enum LogLine {
    /// The first launch of a kernel.
    Checked {
        kernel: String,
    },
    Found(Finding),
}

/// Whether this process runs under `heddle check`.
pub fn is_active() -> bool {
    FOLDER.is_some()
}

pub(crate) fn record(event: &LogLine) {
    let append = |folder: &PathBuf| -> io::Result<()> {
        let line = serde_json::to_string(event)? + "\n";
        // One write, so that the lines of several processes do not mix.
        File::options().append(true).open(folder.join(EVENTS))?.write_all(line.as_bytes())
    };
    if let (Some(Err(error)), LogLine::Found(finding)) = (FOLDER.as_ref().map(append), event) {
        _ = writeln!(io::stderr(), "{finding}  (heddle check cannot count this: {error})");
    }
}

/// Keeps a source that is no file, so that findings can quote it. Gives the name to compile it by.
pub fn keep_source(text: &[u8]) -> Option<String> {
    let folder = FOLDER.as_ref()?;
    let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(text);
    let name = format!("program-{:08x}.cl", hash as u32);
    _ = File::create_new(folder.join(&name)).and_then(|mut file| file.write_all(text));
    Some(name)
}

pub(crate) fn source_line(file: &str, line: u32) -> Option<String> {
    let kept = FOLDER.as_ref()?.join(Path::new(file).file_name()?);
    let bytes = fs::read(kept).or_else(|_| fs::read(file)).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    let line = text.trim_start_matches('\u{feff}').lines().nth((line as usize).checked_sub(1)?)?;
    Some(line.trim().to_owned())
}

/// The command's end of a session.
pub struct Listener {
    events: BufReader<File>,
    unfinished_line: Vec<u8>,
}

impl Listener {
    /// Starts a session in an empty folder.
    pub fn new(folder: &Path) -> io::Result<Listener> {
        let events = BufReader::new(File::create_new(folder.join(EVENTS))?);
        Ok(Listener { events, unfinished_line: Vec::new() })
    }

    /// The next event, if there is one yet.
    pub fn poll(&mut self) -> io::Result<Option<LogLine>> {
        self.events.read_until(b'\n', &mut self.unfinished_line)?;
        if !self.unfinished_line.ends_with(b"\n") {
            return Ok(None);
        }
        Ok(Some(serde_json::from_slice(&std::mem::take(&mut self.unfinished_line))?))
    }
}
