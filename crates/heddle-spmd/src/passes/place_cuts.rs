//! Decides where regions begin.
//!
//! A cut stands at the head of a block. Barriers and polling loops demand theirs, and those alone
//! would be correct. More are added where all live work-items are known to arrive together: at a
//! join that two regions would otherwise each copy, and around a uniform branch that decides which
//! barrier comes next. That leaves uniform control flow outside the loops over gangs, gives most
//! regions one exit, and keeps the code linear in the number of barriers.

use heddle_ir::graph::{Graph, reach};
use heddle_ir::{Block, EntitySet, Function, Op, SecondaryMap, Terminator};

use crate::analysis::{Analyzed, Lanes, Scope, Structure};
use crate::edit;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cut {
    /// Work-items go on once all that are live stand at a barrier.
    Barrier,
    /// Work-items let others run, and go on in any case.
    Yield,
}

pub type Cuts = SecondaryMap<Block, Option<Cut>>;

/// Takes a normalized function and the headers of its polling loops, and removes its barriers.
pub fn place_cuts(function: &mut Function, scope: Scope, polling: &[Block]) -> Cuts {
    let mut cuts = Cuts::new();
    polling.iter().for_each(|&header| cuts[header] = Some(Cut::Yield));
    for block in function.graph().order().iter().copied() {
        while let Some(at) =
            function[block].insts.iter().rposition(|&v| function[v].op == Op::Barrier)
        {
            cuts[edit::split_after(function, block, at + 1)] = Some(Cut::Barrier);
            function[block].insts.pop();
        }
    }
    if !polling.is_empty() {
        // A barrier that the program did not ask for could wait for a work-item that polls.
        cut_shared_joins(function, &mut cuts, |_| Some(Cut::Yield));
    } else if cuts.values().any(Option::is_some) {
        let (pruned, strayed) = without_early_returns(function, scope, &cuts);
        let code = Analyzed::new(&pruned, scope);
        let mut together = EntitySet::new();
        together.extend(code.blocks().filter(|&block| {
            code.uniformity.lanes(block) == Lanes::ALL && !strayed.contains(block)
        }));
        let where_together = |block: Block| together.contains(block).then_some(Cut::Barrier);
        cut_shared_joins(function, &mut cuts, where_together);
        cut_deciding_branches(function, &code, &together, &mut cuts);
        cut_shared_joins(function, &mut cuts, where_together);
    }
    cuts
}

/// The function as seen by work-items that go on to a barrier, and the blocks that the others run.
fn without_early_returns(
    function: &Function,
    scope: Scope,
    cuts: &Cuts,
) -> (Function, EntitySet<Block>) {
    let code = Analyzed::new(function, scope);
    let graph = &code.structure.graph;
    let barriers = code.blocks().filter(|&block| cuts[block].is_some());
    let leads_to_barrier = reach(barriers, |block| graph.predecessors(block).iter().copied());
    let mut pruned = function.clone();
    let mut strays = Vec::new();
    for block in code.blocks().filter(|&block| code.divergent_condition(block).is_some()) {
        let edges = function[block].terminator.edges();
        let [first, second] = [0, 1].map(|index| leads_to_barrier.contains(edges[index].target));
        if first != second {
            pruned[block].terminator = Terminator::Jump(edges[usize::from(second)].clone());
            strays.push(edges[usize::from(first)].target);
        }
    }
    (pruned, reach(strays, |block| graph.successors(block).iter().copied()))
}

fn cut_shared_joins(function: &Function, cuts: &mut Cuts, allowed: impl Fn(Block) -> Option<Cut>) {
    let Structure { graph, loops, .. } = Structure::new(function);
    // The one region that holds each block, by the block where it begins.
    let mut owners = SecondaryMap::<Block, Option<Block>>::new();
    owners[Function::ENTRY] = Some(Function::ENTRY);
    for &block in &graph.order()[1..] {
        let forward =
            graph.predecessors(block).iter().filter(|&&from| graph.rank(from) < graph.rank(block));
        let mut owner =
            forward.map(|&from| owners[from]).reduce(|a, b| a.filter(|_| a == b)).flatten();
        let holds_cut = |this| loops.all[this].blocks.iter().any(|&inner| cuts[inner].is_some());
        if loops.headed_by(block).is_some_and(holds_cut) {
            owner = None;
        }
        if owner.is_none() && cuts[block].is_none() {
            cuts[block] = allowed(block);
        }
        owners[block] = cuts[block].map(|_| block).or(owner);
    }
}

/// Where the work-items in a block stop next.
#[derive(Clone, Copy, Default, PartialEq)]
enum Stop {
    /// Not yet known, as along a back edge.
    #[default]
    Unknown,
    Return,
    At(Block),
    Several,
}

fn cut_deciding_branches(
    function: &mut Function,
    code: &Analyzed,
    together: &EntitySet<Block>,
    cuts: &mut Cuts,
) {
    let graph: &Graph = &code.structure.graph;
    let mut stops = SecondaryMap::<Block, Stop>::new();
    for block in code.blocks().rev() {
        let ahead =
            graph.successors(block).iter().map(|&to| cuts[to].map_or(stops[to], |_| Stop::At(to)));
        stops[block] = match ahead.collect::<Vec<_>>()[..] {
            [] => Stop::Return,
            [only] | [Stop::Unknown, only] | [only, Stop::Unknown] => only,
            [first, second] if first == second => first,
            _ if together.contains(block) && code.divergent_condition(block).is_none() => {
                isolate_branch(function, code, block, cuts);
                Stop::At(block)
            }
            _ => Stop::Several,
        };
    }
}

/// Makes a block's branch a region of its own, which runs once for the group.
fn isolate_branch(function: &mut Function, code: &Analyzed, mut block: Block, cuts: &mut Cuts) {
    let insts = &function[block].insts;
    let is_uniform = |&inst: &_| code.shape(inst).is_uniform() && !function[inst].op.has_effect();
    let kept = insts.len() - insts.iter().rev().take_while(|inst| is_uniform(inst)).count();
    if kept > 0 || (cuts[block].is_none() && block != Function::ENTRY) {
        block = edit::split_after(function, block, kept);
        cuts[block] = Some(Cut::Barrier);
    }
    for (index, target) in function.successors(block).enumerate().collect::<Vec<_>>() {
        if cuts[target].is_none() {
            cuts[edit::split_edge(function, block, index)] = Some(Cut::Barrier);
        }
    }
}
