//! The programs in `cases/`, which check their own results.

use std::sync::LazyLock;

use crate::toolkit::{Folder, source, succeed, text};

static BUILT: LazyLock<Folder> = LazyLock::new(|| {
    let folder = Folder::with(&[]);
    succeed(folder.nvcc("-arch=sm_80 --extended-lambda -o cases").arg(source("cases/all.cu")));
    folder
});

fn run(case: &str, cpu: &str) -> std::process::Output {
    BUILT.command("timeout").args(["300", "./cases", case]).env("HEDDLE_CPU", cpu).output().unwrap()
}

#[test]
fn every_case_passes() {
    let names = BUILT.run("cases");
    let mut failures = String::new();
    for name in names.lines() {
        let output = run(name, "native");
        if !output.status.success() {
            failures += &format!("{name}: {}\n{}", output.status, text(&output));
        }
    }
    assert!(failures.is_empty(), "\n{failures}");

    let files = std::fs::read_dir(source("cases")).unwrap();
    let texts = files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap());
    let written: usize = texts.map(|text| text.matches("\nCASE(").count()).sum();
    assert_eq!(names.lines().count(), written, "all.cu must include every case");
}

#[test]
#[cfg(target_arch = "x86_64")]
fn the_same_executable_runs_on_another_cpu() {
    for name in ["subwarp_masks_and_width", "narrow_arithmetic"] {
        let output = run(name, "sse2");
        assert!(output.status.success(), "{name}: {}", text(&output));
    }
}

#[test]
fn a_failed_assertion_says_where() {
    let message = text(&run("a_failed_assertion_sticks", "native"));
    let end =
        "block: [0,0,0], thread: [3,0,0] Assertion `!by_assertion || threadIdx.x != 3` failed.\n";
    assert!(message.contains("device_api.cu:") && message.ends_with(end), "{message}");
}
