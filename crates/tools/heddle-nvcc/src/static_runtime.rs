//! Builds `libcudart_static.a`. It has to be a true archive, since rustc copies its members.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::generated::{Scratch, c_compiler, keep_current};

/// Names the folder that an installation which is being staged will have in the end.
const FINAL_FOLDER: &str = "HEDDLE_FINAL_FOLDER";

/// Makes the archive for `library`. `record` keeps the source of the one that is there.
pub fn lay_out(library: &Path, functions: &[String], archive: &Path, record: &Path) -> Result<()> {
    let source = source(library, functions);
    keep_current(archive, record, &source, |scratch| {
        scratch.write("heddle_cudart.c", &source)?;
        scratch.run(c_compiler()?.args(["-c", "heddle_cudart.c"]))?;
        scratch.run(Command::new("ar").args(["qcsD", Scratch::PRODUCT, "heddle_cudart.o"]))
    })
}

fn source(library: &Path, functions: &[String]) -> String {
    let present = library.parent().unwrap_or(library);
    let folder = std::env::var_os(FINAL_FOLDER).map_or_else(|| present.into(), PathBuf::from);
    let folder: String =
        folder.as_os_str().as_bytes().iter().map(|byte| format!("\\{byte:03o}")).collect();
    let name = library.file_name().unwrap_or_default().display();
    let list: String = functions.iter().map(|name| format!(" X({name})")).collect();
    format!(
        "#define LIBRARY \"{name}\"\n#define FOLDER \"{folder}\"\n#define FUNCTIONS(X){list}\n{}",
        include_str!("static_runtime.c")
    )
}
