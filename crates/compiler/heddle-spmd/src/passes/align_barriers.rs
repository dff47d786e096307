//! Turns unaligned barriers into plain ones, if all work-items provably reach each together.
//!
//! Otherwise work-items may wait for each other at different barriers, or on different trips of a
//! loop, and later passes assume nothing about where the others are.

use heddle_ir::{Function, Inst, Op, Type, Value};

use crate::analysis::{Analyzed, Scope, WithoutStrays};

/// Takes and leaves a normalized function, whose counted barriers are gone.
pub fn align_barriers(function: &mut Function, scope: Scope) {
    let is_unaligned = |inst: &Value| matches!(function[*inst].op, Op::NumberedBarrier(_));
    let unaligned: Vec<Value> = function.insts().into_iter().filter(is_unaligned).collect();
    if unaligned.is_empty() {
        return;
    }
    // The proof is by induction: each barrier may count on those before it being aligned.
    let mut aligned = function.clone();
    for &inst in &unaligned {
        let location = function[inst].location;
        aligned[inst] = Inst { location, ..Inst::new(Op::Barrier, Type::VOID, &[]) };
    }
    let pruned = WithoutStrays::new(&aligned, scope);
    let code = Analyzed::new(&pruned.function, scope);
    let together = pruned.together(&code);
    let mut others = code.blocks().filter(|&block| !together.contains(block));
    if others.all(|block| aligned[block].insts.iter().all(|inst| !is_unaligned(inst))) {
        *function = aligned;
    }
}
