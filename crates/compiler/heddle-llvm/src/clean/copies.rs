//! Makes the copies that passing by value implies, and removes copies that nothing changes.

use rustc_hash::FxHashSet;

use crate::callees::{calls, is_note};
use crate::raw::{AttributeSite, Builder, ModuleRef, Opcode, Type, Value};

/// The parameters that are passed by value through a pointer, with their indices and types.
fn by_value(function: Value) -> Vec<(usize, Value, Type)> {
    let with_type = |(index, param)| {
        Some((index, param, function.type_attribute(AttributeSite::param(index), "byval")?))
    };
    function.params().into_iter().enumerate().filter_map(with_type).collect()
}

/// After this only kernels have `byval` parameters.
pub fn copy_in_callees(module: ModuleRef) {
    for function in module.definitions().filter(|function| !function.is_kernel()) {
        for (index, param, ty) in by_value(function) {
            copy(module, function, index, param, ty);
            for holder in function.calls().into_iter().chain([function]) {
                holder.remove_attribute(AttributeSite::param(index), "byval");
            }
        }
    }
}

/// All work-items share a kernel's arguments, so one that may change them needs its own.
pub fn copy_in_kernels(module: ModuleRef) {
    for kernel in module.definitions().filter(|function| function.is_kernel()) {
        for (index, param, ty) in by_value(kernel) {
            if !writers(param).is_empty() {
                copy(module, kernel, index, param, ty);
            }
        }
    }
}

fn copy(module: ModuleRef, function: Value, index: usize, param: Value, ty: Type) {
    let (builder, layout) = (Builder::new(module), module.layout());
    let Some(first) = function.instructions().next() else { return };
    builder.insert_before(first);
    let stated = function.number_attribute(AttributeSite::param(index), "align");
    let align = stated.unwrap_or(layout.align(ty).into());
    let own = builder.alloca(ty);
    own.set_align(layout.align(ty).max(align as u32));
    param.replace_uses_with(builder.pointer_cast(own, param.ty()));
    let (size, volatile) = (builder.context.int(64), builder.context.int(1).zero());
    let args = [own, param, size.int(layout.size(ty)), volatile];
    let call = builder.intrinsic("llvm.memcpy", &[own.ty(), param.ty(), size], &args);
    for pointer in 0..2 {
        call.add_number_attribute(AttributeSite::param(pointer), "align", align);
    }
}

/// Where a private object only ever holds a copy of a constant or of a kernel's argument, as a
/// table of coefficients does, reads the original instead.
pub fn read_originals(module: ModuleRef) {
    let builder = Builder::new(module);
    for function in module.definitions() {
        let objects = function.instructions().filter(|found| found.is(Opcode::LLVMAlloca));
        let mut objects: Vec<Value> = objects.collect();
        // A copy of a copy qualifies once the first is gone.
        let mut count = usize::MAX;
        while std::mem::replace(&mut count, objects.len()) > objects.len() {
            objects.retain(|&object| !read_original(&builder, function, object));
        }
    }
}

fn read_original(builder: &Builder, function: Value, object: Value) -> bool {
    let [copy] = writers(object)[..] else { return false };
    if !calls(copy, "llvm.memcpy") || !is_start_of(copy.operand(0), object) {
        return false;
    }
    let original = copy.operand(1).base();
    let size = builder.module.layout().size(object.allocated_type());
    if !is_start_of(copy.operand(1), original) || copy.operand(2).as_int() != Some(size) {
        return false;
    }
    let is_constant = original.is_variable() && original.is_read_only();
    let is_argument = by_value(function).iter().any(|&(_, param, _)| param == original);
    if is_constant {
        original.set_align(original.align().max(object.align()));
    } else if !is_argument || !writers(original).is_empty() {
        return false;
    }
    copy.erase();
    let markers: Vec<Value> = object.users().filter(|&user| calls(user, "llvm.lifetime")).collect();
    markers.into_iter().for_each(Value::erase);
    builder.insert_before(object);
    object.replace_uses_with(builder.pointer_cast(original, object.ty()));
    object.erase();
    true
}

fn is_start_of(pointer: Value, object: Value) -> bool {
    pointer == object
        || (pointer.is(Opcode::LLVMAddrSpaceCast) && is_start_of(pointer.operand(0), object))
}

/// The instructions that may write through the pointer, or let it escape.
fn writers(pointer: Value) -> Vec<Value> {
    use Opcode::*;
    let (mut found, mut pending, mut seen) = (Vec::new(), vec![pointer], FxHashSet::default());
    while let Some(pointer) = pending.pop() {
        for user in pointer.users() {
            match user.opcode() {
                Some(LLVMGetElementPtr | LLVMAddrSpaceCast | LLVMPHI | LLVMSelect) => {
                    if seen.insert(user) {
                        pending.push(user);
                    }
                }
                Some(LLVMLoad) => {}
                _ if is_note(user) => pending.push(user),
                _ if calls(user, "llvm.lifetime") => {}
                _ if calls(user, "llvm.memcpy") && user.operand(0) != pointer => {}
                _ => found.push(user),
            }
        }
    }
    found
}
