use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use crate::{HEDDLE, LEAST_CPU, Scratch, finish};

const RUN: &str = "run saxpy.cl --global 2 2 1,2 3,4";
const RESULT: &str = "y = [5.0, 8.0]\n";

fn entries(scratch: &Scratch) -> Vec<PathBuf> {
    let files = fs::read_dir(scratch.path("cache/heddle/code")).unwrap();
    files.map(|file| file.unwrap().path()).collect()
}

/// The command, with a clang that adds a byte to the file `runs` whenever it starts.
fn counting_clang(scratch: &Scratch) -> Command {
    let script = scratch.path("clang");
    if !script.exists() {
        scratch.write("clang", "#!/bin/sh\necho >>runs\nexec clang-22 \"$@\"\n");
        fs::set_permissions(&script, fs::Permissions::from_mode(0o755)).unwrap();
    }
    let mut command = scratch.command(HEDDLE, RUN);
    command.env("HEDDLE_CLANG", script);
    command
}

#[test]
fn a_second_process_compiles_nothing() {
    use std::os::unix::fs::MetadataExt;
    let scratch = Scratch::new();
    // An entry that was made again would be a new file.
    let files =
        || entries(&scratch).iter().map(|e| e.metadata().unwrap().ino()).collect::<Vec<_>>();
    assert_eq!(finish(&mut counting_clang(&scratch)).output(), RESULT);
    let first = files();
    assert_eq!(first.len(), 3);
    assert_eq!(finish(&mut counting_clang(&scratch)).output(), RESULT);
    assert_eq!(files(), first);
    assert_eq!(fs::read(scratch.path("runs")).unwrap().len(), 1);
}

#[test]
fn another_cpu_or_plan_gets_code_of_its_own() {
    let scratch = Scratch::new();
    let other = if cfg!(target_arch = "aarch64") { "cortex-a72" } else { "sse2-amd" };
    for (cpu, target) in [(LEAST_CPU, ""), (other, ""), (other, "avx2-amd")] {
        let mut command = scratch.command(HEDDLE, RUN);
        command.env("HEDDLE_CPU", cpu).env("HEDDLE_TARGET", target);
        assert_eq!(finish(&mut command).output(), RESULT);
    }
    // The front end's two entries are shared.
    assert_eq!(entries(&scratch).len(), 2 + 3);
}

#[test]
fn each_damaged_entry_is_rebuilt() {
    let scratch = Scratch::new();
    scratch.heddle(RUN).output();
    for entry in entries(&scratch) {
        let good = fs::read(&entry).unwrap();
        let mut flipped = good.clone();
        flipped[good.len() / 2] ^= 0x10;
        for damaged in [&flipped[..], &good[..good.len() / 2]] {
            fs::write(&entry, damaged).unwrap();
            assert_eq!(scratch.heddle(RUN).output(), RESULT);
            assert!(fs::read(&entry).unwrap() == good);
        }
    }
}

#[test]
fn a_cache_that_cannot_be_written_only_costs_time() {
    // Permissions would not stop root, so things of the wrong kind stand in the way instead.
    let scratch = Scratch::new();
    scratch.heddle(RUN).output();
    for entry in entries(&scratch) {
        fs::remove_file(&entry).unwrap();
        fs::create_dir(&entry).unwrap();
    }
    assert_eq!(scratch.heddle(RUN).output(), RESULT);
    assert_eq!(entries(&scratch).len(), 3, "a failed write leaves nothing behind");

    fs::remove_dir_all(scratch.path("cache")).unwrap();
    assert_eq!(scratch.write("cache", "a file").heddle(RUN).output(), RESULT);
}

#[test]
fn a_process_killed_as_it_writes_harms_nothing() {
    let scratch = Scratch::new();
    fs::create_dir_all(scratch.path("cache/heddle/code")).unwrap();
    for written in 0..3 {
        let mut command = scratch.command(HEDDLE, RUN);
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        while entries(&scratch).len() <= written && child.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        child.kill().unwrap();
        child.wait().unwrap();
        assert_eq!(scratch.heddle(RUN).output(), RESULT);
        assert!(scratch.heddle("cache clear").output().contains(": 0 entries"));
    }
}

#[test]
fn the_cache_is_shown_and_can_be_turned_off() {
    let scratch = Scratch::new();
    assert_eq!(finish(scratch.command(HEDDLE, RUN).env("HEDDLE_CACHE_MIB", "0")).output(), RESULT);
    assert!(!scratch.path("cache").exists());
    scratch.heddle(RUN).output();
    assert!(scratch.heddle("cache").output().contains("cache/heddle/code: 3 entries"));
}
