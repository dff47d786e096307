//! AArch64 with NEON, which every such CPU has.

use heddle_spmd::{Level, Vendor};

use super::instructions::{Instructions, Permutes};
use crate::raw::Opcode::{LLVMAdd, LLVMAnd, LLVMMul};
use crate::raw::{Architecture, Builder, Value};

pub const NEON: Instructions = Instructions {
    level: Level::Neon,
    architecture: Architecture::AArch64,
    generic: "generic",
    required: "neon",
    assumed: "+neon",
    // Atomic updates in one instruction. Others, such as SVE, would make code that no plan expects.
    may_use: |feature| feature == "lse",
    typical: &[(Vendor::Arm, "neoverse-n1")],
    models: "cortex-a53 cortex-a72 cortex-a76 neoverse-n1 neoverse-n2 neoverse-v1 neoverse-v2 \
             ampere1 apple-m1 apple-m2 apple-m3 apple-m4",
    math_variants: &[(128, "advsimd")],
    estimate_reciprocal_root: None,
    scale: None,
    has_number_extremes: true,
    permutes: Some(Permutes { shapes: &[(4, 4)], look_up }),
};

/// `tbl` picks bytes, and gives zero for an index past its table.
fn look_up(b: &Builder, table: &[Value], indices: Value) -> Value {
    let bytes = b.context.int(8).vector(16);
    let within = b.binary_imm(LLVMAnd, indices, 4 * table.len() as u64 - 1);
    let first_bytes = b.binary_imm(LLVMMul, within, 0x0404_0404);
    let places = b.binary_imm(LLVMAdd, first_bytes, 0x0302_0100);
    let args = Vec::from_iter(table.iter().chain([&places]).map(|&it| b.bitcast(it, bytes)));
    let name = format!("llvm.aarch64.neon.tbl{}", table.len());
    b.bitcast(b.intrinsic(&name, &[bytes], &args), indices.ty())
}
