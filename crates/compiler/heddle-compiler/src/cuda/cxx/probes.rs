//! What clang asked of the file system, so that its work is reused only while the answers hold.
//!
//! The plugin reports each path that clang looked for, found or not. That covers a new file that
//! would hide an included one, and `__has_include`. A kernel may rest on a thousand paths, so files
//! are compared by their status and not read.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

/// A file's time stamp may lag the clock by a tick of the kernel's.
const CLOCK_TICK: Duration = Duration::from_millis(10);
/// The same where a file system keeps no fractions of a second.
const COARSE_TICK: Duration = Duration::from_secs(2);

#[derive(Clone, Hash, Serialize, Deserialize)]
pub struct Probes(Vec<Probe>);

#[derive(Clone, Hash, Serialize, Deserialize)]
struct Probe {
    path: Vec<u8>,
    is_for_folder: bool,
    found: Found,
}

#[derive(Clone, Copy, PartialEq, Hash, Serialize, Deserialize)]
enum Found {
    Nothing,
    Folder,
    /// `changed` is its `ctime`, which no program can set back.
    File {
        inode: u64,
        size: u64,
        changed: Duration,
    },
}

impl Probes {
    /// Reads the plugin's report of work that began at `start`. Gives nothing if the same work
    /// might have another result, because it read the clock or a file changed meanwhile.
    ///
    /// Each record ends in a NUL. It is a path after `F` for a file or `D` for a folder, in lower
    /// case if there was none. Any other says that the clock was read.
    pub fn record(report: &[u8], start: SystemTime) -> Option<Self> {
        let records = report.split(|&byte| byte == 0).filter_map(<[u8]>::split_first);
        let probe = |(tag, path): (&u8, &[u8])| {
            let is_for_folder = match tag.to_ascii_uppercase() {
                b'D' => true,
                b'F' => false,
                _ => return None,
            };
            let found = look(path, is_for_folder);
            let agrees = (found == Found::Nothing) == tag.is_ascii_lowercase();
            (agrees && found.is_older_than(start)).then(|| Probe {
                path: path.into(),
                is_for_folder,
                found,
            })
        };
        records.map(probe).collect::<Option<_>>().map(Probes)
    }

    pub fn joined(&self, later: Probes) -> Probes {
        Probes([&self.0[..], &later.0].concat())
    }

    pub fn still_hold(&self) -> bool {
        self.0.iter().all(|probe| look(&probe.path, probe.is_for_folder) == probe.found)
    }
}

impl Found {
    fn is_older_than(self, start: SystemTime) -> bool {
        let Found::File { changed, .. } = self else { return true };
        let tick = if changed.subsec_nanos() == 0 { COARSE_TICK } else { CLOCK_TICK };
        start.duration_since(UNIX_EPOCH).is_ok_and(|start| changed + tick < start)
    }
}

fn look(path: &[u8], is_for_folder: bool) -> Found {
    match fs::metadata(OsStr::from_bytes(path)) {
        Ok(status) if status.is_dir() && is_for_folder => Found::Folder,
        Ok(status) if !status.is_dir() && !is_for_folder => Found::File {
            inode: status.ino(),
            size: status.size(),
            changed: Duration::new(status.ctime().unsigned_abs(), status.ctime_nsec() as u32),
        },
        _ => Found::Nothing,
    }
}
