//! Splitting blocks and edges, and replacing instructions.

use heddle_ir::graph::{Graph, LoopData};
use heddle_ir::{Block, Builder, Edge, Function, SecondaryMap, Terminator, Value};

/// Moves all but the first `kept` instructions, and the terminator, to a new block.
pub fn split_after(function: &mut Function, block: Block, kept: usize) -> Block {
    let rest = function.add_block();
    function[rest].insts = function[block].insts.split_off(kept);
    let jump = Terminator::Jump(Edge::new(rest, &[]));
    function[rest].terminator = std::mem::replace(&mut function[block].terminator, jump);
    rest
}

/// Moves the entry, with its parameters, to a new block, which it gives. The function gets fresh
/// parameters, which a new entry only passes on.
pub fn rebind_params(function: &mut Function) -> Block {
    let body = split_after(function, Function::ENTRY, 0);
    function[body].params = std::mem::take(&mut function[Function::ENTRY].params);
    let types: Vec<_> = function[body].params.iter().map(|&param| function[param].ty).collect();
    let fresh: Vec<Value> =
        types.into_iter().map(|ty| function.add_param(Function::ENTRY, ty)).collect();
    Builder::new(function, Function::ENTRY).jump(body, &fresh);
    body
}

/// Puts a new block on one of a block's edges.
pub fn split_edge(function: &mut Function, source: Block, index: usize) -> Block {
    let middle = function.add_block();
    let edge = &mut function[source].terminator.edges_mut()[index];
    let onward = std::mem::replace(edge, Edge::new(middle, &[]));
    function[middle].terminator = Terminator::Jump(onward);
    middle
}

/// Each edge into a block, as its source and its index there.
pub fn incoming(function: &Function, graph: &Graph, block: Block) -> Vec<(Block, usize)> {
    let mut sources = graph.predecessors(block).to_vec();
    sources.dedup();
    let edges_of = |source: Block| {
        let targets = function.successors(source).enumerate();
        targets.filter(move |&(_, target)| target == block).map(move |(index, _)| (source, index))
    };
    sources.into_iter().flat_map(edges_of).collect()
}

/// The edge that enters a loop and the one that repeats it, if there is just one of each.
pub fn header_edges(
    function: &Function,
    graph: &Graph,
    data: &LoopData,
) -> Option<[(Block, usize); 2]> {
    let is_inside = |&(source, _): &(Block, usize)| data.blocks.contains(&source);
    let mut edges = incoming(function, graph, data.header);
    edges.sort_by_key(is_inside);
    edges
        .try_into()
        .ok()
        .filter(|[entering, back]: &[_; 2]| !is_inside(entering) && is_inside(back))
}

/// Sends the edges that enter a loop to another header with the same parameters.
pub fn enter_instead(function: &mut Function, graph: &Graph, data: &LoopData, header: Block) {
    for (source, index) in incoming(function, graph, data.header) {
        if !data.blocks.contains(&source) {
            function[source].terminator.edges_mut()[index].target = header;
        }
    }
}

/// Offers each instruction, after those it uses, to `replace`, which may build a value to stand
/// for it. The builder folds and is placed before the instruction; `replace` may add blocks and
/// go on in another. Returns whether anything was replaced.
pub fn rewrite(
    function: &mut Function,
    mut replace: impl FnMut(&mut Builder, Value) -> Option<Value>,
) -> bool {
    let mut replacements = SecondaryMap::<Value, Option<Value>>::new();
    let mut changed = false;
    for block in function.graph().order().iter().copied() {
        let insts = std::mem::take(&mut function[block].insts);
        let terminator = std::mem::take(&mut function[block].terminator);
        let mut builder = Builder::folding(function, block);
        for value in insts {
            let inst = &mut builder.function[value];
            inst.args.iter_mut().for_each(|arg| *arg = replacements[*arg].unwrap_or(*arg));
            builder.location = inst.location;
            replacements[value] = replace(&mut builder, value);
            match replacements[value] {
                Some(_) => changed = true,
                None => builder.function[builder.block].insts.push(value),
            }
        }
        builder.terminate(terminator);
    }
    if changed {
        function.map_operands(|value| replacements[value].unwrap_or(value));
    }
    changed
}
