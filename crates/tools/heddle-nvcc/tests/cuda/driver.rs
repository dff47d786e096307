//! The ways in which builds use the compiler and the toolkit's folder.

use std::fs;

use crate::toolkit::{Folder, fail, home, source, succeed, text};

const PROJECT_OUTPUT: &str = "total 42, calls 104\nown 1 and 2\n";

#[test]
fn cmake_builds_a_project_with_separable_compilation() {
    let folder = Folder::with(&[]);
    let mut configure = folder.command("cmake");
    configure.env("CUDA_PATH", home()).env_remove("CUDACXX");
    succeed(configure.arg(source("project")));
    succeed(folder.command("cmake").args(["--build", "."]));
    assert_eq!(folder.run("app"), PROJECT_OUTPUT);

    // nvcc adds the device link where a build leaves it out, but no other linker can.
    let objects = ["CMakeFiles/app.dir/main.cu.o", "libshapes.a"];
    succeed(folder.nvcc("-o by_nvcc -Xlinker --gc-sections,-z,start-stop-gc").args(objects));
    assert_eq!(folder.run("by_nvcc"), PROJECT_OUTPUT);
    assert!(fail(folder.nvcc("-nodlink").args(objects)).contains("__heddle_device_link_needed"));
    let undefined = fail(folder.nvcc("-dlink").arg(objects[0]));
    assert!(undefined.contains("error"), "{undefined}");
}

/// As an editor on Windows saves it.
const LIBRARY: &str = "\u{feff}// Größe\r\n#include \"launch.cuh\"\r\n\
    extern \"C\" int compute(int x) { return max(launch(x), 0) + (time(0) < 0) + (x + INT_MAX > x); }\r\n";

const LAUNCH: &str = "__managed__ int result;
    __global__ void scale(int x) { result = x * FACTOR + __CUDA_ARCH_LIST__ + (int)expf(0); }
    static int launch(int x) { scale << < 1, 1 >> > (x); cudaDeviceSynchronize(); return result; }";

const CALLER: &str = "#include <cuda_runtime.h>
    #include <stdio.h>
    int compute(int);
    int main(void) { struct cudaDeviceProp p; cudaGetDeviceProperties(&p, 0);
        printf(\"%d %d\\n\", compute(2), p.warpSize); }";

#[test]
fn objects_and_shared_libraries_serve_c_programs() {
    let options =
        "-O2 -DFACTOR=21 -arch sm_13 -use_fast_math -lineinfo -Xptxas -v -Xcompiler -fPIC";
    let files = [("a.cu", LIBRARY), ("launch.cuh", LAUNCH), ("main.c", CALLER), ("flags", options)];
    let folder = Folder::with(&files);
    succeed(&mut folder.nvcc("-optf flags -std=c++14 -MMD -MF a.d -c a.cu main.c"));

    let mut by_hand = folder.command("cc");
    by_hand.args(["main.o", "a.o", "-o", "by_hand", "-lcuda", "-lcudart", "-L"]);
    succeed(by_hand.arg(home().join("lib64")));
    assert_eq!(folder.run("by_hand"), "743 32\n");

    succeed(&mut folder.nvcc("-shared a.o -o liba.so"));
    let run = "-run main.c -L. -la -Xlinker -rpath,$ORIGIN";
    assert_eq!(succeed(&mut folder.nvcc(run)), "743 32\n");

    let rule = succeed(&mut folder.nvcc("@flags -MM a.cu"));
    assert!(rule.starts_with("a.o : a.cu") && rule.contains("launch.cuh"), "{rule}");
    assert!(fs::read_to_string(folder.path("a.d")).unwrap().contains("main.c"));
}

#[test]
fn host_source_of_unoptimized_code_compiles_by_itself() {
    let program = "__global__ void greet() { printf(\"thread %d\\n\", threadIdx.x); }
        int main() { greet<<<1, 1>>>(); return cudaDeviceSynchronize(); }";
    let folder = Folder::with(&[("a.cu", program)]);
    succeed(&mut folder.nvcc("-G -cuda a.cu"));
    assert_eq!(succeed(&mut folder.nvcc("-run a.cu.cpp.ii")), "thread 0\n");
}

/// A held stream holds the legacy default stream too, but not a thread's own.
const WAITS_FOR_OTHER_STREAMS: &str = "#include <atomic>
    static std::atomic<bool> lifted;
    extern \"C\" int default_stream_waits() {
        cudaStream_t held;
        cudaStreamCreate(&held);
        cudaLaunchHostFunc(held, [](void *) { while (!lifted) {} }, nullptr);
        bool waits = cudaStreamQuery(0) == cudaErrorNotReady;
        lifted = true;
        cudaDeviceSynchronize();
        return waits;
    }";

#[test]
fn an_archive_keeps_its_choice_of_default_stream() {
    let caller = "int default_stream_waits(void), printf(const char *, ...);
        int main(void) { printf(\"%d\", default_stream_waits()); }";
    let folder = Folder::with(&[("a.cu", WAITS_FOR_OTHER_STREAMS), ("main.c", caller)]);
    for (choice, waits) in [("legacy", "1"), ("per-thread", "0")] {
        succeed(&mut folder.nvcc(&format!("--default-stream {choice} -lib a.cu -o liba.a")));
        assert_eq!(succeed(&mut folder.nvcc("-run main.c liba.a")), waits, "{choice}");
    }
}

/// `stored/` holds device code in each format, as an earlier build made it, and host code that
/// registers it.
#[test]
fn the_host_compiler_tells_its_version_without_an_input() {
    let folder = Folder::with(&[]);
    for question in ["--version", "-dumpversion"] {
        let answer = succeed(&mut folder.nvcc(&format!(".c -Xcompiler {question}")));
        assert_eq!(answer, succeed(folder.command("c++").arg(question)));
    }
}

#[test]
fn stored_device_code_still_runs() {
    let folder = Folder::with(&[]);
    succeed(folder.nvcc("-o load").arg(source("stored/load.c")));
    for (name, version) in [("stored/first.fatbin", 1), ("stored/second.fatbin", 2)] {
        let mut unit = fs::read(source(name)).unwrap();
        assert_eq!(unit[8], version);
        fs::write(folder.path("unit"), &unit).unwrap();
        assert_eq!(succeed(&mut folder.command("./load")), "sum 1720 of 32 lanes\nno error\n");

        *unit.last_mut().unwrap() ^= 1;
        fs::write(folder.path("unit"), &unit).unwrap();
        let refusal = "device kernel image is invalid: the binary is damaged\n";
        assert_eq!(succeed(&mut folder.command("./load")), refusal);
    }
}

#[test]
fn only_device_code_of_another_build_is_imported_when_it_runs() {
    let folder = Folder::with(&[]);
    succeed(folder.nvcc("-o load").arg(source("stored/load.c")));
    let is_imported = || {
        let mut load = folder.command("./load");
        let log = text(&load.env("HEDDLE_LOG", "1").env("HEDDLE_CACHE_MIB", "0").output().unwrap());
        assert!(log.contains("sum 1720 of 32 lanes"), "{log}");
        log.contains("ms  import ")
    };
    succeed(folder.nvcc("-fatbin -o unit").arg(source("stored/first.cu")));
    assert!(!is_imported());
    fs::copy(source("stored/second.fatbin"), folder.path("unit")).unwrap();
    assert!(is_imported());
}
