//! Gives each cycle with several entries one header, which dispatches to the entry that was meant.
//!
//! What is left of the cycle may again have several entries, and gets a header within the first.
//! In a *tangle*, such as a state machine of many labels, that would nest as many loops as there
//! are labels. So a tangle becomes one loop, whose header dispatches to all of its states.

use heddle_ir::graph::{Dominators, Graph, reach};
use heddle_ir::{Block, Builder, EntitySet, Function, IntCmp, Op, SecondaryMap, Type, Value, Var};
use rustc_hash::FxHashMap;

use super::simplify::remove_unused;
use crate::edit;

/// A cycle with more side entries than this is a tangle.
const MOST_NESTED: usize = 4;

/// The blocks that close a cycle which they do not dominate.
pub fn side_entries(graph: &Graph, dominators: &Dominators) -> impl Iterator<Item = Block> {
    graph.order().iter().copied().filter(|&target| {
        graph.predecessors(target).iter().any(|&source| {
            graph.rank(target) <= graph.rank(source) && !dominators.dominates(target, source)
        })
    })
}

pub fn make_reducible(function: &mut Function) {
    let first_var = function.vars.next_key();
    edit::demote_all(function);
    loop {
        let graph = function.graph();
        let dominators = Dominators::new(&graph);
        let Some(target) = side_entries(&graph, &dominators).next() else { break };
        // The cycle lies strictly below the block that dominates its first entry.
        let above = dominators.parent(target).expect("no edge leads to the entry");
        let below = |block: &Block| *block != above && dominators.dominates(above, *block);
        let after = reach([target], |block| graph.successors(block).iter().copied().filter(below));
        let cycle = reach([target], |block| {
            graph.predecessors(block).iter().copied().filter(|&source| after.contains(source))
        });
        let sides = side_entries(&graph, &dominators).filter(|&block| cycle.contains(block));
        let entries = if sides.count() > MOST_NESTED && !has_meeting(function, &cycle) {
            states(&graph, &cycle)
        } else {
            let outside = |&source: &Block| !cycle.contains(source);
            cycle.iter().filter(|&block| graph.predecessors(block).iter().any(outside)).collect()
        };
        dispatch(function, &graph, &entries);
    }
    edit::promote(function, first_var);
    remove_unused(function);
}

/// Work-items that meet must do so on the same trip of each loop, so those loops stay apart.
fn has_meeting(function: &Function, cycle: &EntitySet<Block>) -> bool {
    let mut ops = cycle.iter().flat_map(|block| &function[block].insts).map(|&i| &function[i].op);
    ops.any(|op| op.is_barrier() || matches!(op, Op::Warp(..)))
}

/// Blocks that part a cycle into pieces, each of which is entered only there and holds no cycle.
fn states(graph: &Graph, cycle: &EntitySet<Block>) -> Vec<Block> {
    // Blocks outside the cycle have no state, nor have those that come later in the order.
    let mut state_of = SecondaryMap::<Block, Option<Block>>::new();
    let mut states = Vec::new();
    for &block in graph.order().iter().filter(|&&block| cycle.contains(block)) {
        let sources = graph.predecessors(block).iter().map(|&source| state_of[source]);
        let shared = sources.reduce(|a, b| a.filter(|_| a == b)).flatten();
        if shared.is_none() {
            states.push(block);
        }
        state_of[block] = shared.or(Some(block));
    }
    states
}

/// Sends every edge into one of the entries through a new header.
fn dispatch(function: &mut Function, graph: &Graph, entries: &[Block]) {
    let header = function.add_block();
    let meant = function.add_param(header, Type::I32);
    let mut b = Builder::new(function, header);
    // Only one entry is meant at a time, so all take their arguments from the same variables.
    let mut shared = FxHashMap::<(Type, usize), Var>::default();
    let mut arms = Vec::new();
    for (number, &entry) in (0..).zip(entries) {
        let mut counts = FxHashMap::<Type, usize>::default();
        let mut vars = Vec::new();
        for param in b.function[entry].params.clone() {
            let ty = b.ty(param);
            let count = counts.entry(ty).or_default();
            vars.push(*shared.entry((ty, *count)).or_insert_with(|| b.function.vars.push(ty)));
            *count += 1;
        }
        let number = b.int(Type::I32, number);
        for (source, index) in edit::incoming(b.function, graph, entry) {
            let args = b.function[source].terminator.edges()[index].args.clone();
            b.block = edit::split_edge(b.function, source, index);
            vars.iter().zip(args).for_each(|(&var, arg)| b.set(var, arg));
            b.jump(header, &[number]);
        }
        arms.push(Arm { number, entry, vars });
    }
    b.block = header;
    search(&mut b, meant, &arms);
}

struct Arm {
    number: Value,
    entry: Block,
    /// The variables that hold its arguments.
    vars: Vec<Var>,
}

/// Finds the arm that is meant by halving.
fn search(b: &mut Builder, meant: Value, arms: &[Arm]) {
    if let [only] = arms {
        let args: Vec<Value> = only.vars.iter().map(|&var| b.get(var)).collect();
        return b.jump(only.entry, &args);
    }
    let (low, high) = arms.split_at(arms.len() / 2);
    let sides = [(); 2].map(|()| b.function.add_block());
    let is_low = b.compare(IntCmp::ULt, meant, high[0].number);
    b.branch(is_low, sides[0], sides[1]);
    for (side, half) in sides.into_iter().zip([low, high]) {
        b.block = side;
        search(b, meant, half);
    }
}
