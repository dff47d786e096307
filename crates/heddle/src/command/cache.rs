//! `heddle cache`.

use std::io::{self, Write};

use anyhow::{Context, Result};
use heddle_compiler::Cache;
use indicatif::BinaryBytes;

#[derive(clap::Args)]
pub struct CacheCommand {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Delete every entry
    Clear,
}

impl CacheCommand {
    pub fn execute(self) -> Result<()> {
        if let (Some(Action::Clear), Some(cache)) = (self.action, Cache::open()) {
            cache
                .clear()
                .with_context(|| format!("cannot clear {}", cache.directory().display()))?;
        }
        Ok(writeln!(io::stdout(), "{}", describe()?)?)
    }
}

pub fn describe() -> Result<String> {
    let Some(cache) = Cache::open() else {
        return Ok("off: HEDDLE_CACHE_MIB is 0, or there is no home folder".into());
    };
    let directory = cache.directory().display();
    let usage = cache.usage().with_context(|| format!("cannot read {directory}"))?;
    let (bytes, limit) = (BinaryBytes(usage.bytes), BinaryBytes(cache.limit()));
    Ok(format!("{directory}: {} entries, {bytes} of {limit}", usage.entries))
}
