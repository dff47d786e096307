//! The toolkit's `lib64`.

use std::fs::File;
use std::path::Path;

use anyhow::Result;
use heddle_compiler::cuda::RELEASE;

use crate::files::{link, update};
use crate::fronts::{Front, IN_NVVM, SECOND_NAME};
use crate::generated::exported_functions;
use crate::{companions, static_runtime};

pub const RUNTIME_LIBRARY: &str = "heddle_cuda";

/// Builds name these out of habit. The headers or the runtime library hold what they would.
const EMPTY: &[&str] =
    &["cudadevrt", "culibos", "nvrtc-builtins", "nvrtc-builtins_static", "nvToolsExt"];

pub fn lay_out(toolkit: &Path) -> Result<()> {
    let libraries = toolkit.join("lib64");
    let name = format!("lib{RUNTIME_LIBRARY}.so");
    let runtime = format!("../../{name}");

    // A linker script records the library's whole path, so a program that any linker made
    // with `-lcudart` finds it without a run path.
    update(&libraries.join("libcudart.so"), format!("INPUT({runtime})\n"))?;
    update(&libraries.join("libcuda.so"), format!("INPUT({runtime})\n"))?;
    update(&libraries.join("stubs/libcuda.so"), format!("INPUT(../{runtime})\n"))?;

    for name in EMPTY {
        update(&libraries.join(format!("lib{name}.a")), "!<arch>\n")?;
    }

    // Without the runtime library, sources still compile.
    let library = toolkit.with_file_name(name);
    let Ok(file) = File::open(&library) else { return Ok(()) };
    let mut functions = exported_functions(file)?;
    lay_out_fronts(toolkit, &functions)?;
    companions::lay_out(toolkit)?;
    functions.retain(|function| !function.starts_with(SECOND_NAME));
    let (archive, record) = (libraries.join("libcudart_static.a"), "heddle/cudart_static.c");
    static_runtime::lay_out(&library, &functions, &archive, &toolkit.join(record))
}

fn lay_out_fronts(toolkit: &Path, functions: &[String]) -> Result<()> {
    // For Python, where NVIDIA's names must stay free for PyTorch.
    let soname = "libheddle_fronts.so";
    let all = Front { file: soname, soname, is_versioned: false, exports: |_| true };
    all.lay_out(toolkit, RUNTIME_LIBRARY, functions)?;

    let (major, minor) = RELEASE;
    let soname = &format!("libcudart.so.{major}");
    let file = &format!("{soname}.{minor}.0");
    let is_of_runtime =
        |name: &str| name.trim_start_matches('_').starts_with("cuda") || name.starts_with("heddle");
    let runtime = Front { file, soname, is_versioned: true, exports: is_of_runtime };
    runtime.lay_out(toolkit, RUNTIME_LIBRARY, functions)?;
    link(file, &toolkit.join("lib64").join(soname))?;

    let soname = "libnvvm.so.4";
    let file = &format!("{IN_NVVM}/{soname}");
    let nvvm = Front { file, soname, is_versioned: true, exports: |name| name.starts_with("nvvm") };
    link(soname, &toolkit.join("nvvm/lib64/libnvvm.so"))?;
    nvvm.lay_out(toolkit, RUNTIME_LIBRARY, functions)?;

    let soname = "libcuda.so.1";
    let is_of_driver = |name: &str| name.starts_with("cu") && !name.starts_with("cuda");
    let driver = Front { file: soname, soname, is_versioned: false, exports: is_of_driver };
    driver.lay_out(toolkit, RUNTIME_LIBRARY, functions)
}
