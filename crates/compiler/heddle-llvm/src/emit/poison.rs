//! Finds the values that LLVM may take for poison.
//!
//! Where a flag's promise is broken, Heddle's IR gives an unspecified value, but LLVM's gives
//! poison, which spreads even through `false & x`.

use heddle_ir::{EntitySet, Flags, Function, SecondaryMap, Value};

/// The promises that are passed on to LLVM.
const PROMISES: Flags = Flags::NO_SIGNED_WRAP
    .union(Flags::NO_UNSIGNED_WRAP)
    .union(Flags::NO_NANS)
    .union(Flags::NO_INFINITIES);

/// Each value that makes such a promise, or that is computed from one which does.
pub fn possible_poison(function: &Function) -> EntitySet<Value> {
    let mut users = SecondaryMap::<Value, Vec<Value>>::new();
    let mut pending = Vec::new();
    for &block in function.graph().order() {
        for &value in &function[block].insts {
            let inst = &function[value];
            if inst.flags.intersects(PROMISES) {
                pending.push(value);
            }
            // An access or a call uses its operands, so that their promises hold.
            if inst.op.is_pure() {
                inst.args.iter().for_each(|&arg| users[arg].push(value));
            }
        }
        for edge in function[block].terminator.edges() {
            for (&arg, &param) in edge.args.iter().zip(&function[edge.target].params) {
                users[arg].push(param);
            }
        }
    }
    let mut found = EntitySet::new();
    while let Some(value) = pending.pop() {
        if found.insert(value) {
            pending.extend(&users[value]);
        }
    }
    found
}
