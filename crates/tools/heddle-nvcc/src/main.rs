//! `heddle-nvcc`: takes nvcc's command line, and builds programs whose kernels run on the CPU.
//!
//! clang compiles a `.cu` file twice. The device pass gives bitcode, which is stored in a
//! [`heddle_compiler::Unit`]; the host pass embeds that in an ordinary object file. The runtime
//! library turns it into machine code for whichever CPU runs the program.

#![forbid(unsafe_code)]

mod background;
mod build;
mod cccl;
mod command_line;
mod companions;
mod compile;
mod dependencies;
mod device_link;
mod files;
mod flags;
mod fronts;
mod generated;
mod goals;
mod home;
mod libraries;
mod link;
mod options;
mod passes;
mod preprocess;
mod ptx;
mod python;
mod relocatable;
mod replay;
mod search_path;
mod static_runtime;
mod tool;
mod version;

use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};

use heddle_compiler::cuda::ARCHITECTURES;

use crate::build::Build;
use crate::home::Home;
use crate::options::Question;
use crate::replay::SccacheRequest;
use crate::tool::ToolFailed;

fn main() -> ExitCode {
    run().unwrap_or_else(|error| match error.downcast_ref::<ToolFailed>() {
        Some(ToolFailed(code)) => ExitCode::from(*code),
        None => {
            eprintln!("heddle-nvcc: error: {error:#}");
            ExitCode::FAILURE
        }
    })
}

fn run() -> anyhow::Result<ExitCode> {
    let options = command_line::parse(match replay::request() {
        None => command_line::arguments()?,
        Some(SccacheRequest::Compile(words)) => words,
        Some(SccacheRequest::Identify(words)) => {
            return Err(Command::new("c++").args(words).exec().into());
        }
    })?;
    match options.question {
        Some(Question::Help) => print!("{}", include_str!("help.txt")),
        Some(Question::Version) => print!("{}", version::banner()),
        Some(Question::Home) => println!("{}", Home::prepare()?.root().display()),
        Some(Question::Architectures(prefix)) => {
            ARCHITECTURES.iter().for_each(|number| println!("{prefix}_{number}"));
        }
        None => Build::new(options, Home::prepare()?)?.run()?,
    }
    Ok(ExitCode::SUCCESS)
}
