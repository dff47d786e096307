//! Makes private objects of the PTX registers that one `asm` statement leaves for another.
//!
//! Until calls are inlined they are variables. Like PTX's own, they then belong to one function.

use heddle_ir::REGISTER_PREFIX;
use rustc_hash::FxHashMap;

use crate::raw::{Builder, ModuleRef, Value};

pub fn is_register(value: Value) -> bool {
    value.is_variable() && value.name().starts_with(REGISTER_PREFIX)
}

pub fn make_private(module: ModuleRef) {
    let b = Builder::new(module);
    for register in module.variables().filter(|&found| is_register(found)).collect::<Vec<_>>() {
        let mut slots = FxHashMap::default();
        for user in register.users().collect::<Vec<_>>() {
            let function = user.block().function();
            let slot = *slots.entry(function).or_insert_with(|| {
                b.insert_before(function.instructions().next().unwrap_or(user));
                let slot = b.alloca(register.value_type());
                b.store(register.value_type().zero(), slot);
                slot
            });
            let places = (0..).zip(user.operands()).filter(|&(_, operand)| operand == register);
            places.for_each(|(index, _)| user.set_operand(index, slot));
        }
        register.delete_variable();
    }
}
