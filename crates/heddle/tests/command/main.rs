//! The `heddle` command and crate, used as their users do.
//!
//! Some tests need the driver and `heddle-nvcc`, which `cargo build --workspace` makes.

mod api;
mod cache;
mod examples;
mod explain;
mod images;
mod large;
mod log;
mod npy;
mod run;
mod targets;
mod tiers;

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const HEDDLE: &str = env!("CARGO_BIN_EXE_heddle");
/// The CPU that every host of this architecture covers.
const LEAST_CPU: &str = if cfg!(target_arch = "aarch64") { "neon-arm" } else { "sse2-intel" };

/// A working directory with a cache of its own, and the examples.
struct Scratch(tempfile::TempDir);

#[derive(Debug)]
struct Ran {
    code: Option<i32>,
    out: String,
    err: String,
}

impl Scratch {
    fn new() -> Self {
        let scratch = Scratch(tempfile::Builder::new().prefix("heddle é ").tempdir().unwrap());
        for file in
            fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples")).unwrap()
        {
            let file = file.unwrap();
            if file.path().is_file() {
                fs::copy(file.path(), scratch.0.path().join(file.file_name())).unwrap();
            }
        }
        scratch
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::write(self.path(name), contents).unwrap();
        self
    }

    fn command(&self, program: impl AsRef<OsStr>, words: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).args(words.split_whitespace());
        command.env("XDG_CACHE_HOME", self.path("cache")).env_remove("HEDDLE_CACHE_MIB");
        // A pinned tier leaves the same in the cache however long a launch takes.
        command.env_remove("HEDDLE_LOG").env("HEDDLE_TIER", "tuned");
        command
    }

    fn heddle(&self, words: &str) -> Ran {
        finish(&mut self.command(HEDDLE, words))
    }
}

fn finish(command: &mut Command) -> Ran {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    Ran { code: output.status.code(), out: text(&output.stdout), err: text(&output.stderr) }
}

impl Ran {
    #[track_caller]
    fn output(self) -> String {
        assert_eq!(self.code, Some(0), "{}{}", self.out, self.err);
        self.out
    }

    #[track_caller]
    fn fails_with(self, message: &str) {
        assert!(self.code == Some(1) && self.err.contains(message), "{self:?}");
    }
}
