//! libNVVM and libdevice. The program in `nvvm/` checks its own results.

use std::ffi::OsString;

use crate::toolkit::{Folder, home, source, succeed};

#[test]
fn every_case_passes() {
    let (folder, nvvm) = (Folder::with(&[]), home().join("nvvm"));
    let mut run_path = OsString::from("-rpath=");
    run_path.push(nvvm.join("lib64"));
    let mut compile = folder.command("c++");
    compile.args(["-std=c++20", "-o", "cases"]).arg(source("nvvm/all.cpp"));
    compile.arg("-I").arg(nvvm.join("include")).arg("-I").arg(home().join("include"));
    compile.arg("-L").arg(nvvm.join("lib64")).arg("-lnvvm").arg("-Xlinker").arg(run_path);
    succeed(compile.arg("-L").arg(home().join("lib64")).arg("-lcuda"));
    let printed = succeed(folder.command("./cases").arg(nvvm.join("libdevice/libdevice.10.bc")));
    assert_eq!(printed.lines().last(), Some("0 failures"));
}
