//! Makes an access to some components of a vector touch only those.
//!
//! For `v->x = 1` clang loads the whole vector, changes one lane and stores all of it, which would
//! undo what another work-item writes to `v->y` meanwhile. Both functions need clang's own output,
//! in which a vector that the source loads whole passes through a variable first.

use super::words::align_at;
use crate::raw::{Builder, ModuleRef, Opcode, Value};

pub fn narrow_stores(module: ModuleRef) {
    let builder = Builder::new(module);
    for store in vector_accesses(module, Opcode::LLVMStore) {
        narrow_store(&builder, store);
    }
}

/// Only a checker needs this: elsewhere the loads of unused lanes are dropped later.
pub fn narrow_loads(module: ModuleRef) {
    let builder = Builder::new(module);
    for load in vector_accesses(module, Opcode::LLVMLoad) {
        narrow_load(&builder, load);
    }
}

/// The loads or stores of vectors that other work-items may reach.
fn vector_accesses(module: ModuleRef, opcode: Opcode) -> Vec<Value> {
    let is_opencl = module.triple().starts_with("spir");
    let is_shared_vector = |access: &Value| {
        let (ty, pointer) = match opcode {
            Opcode::LLVMStore => (access.operand(0).ty(), access.operand(1)),
            _ => (access.ty(), access.operand(0)),
        };
        if !ty.is_vector() || !module.layout().bits(ty.element()).is_multiple_of(8) {
            return false;
        }
        let is_private = is_opencl && pointer.ty().address_space() == 0;
        !is_private && !pointer.base().is(Opcode::LLVMAlloca)
    };
    let instructions = module.definitions().flat_map(Value::instructions);
    instructions.filter(|found| found.is(opcode)).filter(is_shared_vector).collect()
}

pub fn only_user(value: Value) -> Option<Value> {
    let mut users = value.users();
    users.next().filter(|_| users.next().is_none())
}

/// Whether `store` puts back a changed copy of what `load` has just read.
pub fn writes_back(store: Value, load: Value) -> bool {
    use Opcode::*;
    if !load.is(LLVMLoad) || load.operand(0) != store.operand(1) || only_user(load).is_none() {
        return false;
    }
    let only_computes = |found: &Value| {
        matches!(
            found.opcode(),
            Some(LLVMInsertElement | LLVMShuffleVector | LLVMAnd | LLVMOr | LLVMShl)
        )
    };
    load.later_instructions().find(|found| !only_computes(found)) == Some(store)
}

fn narrow_store(b: &Builder, store: Value) {
    let changed = store.operand(0);
    let is_change = changed.is(Opcode::LLVMInsertElement) || changed.is(Opcode::LLVMShuffleVector);
    if !is_change || only_user(changed).is_none() {
        return;
    }
    let old = changed.operand(0);
    if old.ty() != changed.ty() || !writes_back(store, old) {
        return;
    }
    b.insert_before(store);
    let number = |lane: usize| b.context.int(32).int(lane as u64);
    let mut components = Vec::new();
    if changed.is(Opcode::LLVMInsertElement) {
        components.push((changed.operand(2), changed.operand(1)));
    } else {
        let lanes = old.ty().lanes() as usize;
        let sources = || changed.shuffle_mask().enumerate();
        if sources().any(|(lane, from)| from.is_none_or(|from| from != lane && from < lanes)) {
            return;
        }
        for (lane, from) in sources() {
            if let Some(from) = from.and_then(|from| from.checked_sub(lanes)) {
                components.push((number(lane), b.extract(changed.operand(1), number(from))));
            }
        }
    }
    for (lane, component) in components {
        let narrow = b.store(component, b.offset_in_bounds(component.ty(), store.operand(1), lane));
        take_manner(b, narrow, store, old, lane);
    }
    [store, changed, old].into_iter().for_each(Value::erase);
}

fn narrow_load(b: &Builder, load: Value) {
    let Some(choice) = only_user(load).filter(|user| user.operand(0) == load) else { return };
    let (element, pointer) = (load.ty().element(), load.operand(0));
    let number = |lane: usize| b.context.int(32).int(lane as u64);
    let component = |lane: Value| {
        let narrow = b.load(element, b.offset_in_bounds(element, pointer, lane));
        take_manner(b, narrow, load, load, lane);
        narrow
    };
    b.insert_before(load);
    let narrow = if choice.is(Opcode::LLVMExtractElement) {
        // The lane's number may be computed after the load.
        b.insert_before(choice);
        component(choice.operand(1))
    } else if choice.is(Opcode::LLVMShuffleVector) && choice.operand(1).is_undefined() {
        let lanes: Vec<Option<usize>> = choice.shuffle_mask().collect();
        if lanes == [Some(0), Some(1), Some(2)] {
            // A whole vector of three, which clang loads as four.
            let narrow = b.load(choice.ty(), pointer);
            take_manner(b, narrow, load, load, number(0));
            narrow
        } else {
            let mut vector = choice.ty().poison();
            for (to, from) in lanes.into_iter().enumerate() {
                if let Some(from) = from.filter(|&from| from < load.ty().lanes() as usize) {
                    vector = b.insert(vector, component(number(from)), number(to));
                }
            }
            vector
        }
    } else {
        return;
    };
    choice.replace_uses_with(narrow);
    [choice, load].into_iter().for_each(Value::erase);
}

/// Makes the access to a lane of `vector` as volatile and as aligned as `whole` implies.
fn take_manner(b: &Builder, narrow: Value, whole: Value, vector: Value, lane: Value) {
    let size = b.module.layout().size(vector.ty().element());
    narrow.set_align(align_at(whole.align(), size.wrapping_mul(lane.as_int().unwrap_or(1))));
    narrow.set_volatile(whole.is_volatile());
}
