//! Reads a normalized function as nested scopes.
//!
//! A *label* is a block that several forward edges reach, or that lies outside the loop of the
//! block that dominates it. It closes a scope around all code that can jump to it. Any other block
//! has one edge into it and simply continues that edge. In order, then, a block is: its
//! instructions, the blocks that continue its edges, the labels that `follow` it and, if it heads a
//! loop, the labels that come `after` the loop.

use std::marker::PhantomData;

use heddle_ir::graph::{Dominators, Graph, Loop, Loops};
use heddle_ir::{Block, EntitySet, Function, SecondaryMap, Value};

use super::normal_form::verify_normal_form;

pub struct Structure<'f> {
    pub graph: Graph,
    pub dominators: Dominators,
    pub loops: Loops,
    labels: EntitySet<Block>,
    follow: SecondaryMap<Block, Vec<Block>>,
    after: SecondaryMap<Block, Vec<Block>>,
    function: PhantomData<&'f Function>,
}

impl<'f> Structure<'f> {
    pub fn new(function: &'f Function) -> Structure<'f> {
        let graph = function.graph();
        let dominators = Dominators::new(&graph);
        let loops = Loops::new(&graph, &dominators);
        let mut labels = EntitySet::new();
        let mut follow = SecondaryMap::<Block, Vec<Block>>::new();
        let mut after = follow.clone();
        for &block in graph.order() {
            let Some(parent) = dominators.parent(block) else { continue };
            let left = loops.around(parent).take_while(|&l| !loops.contains(l, block)).last();
            let sources = graph.predecessors(block).iter();
            let forward = sources.filter(|&&source| graph.rank(source) < graph.rank(block));
            match left {
                Some(left) => after[loops.all[left].header].push(block),
                None if forward.count() > 1 => follow[parent].push(block),
                None => continue,
            }
            labels.insert(block);
        }
        debug_assert_eq!(verify_normal_form(function, &graph, &dominators, &loops), Ok(()));
        Structure { graph, dominators, loops, labels, follow, after, function: PhantomData }
    }

    pub fn is_label(&self, block: Block) -> bool {
        self.labels.contains(block)
    }

    pub fn is_back_edge(&self, source: Block, target: Block) -> bool {
        self.graph.rank(target) <= self.graph.rank(source)
    }

    /// The labels that close around a block, from the inside out.
    pub fn follow(&self, block: Block) -> &[Block] {
        &self.follow[block]
    }

    /// The labels that close around the loop that a block heads, from the inside out.
    pub fn after(&self, header: Block) -> &[Block] {
        &self.after[header]
    }

    /// The order in which to run the two edges of a branch that lanes take differently.
    ///
    /// The lanes on the last edge are free to jump, since none are left behind. So an edge that
    /// leaves the loop, or that only goes to wait at a label, comes first.
    pub fn edge_order(&self, block: Block) -> [usize; 2] {
        let urgency = |index: usize| {
            let target = self.graph.successors(block)[index];
            let stays = self.loops.innermost(block).is_none_or(|l| self.loops.contains(l, target));
            (stays, !self.is_label(target))
        };
        if urgency(1) < urgency(0) { [1, 0] } else { [0, 1] }
    }

    /// The instructions of the blocks that lie on every way round a loop.
    pub fn on_every_trip(&self, this: Loop, function: &Function) -> impl Iterator<Item = Value> {
        let data = &self.loops.all[this];
        let blocks = data.blocks.iter().filter(|&&b| self.dominators.dominates(b, data.latches[0]));
        blocks.flat_map(|&block| function[block].insts.iter().copied())
    }

    pub fn has_inner_loop(&self, this: Loop) -> bool {
        self.loops.all[this].blocks.iter().any(|&block| self.loops.innermost(block) != Some(this))
    }
}
