//! The three levels of x86-64.

use heddle_spmd::{Level, Vendor};

use super::instructions::{Instructions, Permutes};
use crate::raw::{Architecture, Builder, Value};

pub const SSE2: Instructions = Instructions {
    level: Level::Sse2,
    architecture: Architecture::X86_64,
    generic: "x86-64",
    required: "sse2",
    // Without AVX, 16 bytes are atomic only by `cmpxchg16b`. A slow gather still beats the branch
    // for each lane that LLVM would make of it.
    assumed: "+cx16,+fast-gather",
    may_use: |_| true,
    typical: &[(Vendor::Intel, "nehalem"), (Vendor::Amd, "btver2")],
    models: "x86-64 x86-64-v2 core2 nehalem westmere sandybridge ivybridge silvermont goldmont \
             tremont btver2 bdver1 bdver2 bdver3",
    math_variants: &[(128, "sse2")],
    estimate_reciprocal_root: None,
    scale: None,
    has_number_extremes: false,
    permutes: None,
};

pub const AVX2: Instructions = Instructions {
    level: Level::Avx2,
    generic: "x86-64-v3",
    required: "avx2 fma f16c bmi bmi2 lzcnt movbe",
    typical: &[(Vendor::Intel, "skylake"), (Vendor::Amd, "znver3")],
    models: "x86-64-v3 haswell broadwell skylake alderlake raptorlake meteorlake arrowlake \
             lunarlake pantherlake gracemont sierraforest bdver4 znver1 znver2 znver3",
    math_variants: &[(128, "avx2128"), (256, "avx2")],
    permutes: Some(Permutes { shapes: &[(8, 1)], look_up }),
    ..SSE2
};

pub const AVX512: Instructions = Instructions {
    level: Level::Avx512,
    generic: "x86-64-v4",
    required: "avx512f avx512bw avx512cd avx512dq avx512vl",
    typical: &[(Vendor::Intel, "icelake-server"), (Vendor::Amd, "znver4")],
    models: "x86-64-v4 skylake-avx512 cascadelake cooperlake icelake-client icelake-server \
             tigerlake rocketlake sapphirerapids emeraldrapids graniterapids znver4 znver5",
    math_variants: &[(128, "avx2128"), (256, "avx2"), (512, "avx512f")],
    estimate_reciprocal_root: Some(estimate_reciprocal_root),
    scale: Some(scale),
    permutes: Some(Permutes { shapes: &[(8, 1), (16, 2)], look_up }),
    ..SSE2
};

/// Whether LLVM's name of a model is one of AMD's.
pub fn is_amds(model: &str) -> bool {
    ["znver", "bdver", "btver"].iter().any(|family| model.starts_with(family))
}

fn every_lane(b: &Builder, vector: Value) -> Value {
    b.context.int(vector.ty().lanes().max(8)).all_ones()
}

fn estimate_reciprocal_root(b: &Builder, x: Value) -> Value {
    let name = format!("llvm.x86.avx512.rsqrt14.ps.{}", x.ty().lanes() * 32);
    b.intrinsic(&name, &[], &[x, x.ty().zero(), every_lane(b, x)])
}

fn scale(b: &Builder, [x, exponent]: [Value; 2]) -> Value {
    const CURRENT_ROUNDING: u64 = 4;
    let letter = if x.ty().scalar() == b.context.double() { 'd' } else { 's' };
    let bits = b.module.layout().bits(x.ty());
    let mut args = vec![x, exponent, x.ty().zero(), every_lane(b, x)];
    if bits == 512 {
        args.push(b.context.int(32).int(CURRENT_ROUNDING));
    }
    b.intrinsic(&format!("llvm.x86.avx512.mask.scalef.p{letter}.{bits}"), &[], &args)
}

fn look_up(b: &Builder, table: &[Value], indices: Value) -> Value {
    match (indices.ty().lanes(), table) {
        (_, &[low, high]) => {
            b.intrinsic("llvm.x86.avx512.vpermi2var.d.512", &[], &[low, indices, high])
        }
        (16, _) => b.intrinsic("llvm.x86.avx512.permvar.si.512", &[], &[table[0], indices]),
        _ => b.intrinsic("llvm.x86.avx2.permd", &[], &[table[0], indices]),
    }
}
