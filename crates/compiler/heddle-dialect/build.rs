//! Compiles `plugin/` against the headers of the clang that will load it.

use std::env;
use std::error::Error;
use std::path::Path;
use std::process::Command;

/// clang's own symbols are found in the process that loads the plugin.
const FLAGS: &str = "--driver-mode=g++ -std=c++17 -O1 -shared -fPIC -s -fno-exceptions -DNDEBUG \
    -Wall -Wextra -Werror plugin/plugin.cpp";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=plugin");
    let clang = env::var("HEDDLE_CLANG").unwrap_or("clang-22".into());
    let resources = Command::new(&clang)
        .arg("-print-resource-dir")
        .output()
        .map_err(|error| format!("cannot run {clang}: {error}; install the package clang-22"))?;
    let headers = Path::new(str::from_utf8(&resources.stdout)?.trim()).join("../../../include");
    let mut command = Command::new(&clang);
    command.args(FLAGS.split_whitespace()).arg("-isystem").arg(headers);
    if !command
        .arg("-o")
        .arg(Path::new(&env::var("OUT_DIR")?).join("plugin.so"))
        .status()?
        .success()
    {
        return Err("the plugin does not compile; it needs the package libclang-22-dev".into());
    }
    Ok(())
}
