//! Finds where a work-item may learn what another thread has done since the last barrier.
//!
//! A program without races can only do that by an *observation*: an atomic or volatile read whose
//! result it uses, a fence, or a call that may hold one of those.

use heddle_ir::graph::{Graph, reach};
use heddle_ir::{Block, EntitySet, Flags, Function, HostFunction, Op, Ordering, Space, Value};

pub fn observations(function: &Function, graph: &Graph) -> EntitySet<Value> {
    let blocks = || graph.order().iter().map(|&block| &function[block]);
    let insts = || blocks().flat_map(|block| block.insts.iter().copied());
    let mut used = EntitySet::new();
    used.extend(insts().flat_map(|inst| function[inst].args.iter().copied()));
    used.extend(blocks().flat_map(|block| block.terminator.operands()));

    let observes = |&inst: &Value| match &function[inst].op {
        Op::Load(access) if access.is_plain() => false,
        Op::Load(access) | Op::Atomic(_, access) | Op::CompareExchange(access) => {
            access.space != Space::Private && used.contains(inst)
        }
        Op::CallHost(name) if **name == *HostFunction::WildCall.symbol() => false,
        Op::Call(_) | Op::CallHost(_) => !function[inst].flags.contains(Flags::ISOLATED),
        Op::Fence(_) | Op::Yield => true,
        _ => false,
    };
    let mut found = EntitySet::new();
    found.extend(insts().filter(observes));
    found
}

/// The observations that can put another thread's store before a later load. A fence that only
/// restrains the compiler cannot.
pub fn orderings(function: &Function, graph: &Graph) -> EntitySet<Value> {
    let (all, mut found) = (observations(function, graph), EntitySet::new());
    found.extend(all.iter().filter(|&inst| function[inst].op != Op::Fence(Ordering::Relaxed)));
    found
}

/// The instructions that may run after one of `sources`, with no barrier between.
pub fn following(
    function: &Function,
    graph: &Graph,
    sources: &EntitySet<Value>,
) -> EntitySet<Value> {
    let mut found = EntitySet::new();
    let mut scan = |block: Block, mut follows: bool| {
        for &inst in &function[block].insts {
            if follows {
                found.insert(inst);
            }
            follows = sources.contains(inst) || (follows && function[inst].op != Op::Barrier);
        }
        graph.successors(block).iter().copied().filter(move |_| follows)
    };
    let entered: Vec<Block> = graph.order().iter().flat_map(|&block| scan(block, false)).collect();
    reach(entered, |block| scan(block, true));
    found
}

pub fn is_clock(op: &Op) -> bool {
    matches!(op, Op::CallHost(name) if **name == *HostFunction::Clock.symbol())
}
