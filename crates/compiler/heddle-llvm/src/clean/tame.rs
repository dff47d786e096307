//! Takes away the licences that hold for one CPU thread but not for a kernel.

use heddle_ir::image::ImageOp;

use crate::primitive::Known;
use crate::raw::{AttributeSite, Builder, FUNCTION, ModuleRef, Opcode, Value};

/// The setting in which a kernel remembers its `restrict` parameters.
const RESTRICT: &str = "heddle-restrict";
/// LLVM's `memory(read)`, with two bits for each of the kinds of memory that it tells apart.
const ONLY_READS: u64 = 0b0101_0101_0101;

pub fn tame(module: ModuleRef) {
    let builder = Builder::new(module);
    for function in module.functions() {
        if let Some(primitive) = Known::of(function).filter(|_| !function.is_intrinsic()) {
            describe(function, primitive);
        }
        function.remove_attribute(FUNCTION, "optnone");
        if !function.is_intrinsic() {
            allow_undefined(function, function.params().len());
        }
        for instruction in function.instructions() {
            match instruction.opcode() {
                Some(Opcode::LLVMCall) => allow_undefined(instruction, instruction.args().len()),
                Some(Opcode::LLVMUDiv | Opcode::LLVMSDiv | Opcode::LLVMURem | Opcode::LLVMSRem) => {
                    make_total(&builder, instruction);
                }
                _ => {}
            }
        }
    }
}

/// Tells LLVM what a primitive does, whatever its declaration said.
fn describe(function: Value, primitive: Known) {
    if primitive.is_pure() {
        function.add_number_attribute(FUNCTION, "memory", 0);
        function.add_attribute(FUNCTION, "nounwind");
        function.add_attribute(FUNCTION, "willreturn");
        // A call to SLEEF is often the rare path, and an image may not exist on another.
        if !matches!(primitive, Known::Math | Known::Image(_)) {
            function.add_attribute(FUNCTION, "speculatable");
        }
    } else if let Known::Image(ImageOp::Read { .. }) = primitive {
        function.add_number_attribute(FUNCTION, "memory", ONLY_READS);
        function.add_attribute(FUNCTION, "nounwind");
        function.add_attribute(FUNCTION, "willreturn");
    }
    for holder in function.calls().into_iter().chain([function]) {
        if primitive.meets() {
            holder.add_attribute(FUNCTION, "convergent");
            holder.remove_attribute(FUNCTION, "memory");
        } else {
            holder.remove_attribute(FUNCTION, "convergent");
        }
    }
}

/// Kernels pass values that only some work-items have set, as to a shuffle from lane 0. With
/// `noundef`, LLVM would delete the path that the others take.
fn allow_undefined(holder: Value, param_count: usize) {
    for place in (0..param_count).map(AttributeSite::param).chain([AttributeSite::RESULT]) {
        holder.remove_attribute(place, "noundef");
    }
}

/// Dividing by zero gives an unspecified value in a kernel, but lets LLVM delete code.
fn make_total(builder: &Builder, division: Value) {
    let divisor = division.operand(1);
    if divisor.as_int().is_none_or(|bits| bits == 0) {
        builder.insert_before(division);
        division.set_operand(1, builder.apply("llvm.umax", &[divisor, divisor.ty().int(1)]));
    }
}

/// With `noalias`, LLVM would forward a load across a barrier.
pub fn forget_restrict(function: Value) {
    let kept: Vec<String> = restrict_params(function).iter().map(usize::to_string).collect();
    function.set(RESTRICT, &kept.join(","));
    for index in 0..function.params().len() {
        function.remove_attribute(AttributeSite::param(index), "noalias");
    }
}

/// The indices of the parameters that were declared `restrict`.
pub fn restrict_params(function: Value) -> Vec<usize> {
    match function.setting(RESTRICT) {
        Some(kept) => kept.split(',').filter_map(|index| index.parse().ok()).collect(),
        None => (0..function.params().len())
            .filter(|&index| function.has_attribute(AttributeSite::param(index), "noalias"))
            .collect(),
    }
}
