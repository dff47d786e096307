//! Whole modules of PTX: written by hand, and written by `-ptx`.

use std::fs;

use crate::toolkit::{Folder, source, succeed};

/// Those of `cases/` that are taken through PTX text.
const CASES: &str = "atomics_all_kinds constant_and_device_symbols device_printf \
    dynamic_shared_memory indirect_calls_and_recursion partial_last_warp warp_votes_and_match";

#[test]
fn modules_check_their_own_results() {
    let folder = Folder::with(&[]);
    succeed(folder.nvcc("-o run -lcuda").arg(source("ptx/run.cpp")));
    let modules = ["addresses", "calls", "variables"].map(|it| source(&format!("ptx/{it}.ptx")));
    let mut run = folder.command(folder.path("run"));
    assert_eq!(succeed(run.env("HEDDLE_TIER", "tuned").args(modules)), "42\n");
}

#[test]
fn instructions_agree_with_the_functions_of_the_headers() {
    let folder = Folder::with(&[]);
    succeed(folder.nvcc("-arch=sm_80 -o instructions").arg(source("ptx/instructions.cu")));
    folder.run("instructions");
}

#[test]
fn cases_pass_through_ptx_text() {
    let all = fs::read_to_string(source("cases/all.cu")).unwrap();
    let is_kept = |line: &&str| {
        let case = line.strip_prefix("#include \"").and_then(|rest| rest.strip_suffix(".cu\""));
        case.is_none_or(|case| CASES.split_whitespace().any(|kept| kept == case))
    };
    let folder =
        Folder::with(&[("some.cu", &Vec::from_iter(all.lines().filter(is_kept)).join("\n"))]);
    let flags = "--through-ptx -arch=sm_80 --extended-lambda -o some some.cu -I";
    succeed(folder.nvcc(flags).arg(source("cases")));
    let names = folder.run("some");
    assert!(names.lines().count() >= CASES.split_whitespace().count());
    succeed(folder.command(folder.path("some")).args(names.lines()));
}

#[test]
fn relocatable_code_passes_through_ptx_text() {
    let folder = Folder::with(&[]);
    let sources = ["project/main.cu", "project/shapes.cu"].map(source);
    succeed(folder.nvcc("--through-ptx -rdc=true -o shapes").args(sources));
    folder.run("shapes");
}

#[test]
fn primitives_become_instructions_where_there_are_any() {
    let kernel = r#"
        __managed__ int total;
        extern "C" __global__ void __launch_bounds__(96) k(float *p) {
            float x = __shfl_down_sync(~0u, sqrtf(p[threadIdx.x]), 1);
            __syncthreads();
            assert(__ballot_sync(~0u, x > 0) & __activemask());
            total = __reduce_add_sync(~0u, int(clock() + tgammaf(x)));
        }"#;
    let folder = Folder::with(&[("k.cu", kernel)]);
    succeed(&mut folder.nvcc("-ptx -arch=sm_80 -lineinfo k.cu"));
    let text = fs::read_to_string(folder.path("k.ptx")).unwrap();
    let wanted = ".entry k(|.maxntid 96|.attribute(.managed)|%tid.x|shfl.sync|bar.sync|sqrt.rn|\
        vote.sync.ballot|activemask|redux.sync.add|%clock64|__assertfail|__nv_tgammaf|.loc";
    assert!(wanted.split('|').all(|word| text.contains(word)), "{text}");
    assert!(!text.lines().any(|line| line.starts_with(".extern") && line.contains("__heddle_")));
}
