//! Other programs, and how their failures are reported.

use std::ffi::OsStr;
use std::fmt;
use std::process::{Command, ExitStatus};

use anyhow::{Result, bail};
use heddle_compiler::Failure;

/// A step failed and has said why. Holds the status to exit with.
#[derive(Debug)]
pub struct ToolFailed(pub u8);

impl fmt::Display for ToolFailed {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "a step ended with status {}", self.0)
    }
}

impl std::error::Error for ToolFailed {}

pub fn clang() -> Result<Command> {
    Ok(Command::new(heddle_compiler::clang_path().map_err(report)?))
}

/// Prints the compiler's messages as they are.
pub fn report(failure: Failure) -> ToolFailed {
    eprintln!("{failure}");
    ToolFailed(1)
}

pub fn check(status: ExitStatus, command: &Command) -> Result<()> {
    match status.code() {
        Some(0) => Ok(()),
        Some(code) => Err(ToolFailed(code as u8).into()),
        None => bail!("{} ended with {status}", command.get_program().display()),
    }
}

pub fn cannot_run(command: &Command) -> String {
    format!("cannot run {}", command.get_program().display())
}

/// The word, quoted if a shell would otherwise split or expand it.
pub fn quote(word: &OsStr) -> String {
    let word = word.to_string_lossy();
    if !word.is_empty() && !word.contains(|c: char| c.is_whitespace() || "\"'$\\`".contains(c)) {
        return word.into_owned();
    }
    let escape = |c: char| if "\"$\\`".contains(c) { format!("\\{c}") } else { c.to_string() };
    format!("\"{}\"", word.chars().map(escape).collect::<String>())
}
