//! What a compilation read from the disk, so that a cached one is used only while that holds.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use crate::{Options, Source};

/// With these, a source depends on more than the files that it includes.
const UNCACHEABLE: &[&str] = &["__DATE__", "__TIME", "__has_include", "__has_embed", "#embed"];

/// A file's time stamp may lag the clock by a tick of the kernel's.
const CLOCK_TICK: Duration = Duration::from_millis(10);

/// Each path that could have mattered, with the hash of its contents, or none if it is no file.
#[derive(Serialize, Deserialize)]
pub(crate) struct Includes(Vec<(PathBuf, Option<[u8; 32]>)>);

impl Includes {
    /// Records the files that a compilation begun at `start` included. Returns nothing if the
    /// same files might give another result.
    pub(crate) fn record(
        source: &Source,
        options: &Options,
        included: &[PathBuf],
        start: SystemTime,
    ) -> Option<Self> {
        let arguments = options.clang.iter().map(String::as_bytes);
        let headers = source.headers.iter().map(|header| header.text);
        if arguments.chain(headers).chain([source.text]).any(is_uncacheable) {
            return None;
        }
        let named: Vec<_> = source.headers.iter().map(|h| source.header_path(h)).collect();
        let included: Vec<_> = included.iter().map(|path| Path::new(".").join(path)).collect();
        let mut files = Vec::new();
        for path in candidates(source, options, &included) {
            if named.iter().any(|name| Path::new(".").join(name) == path) {
                continue;
            }
            let text = read(&path);
            match &text {
                Some(text) if is_uncacheable(text) || changed_since(&path, start) => return None,
                None if included.contains(&path) => return None,
                _ => files.push((path, text.as_deref().map(hash))),
            }
        }
        Some(Includes(files))
    }

    pub(crate) fn are_unchanged(&self) -> bool {
        self.0.iter().all(|(path, recorded)| read(path).as_deref().map(hash) == *recorded)
    }
}

/// The included files, and the places where a new file could hide one of them.
fn candidates(source: &Source, options: &Options, included: &[PathBuf]) -> BTreeSet<PathBuf> {
    let own = source.directory();
    let searched = options.include_path.iter().chain([&own]).map(|path| Path::new(".").join(path));
    let beside = included.iter().filter_map(|path| path.parent()).map(PathBuf::from);
    let folders: BTreeSet<PathBuf> = searched.chain(beside).collect();
    let spellings = included
        .iter()
        .flat_map(|path| folders.iter().filter_map(|folder| path.strip_prefix(folder).ok()));
    spellings.flat_map(|name| folders.iter().map(move |folder| folder.join(name))).collect()
}

fn read(path: &Path) -> Option<Vec<u8>> {
    path.is_file().then(|| fs::read(path).ok())?
}

fn hash(text: &[u8]) -> [u8; 32] {
    blake3::hash(text).into()
}

fn is_uncacheable(text: &[u8]) -> bool {
    let text = String::from_utf8_lossy(text);
    UNCACHEABLE.iter().any(|word| text.contains(word))
}

/// Whether clang may have seen other contents than the file has now.
fn changed_since(path: &Path, start: SystemTime) -> bool {
    let modified = fs::metadata(path).and_then(|metadata| metadata.modified());
    !modified.is_ok_and(|time| time + CLOCK_TICK < start)
}
