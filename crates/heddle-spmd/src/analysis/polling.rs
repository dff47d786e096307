//! Finds the loops that may wait for another work-item.
//!
//! Such a loop branches on what an atomic or volatile access reads. Two kinds that do so are known
//! to end by themselves: a loop with a counter, and one that retries a compare-and-exchange with
//! the value just seen, where some lane succeeds on every trip.

use heddle_ir::graph::{Dominators, Graph, Loop, Loops};
use heddle_ir::{BinaryOp, Block, EntitySet, Function, Op, SecondaryMap, Terminator, Value};

use super::{conjuncts, defining_blocks};

/// The headers of a normalized function's polling loops.
pub fn polling_loops(function: &Function) -> Vec<Block> {
    if !function.insts().iter().any(|&value| reads_shared_state(&function[value].op)) {
        return Vec::new();
    }
    let graph = function.graph();
    let dominators = Dominators::new(&graph);
    let loops = Loops::new(&graph, &dominators);
    let homes = defining_blocks(function, &graph);
    let cycles = loops.all.keys().map(|this| Cycle {
        function,
        graph: &graph,
        dominators: &dominators,
        loops: &loops,
        homes: &homes,
        this,
    });
    cycles.filter(Cycle::polls).map(|cycle| loops.all[cycle.this].header).collect()
}

fn reads_shared_state(op: &Op) -> bool {
    !matches!(op, Op::Store(_)) && op.access().is_some_and(|access| !access.is_plain())
}

struct Cycle<'a> {
    function: &'a Function,
    graph: &'a Graph,
    dominators: &'a Dominators,
    loops: &'a Loops,
    homes: &'a SecondaryMap<Value, Option<Block>>,
    this: Loop,
}

impl Cycle<'_> {
    fn polls(&self) -> bool {
        let blocks = &self.loops.all[self.this].blocks;
        let on_every_trip = |block: &&Block| {
            self.loops.all[self.this].latches.iter().all(|&l| self.dominators.dominates(**block, l))
        };
        let ends_by_itself = |&block: &Block| {
            let is_progress = |&value: &Value| match self.function[value].op {
                Op::Barrier => true,
                Op::CompareExchange(_) => self.is_retried(value),
                _ => false,
            };
            self.function[block].insts.iter().any(is_progress) || self.counts(block)
        };
        self.branches_on_shared_state() && !blocks.iter().filter(on_every_trip).any(ends_by_itself)
    }

    fn is_invariant(&self, value: Value) -> bool {
        let outside = |value: Value| self.homes[value].is_none_or(|home| !self.contains(home));
        super::is_expression_of(self.function, value, &outside)
    }

    /// A limit may be read anew on each trip: only a race could let another work-item change it.
    fn is_limit(&self, value: Value) -> bool {
        let inst = &self.function[self.without_casts(value)];
        match inst.op {
            Op::Load(access) if access.is_plain() && access.space != heddle_ir::Space::Private => {
                self.is_invariant(inst.args[0])
            }
            _ => self.is_invariant(value),
        }
    }

    fn contains(&self, block: Block) -> bool {
        self.loops.contains(self.this, block)
    }

    /// What the edges from within the loop pass to a parameter.
    fn sources(&self, param: Value) -> Vec<Value> {
        let Some(block) = self.homes[param] else { return Vec::new() };
        let Some(index) = self.function[block].params.iter().position(|&p| p == param) else {
            return Vec::new();
        };
        let inside = self.graph.predecessors(block).iter().filter(|&&source| self.contains(source));
        let edges = inside.flat_map(|&source| self.function[source].terminator.edges());
        edges.filter(|edge| edge.target == block).map(|edge| edge.args[index]).collect()
    }

    fn branches_on_shared_state(&self) -> bool {
        let blocks = &self.loops.all[self.this].blocks;
        let mut insts = blocks.iter().flat_map(|&block| &self.function[block].insts);
        if !insts.any(|&value| reads_shared_state(&self.function[value].op)) {
            return false;
        }
        let terminators = blocks.iter().map(|&block| &self.function[block].terminator);
        let mut pending: Vec<Value> =
            terminators.flat_map(Terminator::own_operands).copied().collect();
        let mut seen = EntitySet::new();
        while let Some(value) = pending.pop() {
            if !seen.insert(value) || !self.homes[value].is_some_and(|home| self.contains(home)) {
                continue;
            }
            let inst = &self.function[value];
            // What was read may come back through a private object.
            let is_private =
                |op: &Op| op.access().is_some_and(|a| a.space == heddle_ir::Space::Private);
            if reads_shared_state(&inst.op) || is_private(&inst.op) {
                return true;
            }
            pending.extend(inst.args.iter().copied().chain(self.sources(value)));
        }
        false
    }

    /// Whether the block leaves the loop once a counter passes a fixed limit.
    fn counts(&self, block: Block) -> bool {
        let Terminator::Branch(condition, edges) = &self.function[block].terminator else {
            return false;
        };
        let stays = edges.each_ref().map(|edge| self.contains(edge.target));
        let limits = |(condition, _): (Value, bool)| match *self.function[condition].args {
            [a, b] if matches!(self.function[condition].op, Op::IntCmp(_)) => {
                (self.is_counter(a) && self.is_limit(b)) || (self.is_counter(b) && self.is_limit(a))
            }
            _ => false,
        };
        stays[0] != stays[1]
            && conjuncts(self.function, *condition, stays[0]).into_iter().any(limits)
    }

    fn is_counter(&self, value: Value) -> bool {
        let stepped_from = |value: Value| {
            let inst = &self.function[value];
            use BinaryOp::{AShr, Add, LShr, Mul, SDiv, Sub};
            match (&inst.op, inst.args.as_slice()) {
                (Op::Binary(Add), &[a, b]) if self.is_invariant(a) => Some(b),
                (Op::Binary(Add | Sub | Mul | LShr | AShr | SDiv) | Op::Offset(_), &[a, b]) => {
                    self.is_invariant(b).then_some(a)
                }
                _ => None,
            }
        };
        let value = self.without_casts(value);
        let param = stepped_from(value).map_or(value, |from| self.without_casts(from));
        let steps = |&next: &Value| {
            stepped_from(self.without_casts(next)).is_some_and(|v| self.without_casts(v) == param)
        };
        self.function[self.loops.all[self.this].header].params.contains(&param)
            && self.sources(param).iter().all(steps)
    }

    fn without_casts(&self, mut value: Value) -> Value {
        while let Op::Cast(_) = self.function[value].op {
            value = self.function[value].args[0];
        }
        value
    }

    /// Whether a compare-and-exchange expects just what was last read from its address.
    fn is_retried(&self, exchange: Value) -> bool {
        let args = &self.function[exchange].args;
        let mut pending = vec![args[1]];
        let mut seen = EntitySet::new();
        while let Some(value) = pending.pop().map(|value| self.without_casts(value)) {
            let inst = &self.function[value];
            match inst.op {
                _ if !seen.insert(value) => {}
                _ if self.is_invariant(value) => return false,
                Op::Param => pending.extend(self.sources(value)),
                Op::Select => pending.extend(&inst.args[1..]),
                Op::Load(_) | Op::CompareExchange(_) if inst.args[0] == args[0] => {}
                _ => return false,
            }
        }
        true
    }
}
