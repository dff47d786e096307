//! Turns volatile copies and fills, as of a `volatile` struct, into the accesses that a GPU makes.
//!
//! It must come before SROA, which would tear such a copy into its fields.

use heddle_ir::Access;
use llvm_sys::LLVMAtomicOrdering::LLVMAtomicOrderingSequentiallyConsistent;

use super::words::{align_at, words};
use crate::callees::calls;
use crate::raw::{AttributeSite, Builder, ModuleRef, Opcode, Value};

const MAX_WORDS: u64 = 64;

/// One end of a copy.
struct End {
    pointer: Value,
    align: u32,
    /// No other thread sees it, so it may be accessed in any way.
    is_private: bool,
}

impl End {
    fn of(call: Value, operand: u32) -> End {
        let pointer = call.operand(operand);
        let align = call.number_attribute(AttributeSite::param(operand as usize), "align");
        let is_private = pointer.base().is(Opcode::LLVMAlloca);
        End { pointer, align: align.unwrap_or(1) as u32, is_private }
    }

    fn access(&self, b: &Builder, offset: u64, make: impl FnOnce(Value) -> Value) -> Value {
        let index = b.context.int(64).int(offset);
        let access = make(b.offset_in_bounds(b.context.int(8), self.pointer, index));
        access.set_align(align_at(self.align, offset));
        access.set_volatile(!self.is_private);
        access
    }
}

pub fn expand(module: ModuleRef) {
    let builder = Builder::new(module);
    let intrinsics = module.functions().filter(|function| function.name().starts_with("llvm.mem"));
    for call in intrinsics.flat_map(Value::calls).filter(|call| !call.operand(3).is_zero()) {
        expand_one(&builder, call);
    }
}

fn expand_one(b: &Builder, call: Value) {
    let (to, from) = (End::of(call, 0), (!calls(call, "llvm.memset")).then(|| End::of(call, 1)));
    let seen_by_others = from.iter().chain([&to]).filter(|end| !end.is_private);
    let Some(align) = seen_by_others.map(|end| end.align).min() else { return };
    let widest = u64::from(align.min(Access::WIDEST_WHOLE));
    b.insert_before(call);
    let Some(size) = call.operand(2).as_int().filter(|&size| size <= MAX_WORDS * widest) else {
        // The IR's copies are never volatile. The fence tells that this one may see other threads.
        b.fence(LLVMAtomicOrderingSequentiallyConsistent, true);
        return;
    };
    let read = |(offset, bytes): (u64, u64)| {
        let word = match &from {
            Some(from) => from.access(b, offset, |at| b.load(b.context.int(bytes as u32 * 8), at)),
            None => b.splat(call.operand(1), bytes as u32),
        };
        (offset, word)
    };
    // All is read first, since the ranges may overlap.
    for (offset, word) in words(size, widest).map(read).collect::<Vec<_>>() {
        to.access(b, offset, |at| b.store(word, at));
    }
    call.erase();
}
