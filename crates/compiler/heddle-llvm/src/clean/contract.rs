//! Decides, once for all versions of a kernel, which products are fused with the sums that use them.
//!
//! CUDA leaves that to the code generator, whose choice would differ with the effort and the width.

use llvm_sys::LLVMFastMathAllowContract as CONTRACT;

use crate::raw::{Builder, ModuleRef, Opcode, Value};

pub fn fuse_products(module: ModuleRef) {
    let builder = Builder::new(module);
    for function in module.definitions() {
        let sums: Vec<Value> = function.instructions().filter(|&it| is_fusable_sum(it)).collect();
        sums.into_iter().for_each(|sum| fuse(&builder, sum));
    }
}

fn may_fuse(value: Value, opcode: Opcode) -> bool {
    value.is_instruction() && value.is(opcode) && value.fast_math() & CONTRACT != 0
}

fn is_fusable_sum(value: Value) -> bool {
    may_fuse(value, Opcode::LLVMFAdd) || may_fuse(value, Opcode::LLVMFSub)
}

fn fuse(b: &Builder, sum: Value) {
    // Fusing a product that has other uses would save nothing, and give it two values.
    let is_own_product = |&side: &u32| {
        let term = sum.operand(side);
        may_fuse(term, Opcode::LLVMFMul) && term.users().nth(1).is_none()
    };
    let Some(side) = (0..2).find(is_own_product) else { return };
    let product = sum.operand(side);
    let mut args = [product.operand(0), product.operand(1), sum.operand(1 - side)];
    b.insert_before(sum);
    if sum.is(Opcode::LLVMFSub) {
        let subtracted = if side == 0 { 2 } else { 0 };
        args[subtracted] = b.float_negate(args[subtracted]);
    }
    let fused = b.apply("llvm.fmuladd", &args);
    fused.set_fast_math(sum.fast_math() & product.fast_math());
    sum.replace_uses_with(fused);
    sum.erase();
    product.erase();
}
