//! The `heddle` command.

mod annotate;
mod arguments;
mod array;
mod assumed_images;
mod cache;
mod check;
mod companions;
mod crash;
mod element;
mod explain;
mod image;
mod image_argument;
mod image_words;
mod info;
mod input;
mod npy;
mod picture;
mod run;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser};

/// Runs OpenCL and CUDA kernels on the CPU, as vector code on every core.
#[derive(Parser)]
#[command(name = "heddle", version)]
enum Command {
    /// Launch a kernel of an OpenCL C file, or build and run a CUDA program
    Run(run::Run),
    /// Show how each kernel is vectorized, and what costs time
    Explain(explain::Explain),
    /// Run a program with Heddle as its OpenCL driver and CUDA toolkit
    Exec {
        /// The program and its arguments
        #[arg(required = true, trailing_var_arg = true, value_name = "COMMAND")]
        words: Vec<OsString>,
    },
    /// Run a program, and report the races and bad accesses of its kernels
    Check(check::Check),
    /// Print a folder that is laid out like a CUDA toolkit
    CudaHome,
    /// Show the machine and the installation, and how to mend what is missing
    Info,
    /// Show or clear the cache of compiled code
    Cache(cache::CacheCommand),
    /// Print a script that completes this command's words in a shell
    Completions { shell: clap_complete::Shell },
}

fn main() -> ExitCode {
    // Each command builds at most one source, so no compiler need stand by for another.
    heddle_compiler::retire_standby();
    dispatch(Command::parse()).unwrap_or_else(|error| report(&error))
}

fn dispatch(command: Command) -> Result<ExitCode> {
    match command {
        Command::Run(run) => return run.execute(),
        Command::Check(check) => return check.execute(),
        Command::Exec { words } => return Ok(companions::exec(companions::on_heddle(&words)?)),
        Command::Explain(explain) => explain.execute()?,
        Command::CudaHome => writeln!(io::stdout(), "{}", companions::cuda_home()?.display())?,
        Command::Info => info::show()?,
        Command::Cache(cache) => cache.execute()?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "heddle", &mut script);
            io::stdout().write_all(&script)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn report(error: &anyhow::Error) -> ExitCode {
    let is_log = error.is::<heddle_compiler::Failure>()
        || matches!(error.downcast_ref(), Some(heddle::Error::Build(_)));
    match error.downcast_ref::<io::Error>() {
        // The reader, such as `head`, has all that it wants.
        Some(error) if error.kind() == io::ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
        _ if is_log => eprintln!("{error}"),
        _ => eprintln!("error: {error:#}"),
    }
    ExitCode::FAILURE
}
