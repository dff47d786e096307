//! The programs in `cases/`, which check their own results.

use std::sync::LazyLock;

use crate::toolkit::{Folder, source, succeed, text};

static BUILT: LazyLock<Folder> = LazyLock::new(|| {
    let folder = Folder::with(&[]);
    succeed(folder.nvcc("-arch=sm_80 --extended-lambda -o cases").arg(source("cases/all.cu")));
    folder
});

/// Runs cases in one process as planned for a target and in a tier, and gives what they printed.
#[track_caller]
fn run(cases: &[&str], [target, tier]: [&str; 2]) -> String {
    let mut command = BUILT.command("timeout");
    command.env("HEDDLE_TARGET", target).env("HEDDLE_TIER", tier);
    let output = command.args(["900", "./cases"]).args(cases).output().unwrap();
    assert!(output.status.success(), "{}\n{}", output.status, text(&output));
    text(&output)
}

#[track_caller]
fn run_all(setting: [&str; 2]) {
    let names = BUILT.run("cases");
    // An error that sticks spoils the process for other cases.
    let (last, others): (Vec<_>, Vec<_>) =
        names.lines().partition(|name| name.ends_with("_sticks"));
    run(&others, setting);
    last.into_iter().for_each(|name| drop(run(&[name], setting)));
}

#[test]
fn every_case_passes_for_sse2() {
    run_all(["sse2-intel", "tuned"]);
}

#[test]
fn every_case_passes_for_avx2() {
    run_all(["avx2-intel", "tuned"]);
}

#[test]
fn every_case_passes_for_avx512() {
    run_all(["avx512-amd", "tuned"]);
}

#[test]
fn every_case_passes_as_users_run_it() {
    run_all(["", ""]);
}

#[test]
fn every_case_is_built() {
    let names = BUILT.run("cases");
    let files = std::fs::read_dir(source("cases")).unwrap();
    let texts = files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap());
    let written: usize = texts.map(|text| text.matches("\nCASE(").count()).sum();
    assert_eq!(names.lines().count(), written, "all.cu must include every case");
}

#[test]
fn waiting_blocks_make_progress_on_one_cpu() {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let allowed = status.split_once("Cpus_allowed_list:").unwrap().1.trim_start();
    let cpu = allowed.split(|c: char| !c.is_ascii_digit()).next().unwrap();
    for name in BUILT.run("cases").lines().filter(|name| name.starts_with("progress_")) {
        succeed(BUILT.command("taskset").args(["-c", cpu, "timeout", "900", "./cases", name]));
    }
}

#[test]
fn a_failed_assertion_says_where() {
    let message = run(&["a_failed_assertion_sticks"], ["sse2-intel", "tuned"]);
    let end =
        "block: [0,0,0], thread: [3,0,0] Assertion `!by_assertion || threadIdx.x != 3` failed.\n";
    assert!(message.contains("device_api.cu:") && message.ends_with(end), "{message}");
}
