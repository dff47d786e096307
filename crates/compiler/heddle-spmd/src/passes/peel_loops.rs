//! Puts an unmasked copy before each loop that work-items leave by a test on their ids.
//!
//! In `for (i = id; i < n; i += step)` all lanes make all trips but the last. The copy runs while
//! that is sure, and then hands its values to the original, which finishes under masks.

use heddle_ir::graph::LoopData;
use heddle_ir::{BinaryOp, Builder, Edge, Function, Op, Terminator, Type};

use super::tidy;
use crate::analysis::{Analyzed, Lanes, Scope, conjuncts};
use crate::edit::{self, Copier};

const MOST_INSTRUCTIONS: usize = 600;

/// Takes and leaves a normalized function. The second round reaches loops inside the copies.
pub fn peel_loops(function: &mut Function, scope: Scope) {
    let mut peeled = Vec::new();
    for _ in 0..2 {
        let source = function.clone();
        let code = Analyzed::new(&source, scope);
        let fresh = code.structure.loops.all.values().filter(|data| !peeled.contains(&data.header));
        let loops: Vec<_> = fresh.filter(|data| is_worth_peeling(&code, data)).collect();
        if loops.is_empty() {
            break;
        }
        for data in loops {
            peel(function, &code, data);
            peeled.push(data.header);
        }
        tidy(function);
    }
}

fn is_worth_peeling(code: &Analyzed, data: &LoopData) -> bool {
    let function = code.function;
    let Some(condition) = code.divergent_condition(data.header) else { return false };
    let stays: Vec<bool> =
        function.successors(data.header).map(|to| data.blocks.contains(&to)).collect();
    stays[0] != stays[1]
        && code.uniformity.arriving(data.header) == Lanes::ALL
        && conjuncts(function, condition, stays[0])
            .into_iter()
            .all(|test| code.is_test_on_ids(test))
        && function[data.header].insts.iter().all(|&inst| function[inst].op.is_pure())
        && data.blocks.iter().map(|&block| function[block].insts.len()).sum::<usize>()
            <= MOST_INSTRUCTIONS
}

fn peel(function: &mut Function, code: &Analyzed, data: &LoopData) {
    let source = code.function;
    let mut copier = Copier::within(source);
    for &block in &data.blocks {
        copier.declare(function, block);
    }
    for &block in &data.blocks {
        copier.block(function, block);
    }

    let header = copier.blocks[&data.header];
    let Terminator::Branch(condition, edges) = function[header].terminator.clone() else { return };
    let stays =
        usize::from(!data.blocks.contains(&code.structure.graph.successors(data.header)[0]));
    let mut b = Builder::new(function, header);
    let staying = b.binary_imm(BinaryOp::Xor, condition, stays as i64);
    let sure = b.push(Op::Surely, Type::I1, &[staying]);
    let hand_over = Edge::new(data.header, &b.function[header].params);
    b.terminate(Terminator::Branch(sure, [edges[stays].clone(), hand_over]));

    edit::enter_instead(function, &code.structure.graph, data, header);
}
