//! A short, seeded run of the fuzzer. `make fuzz` runs it for longer.

use std::process::Command;

use clap::ValueEnum;
use heddle_fuzz::{Case, Dialect, Feature, Trial, generate, write_case};

fn fuzz(dialect: &str, engine: &str, count: u32) {
    agree(&["run", "--dialect", dialect, "--jobs", "1", "--shrink-seconds", "10"], engine, count);
}

fn agree(command: &[&str], engine: &str, count: u32) {
    let output = Command::new(env!("CARGO_BIN_EXE_heddle-fuzz"))
        .args(command)
        .args(["--engines", engine, "--max-failures", "1"])
        .args(["--count", &count.to_string(), "--findings", env!("CARGO_TARGET_TMPDIR")])
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "{report}{}", String::from_utf8_lossy(&output.stderr));
    let summary = report.lines().last().unwrap();
    assert!(summary.starts_with(&format!("{count} agreed")), "{report}");
}

#[test]
fn group_functions_agree() {
    fuzz("ir", "interpreted", 60);
}

#[test]
fn machine_code_agrees() {
    fuzz("ir", "tiers", 16);
}

#[test]
fn opencl_agrees() {
    fuzz("opencl", "tiers", 12);
}

#[test]
fn cuda_agrees() {
    fuzz("cuda", "tiers", 12);
}

#[test]
fn images_agree_in_group_functions() {
    agree(&["images"], "interpreted", 40);
}

#[test]
fn images_agree_in_machine_code() {
    agree(&["images"], "tiers", 10);
}

#[test]
fn a_written_case_holds_all_of_its_launch() {
    let kernels = (0..).map(|seed| generate(seed, Dialect::Opencl, Feature::value_variants()));
    let has_all = |text: &String| text.contains("dynamic local:") && text.contains("zeroed:");
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("case.cl");
    std::fs::write(&path, kernels.map(|kernel| write_case(&kernel)).find(has_all).unwrap())
        .unwrap();
    let (case, module) = Case::open(&path).unwrap();
    assert_eq!(
        Trial::new(&case, &module).unwrap().interpret(|_| {}).ok(),
        Some(case.expected.clone().unwrap())
    );
}
