//! Has clang read LLVM IR that a client wrote. On faulty IR, LLVM's readers may crash or exit.

use std::ffi::OsString;
use std::fs;

use super::command_line::{clang_path, response_file};
use super::process::Clang;
use crate::Failure;
use crate::limits::MAX_FRONT_END_TIME;

const ARGUMENTS: &[&str] = &[
    "-triple=nvptx64-nvidia-cuda",
    "-emit-llvm-bc",
    "-disable-llvm-passes",
    "-disable-free",
    "-Wno-override-module",
    "-xir",
];

/// Takes the name and the text or bitcode of each module. Gives each as verified bitcode of
/// today's LLVM.
pub(crate) fn read_ir(modules: &[(&str, &[u8])]) -> Result<Vec<Vec<u8>>, Failure> {
    let clang = clang_path()?;
    let failed = |error| Failure::new(format!("cannot run {}: {error}", clang.display()));
    let no_room = |error| Failure::new(format!("cannot write a temporary file: {error}"));
    let scratch = tempfile::Builder::new().prefix("heddle-").tempdir().map_err(no_room)?;
    let files =
        Vec::from_iter((0..modules.len()).map(|at| scratch.path().join(format!("{at}.ll"))));
    let mut arguments = Vec::from_iter(ARGUMENTS.iter().map(OsString::from));
    for (file, (_, content)) in files.iter().zip(modules) {
        fs::write(file, content).map_err(no_room)?;
        arguments.push(file.into());
    }
    let list = scratch.path().join("arguments");
    fs::write(&list, response_file(&arguments)).map_err(no_room)?;

    let reference = response_file([&OsString::from_iter(["@".as_ref(), list.as_os_str()])]);
    let outcome = Clang::take(&clang).and_then(|clang| clang.run(&reference, MAX_FRONT_END_TIME));
    let Some(outcome) = outcome.map_err(failed)? else {
        return Err(Failure::new("clang was stopped, as it took too long to read the modules"));
    };
    let read = |(file, (name, _)): (&std::path::PathBuf, &(&str, _))| {
        fs::read(file.with_extension("bc")).map_err(|_| {
            // The rest is a crash's backtrace.
            let said = outcome.log.split("PLEASE submit").next().unwrap_or_default();
            let said = said.replace(&*file.to_string_lossy(), name);
            Failure { log: format!("{said}error: LLVM cannot read the module '{name}'\n") }
        })
    };
    files.iter().zip(modules).map(read).collect()
}
