//! Moves between SSA values and variables.
//!
//! A pass that would break dominance demotes the values concerned to variables, edits the graph
//! as it likes, and promotes them again.

use heddle_ir::graph::Graph;
use heddle_ir::{Block, Function, Inst, Op, SecondaryMap, Type, Value, Var};
use rustc_hash::{FxHashMap, FxHashSet};

/// Makes each listed value pass through its variable: it is set where it is defined, and read
/// again wherever another block uses it.
pub fn demote(function: &mut Function, vars: &FxHashMap<Value, Var>) {
    for block in function.graph().order().iter().copied() {
        let insts = std::mem::take(&mut function[block].insts);
        let mut terminator = std::mem::take(&mut function[block].terminator);
        let mut at_hand = FxHashSet::default();
        let define = |function: &mut Function, at_hand: &mut FxHashSet<Value>, value: Value| {
            if let Some(&var) = vars.get(&value) {
                function.append(block, Inst::new(Op::Set(var), Type::VOID, &[value]));
                at_hand.insert(value);
            }
        };
        let read = |function: &mut Function, at_hand: &FxHashSet<Value>, value: Value| {
            let var = vars.get(&value).filter(|_| !at_hand.contains(&value));
            var.map_or(value, |&var| {
                function.append(block, Inst::new(Op::Get(var), function.vars[var], &[]))
            })
        };
        for param in function[block].params.clone() {
            define(function, &mut at_hand, param);
        }
        for inst in insts {
            for index in 0..function[inst].args.len() {
                function[inst].args[index] = read(function, &at_hand, function[inst].args[index]);
            }
            function[block].insts.push(inst);
            define(function, &mut at_hand, inst);
        }
        terminator.map_operands(|value| read(function, &at_hand, value));
        function[block].terminator = terminator;
    }
}

/// Demotes every value, so that any edge may be added or moved.
pub fn demote_all(function: &mut Function) {
    let graph = function.graph();
    let blocks = graph.order().iter().map(|&block| &function[block]);
    let values = blocks.flat_map(|block| block.params.iter().chain(&block.insts).copied());
    let values: Vec<Value> = values.filter(|&value| function[value].ty != Type::VOID).collect();
    let vars =
        values.iter().map(|&value| (value, function.vars.push(function[value].ty))).collect();
    demote(function, &vars);
}

/// The variables whose value on entry to each block may be read.
pub fn live_variables(function: &Function, graph: &Graph) -> SecondaryMap<Block, Vec<Var>> {
    let mut written = FxHashSet::default();
    let mut pending = Vec::new();
    for &block in graph.order() {
        for &inst in &function[block].insts {
            match function[inst].op {
                Op::Set(var) => drop(written.insert((block, var))),
                Op::Get(var) if !written.contains(&(block, var)) => pending.push((block, var)),
                _ => {}
            }
        }
    }
    let mut live = SecondaryMap::<Block, Vec<Var>>::new();
    let mut seen = FxHashSet::default();
    while let Some((block, var)) = pending.pop() {
        if seen.insert((block, var)) {
            live[block].push(var);
            let sources = graph.predecessors(block).iter().map(|&source| (source, var));
            pending.extend(sources.filter(|key| !written.contains(key)));
        }
    }
    live
}

/// Removes those of the candidate parameters that only ever receive one value.
pub fn remove_trivial_params(function: &mut Function, candidate: impl Fn(Value) -> bool) -> bool {
    let graph = function.graph();
    let mut replacements = SecondaryMap::<Value, Option<Value>>::new();
    let resolve = |replacements: &SecondaryMap<Value, Option<Value>>, value: Value| {
        std::iter::successors(Some(value), |&value| replacements[value]).last().unwrap_or(value)
    };
    let (mut changed, mut any) = (true, false);
    while std::mem::take(&mut changed) {
        for &block in &graph.order()[1..] {
            let edges = super::incoming(function, &graph, block);
            for (index, &param) in function[block].params.iter().enumerate() {
                if replacements[param].is_some() || !candidate(param) {
                    continue;
                }
                let mut values = (edges.iter())
                    .map(|&(source, edge)| function[source].terminator.edges()[edge].args[index])
                    .map(|value| resolve(&replacements, value))
                    .filter(|&value| value != param);
                if let Some(first) = values.next()
                    && values.all(|value| value == first)
                {
                    replacements[param] = Some(first);
                    (changed, any) = (true, true);
                }
            }
        }
    }
    if any {
        retain_params(function, &graph, |param| replacements[param].is_none());
        function.map_operands(|value| resolve(&replacements, value));
    }
    any
}

/// Drops the parameters that `keep` rejects, and what is passed to them. The entry keeps all.
pub fn retain_params(function: &mut Function, graph: &Graph, keep: impl Fn(Value) -> bool) {
    for &block in graph.order() {
        let mut terminator = std::mem::take(&mut function[block].terminator);
        for edge in terminator.edges_mut() {
            let mut params = function[edge.target].params.iter();
            edge.args.retain(|_| params.next().is_some_and(|&param| keep(param)));
        }
        function[block].terminator = terminator;
    }
    for &block in &graph.order()[1..] {
        function[block].params.retain(|&param| keep(param));
    }
}
