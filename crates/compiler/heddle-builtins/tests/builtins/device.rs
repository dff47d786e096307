//! Builds and runs kernels whose parameters are all pointers.

use std::process::Command;

use heddle_compiler::{Language, Options, Settings, Source, Stage, Unit, UnitKind};
use heddle_runtime::{Launch, LoadedProgram, Queue, QueueOptions};

/// Runs clang on a source and gives its output.
pub fn clang(flags: &str, source: &str) -> Vec<u8> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, source).unwrap();
    let mut command = Command::new(heddle_compiler::clang_path().unwrap());
    let output = command.args(flags.split_whitespace()).arg(file.path()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

pub fn opencl(text: &str) -> LoadedProgram {
    let source = Source { name: "test.cl", text: text.as_bytes(), headers: &[] };
    let options = Options::parse("-cl-std=CL3.0", Stage::Build).unwrap();
    load(heddle_compiler::compile(&source, &options).unwrap_or_else(|log| panic!("{log}")).unit)
}

/// The source has no headers but clang's declarations of the `__nv_` functions.
pub fn cuda(text: &str) -> LoadedProgram {
    let flags = "-x cuda -nocudainc -nocudalib --cuda-device-only -O1 -c -emit-llvm -o - \
        -D__device__=__attribute__((device)) -include __clang_cuda_libdevice_declares.h";
    let (bitcode, settings) = (clang(flags, text), Settings::default());
    load(Unit { language: Language::Cuda, kind: UnitKind::Executable, settings, bitcode })
}

fn load(unit: Unit) -> LoadedProgram {
    let built = heddle_compiler::Program::build(unit).unwrap_or_else(|log| panic!("{log}"));
    LoadedProgram::new(built).unwrap()
}

pub fn run<T>(program: &LoadedProgram, kernel: &str, launch: Launch, buffers: &mut [&mut [T]]) {
    let kernel = program.kernel_named(kernel).unwrap();
    let mut arguments = kernel.arguments();
    for (index, buffer) in buffers.iter_mut().enumerate() {
        arguments.set(index, &buffer.as_mut_ptr().expose_provenance().to_ne_bytes());
    }
    // SAFETY: the tests' kernels stay within their buffers, which outlive the wait.
    let work = unsafe { kernel.launch(launch, &arguments) }.unwrap();
    Queue::new(QueueOptions::default()).submit(work, &[]).wait().unwrap();
}

/// Runs tests of this program in a process of their own, and gives what they printed.
pub fn in_child(filter: &str, variable: &str, value: &str) -> String {
    let mut command = Command::new(std::env::current_exe().unwrap());
    // Left alone, as in this process, brief launches never reach tuned code.
    command.env("HEDDLE_TIER", "tuned");
    let output = command.args([filter, "--nocapture"]).env(variable, value).output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout).into_owned();
    assert!(output.status.success(), "{printed}{}", String::from_utf8_lossy(&output.stderr));
    assert!(!printed.contains("running 0 tests"));
    printed
}
