//! Finds masks that hold one scalar in all their lanes, and keeps them in that form.
//!
//! `instcombine` moves the negation of such a mask in between its two instructions. The code
//! generator then takes the bit through a mask register, a vector register and a comparison.

use crate::raw::Opcode::*;
use crate::raw::{Builder, ModuleRef, Value};

/// The scalar that a vector holds in all its lanes.
pub fn spread_bit(mask: Value) -> Option<Value> {
    spread_vector(mask).and_then(first_lane)
}

pub fn negate_before_spreading(module: ModuleRef) {
    let b = Builder::new(module);
    let bit = b.context.int(1);
    for function in module.definitions() {
        let masks = function.instructions().filter(|it| it.ty().scalar() == bit);
        let found: Vec<(Value, Value)> =
            masks.filter_map(|mask| Some((mask, spread_vector(mask)?))).collect();
        for (mask, vector) in found.into_iter().filter(|(_, vector)| vector.is(LLVMXor)) {
            let flips = vector.operand(1);
            let Some(scalar) = first_lane(vector.operand(0)).filter(|_| flips.is_constant()) else {
                continue;
            };
            b.insert_before(mask);
            let flip = b.extract(flips, b.context.int(32).zero());
            mask.replace_uses_with(b.splat(b.binary(LLVMXor, scalar, flip), mask.ty().lanes()));
            mask.erase();
        }
    }
}

/// The vector whose first lane a shuffle repeats.
fn spread_vector(mask: Value) -> Option<Value> {
    let repeats = || mask.shuffle_mask().all(|lane| lane.is_none_or(|lane| lane == 0));
    (mask.is(LLVMShuffleVector) && repeats()).then(|| mask.operand(0))
}

fn first_lane(vector: Value) -> Option<Value> {
    (vector.is(LLVMInsertElement) && vector.operand(2).is_zero()).then(|| vector.operand(1))
}
