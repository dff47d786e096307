//! Moves each private object of a fixed size to the start of its function.
//!
//! Numba makes them wherever it needs one. LLVM keeps such an object out of registers, and saves
//! and restores the stack around each call of its function that it inlines.

use crate::raw::{Builder, ModuleRef, Opcode, Value};

pub fn hoist(module: ModuleRef) {
    let b = Builder::new(module);
    for function in module.definitions() {
        let Some(first) = function.instructions().next() else { continue };
        let is_late = |it: &Value| it.is(Opcode::LLVMAlloca) && it.block() != first.block();
        for late in Vec::from_iter(function.instructions().filter(is_late)) {
            let Some(count) = late.operand(0).as_int() else { continue };
            let element = late.allocated_type();
            b.insert_before(first);
            let early = b.alloca(if count == 1 { element } else { element.array(count) });
            early.set_align(late.align());
            late.replace_uses_with(early);
            late.erase();
        }
    }
}
