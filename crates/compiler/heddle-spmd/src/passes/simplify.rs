//! Folds instructions and branches, merges equal values, and removes what is unused.
//!
//! It never threads a jump or joins two loops, so what runs together stays together.

use heddle_ir::graph::Dominators;
use heddle_ir::{
    Block, BlockData, EntitySet, Flags, Function, Op, SecondaryMap, Terminator, Value,
};
use rustc_hash::FxHashMap;

use crate::edit;

/// Another round runs only if the last one removed a branch or a parameter.
const MOST_ROUNDS: usize = 8;
/// Values that differ only in these promises are merged, and keep those that both make.
/// Neighbouring addresses then share a root, though folding rebuilt one without them.
const EXACT: Flags = Flags::NO_SIGNED_WRAP.union(Flags::NO_UNSIGNED_WRAP);

pub fn simplify(function: &mut Function) {
    edit::remove_trivial_params(function, |_| true);
    for _ in 0..MOST_ROUNDS {
        edit::rewrite(function, |builder, value| builder.fold(&builder.function[value].clone()));
        merge_equal_values(function);
        if !(fold_branches(function) | edit::remove_trivial_params(function, |_| true)) {
            break;
        }
    }
    remove_unused(function);
    merge_blocks(function);
}

fn merge_equal_values(function: &mut Function) {
    let graph = function.graph();
    let dominators = Dominators::new(&graph);
    let mut seen = FxHashMap::<_, Vec<(Block, Value)>>::default();
    let mut replacements = SecondaryMap::<Value, Option<Value>>::new();
    for &block in graph.order() {
        let mut insts = std::mem::take(&mut function[block].insts);
        insts.retain(|&value| {
            let inst = &mut function[value];
            inst.args.iter_mut().for_each(|arg| *arg = replacements[*arg].unwrap_or(*arg));
            if !inst.op.is_pure() {
                return true;
            }
            let flags = inst.flags;
            let equals = seen.entry((inst.op.clone(), inst.ty, inst.args.clone(), flags - EXACT));
            let equals = equals.or_default();
            let earlier =
                equals.iter().rev().take(8).find(|(at, _)| dominators.dominates(*at, block));
            replacements[value] = earlier.map(|&(_, equal)| equal);
            match replacements[value] {
                Some(equal) => function[equal].flags &= flags,
                None => equals.push((block, value)),
            }
            replacements[value].is_none()
        });
        function[block].insts = insts;
    }
    function.map_operands(|value| replacements[value].unwrap_or(value));
}

fn fold_branches(function: &mut Function) -> bool {
    let mut changed = false;
    for block in function.graph().order().iter().copied() {
        let Terminator::Branch(condition, edges) = &function[block].terminator else { continue };
        let taken = match function[*condition].op {
            Op::Const(holds) => usize::from(holds == 0),
            Op::Undef => 1,
            _ if edges[0] == edges[1] => 0,
            _ => continue,
        };
        function[block].terminator = Terminator::Jump(edges[taken].clone());
        changed = true;
    }
    changed
}

/// Removes unused instructions and parameters, and empties unreachable blocks.
pub fn remove_unused(function: &mut Function) {
    let graph = function.graph();
    let mut sources = SecondaryMap::<Value, Vec<Value>>::new();
    let mut pending = Vec::<Value>::new();
    for &block in graph.order() {
        let data = &function[block];
        pending.extend(data.insts.iter().filter(|&&inst| function[inst].op.has_effect()));
        pending.extend(data.terminator.own_operands());
        for edge in data.terminator.edges() {
            for (&param, &arg) in function[edge.target].params.iter().zip(&edge.args) {
                sources[param].push(arg);
            }
        }
    }
    let mut used = EntitySet::new();
    while let Some(value) = pending.pop() {
        if used.insert(value) {
            pending.extend(function[value].args.iter().chain(&sources[value]));
        }
    }
    edit::retain_params(function, &graph, |param| used.contains(param));
    for (block, data) in function.blocks.iter_mut() {
        if graph.contains(block) {
            data.insts.retain(|&inst| used.contains(inst));
        } else {
            *data = BlockData::default();
        }
    }
}

fn merge_blocks(function: &mut Function) {
    let graph = function.graph();
    for &block in graph.order() {
        while let Terminator::Jump(edge) = &function[block].terminator
            && edge.args.is_empty()
            && graph.predecessors(edge.target).len() == 1
        {
            let target = edge.target;
            let next = std::mem::take(&mut function[target]);
            function[block].insts.extend(next.insts);
            function[block].terminator = next.terminator;
        }
    }
}
