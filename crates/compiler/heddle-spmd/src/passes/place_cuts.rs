//! Decides where regions begin.
//!
//! A cut stands at the head of a block. Barriers demand theirs, and those alone would be correct.
//! More are added where all live work-items are known to arrive together: at a join that two
//! regions would otherwise each copy, and around a uniform branch that decides which barrier comes
//! next. That leaves uniform control flow outside the loops over gangs, gives most regions one
//! exit, and keeps the code linear in the number of barriers. A loop that streams tiles is cut at
//! its header too, so that the group reads them in order.

use heddle_ir::graph::{Dominators, Graph, Loops, reach};
use heddle_ir::{Block, EntitySet, Function, Op, SecondaryMap, Value};

use super::normalize;
use crate::analysis::{Analyzed, Scope, WithoutStrays, streams_tiles};
use crate::edit;

#[derive(Default)]
pub struct Cuts {
    /// The blocks at which regions begin, besides the entry.
    pub at: EntitySet<Block>,
    /// The barriers or yields that demand a cut after them.
    pub causes: EntitySet<Value>,
    /// Whether all live work-items always stand at one cut, on the same trip of every loop.
    pub are_aligned: bool,
    /// The cuts that only keep the code short, and that nobody has to stop at.
    pub optional: EntitySet<Block>,
    /// The starts of the regions that run through optional cuts, for speed.
    pub direct: EntitySet<Block>,
}

/// Ends a block at each instruction that `is_cause` accepts, and cuts there.
pub fn cut_after(function: &mut Function, is_cause: impl Fn(&Op) -> bool) -> Cuts {
    let mut cuts = Cuts::default();
    for mut block in function.graph().order().iter().copied() {
        while let Some(at) = function[block].insts.iter().position(|&i| is_cause(&function[i].op)) {
            cuts.causes.insert(function[block].insts[at]);
            block = edit::split_after(function, block, at + 1);
            cuts.at.insert(block);
        }
    }
    cuts
}

/// Takes and leaves a normalized function.
pub fn place_cuts(function: &mut Function, scope: Scope) -> Cuts {
    let mut cuts = cut_after(function, Op::is_barrier);
    cuts.are_aligned = cuts.causes.iter().all(|barrier| function[barrier].op == Op::Barrier);
    if cuts.are_aligned && !cuts.at.is_empty() {
        let pruned = WithoutStrays::new(function, scope);
        let code = Analyzed::new(&pruned.function, scope);
        let mut allowed = pruned.together(&code);
        for block in beside_waits(function, &pruned.departures, &cuts.at).iter() {
            allowed.remove(block);
        }
        for (this, data) in code.structure.loops.all.iter() {
            if allowed.contains(data.header)
                && !code.structure.has_inner_loop(this)
                && streams_tiles(&code, scope, data)
            {
                cuts.at.insert(data.header);
            }
        }
        cut_shared_joins(function, &mut cuts.at, |block| allowed.contains(block));
        cut_deciding_branches(function, &code, &allowed, &mut cuts.at);
        cut_shared_joins(function, &mut cuts.at, |block| allowed.contains(block));
        normalize(function);
    }
    cuts
}

/// The blocks that a work-item may reach while another has yielded. A cut there would hold it up
/// until the other came, which may be waiting for what it does next. A stray at a warp operation
/// waits too, for lanes that a cut on their way past a barrier would hold up.
fn beside_waits(
    function: &Function,
    departures: &[(Block, Block)],
    barriers: &EntitySet<Block>,
) -> EntitySet<Block> {
    let graph = function.graph();
    let blocks_with = |is_wanted: fn(&Op) -> bool| {
        let holds = move |&b: &Block| function[b].insts.iter().any(|&i| is_wanted(&function[i].op));
        graph.order().iter().copied().filter(holds)
    };
    let waiting = blocks_with(|op| matches!(op, Op::Yield | Op::Warp(..)));
    let leads_to_wait = reach(waiting, |block| graph.predecessors(block).iter().copied());
    let strays_wait = departures.iter().filter(|&&(_, to)| leads_to_wait.contains(to));
    reach(blocks_with(|op| *op == Op::Yield).chain(strays_wait.map(|&(from, _)| from)), |block| {
        function.successors(block).filter(|&target| !barriers.contains(target))
    })
}

/// Adds a cut, where `allowed`, at each block that several regions would otherwise hold.
pub fn cut_shared_joins(
    function: &Function,
    cuts: &mut EntitySet<Block>,
    allowed: impl Fn(Block) -> bool,
) {
    let graph = function.graph();
    let loops = Loops::new(&graph, &Dominators::new(&graph));
    // The one region that holds each block, by the block where it begins.
    let mut owners = SecondaryMap::<Block, Option<Block>>::new();
    owners[Function::ENTRY] = Some(Function::ENTRY);
    for &block in &graph.order()[1..] {
        let forward =
            graph.predecessors(block).iter().filter(|&&from| graph.rank(from) < graph.rank(block));
        let mut owner =
            forward.map(|&from| owners[from]).reduce(|a, b| a.filter(|_| a == b)).flatten();
        let holds_cut = |this| loops.all[this].blocks.iter().any(|&inner| cuts.contains(inner));
        if loops.headed_by(block).is_some_and(holds_cut) {
            owner = None;
        }
        if owner.is_none() && allowed(block) {
            cuts.insert(block);
        }
        owners[block] = if cuts.contains(block) { Some(block) } else { owner };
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
    allowed: &EntitySet<Block>,
    cuts: &mut EntitySet<Block>,
) {
    let graph: &Graph = &code.structure.graph;
    let mut stops = SecondaryMap::<Block, Stop>::new();
    for block in code.blocks().rev() {
        let stop_at = |&to: &Block| if cuts.contains(to) { Stop::At(to) } else { stops[to] };
        stops[block] = match graph.successors(block).iter().map(stop_at).collect::<Vec<_>>()[..] {
            [] => Stop::Return,
            [only] | [Stop::Unknown, only] | [only, Stop::Unknown] => only,
            [first, second] if first == second => first,
            _ if allowed.contains(block) && code.divergent_condition(block).is_none() => {
                isolate_branch(function, code, block, cuts);
                Stop::At(block)
            }
            _ => Stop::Several,
        };
    }
}

/// Makes a block's branch a region of its own, which runs once for the group.
fn isolate_branch(
    function: &mut Function,
    code: &Analyzed,
    mut block: Block,
    cuts: &mut EntitySet<Block>,
) {
    let insts = &function[block].insts;
    let is_uniform = |&inst: &_| code.shape(inst).is_uniform() && !function[inst].op.has_effect();
    let kept = insts.len() - insts.iter().rev().take_while(|inst| is_uniform(inst)).count();
    if kept > 0 || (!cuts.contains(block) && block != Function::ENTRY) {
        block = edit::split_after(function, block, kept);
        cuts.insert(block);
    }
    for (index, target) in function.successors(block).enumerate().collect::<Vec<_>>() {
        if !cuts.contains(target) {
            cuts.insert(edit::split_edge(function, block, index));
        }
    }
}
