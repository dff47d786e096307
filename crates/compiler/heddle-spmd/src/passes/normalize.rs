//! Brings control flow into the form that `Structure` describes.
//!
//! Afterwards every cycle is a loop with one entry and one edge back to it. Every edge out of a
//! loop leads to a block of its own, whose parameters carry all values that leave the loop.

use heddle_ir::graph::{Dominators, Loops};
use heddle_ir::{Edge, Function, Inst, Op, SecondaryMap, Terminator, Type, Value, Var};
use rustc_hash::FxHashMap;

use super::make_reducible::{make_reducible, side_entries};
use super::simplify::{remove_unused, simplify};
use crate::analysis::{defining_blocks, use_past_a_loop};
use crate::edit;

/// What follows an edit: simplifying takes the normal form apart, so it comes first.
pub fn tidy(function: &mut Function) {
    simplify(function);
    normalize(function);
}

pub fn normalize(function: &mut Function) {
    let mut loops = find_loops(function);
    if loops.is_none() {
        make_reducible(function);
        loops = find_loops(function);
    }
    let loops = loops.expect("every cycle now has one entry");
    if !loops.all.is_empty() {
        join_latches(function, &loops);
        // Two exits of one loop may first join at the header of another, whose new parameters
        // must then leave that loop in turn.
        while close_loops(function) {}
    }
}

/// The loops, unless some cycle has several entries.
fn find_loops(function: &Function) -> Option<Loops> {
    let graph = function.graph();
    let dominators = Dominators::new(&graph);
    let is_reducible = side_entries(&graph, &dominators).next().is_none();
    is_reducible.then(|| Loops::new(&graph, &dominators))
}

fn join_latches(function: &mut Function, loops: &Loops) {
    let first_added = function.values.next_key();
    for data in loops.all.values() {
        let only_latch = function[data.latches[0]].terminator.edges().len() == 1;
        if data.latches.len() == 1 && only_latch {
            continue;
        }
        let latch = function.add_block();
        let types: Vec<Type> =
            function[data.header].params.iter().map(|&p| function[p].ty).collect();
        let params: Vec<Value> =
            types.into_iter().map(|ty| function.add_param(latch, ty)).collect();
        function[latch].terminator = Terminator::Jump(Edge::new(data.header, &params));
        for &source in &data.latches {
            let edges = function[source].terminator.edges_mut().iter_mut();
            edges.filter(|edge| edge.target == data.header).for_each(|edge| edge.target = latch);
        }
    }
    edit::remove_trivial_params(function, |param| param >= first_added);
}

/// Routes each value that outlives its loop through a parameter on every way out. Says whether
/// that made more such values.
fn close_loops(function: &mut Function) -> bool {
    let (graph, first_var) = (function.graph(), function.vars.next_key());
    let dominators = Dominators::new(&graph);
    let loops = Loops::new(&graph, &dominators);

    let mut exits = Vec::new();
    for &source in graph.order() {
        let Some(inner) = loops.innermost(source) else { continue };
        for (index, target) in function.successors(source).enumerate().collect::<Vec<_>>() {
            if !loops.contains(inner, target) {
                let outermost = loops.around(source).take_while(|&l| !loops.contains(l, target));
                let exit = edit::split_edge(function, source, index);
                exits.push((source, index, exit, outermost.last().unwrap_or(inner)));
            }
        }
    }

    let defined_in = defining_blocks(function, &graph);
    let mut vars = FxHashMap::<Value, Var>::default();
    let mut leaving = SecondaryMap::<_, Vec<Value>>::new();
    let users = graph.order().iter().map(|&block| (block, Some(block)));
    for (block, inside) in users.chain(exits.iter().map(|&(_, _, exit, _)| (exit, None))) {
        let data = &function[block];
        let operands = data.insts.iter().flat_map(|&inst| function[inst].args.iter().copied());
        for value in operands.chain(data.terminator.operands()).collect::<Vec<_>>() {
            let Some(home) = defined_in[value] else { continue };
            let Some(inner) = loops.innermost(home) else { continue };
            if !inside.is_some_and(|block| loops.contains(inner, block)) {
                vars.entry(value).or_insert_with(|| {
                    loops.around(home).for_each(|outer| leaving[outer].push(value));
                    function.vars.push(function[value].ty)
                });
            }
        }
    }

    let mut writes = Vec::new();
    for (source, index, exit, outermost) in exits {
        for &value in &leaving[outermost] {
            if defined_in[value].is_some_and(|home| dominators.dominates(home, source)) {
                function[source].terminator.edges_mut()[index].args.push(value);
                writes.push((exit, vars[&value], function.add_param(exit, function[value].ty)));
            }
        }
    }
    edit::demote(function, &vars);
    for (exit, var, param) in writes {
        let write = function.values.push(Inst::new(Op::Set(var), Type::VOID, &[param]));
        function[exit].insts.insert(0, write);
    }
    edit::promote(function, first_var);
    remove_unused(function);
    !vars.is_empty() && loops.all.len() > 1 && {
        let graph = function.graph();
        use_past_a_loop(function, &graph, &Loops::new(&graph, &Dominators::new(&graph))).is_some()
    }
}
