//! Verifies the form that `normalize` leaves, and on which the analyses of control flow rest.

use heddle_ir::graph::{Dominators, Graph, Loops};
use heddle_ir::{Block, Function, Value};

use super::defining_blocks;

/// Names the first way in which the function is not normalized.
pub fn verify_normal_form(
    function: &Function,
    graph: &Graph,
    dominators: &Dominators,
    loops: &Loops,
) -> Result<(), String> {
    let fault = |block: Block, what: &str| Err(format!("{block} of `{}` {what}", function.name));
    for data in loops.all.values() {
        if data.latches.len() != 1 || graph.successors(data.latches[0]).len() != 1 {
            return fault(data.header, "heads a loop without one latch of its own");
        }
    }
    for &block in graph.order() {
        for &target in graph.successors(block) {
            if graph.rank(target) <= graph.rank(block) && !dominators.dominates(target, block) {
                return fault(target, "is one of several entries of a cycle");
            }
            let leaves = loops.innermost(block).is_some_and(|inner| !loops.contains(inner, target));
            if leaves && graph.predecessors(target).len() > 1 {
                return fault(target, "ends a loop, and has other edges into it");
            }
        }
    }
    match use_past_a_loop(function, graph, loops) {
        Some(block) => fault(block, "uses a value that left a loop through no parameter"),
        None => Ok(()),
    }
}

/// A block that uses a value of a loop that it is not in.
pub fn use_past_a_loop(function: &Function, graph: &Graph, loops: &Loops) -> Option<Block> {
    let defined_in = defining_blocks(function, graph);
    graph.order().iter().copied().find(|&block| {
        let is_out_of_its_loop = |value: Value| {
            let inner = defined_in[value].and_then(|home| loops.innermost(home));
            inner.is_some_and(|inner| !loops.contains(inner, block))
        };
        let data = &function[block];
        let operands = data.insts.iter().flat_map(|&inst| function[inst].args.iter().copied());
        operands.chain(data.terminator.operands()).any(is_out_of_its_loop)
    })
}
