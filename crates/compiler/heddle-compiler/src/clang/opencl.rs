//! Has clang compile OpenCL C.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use super::command_line::response_file;
use super::process::Clang;
use crate::features::{EXTENSIONS, FEATURES};
use crate::{Failure, Options, Source};

const ARGUMENTS: &[&str] = &[
    "-triple=spir64",
    "-emit-llvm-bc",
    // The front end's share of optimization: lifetimes, and bodies for `inline` functions.
    "-O2",
    "-disable-llvm-passes",
    "-disable-llvm-verifier",
    "-disable-free",
    "-discard-value-names",
    // Kernels that were tried only on GPUs read memory as any type they like.
    "-relaxed-aliasing",
    // Older compilers only warn of these, so kernels that work elsewhere have them.
    "-Wno-error=incompatible-pointer-types",
    "-Wno-error=int-conversion",
    "-ffp-contract=on",
    // Declares the built-ins on demand, in place of a header of a megabyte.
    "-finclude-default-header",
    "-fdeclare-opencl-builtins",
    "-nostdsysteminc",
    "-cl-kernel-arg-info",
    "-debug-info-kind=line-tables-only",
    "-dwarf-version=5",
    "-fdebug-compilation-dir=.",
    "-ferror-limit",
    "20",
    "-D__OPENCL_VERSION__=300",
    "-xcl",
];

pub(crate) struct Output {
    pub bitcode: Vec<u8>,
    pub log: String,
    /// The files that the source included, in the spelling that clang opened them by.
    pub included: Vec<PathBuf>,
}

pub(crate) fn run(
    clang: &Path,
    source: &Source,
    options: &Options,
    time_limit: Duration,
) -> Result<Output, Failure> {
    let failed = |error| Failure::new(format!("cannot run {}: {error}", clang.display()));
    let process = Clang::take(clang).map_err(failed)?;
    let no_room = |error| Failure::new(format!("cannot write a temporary file: {error}"));
    let scratch = tempfile::Builder::new().prefix("heddle-").tempdir().map_err(no_room)?;
    let [list, bitcode, included] =
        ["arguments", "bitcode", "included"].map(|name| scratch.path().join(name));

    let mut arguments = language_arguments(options);
    arguments.extend(["-o".into(), bitcode.clone().into()]);
    arguments.extend(["-header-include-file".into(), included.clone().into()]);
    let files = file_arguments(source, scratch.path()).map_err(no_room)?;
    fs::write(&list, response_file(files.iter().chain(&arguments))).map_err(no_room)?;

    let reference = OsString::from_iter([OsStr::new("@"), list.as_os_str()]);
    let outcome = process.run(&response_file([&reference]), time_limit).map_err(failed)?;
    let Some(outcome) = outcome else {
        let (name, seconds) = (source.name, time_limit.as_secs_f64());
        return Err(Failure::new(format!(
            "clang was stopped, as it did not finish {name} within the limit of {seconds} seconds"
        )));
    };
    // clang gives its output that name only when all went well.
    match (fs::read(bitcode), outcome.status.and_then(|status| status.signal())) {
        (Ok(bitcode), None) => {
            let included = fs::read(included).map_err(failed)?;
            Ok(Output { bitcode, log: outcome.log, included: included_files(&included) })
        }
        (_, None) if outcome.log.contains("error: ") => Err(Failure { log: outcome.log }),
        _ => {
            let end = outcome.status.map_or("no status".into(), |status| status.to_string());
            Err(Failure { log: format!("error: clang crashed ({end})\n{}", outcome.log) })
        }
    }
}

fn language_arguments(options: &Options) -> Vec<OsString> {
    let enabled: String = EXTENSIONS.iter().chain(FEATURES).map(|e| format!(",+{e}")).collect();
    let fixed = ARGUMENTS.iter().map(|&argument| argument.to_owned());
    fixed
        .chain([format!("-cl-ext=-all{enabled}")])
        // clang defines some only from OpenCL C 2.0 on; the device has them in every version.
        .chain(EXTENSIONS.iter().map(|extension| format!("-D{extension}=1")))
        .chain(options.clang.iter().cloned())
        .map(OsString::from)
        .collect()
}

/// Writes the source and its headers to `scratch`, and has clang see them under their own names.
fn file_arguments(source: &Source, scratch: &Path) -> io::Result<Vec<OsString>> {
    let mut arguments = vec![source.path().into(), "-I".into(), source.directory().into()];
    // Of two files with one name clang keeps the last, and OpenCL wants the first.
    let headers = source.headers.iter().rev().map(|h| (source.header_path(h), h.text));
    for (index, (name, text)) in headers.chain([(source.path(), source.text)]).enumerate() {
        let file = scratch.join(index.to_string());
        fs::write(&file, text)?;
        let mapping = [name.as_os_str(), OsStr::new(";"), file.as_os_str()];
        arguments.extend(["-remap-file".into(), OsString::from_iter(mapping)]);
    }
    Ok(arguments)
}

fn included_files(list: &[u8]) -> Vec<PathBuf> {
    let lines = list.split(|&byte| byte == b'\n').filter(|line| !line.is_empty());
    lines.map(|line| OsStr::from_bytes(line).into()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stuck_clang_is_stopped() {
        // Opening a named pipe waits for a writer, and none comes.
        let folder = tempfile::tempdir().unwrap();
        let pipe = folder.path().join("pipe.h");
        assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        let text = format!("#include \"{}\"\n", pipe.display());
        let source = Source { name: "stuck.cl", text: text.as_bytes(), headers: &[] };
        let limit = Duration::from_millis(500);
        let outcome = run(
            &crate::clang_path().unwrap(),
            &source,
            &Options::parse("", crate::Stage::Build).unwrap(),
            limit,
        );
        assert_eq!(
            outcome.err().unwrap().log,
            "error: clang was stopped, as it did not finish stuck.cl within the limit of 0.5 seconds\n"
        );
    }
}
