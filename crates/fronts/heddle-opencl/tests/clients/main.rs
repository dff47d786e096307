//! Runs C programs against the driver, through the system's loader.
//!
//! Each C file holds cases, and each case runs in a process of its own.

use std::fs;
use std::io::{Write, stderr};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tempfile::TempDir;

/// A C file, compiled, with a cold cache.
struct Client {
    folder: TempDir,
    tier: &'static str,
}

fn checked(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().expect("the command starts");
    let (stdout, stderr) = (String::from_utf8_lossy(&stdout), String::from_utf8_lossy(&stderr));
    assert!(status.success() && stderr.is_empty(), "{command:?}: {status}\n{stdout}{stderr}");
    stdout.into_owned()
}

/// A command that sees only Heddle, and is ended if it hangs.
fn on_heddle(program: impl AsRef<Path>, cache: &Path) -> Command {
    let driver = std::env::current_exe().unwrap().with_file_name("libheddle_opencl.so");
    let mut command = Command::new("timeout");
    command.arg("300").arg(program.as_ref());
    command.env("OCL_ICD_VENDORS", driver).env("XDG_CACHE_HOME", cache);
    command
}

impl Client {
    fn new(file: &str) -> Client {
        let client = Client { folder: TempDir::new().unwrap(), tier: "auto" };
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/clients").join(file);
        let flags = ["-Wall", "-Werror", "-pthread", "-lOpenCL", "-lm", "-o"];
        checked(Command::new("cc").arg(source).args(flags).arg(client.program()));
        client
    }

    fn program(&self) -> PathBuf {
        self.folder.path().join("client")
    }

    fn cache(&self) -> PathBuf {
        self.folder.path().join("cache")
    }

    fn command(&self) -> Command {
        let mut command = on_heddle(self.program(), &self.cache());
        command.env("HEDDLE_TIER", self.tier);
        command
    }

    fn run(&self, case: &str) -> String {
        checked(self.command().arg(case))
    }

    /// Left alone, brief launches would never reach tuned code.
    fn run_all_in_both_tiers(self) {
        self.run_all();
        Client { tier: "tuned", ..self }.run_all();
    }

    fn run_all(&self) {
        let cases = checked(&mut self.command());
        assert!(!cases.is_empty());
        for case in cases.lines() {
            let printed = match case.contains("fork") && std::env::var_os("QEMU_CPU").is_some() {
                true => format!("skipped {case}: qemu aborts if a fork's child starts a thread\n"),
                false => self.run(case),
            };
            assert!(printed.is_empty() || printed.starts_with("skipped "), "{case}: {printed}");
            // Written past the test harness, which would hide it.
            stderr().write_all(printed.as_bytes()).unwrap();
        }
    }
}

#[test]
fn clinfo_asks_everything_without_an_error() {
    let report = checked(&mut on_heddle("clinfo", TempDir::new().unwrap().path()));
    assert!(report.contains("OpenCL 3.0 Heddle") && report.contains("cl_khr_fp64"), "{report}");
    assert!(!report.contains(": error ") && !report.contains("size mismatch"), "{report}");
}

#[test]
fn memory() {
    Client::new("memory.c").run_all();
}

#[test]
fn images() {
    Client::new("images.c").run_all();
}

#[test]
fn sampling() {
    Client::new("sampling.c").run_all_in_both_tiers();
}

#[test]
fn events() {
    Client::new("events.c").run_all();
}

#[test]
fn programs() {
    Client::new("programs.c").run_all();
}

#[test]
fn launches() {
    Client::new("launches.c").run_all_in_both_tiers();
}

#[test]
fn waiting() {
    Client::new("waiting.c").run_all_in_both_tiers();
}

#[test]
fn tiers() {
    Client::new("tiers.c").run_all();
}

#[test]
fn the_host_survives() {
    Client::new("survival.c").run_all_in_both_tiers();
}

#[test]
fn a_kernel_prints_in_its_place_among_the_hosts_output() {
    let printed = Client::new("processes.c").run("print");
    assert_eq!(printed, "before\nitem 0: 1.50,2.00\nafter\n");
}

#[test]
fn eight_processes_share_a_cold_cache_and_then_a_damaged_one() {
    let client = Client::new("processes.c");
    std::thread::scope(|scope| (0..8).for_each(|_| drop(scope.spawn(|| client.run("count")))));
    assert!(damage(&client.cache()) > 0);
    client.run("count");
}

#[test]
fn a_cache_that_cannot_be_written_only_costs_time() {
    let client = Client::new("processes.c");
    fs::write(client.cache(), "a file where the folder should be").unwrap();
    client.run("count");
}

/// Flips a byte in the middle of each file under `path`, and counts the files.
fn damage(path: &Path) -> usize {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().map(|entry| damage(&entry.unwrap().path())).sum();
    }
    let mut bytes = fs::read(path).unwrap();
    let middle = bytes.len() / 2;
    bytes.iter_mut().skip(middle).take(1).for_each(|byte| *byte ^= 0x55);
    fs::write(path, bytes).unwrap();
    1
}
