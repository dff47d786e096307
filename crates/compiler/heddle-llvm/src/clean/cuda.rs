//! Gives CUDA code a GPU's results where LLVM has others, or none.

use llvm_sys::LLVMFastMathAllowReciprocal;
use llvm_sys::LLVMIntPredicate::{LLVMIntNE, LLVMIntULT};
use llvm_sys::LLVMRealPredicate::LLVMRealUNO;

use crate::raw::Opcode::*;
use crate::raw::{Builder, FUNCTION, ModuleRef, Value};

const CONSTANT_SPACE: u32 = 4;
const TO_INTEGERS: [&str; 6] = ["fptosi.sat", "fptoui.sat", "lround", "llround", "lrint", "llrint"];

pub fn follow_gpus(module: ModuleRef) {
    guard_arithmetic(module);
    let tests = module.function("llvm.nvvm.isspacep.const").map(Value::calls).unwrap_or_default();
    tests.into_iter().for_each(|call| test_for_constant(&Builder::new(module), call));
}

/// The part that code for a GPU needs too, to keep its meaning through LLVM's optimizations.
pub fn guard_arithmetic(module: ModuleRef) {
    // An access through a null pointer must fault, and LLVM would delete it.
    module.definitions().for_each(|found| found.add_attribute(FUNCTION, "null_pointer_is_valid"));
    let b = Builder::new(module);
    for instruction in module.definitions().flat_map(Value::instructions).collect::<Vec<_>>() {
        match instruction.opcode() {
            Some(LLVMShl | LLVMLShr | LLVMAShr) => clamp_shift(&b, instruction),
            Some(LLVMFDiv) => keep_doubles_exact(&b, instruction),
            Some(LLVMTrunc) => test_whole_bool(&b, instruction),
            _ => {}
        }
    }
    for function in module.functions().filter(|found| found.is_intrinsic()).collect::<Vec<_>>() {
        let name = function.intrinsic_name();
        if TO_INTEGERS.iter().any(|known| name.strip_prefix("llvm.") == Some(known)) {
            function.calls().into_iter().for_each(|call| convert_nan(&b, call));
        }
    }
}

fn replace(instruction: Value, by: Value) {
    instruction.replace_uses_with(by);
    instruction.erase();
}

/// A shift by the width or more moves out every bit. The guard folds away later if the count is
/// known to be smaller.
fn clamp_shift(b: &Builder, shift: Value) {
    let (ty, count) = (shift.ty(), shift.operand(1));
    let bits = u64::from(ty.scalar().int_bits());
    if count.as_int().is_some_and(|count| count < bits) {
        return;
    }
    b.insert_before(shift);
    if shift.is(LLVMAShr) {
        return shift.set_operand(1, b.apply("llvm.umin", &[count, ty.int(bits - 1)]));
    }
    let opcode = if shift.is(LLVMShl) { LLVMShl } else { LLVMLShr };
    let moved = b.binary(opcode, shift.operand(0), count);
    replace(shift, b.select(b.compare(LLVMIntULT, count, ty.int(bits)), moved, ty.zero()));
}

/// Any byte but zero is a true `bool`. clang gives such a load a range, and takes its lowest bit.
fn test_whole_bool(b: &Builder, truncation: Value) {
    let byte = truncation.operand(0);
    if truncation.ty() == b.context.int(1) && byte.is(LLVMLoad) && byte.metadata("range").is_some()
    {
        byte.remove_metadata("range");
        b.insert_before(truncation);
        replace(truncation, b.compare(LLVMIntNE, byte, byte.ty().zero()));
    }
}

/// Only single precision has a fast division.
fn keep_doubles_exact(b: &Builder, division: Value) {
    let is_fast = division.fast_math() & LLVMFastMathAllowReciprocal != 0;
    if is_fast && division.ty().scalar() == b.context.double() {
        // LLVM's C API can only add flags.
        b.insert_before(division);
        replace(division, b.binary(LLVMFDiv, division.operand(0), division.operand(1)));
    }
}

/// A NaN gives only the top bit if either type has 64 bits. A narrower integer is cut from a word,
/// and so stays zero.
fn convert_nan(b: &Builder, call: Value) {
    let (number, ty) = (call.operand(0), call.ty());
    let bits = ty.scalar().int_bits();
    if bits == 64 || bits == 32 && number.ty().scalar() == b.context.double() {
        b.insert_before(call);
        let converted = b.call(call.callee(), &[number]);
        let is_nan = b.compare_floats(LLVMRealUNO, number, number);
        replace(call, b.select(is_nan, ty.int(1 << (bits - 1)), converted));
    }
}

/// Constant memory is the program's `__constant__` variables.
fn test_for_constant(b: &Builder, call: Value) {
    b.insert_before(call);
    let size_type = b.context.int(64);
    let address = |pointer| b.cast(LLVMPtrToInt, pointer, size_type);
    let (tested, mut found) = (address(call.operand(0)), call.ty().zero());
    for variable in b.module.variables().filter(|variable| !variable.is_declaration()) {
        if variable.ty().address_space() == CONSTANT_SPACE {
            let size = size_type.int(b.module.layout().size(variable.value_type()));
            let offset = b.binary(LLVMSub, tested, address(variable));
            found = b.binary(LLVMOr, b.compare(LLVMIntULT, offset, size), found);
        }
    }
    replace(call, found);
}
