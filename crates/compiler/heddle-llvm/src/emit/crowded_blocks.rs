//! Keeps the order of a block that works through more sums than there are registers, one by one.
//!
//! LLVM's scheduler interleaves their updates, so that each sum is loaded and stored for every term.
//! It moves nothing across `llvm.fake.use`, which costs no instruction.

use heddle_spmd::Abilities;

use crate::callees::calls;
use crate::raw::{Builder, ModuleRef, Opcode, Value};

/// The updates between two stops: enough for the scheduler to hide their latency.
const STRETCH: usize = 16;

pub fn keep_order(module: ModuleRef, abilities: &Abilities) {
    let builder = Builder::new(module);
    let is_update = |value: &Value| {
        calls(*value, "llvm.fma.") && module.layout().bits(value.ty()) == abilities.vector_bits
    };
    for block in module.definitions().flat_map(Value::blocks) {
        let updates: Vec<Value> = block.instructions().filter(is_update).collect();
        let sums = updates.iter().filter(|update| update.operand(2).is(Opcode::LLVMPHI)).count();
        // Where the source itself interleaves the sums, the scheduler does better.
        let in_turn = updates.windows(2).filter(|pair| pair[1].operand(2) == pair[0]).count();
        if sums <= abilities.vector_registers as usize || 2 * in_turn < updates.len() {
            continue;
        }
        for pair in updates.windows(2).skip(STRETCH - 1).step_by(STRETCH) {
            builder.insert_before(pair[1]);
            builder.intrinsic("llvm.fake.use", &[], &[pair[0]]);
        }
    }
}
