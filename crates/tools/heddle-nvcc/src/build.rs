//! What the steps of one run share: its options, its scratch files, and how a tool is run.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::home::Home;
use crate::options::Options;
use crate::tool::{cannot_run, check, quote};

pub struct Build {
    pub options: Options,
    pub home: Home,
    scratch: TempDir,
    scratch_folders: Cell<u32>,
}

impl Build {
    pub fn new(options: Options, home: Home) -> Result<Self> {
        let scratch =
            TempDir::with_prefix("heddle-nvcc").context("cannot make a scratch folder")?;
        Ok(Build { options, home, scratch, scratch_folders: Cell::new(0) })
    }

    /// Runs a tool, which reports its own errors.
    pub fn execute(&self, command: &mut Command) -> Result<()> {
        if !self.show(command) {
            return Ok(());
        }
        check(command.status().with_context(|| cannot_run(command))?, command)
    }

    /// Prints a command if asked to, and says whether it should run.
    pub fn show(&self, command: &Command) -> bool {
        if self.options.verbose {
            let words = std::iter::once(command.get_program()).chain(command.get_args());
            eprintln!("#$ {}", words.map(quote).collect::<Vec<_>>().join(" "));
        }
        !self.options.dry_run
    }

    /// A path in a new scratch folder.
    pub fn scratch(&self, name: impl AsRef<Path>) -> Result<PathBuf> {
        let number = self.scratch_folders.replace(self.scratch_folders.get() + 1);
        let folder = self.scratch.path().join(number.to_string());
        std::fs::create_dir(&folder).context("cannot make a scratch folder")?;
        Ok(folder.join(name))
    }

    /// The compiler for C and C++ files, which also links.
    pub fn host_compiler(&self) -> Command {
        let inherited = std::env::var_os("NVCC_CCBIN").filter(|name| !name.is_empty());
        match self.options.host_compiler.clone().or(inherited.map(PathBuf::from)) {
            Some(folder) if folder.is_dir() => Command::new(folder.join("g++")),
            Some(program) => Command::new(program),
            None => Command::new("c++"),
        }
    }
}

/// The file's name, without its folder and with another extension.
pub fn renamed(file: &Path, extension: &str) -> PathBuf {
    Path::new(file.file_name().unwrap_or_default()).with_extension(extension)
}
