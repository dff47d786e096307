//! What is decided for each target, and that each target's plan runs, whatever the host is.

use heddle_spmd::Target;

use crate::{HEDDLE, LEAST_CPU, Ran, Scratch, finish};

/// For each kernel of `decisions.cl`: its width, its interleave, and `g` if it gathers.
const DECISIONS: &str = "
                  stream  bytes  chain  pick   pick_and_work  pairs
    scalar        1x1     1x1    1x1    1x1    1x1            1x1
    sse2-intel    4x4     16x4   4x8    1x8    4x8g           4x4
    sse2-amd      4x4     16x4   4x8    1x8    4x8g           4x4
    avx2-intel    8x4     32x4   8x8    8x4g   8x4g           8x4
    avx2-amd      8x4     32x4   8x8    1x8    8x4g           8x4
    avx512-intel  16x8    64x8   16x16  16x4g  16x8g          16x4
    avx512-amd    16x8    64x8   16x16  1x8    16x8g          16x4
    neon-arm      4x8     16x8   4x16   1x8    4x8g           4x4
";

/// Runs the command with `HEDDLE_CPU` and `HEDDLE_TARGET`, which count as unset if empty.
fn heddle_as(scratch: &Scratch, [cpu, target]: [&str; 2], words: &str) -> Ran {
    finish(scratch.command(HEDDLE, words).env("HEDDLE_CPU", cpu).env("HEDDLE_TARGET", target))
}

/// The kernel's name and the cell of `DECISIONS` that its report amounts to.
fn decision(report: &str) -> (&str, String) {
    let word_after = |label: &str| {
        let rest = report.split_once(label).unwrap().1;
        rest.split([',', '\n']).next().unwrap()
    };
    let gathers =
        if report.contains(" gather: ") && !report.contains("width 1,") { "g" } else { "" };
    let cell = format!("{}x{}{gathers}", word_after("width "), word_after("interleave "));
    (report.split_once(" on ").unwrap().0, cell)
}

#[test]
fn each_target_gets_its_own_decisions() {
    let scratch = Scratch::new();
    scratch.write("decisions.cl", include_str!("decisions.cl"));
    let rows: Vec<Vec<&str>> =
        DECISIONS.trim().lines().map(|line| line.split_whitespace().collect()).collect();
    for target in Target::ALL {
        let row = rows.iter().find(|row| row[0] == target.to_string()).unwrap();
        let expected: Vec<_> =
            rows[0].iter().zip(&row[1..]).map(|(&name, &cell)| (name, cell.to_owned())).collect();
        let text = scratch.heddle(&format!("explain decisions.cl --cpu {target}")).output();
        let text = format!("\n{text}");
        let found: Vec<_> = text.split("\nkernel ").skip(1).map(decision).collect();
        assert_eq!(found, expected, "{text}");
    }
}

#[test]
fn code_is_listed_for_any_cpu() {
    let scratch = Scratch::new();
    let widest_register = |variables, flags: &str| {
        let words = format!("explain saxpy.cl --emit asm {flags}");
        let listing = heddle_as(&scratch, variables, &words).output();
        ["zmm", "ymm", "xmm"].into_iter().find(|name| listing.contains(name)).unwrap()
    };
    assert_eq!(widest_register(["", ""], "--cpu sse2-amd"), "xmm");
    assert_eq!(widest_register(["", ""], "--cpu avx2-intel"), "ymm");
    assert_eq!(widest_register(["sse2", "scalar"], "--cpu avx512-amd"), "zmm");
    assert_eq!(widest_register(["avx512", ""], ""), "zmm");
    assert_eq!(widest_register(["avx512", "avx2-amd"], ""), "ymm");
    assert_eq!(widest_register(["sse2", "avx512-intel"], ""), "xmm");
}

#[test]
fn a_matrix_product_fuses_whole_registers_on_arm() {
    let scratch = Scratch::new();
    scratch.write("matmul.cl", include_str!("../../../../examples/matmul.cl"));
    let listing = scratch.heddle("explain matmul.cl --local 16,16 --cpu neon --emit asm").output();
    let products = listing.lines().filter(|line| line.contains("fmla") && line.contains(".4s"));
    assert!(products.count() >= 8, "{listing}");
}

#[test]
fn each_targets_plan_runs_on_this_host_and_on_the_least_cpu() {
    let source = "kernel void mix(global int *data) {
        local int tile[64];
        int id = get_local_id(0), sum = 0;
        tile[id] = data[id] * data[id];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int trip = 0; trip < id % 5; trip++) sum += tile[(id * id + trip) % 64];
        if (id != 7) data[id] = sum;
    }";
    let sum = |id: i32| (0..id % 5).map(|trip| ((id * id + trip) % 64).pow(2)).sum();
    let expected: Vec<i32> = (0..64).map(|id| if id == 7 { 7 } else { sum(id) }).collect();
    let scratch = Scratch::new();
    scratch.write("mix.cl", source);
    let words = "run mix.cl --global 64 --local 64 range:64";
    for target in Target::ALL.map(|target| target.to_string()) {
        for cpu in ["native", LEAST_CPU] {
            let out = heddle_as(&scratch, [cpu, &target], words).output();
            assert_eq!(out, format!("data = {expected:?}\n"), "{target} on {cpu}");
        }
    }
    let info = heddle_as(&scratch, [LEAST_CPU, "avx512-amd"], "info").output();
    let expected = format!("{LEAST_CPU} (planned for avx512-amd), with vectors of 512");
    assert!(info.contains(&expected), "{info}");
}

#[test]
fn wrong_names_are_refused() {
    let scratch = Scratch::new();
    let run = "run saxpy.cl --global 2 2 1,2 3,4";
    scratch.heddle("explain saxpy.cl --cpu avx2-via").fails_with("unknown CPU 'avx2-via'");
    heddle_as(&scratch, ["z80", ""], run).fails_with("HEDDLE_CPU: unknown CPU 'z80'");
    heddle_as(&scratch, ["", "avx2"], run).fails_with("unknown target 'avx2'; there are scalar, ");
}
