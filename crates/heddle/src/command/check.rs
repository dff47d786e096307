//! `heddle check`: runs a program with its kernels instrumented, and shows what they report.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{ExitCode, ExitStatus};
use std::time::Duration;

use anyhow::{Context, Result};
use heddle_check::session::{self, Listener, LogLine};
use serde_json::json;

use crate::companions;

const POLL_INTERVAL: Duration = Duration::from_millis(20);

#[derive(clap::Args)]
pub struct Check {
    /// Also write the findings to this file, as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// The program and its arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "COMMAND")]
    words: Vec<OsString>,
}

impl Check {
    pub fn execute(self) -> Result<ExitCode> {
        let create = |path: &PathBuf| {
            File::create(path).with_context(|| format!("cannot write {}", path.display()))
        };
        let json = self.json.as_ref().map(create).transpose()?;
        let folder = tempfile::Builder::new().prefix("heddle-check-").tempdir()?;
        let mut listener = Listener::new(folder.path())?;

        let mut command = companions::on_heddle(&self.words)?;
        command.env(session::VARIABLE, std::path::absolute(folder.path())?);
        // From its cache pyopencl loads binaries, which have no source to quote.
        command.env("PYOPENCL_NO_CACHE", "1");
        let mut child = match command.spawn() {
            Ok(child) => child,
            Err(error) => return Ok(companions::cannot_start(&command, &error)),
        };

        let (mut kernels, mut findings, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        let status = loop {
            let ended = child.try_wait()?;
            while let Some(event) = listener.poll()? {
                match event {
                    LogLine::Checked { kernel } if !kernels.contains(&kernel) => {
                        kernels.push(kernel)
                    }
                    LogLine::Found(finding) if seen.insert(finding.identity()) => {
                        // The status must tell of a finding even if nobody reads this.
                        _ = writeln!(io::stderr(), "{finding}");
                        findings.push(finding);
                    }
                    _ => {}
                }
            }
            match ended {
                Some(status) => break shell_status(status),
                None => std::thread::sleep(POLL_INTERVAL),
            }
        };

        if let Some(mut file) = json {
            let report = json!({ "status": status, "kernels": kernels, "findings": findings });
            writeln!(file, "{report:#}")?;
        }
        _ = writeln!(io::stderr(), "heddle check: {}", summary(findings.len(), kernels.len()));
        Ok(if findings.is_empty() { status.into() } else { ExitCode::FAILURE })
    }
}

fn shell_status(status: ExitStatus) -> u8 {
    status.code().or(status.signal().map(|signal| 128 + signal)).unwrap_or(1) as u8
}

fn summary(findings: usize, kernels: usize) -> String {
    let count = |number, noun| match number {
        0 => format!("no {noun}s"),
        1 => format!("1 {noun}"),
        _ => format!("{number} {noun}s"),
    };
    match kernels {
        0 => "the command launched no kernel on Heddle, so nothing was checked".to_owned(),
        _ => format!("{} in {}", count(findings, "finding"), count(kernels, "kernel")),
    }
}
