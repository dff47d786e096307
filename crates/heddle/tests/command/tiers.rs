//! Quick and tuned code give the same bits, and repeated short runs reach the tuned.

use crate::{HEDDLE, LEAST_CPU, Scratch, finish};

#[test]
fn inexact_results_are_the_same_in_every_tier_and_at_every_width() {
    let scratch = Scratch::new();
    scratch.write("inexact.cl", include_str!("inexact.cl"));
    let result = |cpu: &str, target: &str, tier: &str, kernel: &str, local: u32| {
        let words = format!(
            "run inexact.cl -k {kernel} --options=-cl-std=CL3.0 --global 256 --local {local} \
             zeros:4096 --save out=out.npy"
        );
        let mut command = scratch.command(HEDDLE, &words);
        command.env("HEDDLE_CPU", cpu).env("HEDDLE_TARGET", target).env("HEDDLE_TIER", tier);
        finish(&mut command).output();
        std::fs::read(scratch.path("out.npy")).unwrap()
    };
    for cpu in ["native", LEAST_CPU] {
        let expected = result(cpu, "", "tuned", "alone", 64);
        for (tier, local) in [("quick", 64), ("quick", 1), ("tuned", 1), ("tuned", 2)] {
            assert!(result(cpu, "", tier, "alone", local) == expected, "{cpu} {tier} {local}");
        }
    }
    // Every plan runs on these instructions, each at a width of its own.
    let expected = result(LEAST_CPU, "", "quick", "together", 64);
    for target in ["scalar", "sse2-amd", "avx2-amd", "avx512-amd", "neon-arm"] {
        assert!(result(LEAST_CPU, target, "tuned", "together", 64) == expected, "{target}");
    }
}

#[test]
fn cuda_contracts_alike_in_both_tiers() {
    let source = r#"
        __global__ void k(float *out, float a, int trips) {
            float x = 1.0f + threadIdx.x / 7.0f, product = a * x, sum = 0.3f;
            for (int i = 0; i < trips; i++) sum = (product - sum) * 0.7f + x * x * (i + 0.1f);
            float y = x * 1.1f;
            if (threadIdx.x % 3) sum += y;
            out[threadIdx.x] = sum;
        }
        int main() {
            float *out;
            cudaMallocManaged(&out, 64 * sizeof(float));
            k<<<1, 64>>>(out, 0.9f, 5);
            if (cudaDeviceSynchronize()) return 1;
            for (int i = 0; i < 64; i++) printf("%a\n", out[i]);
        }"#;
    let scratch = Scratch::new();
    scratch.write("sums.cu", format!("#include <cstdio>\n{source}"));
    let [quick, tuned] = ["quick", "tuned"].map(|tier| {
        finish(scratch.command(HEDDLE, "run sums.cu").env("HEDDLE_TIER", tier)).output()
    });
    assert_eq!((quick.lines().count(), &quick), (64, &tuned));
}

#[test]
fn run_time_adds_up_across_processes() {
    let source = "kernel void k(global uint *p) {
        for (int i = 0; i < 100000; i++) *p = (*p ^ *p >> 7) * 3 + 1;
    }";
    let scratch = Scratch::new();
    scratch.write("short.cl", source);
    let run = || {
        let mut command = scratch.command(HEDDLE, "run short.cl --global 1 --local 1 zeros:1");
        finish(command.env_remove("HEDDLE_TIER").env("HEDDLE_LOG", "1"))
    };
    let first = run();
    assert!(first.err.contains("in groups of 1, quick\n"), "{first:?}");
    let tuned = (0..500).map(|_| run()).find(|ran| ran.err.contains("in groups of 1, tuned\n"));
    assert_eq!(tuned.unwrap().output(), first.output());
}

#[test]
fn an_unknown_tier_is_refused() {
    let scratch = Scratch::new();
    let mut command = scratch.command(HEDDLE, "run saxpy.cl --global 2 2 1,2 3,4");
    finish(command.env("HEDDLE_TIER", "fast")).fails_with("unknown tier 'fast'; there are quick");
}
