//! Libraries that are built from the list of the runtime library's functions.

use std::fs::{self, File};
use std::io::ErrorKind::{PermissionDenied, ReadOnlyFilesystem};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, anyhow, ensure};
use object::{Object, ObjectSymbol, ReadCache};
use tempfile::TempDir;

use crate::files::{holds, update};

/// Where a library is built.
pub struct Scratch(TempDir);

impl Scratch {
    /// What is to be built here must get this name.
    pub const PRODUCT: &str = "product";

    pub fn write(&self, name: &str, text: &str) -> Result<()> {
        Ok(fs::write(self.0.path().join(name), text)?)
    }

    pub fn run(&self, command: &mut Command) -> Result<()> {
        let name = command.get_program().display().to_string();
        let status = command.current_dir(&self.0).status();
        let status = status.with_context(|| format!("cannot run {name}"))?;
        ensure!(status.success(), "{name} ended with {status}");
        Ok(())
    }
}

/// The compiler for a library's source.
pub fn c_compiler() -> Result<Command> {
    let mut clang = Command::new(heddle_compiler::clang_path().map_err(|e| anyhow!("{e}"))?);
    clang.args(["-std=c23", "-fPIC", "-w"]);
    Ok(clang)
}

/// Calls `build` unless `product` was made from `source`, of which `record` keeps a copy.
pub fn keep_current(
    product: &Path,
    record: &Path,
    source: &str,
    build: impl FnOnce(&Scratch) -> Result<()>,
) -> Result<()> {
    if holds(record, source.as_bytes()) && product.exists() {
        return Ok(());
    }
    let scratch = match TempDir::new_in(product.parent().unwrap_or(product)) {
        // A read-only installation that was moved keeps the library that it has.
        Err(error) if matches!(error.kind(), PermissionDenied | ReadOnlyFilesystem) => {
            return Ok(());
        }
        scratch => Scratch(scratch?),
    };
    build(&scratch)?;
    update(product, fs::read(scratch.0.path().join(Scratch::PRODUCT))?)?;
    Ok(update(record, source)?)
}

pub fn exported_functions(library: File) -> Result<Vec<String>> {
    let data = ReadCache::new(library);
    let library = object::File::parse(&data)?;
    let functions = library.dynamic_symbols().filter(|symbol| {
        symbol.is_definition() && symbol.is_global() && symbol.kind() == object::SymbolKind::Text
    });
    let mut names = functions.map(|f| Ok(f.name()?.to_owned())).collect::<Result<Vec<_>>>()?;
    names.sort();
    names.dedup();
    Ok(names)
}
