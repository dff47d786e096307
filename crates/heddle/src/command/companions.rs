//! The driver and the CUDA compiler, which lie beside this command.

use std::env;
use std::ffi::OsString;
use std::io::ErrorKind;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, ExitCode, Stdio};

use anyhow::{Context, Result, ensure};

/// The toolkit's folders that go first in each of these variables.
const SEARCH_PATHS: [(&str, &[&str]); 3] = [
    ("PATH", &["bin"]),
    ("LD_LIBRARY_PATH", &["lib64"]),
    ("PYTHONPATH", &["python/startup", "python"]),
];

pub fn driver() -> Result<PathBuf> {
    find("libheddle_opencl.so", "OpenCL driver")
}

pub fn nvcc() -> Result<PathBuf> {
    find("heddle-nvcc", "CUDA compiler")
}

fn find(file: &str, what: &str) -> Result<PathBuf> {
    let path = env::current_exe()?.with_file_name(file);
    ensure!(
        path.exists(),
        "Heddle's {what} is not installed beside this command; `cargo install` gives only the \
         command. To get the rest, clone Heddle and run `make install PREFIX=~/.local`"
    );
    Ok(path)
}

pub fn cuda_home() -> Result<PathBuf> {
    let output = Command::new(nvcc()?).arg("--cuda-home").stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "heddle-nvcc cannot lay out the toolkit's folder");
    Ok(OsString::from_vec(output.stdout.trim_ascii_end().into()).into())
}

/// The command that `words` spell, in an environment where Heddle is the only OpenCL platform
/// and the first CUDA toolkit, also for Python's clients.
pub fn on_heddle(words: &[OsString]) -> Result<Command> {
    let (program, arguments) = words.split_first().context("no command is given")?;
    let (driver, cuda) = (driver()?, cuda_home()?);
    let mut command = Command::new(program);
    command
        .args(arguments)
        // The first is for ocl-icd, the second for Khronos's loader.
        .envs([("OCL_ICD_VENDORS", &driver), ("OCL_ICD_FILENAMES", &driver)])
        .envs([("CUDA_HOME", &cuda), ("CUDA_PATH", &cuda), ("CUDACXX", &cuda.join("bin/nvcc"))]);
    for (variable, ours) in SEARCH_PATHS {
        let rest = env::var_os(variable).filter(|rest| !rest.is_empty());
        let ours = ours.iter().map(|folder| cuda.join(folder));
        let folders = ours.chain(rest.iter().flat_map(env::split_paths));
        command.env(variable, env::join_paths(folders)?);
    }
    Ok(command)
}

/// Becomes `command`. If that cannot start, gives the status that a shell would.
pub fn exec(mut command: Command) -> ExitCode {
    let error = command.exec();
    cannot_start(&command, &error)
}

pub fn cannot_start(command: &Command, error: &std::io::Error) -> ExitCode {
    eprintln!("error: cannot run {}: {error}", command.get_program().display());
    ExitCode::from(if error.kind() == ErrorKind::NotFound { 127 } else { 126 })
}
