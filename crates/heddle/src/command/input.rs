//! What `run` and `explain` share: a source file, how to build it, and which kernel is meant.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};

use crate::companions;

#[derive(clap::Args)]
pub struct Input {
    /// An OpenCL C file, or a CUDA file whose name ends in .cu
    pub file: PathBuf,
    /// The kernel, if the file has several
    #[arg(short, long, value_name = "NAME")]
    pub kernel: Option<String>,
    /// The work-items in each dimension, such as 1024 or 256,256
    #[arg(long, value_name = "SIZE", value_delimiter = ',')]
    pub global: Vec<usize>,
    /// The size of a group [default: Heddle's choice]
    #[arg(long, value_name = "SIZE", value_delimiter = ',')]
    pub local: Vec<usize>,
    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    defines: Vec<String>,
    /// Look for included files in a folder
    #[arg(short = 'I', value_name = "FOLDER")]
    includes: Vec<String>,
    /// More options for the compiler: OpenCL's build options, or nvcc's flags
    #[arg(long, value_name = "OPTIONS", allow_hyphen_values = true, default_value = "")]
    options: String,
}

impl Input {
    pub fn is_cuda(&self) -> bool {
        self.file.extension().is_some_and(|extension| extension == "cu")
    }

    /// Whether it is PTX, or a container that `nvcc` wrote.
    pub fn is_device_code(&self) -> bool {
        self.file
            .extension()
            .is_some_and(|end| ["cubin", "fatbin", "ptx"].iter().any(|it| end == *it))
    }

    /// All of the compiler's options, a word each.
    pub fn options(&self) -> Result<Vec<String>> {
        let defines = self.defines.iter().map(|value| format!("-D{value}"));
        let includes = self.includes.iter().map(|value| format!("-I{value}"));
        Ok(defines.chain(includes).chain(heddle_compiler::split_options(&self.options)?).collect())
    }

    /// Builds a CUDA file into `output`, with `flags` for `heddle-nvcc`.
    pub fn run_nvcc(&self, flags: &[&str], output: &Path) -> Result<()> {
        let mut nvcc = Command::new(companions::nvcc()?);
        nvcc.args(flags).args(self.options()?);
        nvcc.args([self.file.clone().into(), OsString::from("-o"), output.into()]);
        let built = self.compiling(|| nvcc.output()).context("cannot run heddle-nvcc")?;
        eprint!("{}", String::from_utf8_lossy(&built.stderr));
        ensure!(built.status.success(), "cannot build {}", self.file.display());
        Ok(())
    }

    pub fn compiling<T>(&self, work: impl FnOnce() -> T) -> T {
        with_progress(format!("compiling {}", self.file.display()), work)
    }
}

pub fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// Shows a spinner during `work`, if the messages go to a terminal.
pub fn with_progress<T>(message: String, work: impl FnOnce() -> T) -> T {
    let style = ProgressStyle::with_template("{spinner} {msg} ({elapsed})");
    let style = style.expect("the template is valid");
    let spinner = ProgressBar::new_spinner().with_style(style).with_message(message);
    spinner.enable_steady_tick(Duration::from_millis(200));
    let result = work();
    spinner.finish_and_clear();
    result
}
