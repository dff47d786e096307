//! Holds the library against clang's own lists of what a program may call.

use heddle_compiler::features::{EXTENSIONS, FEATURES};
use heddle_llvm::Context;

use crate::device;

/// The functions that a header declares and the library does not define.
fn left_undefined(flags: &str, header: &str) -> Vec<String> {
    let dump = device::clang(
        &format!("{flags} -include {header} -fsyntax-only -Xclang -ast-dump=json"),
        "",
    );
    let dump = String::from_utf8(dump).unwrap();
    let mut names: Vec<_> = (dump.lines())
        .filter_map(|line| line.trim().strip_prefix("\"mangledName\": \"")?.split('"').next())
        .filter(|name| name.starts_with("_Z") || name.starts_with("__nv_"))
        .collect();
    names.sort_unstable();
    names.dedup();
    assert!(names.len() > 300);
    let text = heddle_builtins::definitions(names.iter().copied());
    Context::new().parse_text(&text).unwrap();
    let defined: std::collections::HashSet<_> = (text.lines())
        .filter_map(|line| line.strip_prefix("define ")?.split_once('@')?.1.split('(').next())
        .map(|name| name.trim_matches('"'))
        .collect();
    names.into_iter().filter(|name| !defined.contains(name)).map(String::from).collect()
}

#[test]
fn every_opencl_overload_is_defined() {
    let enabled = [EXTENSIONS, FEATURES].concat().join(",+");
    let flags = format!(
        "-x cl --target=spir64 -cl-no-stdinc -cl-std=CL3.0 -Xclang -cl-ext=-all,+{enabled}"
    );
    assert_eq!(left_undefined(&flags, "opencl-c.h"), [""; 0]);
}

#[test]
fn every_libdevice_function_is_defined() {
    let flags = "-x c++ -D__CUDA__ -D__device__=";
    let mut missing = left_undefined(flags, "__clang_cuda_libdevice_declares.h");
    // clang also declares the SIMD intrinsics, which libdevice does not have.
    missing.retain(|name| !name.starts_with("__nv_v"));
    assert_eq!(missing, [""; 0]);
}

#[test]
fn other_names_are_left_alone() {
    let deep = format!("_Z3sin{}f", "P".repeat(100_000));
    let names = [
        "sin",
        "_Z3sini",
        "_Z3foof",
        "_Z",
        "_Z99sin",
        "_Z3sinS_",
        "_Z6vload4",
        "_ZN1a3sinEf",
        &deep,
    ];
    assert_eq!(heddle_builtins::definitions(names), "");
}

#[test]
#[should_panic(expected = "undefined function")]
fn cuda_does_not_get_the_built_ins_of_opencl() {
    device::cuda(
        "__device__ int rotate(int, int);
         __attribute__((global)) void turn(int *x) { *x = rotate(*x, 1); }",
    );
}
