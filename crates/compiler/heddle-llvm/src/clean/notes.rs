//! Puts a [`Note`] before each access, and takes away those that have nothing to tell.

use heddle_ir::Note;
use rustc_hash::FxHashSet;

use super::components::writes_back;
use crate::Error;
use crate::callees::calls;
use crate::raw::{AttributeSite, Builder, FUNCTION, ModuleRef, Opcode, Type, Value};

/// Atomic updates need no notes: LLVM leaves them as and where they are.
pub fn add(module: ModuleRef) {
    let b = Builder::new(module);
    let size_of = |ty: Type| b.context.int(64).int(module.layout().bits(ty).div_ceil(8).into());
    let is_whole = |ty: Type| ty.member_count().is_some();
    let instructions: Vec<Value> = module.definitions().flat_map(Value::instructions).collect();
    for access in instructions {
        if access.is(Opcode::LLVMLoad) {
            let note = match access.users().next() {
                // clang loads a vector before it replaces every component, as in `v.yx = w`.
                None if !access.is_volatile() => continue,
                _ if is_whole(access.ty()) => Note::WholeRead,
                _ if precedes_bit_field_write(access) => Note::NeighbourRead,
                _ => Note::Read,
            };
            add_note(&b, note, access, 0, size_of(access.ty()));
        } else if access.is(Opcode::LLVMStore) {
            let ty = access.operand(0).ty();
            let note = if is_whole(ty) { Note::WholeWrite } else { Note::Write };
            add_note(&b, note, access, 1, size_of(ty));
        } else if calls(access, "llvm.mem") {
            if !calls(access, "llvm.memset") {
                add_note(&b, Note::WholeRead, access, 1, access.operand(2));
            }
            add_note(&b, Note::WholeWrite, access, 0, access.operand(2));
        } else if let Some(callee) = access.called_function() {
            announce_image_function(&b, access, &callee.name());
        }
    }
}

/// OpenCL's functions on images all become the same primitives. A note of no bytes, which ends in
/// the function's name, keeps the types of the channels and of the image.
fn announce_image_function(b: &Builder, call: Value, mangled: &str) {
    let name = mangled.strip_prefix("_Z").unwrap_or_default();
    let name = name.trim_start_matches(|c: char| c.is_ascii_digit());
    if (name.starts_with("read_image") || name.starts_with("write_image"))
        && name.contains("ocl_image")
    {
        b.insert_before(call);
        let (nowhere, bytes) = (b.context.pointer().zero(), b.context.int(64).int(0));
        let note =
            b.call_named(&format!("{}.{name}", Note::Read.name()), nowhere.ty(), &[nowhere, bytes]);
        note.callee().add_attribute(FUNCTION, "nounwind");
    }
}

/// Recognizes `*p = *p & mask | bits`. In the source's own words the load has another column.
fn precedes_bit_field_write(load: Value) -> bool {
    let user = |value: Value, opcode| value.users().next().filter(|user| user.is(opcode));
    let cleared = user(load, Opcode::LLVMAnd).filter(|and| and.operand(1).is_constant());
    let merged = cleared.and_then(|cleared| user(cleared, Opcode::LLVMOr));
    let store = merged.and_then(|merged| merged.users().find(|user| user.is(Opcode::LLVMStore)));
    store.is_some_and(|store| {
        writes_back(store, load) && store.debug_location() == load.debug_location()
    })
}

fn add_note(b: &Builder, note: Note, access: Value, operand: u32, size: Value) {
    let pointer = access.operand(operand);
    if is_beyond_doubt(b.module, pointer, size) {
        return;
    }
    b.insert_before(access);
    let name = format!("{}.p{}", note.name(), pointer.ty().address_space());
    let call =
        b.call_named(&name, pointer.ty(), &[pointer, b.resize(size, b.context.int(64), false)]);
    call.callee().add_attribute(FUNCTION, "nounwind");
    access.set_operand(operand, call);
}

/// Lets private variables go to registers as usual, once it is plain that an access stays inside
/// one. That may bring more pointers to light, so it is repeated.
pub fn drop_needless(module: ModuleRef, simplify: &str) -> Result<(), Error> {
    let notes: Vec<Value> =
        module.functions().filter(|function| Note::named(&function.name()).is_some()).collect();
    loop {
        let mut changed = FxHashSet::default();
        for call in notes.iter().copied().flat_map(Value::calls) {
            if is_beyond_doubt(module, call.operand(0), call.operand(1)) {
                changed.insert(call.block().function());
                call.replace_uses_with(call.operand(0));
                call.erase();
            }
        }
        if changed.is_empty() {
            return Ok(());
        }
        for function in changed {
            module.run_passes(Some(function), simplify, None).map_err(Error::Internal)?;
        }
    }
}

/// Whether the bytes lie within one object that no other work-item can write.
fn is_beyond_doubt(module: ModuleRef, mut pointer: Value, size: Value) -> bool {
    let (layout, object) = (module.layout(), pointer.base());
    let Some((ty, size)) = unshared_type(object).zip(size.as_int()) else { return false };
    let mut offset = 0i64;
    while pointer != object {
        if pointer.is(Opcode::LLVMGetElementPtr) {
            let (indices, fixed) = layout.decompose(pointer);
            if !indices.is_empty() {
                return false;
            }
            offset = offset.wrapping_add(fixed);
        }
        pointer = pointer.operand(0);
    }
    (offset as u64).checked_add(size).is_some_and(|end| end <= layout.size(ty))
}

/// The type of a private variable, a constant or an argument that is passed by value.
fn unshared_type(object: Value) -> Option<Type> {
    if object.is(Opcode::LLVMAlloca) {
        return Some(object.allocated_type());
    }
    if object.is_variable() {
        return (object.is_read_only() && !object.is_declaration()).then(|| object.value_type());
    }
    let function = object.function_of_param()?;
    let index = function.params().iter().position(|&param| param == object)?;
    function.type_attribute(AttributeSite::param(index), "byval")
}
