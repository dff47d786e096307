//! Keeps truncations out of masked stores, on CPUs with mask registers.
//!
//! LLVM 22 merges the two. If it then finds that the mask holds a single lane, it stores that lane
//! at its width before the truncation, over its neighbours. It can find both truncations and
//! constant masks that the IR does not show, so the data of every such store is hidden.

use crate::callees::calls;
use crate::raw::{Builder, ModuleRef, Value};

pub fn keep_from_stores(module: ModuleRef) {
    let b = Builder::new(module);
    for function in module.definitions() {
        let stores: Vec<Value> = function.instructions().filter(|&it| may_truncate(it)).collect();
        for store in stores {
            let data = store.operand(0);
            let bits = module.layout().bits(data.ty());
            let floats = match bits % 32 {
                0 => b.context.float().with_lanes(bits / 32),
                16 => b.context.half().with_lanes(bits / 16),
                // No instruction truncates an odd number of lanes.
                _ => continue,
            };
            b.insert_before(store);
            let hidden = b.apply("llvm.arithmetic.fence", &[b.bitcast(data, floats)]);
            store.set_operand(0, b.bitcast(hidden, data.ty()));
        }
    }
}

fn may_truncate(instruction: Value) -> bool {
    calls(instruction, "llvm.masked.store.") && {
        let (data, lane) = (instruction.operand(0), instruction.operand(0).ty().scalar());
        !data.is_constant() && lane.is_int() && lane.int_bits() < 64
    }
}
