//! Kernels that crash, signals that are not theirs, and the memory that makes stray accesses fault.
//!
//! Each test runs in a process of its own, since it changes or ends that process.

mod chaining;
mod kernels;
mod memory;

use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitStatus};
use std::{env, thread};

use heddle_compiler::{Options, Program, Source, Stage};
use heddle_runtime::{Crash, Fault, Launch, LoadedProgram, Queue, QueueOptions};

/// Runs the calling test again in a new process, where this calls `body` with one of `cases`.
fn statuses_of<T>(cases: &[T], body: impl FnOnce(&T)) -> Vec<ExitStatus> {
    const CASE: &str = "CRASH_TEST_CASE";
    if let Ok(index) = env::var(CASE) {
        limit(libc::RLIMIT_CORE, 0);
        body(&cases[index.parse::<usize>().unwrap()]);
        std::process::exit(0);
    }
    let run = |index: usize| {
        let mut command = Command::new(env::current_exe().unwrap());
        command.args(["--exact", "--nocapture", thread::current().name().unwrap()]);
        let output = command.env(CASE, index.to_string()).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stdout).contains("running 1 test"));
        eprint!("{}", String::from_utf8_lossy(&output.stderr));
        output.status
    };
    (0..cases.len()).map(run).collect()
}

fn passes(body: impl FnOnce()) {
    assert_eq!(statuses_of(&[()], |()| body())[0].code(), Some(0));
}

fn dies_of(signal: i32, body: impl FnOnce()) {
    assert_eq!(statuses_of(&[()], |()| body())[0].signal(), Some(signal));
}

fn limit(resource: libc::__rlimit_resource_t, most: u64) {
    let limits = libc::rlimit { rlim_cur: most, rlim_max: most };
    // SAFETY: the limits are valid.
    assert_eq!(unsafe { libc::setrlimit(resource, &limits) }, 0);
}

const KERNELS: &str = include_str!("kernels.cl");

fn load() -> LoadedProgram {
    let options = Options::parse("-cl-std=CL2.0", Stage::Build).unwrap();
    let source = Source { name: "kernels.cl", text: KERNELS.as_bytes(), headers: &[] };
    let unit = heddle_compiler::compile(&source, &options).unwrap().unit;
    LoadedProgram::new(Program::build(unit).unwrap()).unwrap()
}

fn groups(count: u64) -> Launch {
    Launch { local_size: Some([1; 3]), ..Launch::over(&[count]) }
}

/// Runs a kernel whose parameters all have eight bytes, and tells how it crashed.
fn run(program: &LoadedProgram, name: &str, launch: Launch, values: &[usize]) -> Option<Crash> {
    let kernel = program.kernel_named(name).unwrap();
    let mut arguments = kernel.arguments();
    values.iter().enumerate().for_each(|(index, value)| arguments.set(index, &value.to_ne_bytes()));
    // SAFETY: the tests' bad accesses all fault.
    let work = unsafe { kernel.launch(launch, &arguments) }.unwrap();
    match Queue::new(QueueOptions::default()).submit(work, &[]).wait().err()? {
        Fault::Crashed { kernel, crash } if kernel == name => Some(crash),
        other => panic!("{other}"),
    }
}

fn poke(program: &LoadedProgram, address: usize) -> Option<Crash> {
    run(program, "poke", groups(1), &[address])
}
