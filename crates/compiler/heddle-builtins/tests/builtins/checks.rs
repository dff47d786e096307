//! Runs the kernels in `checks/`, which test their own results.

use heddle_runtime::{Launch, LoadedProgram};

use crate::device;

/// `CHECK` notes the line of a false condition, and `V` hides a value from the optimizer.
const PRELUDE: &str = "
#define CHECK(...) do { if (!(__VA_ARGS__)) *failed = __LINE__; else *passed = 1; } while (0)
#define V(...) ({ volatile __typeof__(__VA_ARGS__) hidden = (__VA_ARGS__); hidden; })
#ifdef __OPENCL_C_VERSION__
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define TEST(name) kernel void name(global int *failed, global int *passed, global int *memory)
#else
#define TEST(name) extern \"C\" __attribute__((global)) void name(int *failed, int *passed, int *memory)
#endif
#line 1
";

/// Runs each kernel as one group of this size, with `memory` all zeros.
fn run_all(program: &LoadedProgram, size: [u64; 3]) {
    let mut failures = Vec::new();
    for kernel in program.compiled().kernels() {
        let (mut failed, mut passed, mut memory) = ([0], [0], vec![0; 4096]);
        let launch = Launch { local_size: Some(size), ..Launch::over(&size) };
        device::run(program, &kernel.name, launch, &mut [&mut failed, &mut passed, &mut memory]);
        if (failed, passed) != ([0], [1]) {
            failures.push(format!(
                "{} fails at line {} in a group of {size:?}",
                kernel.name, failed[0]
            ));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn opencl(source: &str, sizes: &[[u64; 3]]) {
    let program = device::opencl(&[PRELUDE, source].concat());
    sizes.iter().for_each(|&size| run_all(&program, size));
}

#[test]
fn integers() {
    opencl(include_str!("checks/integers.cl"), &[[16, 1, 1]]);
}

#[test]
fn floats() {
    opencl(include_str!("checks/floats.cl"), &[[16, 1, 1]]);
}

#[test]
fn conversions() {
    opencl(include_str!("checks/conversions.cl"), &[[16, 1, 1]]);
}

#[test]
fn memory() {
    opencl(include_str!("checks/memory.cl"), &[[24, 1, 1]]);
}

#[test]
fn groups() {
    opencl(include_str!("checks/groups.cl"), &[[64, 1, 1], [7, 3, 2]]);
}

#[test]
fn cuda_intrinsics() {
    run_all(&device::cuda(&[PRELUDE, include_str!("checks/intrinsics.cu")].concat()), [32, 1, 1]);
}
