//! NVRTC. The program in `nvrtc/` checks its own results.

use crate::toolkit::{Folder, source, succeed};

#[test]
fn every_case_passes() {
    let folder = Folder::with(&[]);
    succeed(folder.nvcc("-std=c++17 -o cases -lnvrtc -lcuda").arg(source("nvrtc/all.cpp")));
    let names = folder.run("cases");
    assert_eq!(names.lines().count(), 17);
    succeed(folder.command("./cases").args(names.lines()));
}

#[test]
fn a_later_process_finds_the_result_in_the_cache() {
    let program = r#"
        #include <nvrtc.h>
        int main(int count, char **words) {
          nvrtcProgram program;
          return nvrtcCreateProgram(&program, words[1], 0, 0, 0, 0) ||
                 nvrtcCompileProgram(program, 0, 0);
        }"#;
    let folder = Folder::with(&[("a.c", program)]);
    succeed(&mut folder.nvcc("a.c -lnvrtc_static -lnvrtc-builtins_static"));
    let is_cached = |text: &str| {
        let output = folder.command("./a.out").arg(text).env("HEDDLE_LOG", "1").output().unwrap();
        assert!(output.status.success());
        String::from_utf8_lossy(&output.stderr).contains("(cached)")
    };
    let (plain, timed) = ("__device__ char text[] = \"a\";", "__device__ char text[] = __TIME__;");
    assert_eq!([plain, plain, timed, timed].map(is_cached), [false, true, false, false]);
}
