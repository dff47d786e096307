//! The first stage: OpenCL C source to a unit.

use std::fs;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::cache::{Cache, Key};
use crate::includes::Includes;
use crate::isolate::isolate;
use crate::limits::MAX_FRONT_END_TIME;
use crate::log::{self, Provenance};
use crate::{Failure, Language, Options, Source, Unit, clang};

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
) -> Result<((Vec<u8>, String), Provenance), Failure> {
    let clang = clang::clang_path()?;
    let installed = fs::metadata(&clang).and_then(|file| file.modified()).ok();
    let key = Key::of(("source", &clang, installed, source, &options.clang));
    let cache = Cache::open();
    if let Some(entry) = cache.as_ref().and_then(|cache| cache.load::<CacheEntry>(key))
        && entry.includes.are_unchanged()
    {
        return Ok(((entry.bitcode, entry.log), Provenance::Cache));
    }

    let start = SystemTime::now();
    let clang::Output { bitcode, log, included } =
        clang::run(&clang, source, options, MAX_FRONT_END_TIME)?;
    if let Some(cache) = cache
        && let Some(includes) = Includes::record(source, options, &included, start)
    {
        cache.store(key, &CacheEntry { includes, bitcode: bitcode.clone(), log: log.clone() });
    }
    Ok(((bitcode, log), Provenance::Made))
}
