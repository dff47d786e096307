//! Gives a branch on ids an unmasked copy of its work, for gangs whose lanes all take it.
//!
//! This is for tests that cannot be made once before the region, such as the bounds check on each
//! tap of a filter. Away from the edges, a few scalar comparisons then replace all the masks.

use heddle_ir::{BinaryOp, Block, Builder, Edge, Function, Op, Terminator, Type};

use crate::analysis::{Analyzed, Lanes, Scope, conjuncts};
use crate::edit::{self, Copier};

const MOST_INSTRUCTIONS: usize = 64;
/// Every copy costs build time.
const MOST_COPIES: usize = 8;

/// Takes and leaves a normalized function.
pub fn copy_branches(function: &mut Function, scope: Scope) {
    let source = function.clone();
    let code = Analyzed::new(&source, scope);
    let candidates = code.blocks().filter_map(|block| Some((block, working_side(&code, block)?)));
    for (block, side) in candidates.take(MOST_COPIES) {
        let (condition, work) = (
            source[block].terminator.own_operands()[0],
            source[block].terminator.edges()[side].target,
        );
        let masked = edit::split_after(function, block, source[block].insts.len());
        let mut copier = Copier::within(&source);
        let unmasked = copier.declare(function, work);
        copier.block(function, work);

        let mut b = Builder::new(function, block);
        let taken = b.binary_imm(BinaryOp::Xor, condition, side as i64);
        let sure = b.push(Op::Surely, Type::I1, &[taken]);
        let edges = [
            Edge::new(unmasked, &source[block].terminator.edges()[side].args),
            Edge::new(masked, &[]),
        ];
        b.terminate(Terminator::Branch(sure, edges));
    }
}

/// The edge to one short block that accesses memory, if the other edge goes straight past it.
fn working_side(code: &Analyzed, block: Block) -> Option<usize> {
    let (function, structure) = (code.function, &code.structure);
    let condition = code.divergent_condition(block)?;
    let targets = structure.graph.successors(block);
    let side =
        (0..2).find(|&side| structure.graph.successors(targets[side]) == [targets[1 - side]])?;
    let insts = &function[targets[side]].insts;
    let is_worth_it = code.uniformity.lanes(block) == Lanes::ALL
        && structure.loops.innermost(block).is_some()
        && !structure.is_label(targets[side])
        && insts.len() <= MOST_INSTRUCTIONS
        && insts.iter().any(|&inst| function[inst].op.access().is_some())
        && conjuncts(function, condition, side == 0)
            .into_iter()
            .all(|test| code.is_broad_test_on_ids(test));
    is_worth_it.then_some(side)
}
