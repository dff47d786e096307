//! Finds the loops that may wait for another thread.
//!
//! Any loop may, unless it makes no observation, or the number of its trips is settled by the time
//! it starts. No shape of wait is recognized, so none can be missed.

use heddle_ir::graph::Loop;
use heddle_ir::{Block, EntitySet, Function, Op, SecondaryMap, Space, Value};

use super::{Structure, defining_blocks, observations};

/// The loops of a normalized function that may wait, inner ones first.
pub fn waiting_loops(function: &Function, structure: &Structure) -> Vec<Loop> {
    let observations = observations(function, &structure.graph);
    if observations.is_empty() {
        return Vec::new();
    }
    let defined_in = defining_blocks(function, &structure.graph);
    let may_wait = |&this: &Loop| {
        let blocks = &structure.loops.all[this].blocks;
        let mut insts = blocks.iter().flat_map(|&block| &function[block].insts);
        insts.any(|&inst| observations.contains(inst))
            && !has_settled_trips(function, structure, &defined_in, this)
    };
    structure.loops.all.keys().filter(may_wait).collect()
}

/// Whether the loop has exits, tests them all on every trip, and computes those tests from nothing
/// but its own counters and what was known before it.
fn has_settled_trips(
    function: &Function,
    structure: &Structure,
    defined_in: &SecondaryMap<Value, Option<Block>>,
    this: Loop,
) -> bool {
    let data = &structure.loops.all[this];
    let latch = data.latches[0];
    let is_inside = |block: Block| structure.loops.contains(this, block);
    let leaves = |&block: &Block| !function.successors(block).all(is_inside);
    let exiting: Vec<Block> = data.blocks.iter().copied().filter(leaves).collect();
    if exiting.is_empty() || !exiting.iter().all(|&b| structure.dominators.dominates(b, latch)) {
        return false;
    }

    let tests = exiting.iter().flat_map(|&block| function[block].terminator.own_operands());
    let mut pending: Vec<Value> = tests.copied().collect();
    let mut seen = EntitySet::new();
    while let Some(value) = pending.pop() {
        if !seen.insert(value) || !defined_in[value].is_some_and(is_inside) {
            continue;
        }
        let inst = &function[value];
        let reads_constant = matches!(inst.op, Op::Load(access) if access.is_plain() && access.space == Space::Constant);
        match function[data.header].params.iter().position(|&param| param == value) {
            Some(index) => pending.push(function[latch].terminator.edges()[0].args[index]),
            None if inst.op.is_pure() || reads_constant => pending.extend(&inst.args),
            None => return false,
        }
    }
    true
}
