//! The first stage: OpenCL C source to a unit.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::cache::{Cache, Key};
use crate::includes::Includes;
use crate::isolate::isolate;
use crate::limits::{MAX_FRONT_END_TIME, MAX_SOURCE_BYTES};
use crate::log::{self, Origin};
use crate::{Failure, Language, Options, Unit, clang};

/// OpenCL C, in any encoding that agrees with ASCII.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Source<'a> {
    /// The path that logs show. The file need not exist; `#include` looks in its folder.
    pub name: &'a str,
    pub text: &'a [u8],
    pub headers: &'a [Header<'a>],
}

/// A file that `#include` finds by its name, before any on the disk.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Header<'a> {
    pub name: &'a str,
    pub text: &'a [u8],
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Compiled {
    pub unit: Unit,
    /// The warnings.
    pub log: String,
}

#[derive(Serialize, Deserialize)]
struct CacheEntry {
    includes: Includes,
    bitcode: Vec<u8>,
    log: String,
}

impl Source<'_> {
    /// The name, changed where clang would read it as something else.
    pub(crate) fn path(&self) -> PathBuf {
        let name = self.name.replace([';', '\0'], "_");
        if name.starts_with(['-', '@']) { Path::new(".").join(name) } else { name.into() }
    }

    pub(crate) fn directory(&self) -> PathBuf {
        let path = self.path();
        path.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new(".")).into()
    }

    /// The bytes of the text and the headers.
    pub(crate) fn checked_size(&self) -> Result<usize, Failure> {
        let bytes = self.text.len() + self.headers.iter().map(|h| h.text.len()).sum::<usize>();
        if bytes > MAX_SOURCE_BYTES {
            let limit = MAX_SOURCE_BYTES >> 20;
            return Err(Failure::new(format!(
                "the source is larger than the limit of {limit} MiB"
            )));
        }
        Ok(bytes)
    }

    pub(crate) fn header_path(&self, header: &Header) -> PathBuf {
        self.directory().join(header.name)
    }
}

/// Reads a file, but no more of it than `compile` needs to see that it is too large.
pub fn read_source(path: &Path) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    fs::File::open(path)?.take(MAX_SOURCE_BYTES as u64 + 1).read_to_end(&mut text)?;
    Ok(text)
}

/// Compiles a source, or finds it in the cache.
pub fn compile(source: &Source, options: &Options) -> Result<Compiled, Failure> {
    let bytes = source.checked_size()?;
    let describe = |_: Option<&_>| format!("compile {}, {bytes} bytes", source.name);
    let (bitcode, log) = log::stage(describe, || isolate(|| run_front_end(source, options)))?;
    let Options { kind, settings, .. } = *options;
    Ok(Compiled { unit: Unit { language: Language::OpenCl, kind, settings, bitcode }, log })
}

/// Gives the bitcode and the warnings.
fn run_front_end(
    source: &Source,
    options: &Options,
) -> Result<((Vec<u8>, String), Origin), Failure> {
    let clang = clang::clang_path()?;
    let installed = fs::metadata(&clang).and_then(|file| file.modified()).ok();
    let key = Key::of(("source", &clang, installed, source, &options.clang));
    let cache = Cache::open();
    if let Some(entry) = cache.as_ref().and_then(|cache| cache.load::<CacheEntry>(key))
        && entry.includes.are_unchanged()
    {
        return Ok(((entry.bitcode, entry.log), Origin::Cache));
    }

    let start = SystemTime::now();
    let clang::Output { bitcode, log, included } =
        clang::run(&clang, source, options, MAX_FRONT_END_TIME)?;
    if let Some(cache) = cache
        && let Some(includes) = Includes::record(source, options, &included, start)
    {
        cache.store(key, &CacheEntry { includes, bitcode: bitcode.clone(), log: log.clone() });
    }
    Ok(((bitcode, log), Origin::Made))
}
