//! Makes an operation among the active lanes wait for those that have only yielded.
//!
//! In OpenCL the active lanes are all that take the same path, whether or not some were held up in
//! a loop on the way. So after a yield, such an operation names them: by a mask taken where they
//! last divided, for which they must in turn have met before that branch.

use heddle_ir::{BinaryOp, Block, Builder, EntitySet, Function, Meeting, Op, Type, Value, WarpOp};
use rustc_hash::FxHashMap;

use super::tidy;
use crate::analysis::{Analyzed, Lanes, Scope, following};

/// Takes and leaves a normalized function, whose yields are in place.
pub fn converge_lanes(function: &mut Function, warp_size: u32) {
    let mut yields = EntitySet::new();
    yields.extend(function.insts().into_iter().filter(|&inst| function[inst].op == Op::Yield));
    let after_yields = following(function, &function.graph(), &yields);
    let is_exposed = |function: &Function, inst: Value| {
        matches!(function[inst].op, Op::Warp(_, Meeting::Active)) && after_yields.contains(inst)
    };
    if !after_yields.iter().any(|inst| is_exposed(function, inst)) {
        return;
    }

    let source = function.clone();
    let code = Analyzed::new(&source, Scope::gang([warp_size, 1, 1]));
    let mut masks = Masks { code: &code, taken: FxHashMap::default() };
    for block in code.blocks() {
        for &inst in source[block].insts.iter().filter(|&&inst| is_exposed(&source, inst)) {
            let mask = masks.of(function, block);
            let at = function[block].insts.iter().position(|&other| other == inst);
            function[inst].args[0] = insert(function, block, at.unwrap_or(0), |b| {
                b.binary(BinaryOp::And, source[inst].args[0], mask)
            });
            if let Op::Warp(_, meeting) = &mut function[inst].op {
                *meeting = Meeting::Named;
            }
        }
    }
    tidy(function);
}

/// Builds one instruction at this index of a block.
fn insert(
    function: &mut Function,
    block: Block,
    at: usize,
    build: impl FnOnce(&mut Builder) -> Value,
) -> Value {
    let value = build(&mut Builder::new(function, block));
    function[block].insts[at..].rotate_right(1);
    value
}

struct Masks<'a> {
    code: &'a Analyzed<'a>,
    /// The mask that is taken at the start of a block.
    taken: FxHashMap<Block, Value>,
}

impl Masks<'_> {
    /// The lanes that run a block.
    fn of(&mut self, function: &mut Function, block: Block) -> Value {
        let Analyzed { structure, uniformity, .. } = self.code;
        let (lanes, everyone) = (uniformity.lanes(block), function.constant(Type::I32, u64::MAX));
        if lanes == Lanes::ALL {
            return everyone;
        }
        let above = std::iter::successors(Some(block), |&below| structure.dominators.parent(below));
        let first = above.filter(|&it| uniformity.lanes(it) == lanes).last().unwrap_or(block);
        if let Some(&mask) = self.taken.get(&first) {
            return mask;
        }

        let branch = structure.dominators.parent(first).expect("all lanes run the entry");
        let before = self.of(function, branch);
        let sync = Op::Warp(WarpOp::Sync, Meeting::Named);
        Builder::new(function, branch).push(sync, Type::VOID, &[before]);
        let yes = function.constant(Type::I1, 1);
        let ballot = Op::Warp(WarpOp::Ballot, Meeting::Active);
        let mask = insert(function, first, 0, |b| b.push(ballot, Type::I32, &[everyone, yes]));
        self.taken.insert(first, mask);
        mask
    }
}
