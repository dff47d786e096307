//! Build systems, compiler caches and other linkers.

use std::fs;

use crate::toolkit::{Folder, fail, home, succeed, text};

/// Prints a number that only the device pass reads.
const TUNED: &str = "#ifdef __CUDA_ARCH__
    #include \"the tuning.h\"
    #else
    #include \"host.h\"
    #endif
    __global__ void show() { printf(\"%d\", FACTOR); }
    int main() { show<<<1, 1>>>(); return cudaDeviceSynchronize(); }";

fn tuned() -> Folder {
    let folder = Folder::with(&[("a.cu", TUNED), ("host.h", "#define FACTOR 0")]);
    tune(&folder, 3);
    folder
}

fn tune(folder: &Folder, factor: u32) {
    fs::write(folder.path("the tuning.h"), format!("#define FACTOR {factor}\n")).unwrap();
}

#[test]
fn the_version_is_where_scripts_look() {
    let banner = succeed(&mut Folder::with(&[]).nvcc("-V"));
    assert_eq!(banner.lines().nth(3), Some("Cuda compilation tools, release 12.8, V12.8.0"));
    assert!(banner.rsplit('V').next().unwrap().starts_with("12.8.0\n"));
    assert!(fs::read_to_string(home().join("version.json")).unwrap().contains("\"12.8.0\""));
    assert!(home().join("lib64/libcudart.so.12").exists());
}

#[test]
fn rules_list_what_either_pass_reads() {
    let folder = tuned();
    let stamp = home().join("heddle/headers.stamp").display().to_string().replace(' ', "\\ ");
    let rule = succeed(&mut folder.nvcc("-MM -MP -odir objects a.cu"));
    assert!(rule.starts_with("objects/a.o : a.cu \\\n"), "{rule}");
    for file in ["the\\ tuning.h", "host.h", &stamp] {
        assert!(rule.contains(&format!("    {file}")) && rule.contains(&format!("\n{file}:\n")));
    }

    succeed(&mut folder.nvcc("-Xcompiler -MMD -c a.cu -o b.o"));
    fs::write(folder.path("Makefile"), "b.o:\n\tfalse\ninclude b.d\n").unwrap();
    succeed(folder.command("make").arg("--question"));
    fail(folder.command("make").args(["--question", "--what-if=the tuning.h"]));
}

#[test]
fn an_error_in_either_pass_is_shown_once_and_leaves_no_object() {
    let folder = tuned();
    for header in ["host.h", "the tuning.h"] {
        fs::write(folder.path(header), "#define FACTOR undeclared").unwrap();
        let message = fail(&mut folder.nvcc("-c a.cu"));
        assert_eq!(message.matches("error: use of undeclared").count(), 1, "{message}");
        assert!(!folder.path("a.o").exists());
    }
}

#[test]
fn ccache_notices_a_header_of_the_device_pass() {
    let folder = tuned();
    let ccache = || {
        let mut command = folder.command("ccache");
        command.env("CCACHE_DIR", folder.path("cache"));
        command.env("CCACHE_SLOPPINESS", "include_file_mtime,include_file_ctime");
        command
    };
    for factor in [3, 8, 3] {
        tune(&folder, factor);
        succeed(ccache().arg(home().join("bin/nvcc")).args(["-c", "a.cu"]));
        assert_eq!(succeed(&mut folder.nvcc("-run a.o")), factor.to_string());
    }
    assert!(succeed(ccache().arg("--print-stats")).contains("\ncache_miss\t2\n"));
}

/// Does what sccache does since its release 0.9, which Debian 12 lacks.
#[test]
fn the_steps_of_a_dry_run_can_be_replayed() {
    let folder = tuned();
    let steps = |kept| {
        let line = format!("-c a.cu -o b.o -DTEXT=\"$é\" --keep-dir {kept} --dryrun --keep");
        text(&folder.nvcc(&line).output().unwrap())
    };
    let shown = steps("here");
    assert_eq!(shown, steps("there"));
    let step = shlex::split(shown.lines().last().unwrap().strip_prefix("#$ ").unwrap()).unwrap();
    assert!(step.contains(&"--nvcc=-DTEXT=\"$é\"".into()) && step.contains(&"-D__NVCC__".into()));

    fs::write(folder.path("probe.c"), "__NVCC__").unwrap();
    assert!(succeed(folder.command(&step[0]).args(["-E", "probe.c"])).contains("__NVCC__"));
    let key = succeed(folder.command(&step[0]).args(&step[1..]).arg("-E"));
    assert!(key.contains("printf(\"%d\", 3)") && key.contains("printf(\"%d\", 0)"));
    assert!(!folder.path("b.o").exists());
    succeed(folder.command(&step[0]).args(&step[1..]));
    assert_eq!(succeed(&mut folder.nvcc("-run b.o")), "3");
}

#[test]
fn meson_finds_the_toolkit() {
    let folder = tuned();
    let project = "project('tuned', 'cpp', 'cuda')
        executable('app', 'a.cu', dependencies: dependency('cuda', version: '>=12'))";
    fs::write(folder.path("meson.build"), project).unwrap();
    // Otherwise Meson puts a compiler cache in front.
    fs::write(folder.path("tools.ini"), "[binaries]\ncpp = 'c++'\ncuda = 'nvcc'\n").unwrap();
    succeed(folder.with_toolkit("meson").args(["setup", "--native-file", "tools.ini", "out"]));
    succeed(folder.with_toolkit("ninja").args(["-C", "out"]));
    assert_eq!(folder.run("out/app"), "3");
}

#[test]
fn the_old_cmake_module_builds_and_follows_headers() {
    let folder = tuned();
    let project = "cmake_minimum_required(VERSION 3.10)
        project(tuned CXX)
        find_package(CUDA 12 REQUIRED)
        cuda_add_executable(app a.cu)";
    fs::write(folder.path("CMakeLists.txt"), project).unwrap();
    succeed(folder.with_toolkit("cmake").args(["-B", "out"]));
    succeed(folder.command("cmake").args(["--build", "out"]));
    assert_eq!(folder.run("out/app"), "3");
    let list = folder.path("out/CMakeFiles/app.dir/app_generated_a.cu.o.depend");
    assert!(fs::read_to_string(list).unwrap().contains("/the tuning.h\""));
}

const CRATE: &str = "namespace { __managed__ int result; }
    static __global__ void apply(int v) { result = FACTOR * v; }
    extern \"C\" int NAME(int v) { apply<<<1, 1>>>(v); cudaDeviceSynchronize(); return result; }";

/// As the `cc` crate builds: each archive has a device link of its own, and rustc bundles the
/// runtime and links with `--gc-sections`.
#[test]
fn rustc_links_two_archives_with_the_static_runtime() {
    let bindings = "extern \"C\" { pub fn twice(v: i32) -> i32; pub fn thrice(v: i32) -> i32; }";
    let main = "fn main() { unsafe { print!(\"{} {}\", sys::twice(7), sys::thrice(7)) } }";
    let folder = Folder::with(&[("a.cu", CRATE), ("sys.rs", bindings), ("main.rs", main)]);
    for (name, factor) in [("twice", 2), ("thrice", 3)] {
        let flags = format!("-DNAME={name} -DFACTOR={factor} -Xcompiler -fPIC,-fdata-sections");
        succeed(&mut folder.nvcc(&format!("{flags} -dc a.cu -o {name}.o")));
        succeed(&mut folder.nvcc(&format!("-dlink {name}.o")));
        succeed(&mut folder.nvcc(&format!("-lib {name}.o a_dlink.o -o lib{name}.a")));
    }
    let libraries = home().join(format!("targets/{}-linux/lib", std::env::consts::ARCH));
    let line = "sys.rs --crate-type=lib -lstatic=twice -lstatic=thrice -lstatic=cudart_static -L.";
    succeed(folder.command("rustc").args(line.split(' ')).arg("-L").arg(libraries));
    let line = "main.rs --edition=2021 --extern sys=libsys.rlib -lstdc++";
    succeed(folder.command("rustc").args(line.split(' ')));
    assert_eq!(folder.run("main"), "14 21");
}

#[test]
fn static_and_shared_runtimes_are_one() {
    let library =
        "#include <cuda_runtime.h>\nint select_device(int n) { return cudaSetDevice(n); }";
    let main = "#include <cuda_runtime.h>
        int select_device(int);
        int main(void) { return select_device(9) == 0 || cudaGetLastError() != cudaErrorInvalidDevice; }";
    let folder = Folder::with(&[("library.c", library), ("main.c", main)]);
    succeed(&mut folder.nvcc("-shared -Xcompiler -fPIC library.c -o libshared.so"));
    let mut link = folder.command("cc");
    link.arg("main.c").arg(folder.path("libshared.so")).arg("-I").arg(home().join("include"));
    succeed(link.arg(home().join("lib64/libcudart_static.a")));
    folder.run("a.out");
}

#[test]
fn libraries_may_come_in_any_order() {
    let files = [
        ("low.c", "int low(void) { return 0; }"),
        ("high.c", "int low(void);\nint high(void) { return low(); }"),
        ("main.c", "int high(void);\nint main(void) { return high(); }"),
    ];
    let folder = Folder::with(&files);
    succeed(&mut folder.nvcc("-lib low.c -o liblow.a"));
    succeed(&mut folder.nvcc("-lib high.c -o libhigh.a"));
    let output =
        folder.nvcc("-run -lnvidia-ml -lnvToolsExt -llow -lhigh -L. main.c").output().unwrap();
    assert!(output.status.success(), "{}", text(&output));
    assert_eq!(text(&output), "");
}
