//! Finds the warp operations at which some of the lanes that they wait for may be missing.
//!
//! Vector code runs an operation with the lanes that are on. That is right if each other lane that
//! it names returns without meeting it. A lane could instead come later: from another branch, on
//! another trip of a loop, or after it has yielded without the others.

use heddle_ir::graph::{Loop, reach};
use heddle_ir::{Block, EntitySet, Function, Meeting, Op, SecondaryMap, Value, WarpOp};

use super::{Analyzed, Lanes, Scope, Structure, defining_blocks, following};

/// The warp operations of a normalized function at which a lane may be missing.
pub fn uncertain_meetings(function: &Function, warp_size: u32) -> EntitySet<Value> {
    let waits = |inst: &Value| waits_for_lanes(&function[*inst].op);
    let mut uncertain = EntitySet::new();
    if !function.insts().iter().any(waits) {
        return uncertain;
    }
    let code = Analyzed::new(function, Scope::gang([warp_size, 1, 1]));
    let has_unaligned_barriers =
        code.insts().any(|inst| matches!(function[inst].op, Op::NumberedBarrier(_)));
    if has_unaligned_barriers {
        // Lanes that pass different barriers run in different regions from then on.
        uncertain.extend(code.insts().filter(waits));
        return uncertain;
    }

    let defined_in = defining_blocks(function, &code.structure.graph);
    let mut search = Search { code: &code, defined_in, found: uncertain };
    search.at_branches();
    search.at_loop_exits();

    // Lanes may yield at those operations as well, and then be missed at any that follows.
    let mut pauses = search.found.clone();
    for block in code.blocks() {
        let yields = function[block].insts.iter().copied().filter(|&i| function[i].op == Op::Yield);
        pauses.extend(yields.filter(|_| !resumes_together(&code, block)));
    }
    search.found.extend(following(function, &code.structure.graph, &pauses).iter().filter(waits));
    search.found
}

/// Whether a whole warp takes a yield in this block at once, and then goes on as it would have.
///
/// A continuation enters the loops around the yield from the side. That changes where lanes join,
/// unless each of those loops leads through the next inner one on every trip.
fn resumes_together(code: &Analyzed, block: Block) -> bool {
    let Structure { loops, dominators, .. } = &code.structure;
    let nest: Vec<Loop> = loops.around(block).collect();
    let is_cut_open = |this: Loop| {
        let mut insts = code.structure.on_every_trip(this, code.function);
        insts.any(|inst| code.function[inst].op == Op::Barrier)
    };
    let keeps_its_joins = |pair: &[Loop]| {
        let (inner, outer) = (&loops.all[pair[0]], &loops.all[pair[1]]);
        dominators.dominates(inner.header, outer.latches[0]) || is_cut_open(pair[1])
    };
    code.uniformity.lanes(block) == Lanes::ALL && nest.windows(2).all(keeps_its_joins)
}

fn waits_for_lanes(op: &Op) -> bool {
    matches!(op, Op::Warp(_, Meeting::Named | Meeting::Converged))
}

struct Search<'a> {
    code: &'a Analyzed<'a>,
    defined_in: SecondaryMap<Value, Option<Block>>,
    found: EntitySet<Value>,
}

impl Search<'_> {
    fn at_branches(&mut self) {
        let code = self.code;
        for block in code.blocks().filter(|&block| code.divergent_condition(block).is_some()) {
            let sides = code.structure.graph.successors(block);
            // `Lanes` are numbered in the order of the walk, so a block that only one side reaches
            // has a higher number than the branch.
            let is_apart =
                |to: &Block| code.uniformity.arriving(*to) > code.uniformity.lanes(block);
            for side in 0..2 {
                let apart = reach(Some(sides[side]).filter(is_apart), |from| {
                    self.onward(from).filter(is_apart)
                });
                self.pair_up(&apart, sides[1 - side]);
            }
        }
    }

    fn at_loop_exits(&mut self) {
        let Analyzed { structure, uniformity, .. } = self.code;
        for data in structure.loops.all.values().filter(|data| uniformity.thins(data.header)) {
            let mut inside = EntitySet::new();
            inside.extend(data.blocks.iter().copied());
            let targets = data.blocks.iter().flat_map(|&block| structure.graph.successors(block));
            for &exit in targets.filter(|&&target| !inside.contains(target)) {
                self.pair_up(&inside, exit);
            }
        }
    }

    /// Notes the operations in `apart` that match one which lanes reach from `others`.
    fn pair_up(&mut self, apart: &EntitySet<Block>, others: Block) {
        let waiting = self.meetings(apart);
        if waiting.is_empty() {
            return;
        }
        for later in self.meetings(&reach([others], |block| self.onward(block))) {
            for &earlier in &waiting {
                if may_match(self.code.function, earlier, later) {
                    self.found.extend([earlier, later]);
                }
            }
        }
    }

    /// A block's successors, unless a barrier stands before them.
    fn onward(&self, block: Block) -> impl Iterator<Item = Block> {
        let function = self.code.function;
        let stops = function[block].insts.iter().any(|&inst| function[inst].op == Op::Barrier);
        function.successors(block).filter(move |_| !stops)
    }

    /// The warp operations that could miss a lane, up to the first barrier of each block.
    fn meetings(&self, blocks: &EntitySet<Block>) -> Vec<Value> {
        let function = self.code.function;
        let mut found = Vec::new();
        for block in blocks.iter() {
            let insts = function[block].insts.iter().copied();
            found.extend(insts.take_while(|&inst| function[inst].op != Op::Barrier).filter(
                |&inst| {
                    waits_for_lanes(&function[inst].op)
                        && !self.names_only_active_lanes(function[inst].args[0], block)
                },
            ));
        }
        found
    }

    /// Whether a mask was taken among the very lanes that run a block.
    fn names_only_active_lanes(&self, members: Value, block: Block) -> bool {
        let lanes = |block: Block| self.code.uniformity.lanes(block);
        matches!(self.code.function[members].op, Op::Warp(WarpOp::Ballot | WarpOp::Match, _))
            && self.defined_in[members].is_some_and(|home| lanes(home) == lanes(block))
    }
}

/// Operations answer each other if they are of one kind and name the same lanes.
fn may_match(function: &Function, a: Value, b: Value) -> bool {
    let [members_a, members_b] = [a, b].map(|inst| function.bits_of(function[inst].args[0]));
    function[a].op == function[b].op && members_a.zip(members_b).is_none_or(|(a, b)| a == b)
}
