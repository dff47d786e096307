//! Compiles a source with the snapshots, or finds it in the cache.

use std::path::Path;
use std::sync::Arc;

use heddle_llvm::Context;
use serde::{Deserialize, Serialize};

use super::command::{Command, MAIN_FILE, VIRTUAL_FOLDER};
use super::options::SourceOptions;
use super::parts::{NAME_HOLDER, PREFIX_NAME, Parts};
use super::pool::{self, Paused};
use super::probes::Probes;
use crate::cache::{Cache, Key};
use crate::cuda::device_pass::missing_features;
use crate::isolate::isolate;
use crate::log::{self, Provenance};
use crate::{Failure, Source, Unit};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CompiledSource {
    pub unit: Unit,
    /// The warnings.
    pub log: String,
    /// The symbol that each name expression stands for.
    pub lowered_names: Vec<String>,
}

/// What clang made of a source.
#[derive(Serialize, Deserialize)]
struct Output {
    bitcode: Vec<u8>,
    log: String,
}

/// `toolkit` is the folder that `heddle-nvcc` lays out. A name expression gives the address of a
/// kernel or a variable, and instantiates it if need be.
pub fn compile_source(
    toolkit: &Path,
    source: &Source,
    name_expressions: &[&str],
    options: &SourceOptions,
) -> Result<CompiledSource, Failure> {
    let bytes = source.checked_size()?;
    let compile = || {
        let command = Command::new(toolkit, source, options)?;
        let parts = Parts::of(source, name_expressions, options);
        let cache = Cache::open().filter(|_| !options.skips_cache);
        let (Output { bitcode, log }, origin) = run_front_end(&command, &parts, cache)?;
        let log = tidy(&log, source.name);
        if bitcode.is_empty() {
            return Err(Failure { log });
        }
        let context = Context::new();
        let mut module = context.parse_bitcode(&bitcode)?;
        if options.pass.relocatable {
            module.name_static_kernels_after(&blake3::hash(&bitcode).to_hex()[..16]);
        }
        let lower = |(index, expression)| {
            module.take_name_held_by(&format!("{NAME_HOLDER}{index}")).ok_or_else(|| {
                Failure::new(format!("{expression} is not the address of a kernel or a variable"))
            })
        };
        let lowered = name_expressions.iter().enumerate().map(lower);
        let lowered_names = lowered.collect::<Result<_, _>>()?;
        Ok((CompiledSource { unit: options.pass.finish(module), log, lowered_names }, origin))
    };
    log::stage(|_| format!("compile {}, {bytes} bytes", source.name), || isolate(compile))
}

/// A prefix rests on many files, so their probes are cached once, in an entry of their own. The
/// key of each source with that prefix includes them.
fn run_front_end(
    command: &Command,
    parts: &Parts,
    cache: Option<Cache>,
) -> Result<(Output, Provenance), Failure> {
    let prefix_key = pool::key_of(command, &parts.prefix);
    let key_of = |probes: &Probes| Key::of((prefix_key, probes, &parts.rest));
    let kept = pool::find(prefix_key);
    let find = |cache: &Cache| {
        let key = match &kept {
            Some(paused) => key_of(paused.probes.as_ref()?),
            None => key_of(&cache.load(prefix_key).filter(Probes::still_hold)?),
        };
        cache.load::<(Probes, Output)>(key).filter(|(probes, _)| probes.still_hold())
    };
    if let Some((_, output)) = cache.as_ref().and_then(find) {
        return Ok((output, Provenance::Cache));
    }

    let read_on = |paused: Arc<Paused>| Ok((paused.snapshot.read_on(&parts.rest)?, paused));
    let outcome = pool::retrying(kept.map(read_on), || {
        let paused = pool::make(command, &parts.prefix)?;
        if let (Some(cache), Some(probes)) = (&cache, &paused.probes) {
            cache.store(prefix_key, probes);
        }
        read_on(paused)
    });
    let (step, paused) = outcome
        .map_err(|error| Failure::new(format!("{} failed: {error}", command.clang.display())))?;
    let output = Output { bitcode: step.bitcode, log: paused.log.clone() + &step.log };
    if let (Some(cache), Some(before), Some(probes)) = (cache, &paused.probes, &step.probes)
        && !output.bitcode.is_empty()
    {
        cache.store(key_of(before), &(probes, &output));
    }
    Ok((output, Provenance::Made))
}

/// Hides that the source was read in parts, and adds the causes that clang cannot know.
fn tidy(log: &str, name: &str) -> String {
    let is_ours = |line: &&str| {
        line.starts_with("In file included from") && line.contains(&format!("{MAIN_FILE}:"))
    };
    let lines: String = log.split_inclusive('\n').filter(|line| !is_ours(line)).collect();
    let notes = missing_features(log).map(|what| format!("note: Heddle does not support {what}\n"));
    lines.replace(VIRTUAL_FOLDER, "").replace(PREFIX_NAME, name) + &String::from_iter(notes)
}
