//! Finds the values of a region that may differ between work-items, by disjoint paths.
//!
//! A block is a *join* of a divergent branch if paths that share no block lead to it from the two
//! edges. Its parameters then vary. A path that goes round a loop may leave it by any exit, on a
//! later trip. Only the arithmetic of strides is shared with `Uniformity`.

use heddle_ir::graph::{Dominators, Graph, Loops, reach};
use heddle_ir::{
    Block, EntityRef, EntitySet, Function, Op, SecondaryMap, Space, Terminator, Value,
};

use crate::analysis::{Scope, Shape, orderings};

pub struct Divergence<'f> {
    function: &'f Function,
    graph: Graph,
    loops: Loops,
    /// Absent while nothing but constants and undefined values is known to reach a value.
    shapes: SecondaryMap<Value, Option<Shape>>,
    /// The blocks that work-items may reach while others have left by another exit.
    split: EntitySet<Block>,
}

impl<'f> Divergence<'f> {
    pub fn new(
        function: &'f Function,
        scope: Scope,
        varying: impl Iterator<Item = Value>,
    ) -> Divergence<'f> {
        let graph = function.graph();
        let loops = Loops::new(&graph, &Dominators::new(&graph));
        let mut found = Divergence {
            function,
            graph,
            loops,
            shapes: SecondaryMap::new(),
            split: EntitySet::new(),
        };
        varying.for_each(|param| found.shapes[param] = Some(scope.varying()));
        let (ordered, mut divergent) = (found.ordered_loads(), EntitySet::new());
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for block in found.graph.order().to_vec() {
                for &value in &function[block].insts {
                    let shape = match ordered.contains(value) {
                        true => scope.varying(),
                        false => {
                            Shape::of(function, &function[value], scope, |arg| found.shape(arg))
                        }
                    };
                    changed |= found.widen(value, shape);
                }
                for edge in function[block].terminator.edges() {
                    for (&param, &arg) in function[edge.target].params.iter().zip(&edge.args) {
                        changed |=
                            function[arg].op != Op::Undef && found.widen(param, found.shape(arg));
                    }
                }
                if let Terminator::Branch(condition, _) = function[block].terminator
                    && !found.is_uniform(condition)
                    && divergent.insert(block)
                {
                    found.diverge_at(block, scope);
                    changed = true;
                }
            }
        }
        found
    }

    pub fn is_uniform(&self, value: Value) -> bool {
        self.shape(value).is_uniform()
    }

    /// Whether some work-items may take an exit while others take another.
    pub fn splits_before(&self, exit: Block) -> bool {
        self.split.contains(exit)
    }

    fn shape(&self, value: Value) -> Shape {
        self.shapes[value].unwrap_or(Shape::UNIFORM)
    }

    fn widen(&mut self, value: Value, shape: Shape) -> bool {
        let wider = Some(self.shapes[value].map_or(shape, |known| known.join(shape)));
        std::mem::replace(&mut self.shapes[value], wider) != wider
    }

    /// The loads that may come after another work-item's store, ordered by an observation.
    fn ordered_loads(&self) -> EntitySet<Value> {
        let (function, observations) = (self.function, orderings(self.function, &self.graph));
        let observes = |inst: &&Value| observations.contains(**inst);
        let observing =
            self.graph.order().iter().filter(|&&b| function[b].insts.iter().any(|i| observes(&i)));
        let later =
            reach(observing.flat_map(|&b| function.successors(b)), |b| function.successors(b));
        let mut loads = EntitySet::new();
        for &block in self.graph.order() {
            let insts = function[block].insts.iter();
            let after = insts.skip_while(|inst| !later.contains(block) && !observes(inst));
            loads.extend(after.copied().filter(
                |&inst| matches!(function[inst].op, Op::Load(access) if access.space != Space::Constant),
            ));
        }
        loads
    }

    fn diverge_at(&mut self, branch: Block, scope: Scope) {
        let end = Block::new(self.function.blocks.len());
        let paths = Graph::new(end.index() + 1, branch, |block| match block == end {
            true => Vec::new(),
            false => self.onward(branch, block, end),
        });
        let dominators = Dominators::new(&paths);
        let is_join = |&block: &Block| {
            dominators.parent(block) == Some(branch) && paths.predecessors(block).len() > 1
        };
        for join in paths.order().iter().copied().filter(is_join) {
            if join == end {
                self.split.extend(paths.order().iter().copied());
            } else {
                self.function[join]
                    .params
                    .iter()
                    .for_each(|&p| self.shapes[p] = Some(scope.varying()));
            }
        }
    }

    /// Where a path from `branch` goes after a block, without going back.
    fn onward(&self, branch: Block, block: Block, end: Block) -> Vec<Block> {
        let mut targets = Vec::new();
        for &target in self.graph.successors(block) {
            match self.loops.headed_by(target).filter(|&it| self.loops.contains(it, block)) {
                None => targets.push(target),
                Some(repeated) if self.loops.contains(repeated, branch) => {
                    let blocks = self.loops.all[repeated].blocks.iter();
                    let reached = blocks.flat_map(|&inside| self.graph.successors(inside));
                    targets.extend(reached.filter(|&&it| !self.loops.contains(repeated, it)));
                }
                Some(_) => {}
            }
        }
        if self.graph.successors(block).is_empty() {
            targets.push(end);
        }
        targets
    }
}
