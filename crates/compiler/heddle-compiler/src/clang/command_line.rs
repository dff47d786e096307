//! Finds clang, and writes its arguments.

use std::env;
use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use crate::Failure;

/// Where clang 22 is: in the wheel, or where `HEDDLE_CLANG` says, or as `clang-22` on the `PATH`.
pub fn clang_path() -> Result<PathBuf, Failure> {
    if let Some(own) = heddle_llvm::bundled("clang/bin/clang") {
        return Ok(own);
    }
    let name = env::var_os("HEDDLE_CLANG").unwrap_or("clang-22".into());
    // A host may run with no PATH, or with one of its own.
    let found = which::which(&name).or_else(|_| which::which_in(&name, Some("/usr/bin"), "/"));
    found.map_err(|_| {
        Failure::new(format!(
            "cannot find {}: install the package clang-22, or set HEDDLE_CLANG to clang 22's path",
            name.display()
        ))
    })
}

/// Quotes each argument so that clang reads it back byte for byte.
pub(crate) fn response_file<'a>(arguments: impl IntoIterator<Item = &'a OsString>) -> Vec<u8> {
    let mut text = Vec::new();
    for argument in arguments {
        text.push(b'"');
        for &byte in argument.as_bytes() {
            if matches!(byte, b'"' | b'\\') {
                text.push(b'\\');
            }
            text.push(byte);
        }
        text.extend(b"\"\n");
    }
    text
}
