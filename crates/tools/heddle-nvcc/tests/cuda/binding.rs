//! What programs bind to: the symbols, the layouts, and the libraries with NVIDIA's names.

use std::ffi::OsString;
use std::fs;

use crate::toolkit::{Folder, fail, home, source, succeed, symbols};

/// Builds `binding/client.c` with the system's compiler, against a file in `lib64`.
fn client(library: &str) -> Folder {
    let folder = Folder::with(&[]);
    fs::copy(source("stored/first.fatbin"), folder.path("unit")).unwrap();
    let libraries = home().join("lib64");
    let mut run_path = OsString::from("-rpath=");
    run_path.push(&libraries);
    let mut compile = folder.command("cc");
    compile.arg(source("binding/client.c")).arg(libraries.join(library));
    succeed(compile.args(["-o", "client", "-Xlinker"]).arg(run_path));
    folder
}

fn exports(library: &str) -> Vec<String> {
    symbols(&home().join(library), "--defined-only")
}

#[test]
fn the_first_release_keeps_its_symbols_and_layouts() {
    let present = exports("../libheddle_cuda.so");
    for name in fs::read_to_string(source("stored/exports.txt")).unwrap().split_whitespace() {
        assert!(present.iter().any(|symbol| symbol == name), "{name}");
    }
    assert_eq!(succeed(&mut client("libcudart.so").command("./client")), "56 bytes, sm_75\n");
}

#[test]
fn a_prebuilt_client_gets_nvidias_layouts() {
    let folder = client("libcudart.so.12");
    assert_eq!(succeed(&mut folder.command("./client")), "144 bytes, sm_75\n");
    let mut compile = folder.command("cc");
    succeed(
        compile
            .args(["-fsyntax-only", "-I"])
            .arg(home().join("include"))
            .arg(source("binding/layouts.c")),
    );
}

#[test]
fn every_declared_function_is_in_its_library() {
    let folder = Folder::with(&[("a.c", "#include <cuda.h>\n#include <cuda_runtime.h>\n")]);
    let text =
        succeed(folder.command("cc").args(["-E", "-P", "a.c", "-I"]).arg(home().join("include")));
    for (result, library, version) in [
        ("cudaError_t ", "libcudart.so.12", "@@libcudart.so.12"),
        ("CUresult ", "libcuda.so.1", ""),
    ] {
        let present = exports(&format!("lib64/{library}"));
        let declarations =
            text.split([';', '\n']).filter_map(|part| part.trim().strip_prefix(result));
        let names: Vec<_> = declarations.filter_map(|rest| Some(rest.split_once('(')?.0)).collect();
        assert!(names.len() > 50, "{names:?}");
        for name in names {
            assert!(present.contains(&format!("{name}{version}")), "{name} in {library}");
        }
    }
}

#[test]
fn the_environment_can_hide_the_device() {
    let folder = client("libcudart.so");
    let run = |list| succeed(folder.command("./client").env("CUDA_VISIBLE_DEVICES", list));
    assert_eq!(run("-1"), "error 100, 0 devices\n");
    assert_eq!(run("0,1"), "56 bytes, sm_75\n");
}

#[test]
fn only_a_call_of_an_absent_function_is_refused() {
    let program = "#include <cuda.h>
        inline int unused(void *memory) { return cudaIpcCloseMemHandle(memory); }
        int main() { cudaArrayGetPlane(0, 0, 0); cudaMemcpy3DBatchAsync(0); }";
    let message = fail(&mut Folder::with(&[("a.cu", program)]).nvcc("-c a.cu"));
    assert!(!message.contains("cudaIpcCloseMemHandle"), "{message}");
    for what in ["sparse, deferred or planar arrays", "batches of boxes to copy"] {
        assert!(message.contains(&format!("Heddle does not support {what}")), "{message}");
    }
}

/// A thread may still be tuning a kernel then.
#[test]
fn the_exit_is_given_none_of_llvms_destructors() {
    let program = r#"#include <cuda_runtime_api.h>
        #include <dlfcn.h>
        #include <stdio.h>
        #include <stdlib.h>
        #include <string.h>
        static int all, of_llvm;
        int __cxa_atexit(void (*destructor)(void *), void *object, void *library) {
          Dl_info found;
          all++, of_llvm += dladdr(library, &found) && strstr(found.dli_fname, "libLLVM");
          return 0;
        }
        int main(void) {
          int error = cudaFree(0);
          printf("%d %d %d %s", error, all > 0, of_llvm, getenv("GREETING"));
        }"#;
    let folder = Folder::with(&[("a.c", program)]);
    for runtime in ["shared", "static"] {
        succeed(folder.nvcc("a.c -D_GNU_SOURCE -Xlinker -E -cudart").arg(runtime));
        assert_eq!(succeed(folder.command("./a.out").env("GREETING", "hello")), "0 1 0 hello");
    }
}
