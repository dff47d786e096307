//! The control flow of an LLVM function, in terms of Heddle's graph algorithms.

use heddle_ir::graph::{Dominators, Graph, Loop, Loops};
use heddle_ir::{self as ir, PrimaryMap};
use rustc_hash::FxHashMap;

use crate::callees::is_note;
use crate::primitive::Known;
use crate::raw::{Block, Opcode, Value};

/// A function's blocks, numbered in their order.
pub struct Numbering {
    pub blocks: PrimaryMap<ir::Block, Block>,
    pub numbers: FxHashMap<Block, ir::Block>,
    pub graph: Graph,
}

impl Numbering {
    pub fn new(function: Value) -> Numbering {
        let blocks: PrimaryMap<ir::Block, Block> = function.blocks().into_iter().collect();
        let numbers: FxHashMap<_, _> = blocks.iter().map(|(number, &b)| (b, number)).collect();
        let successors = |number| blocks[number].successors().map(|next| numbers[&next]);
        let graph = Graph::new(blocks.len(), ir::Function::ENTRY, successors);
        Numbering { blocks, numbers, graph }
    }
}

pub struct Flow {
    numbering: Numbering,
    dominators: Dominators,
    pub loops: Loops,
}

impl Flow {
    pub fn new(function: Value) -> Flow {
        let numbering = Numbering::new(function);
        let dominators = Dominators::new(&numbering.graph);
        Flow { loops: Loops::new(&numbering.graph, &dominators), dominators, numbering }
    }

    pub fn header(&self, of: Loop) -> Block {
        self.numbering.blocks[self.loops.all[of].header]
    }

    pub fn latches(&self, of: Loop) -> impl Iterator<Item = Block> {
        self.loops.all[of].latches.iter().map(|&latch| self.numbering.blocks[latch])
    }

    pub fn blocks(&self, of: Loop) -> impl Iterator<Item = Block> {
        self.loops.all[of].blocks.iter().map(|&block| self.numbering.blocks[block])
    }

    pub fn contains(&self, outer: Loop, block: Block) -> bool {
        self.loops.contains(outer, self.numbering.numbers[&block])
    }

    /// Like `contains`, for a block that may have been added since.
    pub fn is_inside(&self, outer: Loop, block: Block) -> bool {
        self.numbering.numbers.contains_key(&block) && self.contains(outer, block)
    }

    pub fn only_predecessor(&self, block: Block) -> Option<Block> {
        let &[only] = self.numbering.graph.predecessors(*self.numbering.numbers.get(&block)?)
        else {
            return None;
        };
        Some(self.numbering.blocks[only])
    }

    pub fn headed_by(&self, block: Block) -> Option<Loop> {
        self.loops.headed_by(self.numbering.numbers[&block])
    }

    /// The values that a phi of the header takes on entry and after a trip, if each is only one.
    pub fn start_and_next(&self, of: Loop, phi: Value) -> Option<[Value; 2]> {
        let only = |is_again: bool| {
            let mut edges = phi.incoming().filter(|&(from, _)| self.contains(of, from) == is_again);
            edges.next().map(|edge| edge.1).filter(|&one| edges.all(|edge| edge.1 == one))
        };
        Some([only(false)?, only(true)?])
    }

    /// The conditions that every iteration tests, each with the outcome that leaves the loop.
    pub fn exit_tests(&self, of: Loop) -> impl Iterator<Item = (Value, bool)> {
        let data = &self.loops.all[of];
        let always_runs = |block: &&ir::Block| {
            data.latches.iter().all(|&latch| self.dominators.dominates(**block, latch))
        };
        data.blocks.iter().filter(always_runs).filter_map(move |&number| {
            let branch = self.numbering.blocks[number].terminator();
            let &[first, second] = self.numbering.graph.successors(number) else { return None };
            let stays = [first, second].map(|next| self.loops.contains(of, next));
            (branch.is(Opcode::LLVMBr) && stays[0] != stays[1])
                .then(|| (branch.condition(), stays[1]))
        })
    }
}

/// Roughly how many scalar operations an instruction becomes.
pub fn weight(instruction: Value) -> u64 {
    use Opcode::*;
    match instruction.opcode() {
        Some(LLVMStore) => instruction.operand(0).ty().lanes().into(),
        Some(LLVMExtractElement | LLVMInsertElement | LLVMShuffleVector | LLVMBr) => 0,
        Some(LLVMAddrSpaceCast | LLVMAlloca | LLVMExtractValue | LLVMInsertValue) => 0,
        Some(LLVMCall) if is_note(instruction) => 0,
        Some(LLVMCall) if is_on_image(instruction) => IMAGE_WEIGHT,
        _ => instruction.ty().lanes().into(),
    }
}

/// What one channel of a read becomes, about.
const IMAGE_WEIGHT: u64 = 6;

fn is_on_image(call: Value) -> bool {
    matches!(call.called_function().and_then(Known::of), Some(Known::Image(_)))
}
