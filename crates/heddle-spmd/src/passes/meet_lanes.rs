//! Lets the lanes of a warp meet from different places, as CUDA allows.
//!
//! Usually a warp's lanes reach a warp operation together, and it stays one vector instruction.
//! Where they might not, a lane instead leaves its operands in memory and polls for the answer.
//! One extra region, the *meeting*, runs between the others: it finds the lanes that wait for the
//! same kind of operation with the same members, and answers them once none of those is missing.

use heddle_ir::graph::reach;
use heddle_ir::{
    BinaryOp, Block, Builder, EntitySet, Function, IntCmp, Meeting, Op, Terminator, Type, Value,
    WarpOp,
};

use crate::analysis::{Analyzed, Scope};
use crate::edit;
use crate::layout::Layout;
use crate::memory::{GroupMemory, ItemArray};

/// Operations of one kind can answer each other.
#[derive(Clone, Debug, PartialEq)]
struct Kind {
    op: WarpOp,
    result: Type,
    /// The types of the members and the other operands.
    operands: Vec<Type>,
}

impl Kind {
    fn of(function: &Function, value: Value) -> Option<Kind> {
        let inst = &function[value];
        let Op::Warp(op, Meeting::Named | Meeting::Converged) = inst.op else { return None };
        Some(Kind {
            op,
            result: inst.ty,
            operands: inst.args.iter().map(|&arg| function[arg].ty).collect(),
        })
    }
}

/// Whether, in a normalized function, some lanes may wait at a warp operation while others that
/// they name go on to a matching one.
pub fn lanes_may_meet_elsewhere(function: &Function, layout: &Layout) -> bool {
    if !layout.rows_are_warps {
        return false;
    }
    let code = Analyzed::new(function, Scope { extent: [layout.extent[0], 1, 1] });
    let (structure, uniformity) = (&code.structure, &code.uniformity);
    let successors = |block: Block| structure.graph.successors(block).iter().copied();
    let has_barrier =
        |block: Block| function[block].insts.iter().any(|&v| function[v].op == Op::Barrier);
    let waits = |blocks: &EntitySet<Block>| -> Vec<Value> {
        let before_barrier = |block: Block| {
            function[block].insts.iter().take_while(|&&v| function[v].op != Op::Barrier)
        };
        let insts = blocks.iter().flat_map(before_barrier).copied();
        insts.filter(|&v| matches!(function[v].op, Op::Warp(_, Meeting::Named))).collect()
    };
    let may_match = |a: Value, b: Value| {
        let [members_a, members_b] = [a, b].map(|wait| function[wait].args[0]);
        let are_constant = function.bits_of(members_a).and(function.bits_of(members_b)).is_some();
        Kind::of(function, a) == Kind::of(function, b)
            && !(are_constant && members_a != members_b)
            && !matches!(function[members_a].op, Op::Warp(WarpOp::Ballot, Meeting::Active))
    };
    let clash = |apart: &EntitySet<Block>, others_go_to: Block| {
        let waiting = waits(apart);
        !waiting.is_empty() && {
            let ahead = reach([others_go_to], |block| {
                successors(block).filter(move |_| !has_barrier(block))
            });
            waits(&ahead).into_iter().any(|b| waiting.iter().any(|&a| may_match(a, b)))
        }
    };

    let at_branch =
        code.blocks().filter(|&block| code.divergent_condition(block).is_some()).any(|block| {
            let sides = structure.graph.successors(block);
            let is_apart = |to: &Block| uniformity.arriving(*to) > uniformity.lanes(block);
            (0..2).any(|side| {
                let apart = reach(Some(sides[side]).filter(is_apart), |from| {
                    successors(from).filter(move |to| !has_barrier(from) && is_apart(to))
                });
                clash(&apart, sides[1 - side])
            })
        });
    at_branch
        || structure.loops.all.values().filter(|data| uniformity.thins(data.header)).any(|data| {
            let mut inside = EntitySet::new();
            inside.extend(data.blocks.iter().copied());
            let exits = data.blocks.iter().flat_map(|&block| successors(block));
            exits.filter(|&to| !inside.contains(to)).any(|exit| clash(&inside, exit))
        })
}

/// Where the lanes that wait leave their requests.
pub struct Meetings {
    /// For each work-item, one more than the index of the kind that it waits for, or zero.
    waiting: ItemArray,
    kinds: Vec<Mailbox>,
}

struct Mailbox {
    kind: Kind,
    operands: Vec<ItemArray>,
    result: Option<ItemArray>,
}

/// Turns every warp operation that waits into a request and a polling loop.
pub fn meet_lanes(
    function: &mut Function,
    layout: &Layout,
    memory: &mut GroupMemory,
) -> Option<Meetings> {
    function.insts().into_iter().find_map(|inst| Kind::of(function, inst))?;
    let waiting = memory.allocate_per_item(Type::I32, layout);
    let mut kinds: Vec<Mailbox> = Vec::new();
    edit::rewrite(function, |b, value| {
        let kind = Kind::of(b.function, value)?;
        let index = kinds.iter().position(|mailbox| mailbox.kind == kind).unwrap_or_else(|| {
            let mut array = |ty: Type| memory.allocate_per_item(ty, layout);
            let operands = kind.operands.iter().copied().map(&mut array).collect();
            let result = (kind.result != Type::VOID).then(|| array(kind.result));
            kinds.push(Mailbox { kind, operands, result });
            kinds.len() - 1
        });
        let (mailbox, inst) = (&kinds[index], b.function[value].clone());
        for (array, &operand) in mailbox.operands.iter().zip(&inst.args) {
            array.store(b, operand, layout);
        }
        let number = b.int(Type::I32, index as i64 + 1);
        waiting.store(b, number, layout);

        let again = b.function.add_block();
        b.continue_in(again);
        let state = waiting.poll(b, Type::I32, layout);
        let answered = b.compare_imm(IntCmp::Eq, state, 0);
        b.continue_if(answered, again);
        Some(match mailbox.result {
            Some(array) => array.load(b, inst.ty, layout),
            None => b.function.undef(Type::VOID),
        })
    });
    edit::split_after(function, Function::ENTRY, 0);
    let mut b = Builder::folding(function, Function::ENTRY);
    let nothing = b.int(Type::I32, 0);
    waiting.store(&mut b, nothing, layout);
    Some(Meetings { waiting, kinds })
}

impl Meetings {
    /// Builds the meeting. It runs for the work-items that have not returned.
    pub fn region(&self, name: String, layout: &Layout) -> Function {
        let mut function = Function::new(name, &[], Type::VOID);
        let mut b = Builder::folding(&mut function, Function::ENTRY);
        let (everyone, yes, nothing) = (b.int(Type::I32, -1), b.bool(true), b.int(Type::I32, 0));
        let among_active = |op: WarpOp| Op::Warp(op, Meeting::Active);
        let alive = b.push(among_active(WarpOp::Ballot), Type::I32, &[everyone, yes]);
        let state = self.waiting.load(&mut b, Type::I32, layout);
        for (number, mailbox) in (1..).zip(&self.kinds) {
            let next = b.function.add_block();
            let waits = b.compare_imm(IntCmp::Eq, state, number);
            b.continue_if(waits, next);
            let arrays = mailbox.operands.iter().zip(&mailbox.kind.operands);
            let operands: Vec<Value> =
                arrays.map(|(array, &ty)| array.load(&mut b, ty, layout)).collect();
            let present = b.push(among_active(WarpOp::Match), Type::I32, &[everyone, operands[0]]);
            let (expected, absent) = (b.binary(BinaryOp::And, operands[0], alive), b.not(present));
            let missing = b.binary(BinaryOp::And, expected, absent);
            let complete = b.compare_imm(IntCmp::Eq, missing, 0);
            b.continue_if(complete, next);
            if let Some(array) = mailbox.result {
                let result = b.push(among_active(mailbox.kind.op), mailbox.kind.result, &operands);
                array.store(&mut b, result, layout);
            }
            self.waiting.store(&mut b, nothing, layout);
            b.continue_in(next);
        }
        b.terminate(Terminator::Return(None));
        function
    }
}
