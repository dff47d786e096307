//! A compiler that runs beside other work. Its messages wait until its result is wanted.

use std::fs::File;
use std::io::{self, IsTerminal, Seek, Write};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result};

use crate::tool::{cannot_run, check};

pub struct Background {
    command: Command,
    child: Child,
    messages: File,
}

impl Background {
    pub fn start(mut command: Command) -> Result<Self> {
        if io::stderr().is_terminal() {
            command.arg("-fcolor-diagnostics");
        }
        let messages = tempfile::tempfile().context("cannot make a scratch file")?;
        let child = command.stdin(Stdio::piped()).stderr(messages.try_clone()?).spawn();
        Ok(Background { child: child.with_context(|| cannot_run(&command))?, command, messages })
    }

    /// Gives it all of its standard input.
    pub fn feed(&mut self, bytes: &[u8]) {
        if let Some(mut input) = self.child.stdin.take() {
            // It may have ended without reading, and its status says whether that is a failure.
            _ = input.write_all(bytes);
        }
    }

    pub fn finish(mut self) -> Result<()> {
        let status = self.child.wait()?;
        self.messages.rewind()?;
        io::copy(&mut self.messages, &mut io::stderr())?;
        check(status, &self.command)
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        // Neither has an effect after `finish`.
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
