//! Turns small copies and fills into plain accesses.
//!
//! Those vectorize, and let SROA remove an object that data only passes through.

use crate::callees::calls;
use crate::raw::{AttributeSite, Builder, DataLayout, ModuleRef, Opcode, Type, Value};

const MAX_WORDS: u64 = 64;

/// Covers `size` bytes with words of at most `widest` bytes, giving the offset and size of each.
pub fn words(size: u64, widest: u64) -> impl Iterator<Item = (u64, u64)> {
    let mut done = 0;
    std::iter::from_fn(move || {
        let bytes = widest.min(1 << (size - done).checked_ilog2()?);
        done += bytes;
        Some((done - bytes, bytes))
    })
}

/// The alignment of what lies `offset` bytes past an aligned address.
pub fn align_at(align: u32, offset: u64) -> u32 {
    1 << (offset | u64::from(align)).trailing_zeros()
}

pub fn split_small_copies(module: ModuleRef) {
    let builder = Builder::new(module);
    let intrinsics = module.functions().filter(|function| function.name().starts_with("llvm.mem"));
    for call in intrinsics.flat_map(Value::calls) {
        split(&builder, call);
    }
}

fn split(b: &Builder, call: Value) {
    let is_fill = calls(call, "llvm.memset");
    let align =
        |index| call.number_attribute(AttributeSite::param(index), "align").unwrap_or(1) as u32;
    let natural = align(0).min(align(if is_fill { 0 } else { 1 })).min(4).into();
    let widest = element_size(b.module.layout(), call).unwrap_or(natural);
    let Some(size) = call.operand(2).as_int().filter(|&size| size <= MAX_WORDS * widest) else {
        return;
    };
    b.insert_before(call);
    let access = |operand: u32, offset: u64, make: &dyn Fn(Value) -> Value| {
        let index = b.context.int(64).int(offset);
        let access = make(b.offset_in_bounds(b.context.int(8), call.operand(operand), index));
        access.set_align(align_at(align(operand as usize), offset));
        access.set_volatile(!call.operand(3).is_zero());
        access
    };
    let read = |(offset, bytes): (u64, u64)| {
        let ty = b.context.int(bytes as u32 * 8);
        let word = match is_fill {
            true => {
                b.binary_imm(Opcode::LLVMMul, b.resize(call.operand(1), ty, false), u64::MAX / 255)
            }
            false => access(1, offset, &|pointer| b.load(ty, pointer)),
        };
        (offset, word)
    };
    // All is read first, since the ranges may overlap.
    for (offset, word) in words(size, widest).map(read).collect::<Vec<_>>() {
        access(0, offset, &|pointer| b.store(word, pointer));
    }
    call.erase();
}

/// The size of the scalars in a private array that the call touches. An array stays lane by lane
/// only if all its accesses have one size.
fn element_size(layout: DataLayout, call: Value) -> Option<u64> {
    let mut objects = [0, 1].map(|index| call.operand(index).base()).into_iter();
    let object = objects.find(|object| object.is(Opcode::LLVMAlloca))?;
    // SROA gives the type of bytes to what is only ever copied.
    object.users().any(|user| user.is(Opcode::LLVMGetElementPtr)).then_some(())?;
    let inner = |ty: &Type| ty.member_count().filter(|&count| count > 0).map(|_| ty.member(0));
    let scalar = std::iter::successors(Some(object.allocated_type()), inner).last()?;
    Some(layout.size(scalar)).filter(|size| [1, 2, 4, 8].contains(size))
}
