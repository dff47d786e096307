//! Finds the blocks that all work-items of a group reach together, or not at all.
//!
//! A work-item that takes a divergent branch from which no barrier can be reached is a *stray*. It
//! is on its way to return, so barriers do not wait for it, and it does not count.

use heddle_ir::graph::reach;
use heddle_ir::{Block, EntitySet, Function, Terminator};

use super::{Analyzed, Lanes, Scope};

/// A normalized function as the work-items see it that go on to a barrier.
pub struct WithoutStrays {
    /// Has the same blocks and values, but jumps where strays branch off.
    pub function: Function,
    /// Each block at which strays branch off, and the block that they go to.
    pub departures: Vec<(Block, Block)>,
    strayed: EntitySet<Block>,
}

impl WithoutStrays {
    pub fn new(function: &Function, scope: Scope) -> WithoutStrays {
        let code = Analyzed::new(function, scope);
        let graph = &code.structure.graph;
        let has_barrier =
            |&block: &Block| function[block].insts.iter().any(|&i| function[i].op.is_barrier());
        let leads_to_barrier = reach(code.blocks().filter(has_barrier), |block| {
            graph.predecessors(block).iter().copied()
        });
        let mut pruned = function.clone();
        let mut departures = Vec::new();
        for block in code.blocks().filter(|&block| code.divergent_condition(block).is_some()) {
            let edges = function[block].terminator.edges();
            let [first, second] =
                [0, 1].map(|index| leads_to_barrier.contains(edges[index].target));
            if first != second {
                pruned[block].terminator = Terminator::Jump(edges[usize::from(second)].clone());
                departures.push((block, edges[usize::from(first)].target));
            }
        }
        let strayed = reach(departures.iter().map(|&(_, to)| to), |block| {
            graph.successors(block).iter().copied()
        });
        WithoutStrays { function: pruned, departures, strayed }
    }

    /// `code` is the analysis of `self.function`.
    pub fn together(&self, code: &Analyzed) -> EntitySet<Block> {
        let mut together = EntitySet::new();
        together.extend(code.blocks().filter(|&block| {
            code.uniformity.lanes(block) == Lanes::ALL && !self.strayed.contains(block)
        }));
        together
    }
}
