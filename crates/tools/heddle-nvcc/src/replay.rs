//! One compilation as one step that sccache can cache.
//!
//! sccache never runs `nvcc -c`. It asks for the steps with `--dryrun --keep`, and runs those that
//! define `__NVCC__` as it would a C++ compiler: with `-E` for the key, and then with `-c`. Part of
//! Heddle's work happens in this process and is no command. So the only step is this program under
//! another name, with the whole command line wrapped in flags that sccache hashes and hands on.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use crate::options::{Goal, Options};

/// The other name, in the toolkit's folder.
pub const PROGRAM: &str = "heddle/heddle-c++";
const WRAPPER: &str = "--nvcc=";

pub fn is_wanted(options: &Options) -> bool {
    options.dry_run && options.keep && options.goal == Goal::Objects
}

pub fn step(toolkit: &Path, options: &Options, source: &Path, object: &Path) -> Command {
    let mut command = Command::new(toolkit.join(PROGRAM));
    command.args(options.words.iter().map(|word| format!("{WRAPPER}{word}")));
    command.args(["-D__NVCC__", "-c", "-x", "c++"]).arg(source).arg("-o").arg(object);
    command
}

pub enum SccacheRequest {
    /// Do what nvcc does with these arguments.
    Compile(Vec<String>),
    /// sccache asks which compiler this is, and must not hear "nvcc" again.
    Identify(Vec<OsString>),
}

/// `None` unless this program runs under the other name.
pub fn request() -> Option<SccacheRequest> {
    let mut arguments = std::env::args_os();
    if Path::new(&arguments.next()?).file_name() != Path::new(PROGRAM).file_name() {
        return None;
    }
    let arguments: Vec<_> = arguments.collect();
    let wrapped = arguments.iter().filter_map(|word| word.to_str()?.strip_prefix(WRAPPER));
    let mut words: Vec<_> = wrapped.map(str::to_owned).collect();
    if words.is_empty() {
        return Some(SccacheRequest::Identify(arguments));
    }
    if arguments.iter().any(|word| word == "-E") {
        words.extend(["-E", "-o", "-"].map(str::to_owned));
    }
    Some(SccacheRequest::Compile(words))
}
