//! Lets the lanes of a warp meet from different places, as CUDA allows.
//!
//! Usually a warp's lanes reach a warp operation together, and it stays one vector instruction.
//! Where that is not proved, a test comes first. Lanes that miss someone whom they name leave their
//! operands in memory and yield until they have an answer. One extra region, the *meeting*, runs
//! meanwhile: it finds the lanes that wait for the same kind of operation with the same members,
//! and answers them once none of those is missing.

use heddle_ir::{
    BinaryOp, Builder, Flags, Function, IntCmp, Meeting, Op, Terminator, Type, Value, WarpOp,
};
use rustc_hash::FxHashMap;

use super::{Regions, tidy};
use crate::analysis::{first_results, uncertain_meetings};
use crate::edit;
use crate::layout::Layout;
use crate::memory::{GroupMemory, ItemArray};

/// Operations of one kind can answer each other.
#[derive(Clone, Debug, PartialEq)]
struct RequestKind {
    /// The operation for each result. Only a product has several, and one meeting gives them all.
    ops: Vec<WarpOp>,
    result: Type,
    /// The types of the members and the other operands.
    operands: Vec<Type>,
}

impl RequestKind {
    /// An operation's kind, and which of the results it gives.
    fn of(function: &Function, value: Value) -> Option<(RequestKind, usize)> {
        let inst = &function[value];
        let Op::Warp(op, _) = inst.op else { return None };
        let operands = inst.args.iter().map(|&arg| function[arg].ty).collect();
        let (ops, index) = match op {
            WarpOp::Product(product, sum) => {
                let each = (0..product.sums() as u8).map(|sum| WarpOp::Product(product, sum));
                (each.collect(), sum.into())
            }
            _ => (vec![op], 0),
        };
        Some((RequestKind { ops, result: inst.ty, operands }, index))
    }

    /// Makes the operations among the lanes that are on.
    fn perform(&self, b: &mut Builder, operands: &[Value]) -> Vec<Value> {
        let each = self.ops.iter().map(|&op| Op::Warp(op, Meeting::Active));
        each.map(|op| b.push(op, self.result, operands)).collect()
    }
}

/// Where the lanes that wait leave their requests.
#[derive(Default)]
pub struct Mailboxes {
    /// For each work-item, one more than the index of the kind that it waits for, or zero. Absent
    /// as long as no lane may have to wait.
    waiting: Option<ItemArray>,
    kinds: Vec<Mailbox>,
}

struct Mailbox {
    kind: RequestKind,
    operands: Vec<ItemArray>,
    results: Vec<ItemArray>,
}

/// Takes and leaves a normalized function, whose yields are in place.
pub fn meet_lanes(
    function: &mut Function,
    layout: &Layout,
    mailboxes: &mut Mailboxes,
    memory: &mut GroupMemory,
) {
    let uncertain = uncertain_meetings(function, layout.extent[0]);
    if uncertain.is_empty() {
        return;
    }
    let blocks = function.graph().order().to_vec();
    let firsts: FxHashMap<Value, Value> =
        blocks.into_iter().flat_map(|block| first_results(function, block)).collect();
    let mut answers = FxHashMap::<Value, Vec<Value>>::default();
    edit::rewrite(function, |b, value| {
        let (kind, index) =
            RequestKind::of(b.function, value).filter(|_| uncertain.contains(value))?;
        if let Some(results) = firsts.get(&value).and_then(|first| answers.get(first)) {
            return Some(results[index]);
        }
        let inst = b.function[value].clone();
        let [apart, joined] = [(); 2].map(|()| b.function.add_block());
        let all_here = are_all_here(b, inst.args[0], layout);
        b.continue_if(all_here, apart);
        let at_once = kind.perform(b, &inst.args);
        b.jump(joined, if inst.ty == Type::VOID { &[] } else { &at_once });

        b.block = apart;
        let answer = mailboxes.ask(b, kind, &inst.args, layout, memory);
        b.jump(joined, &answer);
        b.block = joined;
        let results = answer.iter().map(|_| b.function.add_param(joined, inst.ty)).collect();
        Some(*answers.entry(value).or_insert(results).get(index).unwrap_or(&at_once[0]))
    });
    tidy(function);
}

/// A region that starts within a loop nests the same code in other loops than the kernel did, so
/// lanes that joined there may now part.
pub fn meet_lanes_in_regions(
    regions: &mut Regions,
    layout: &Layout,
    mailboxes: &mut Mailboxes,
    memory: &mut GroupMemory,
) {
    for region in &mut regions.all[1..] {
        meet_lanes(&mut region.function, layout, mailboxes, memory);
    }
}

/// Whether each lane in `members` that exists is on.
fn are_all_here(b: &mut Builder, members: Value, layout: &Layout) -> Value {
    let (everyone, yes, none) = (b.int(Type::I32, -1), b.bool(true), b.int(Type::I32, 0));
    let present = b.push(Op::Warp(WarpOp::Ballot, Meeting::Active), Type::I32, &[everyone, yes]);
    let (existing, absent) = (layout.lanes_of_warp(b), b.not(present));
    let named = b.binary(BinaryOp::And, members, existing);
    let missing = b.binary(BinaryOp::And, named, absent);
    b.push_with(Op::IntCmp(IntCmp::Eq), Type::I1, &[missing, none], Flags::LIKELY)
}

impl Mailboxes {
    /// Leaves a request, yields until it is answered, and gives the results.
    fn ask(
        &mut self,
        b: &mut Builder,
        kind: RequestKind,
        operands: &[Value],
        layout: &Layout,
        memory: &mut GroupMemory,
    ) -> Vec<Value> {
        let waiting =
            *self.waiting.get_or_insert_with(|| memory.allocate_zeroed_per_item(Type::I32, layout));
        let known = self.kinds.iter().position(|mailbox| mailbox.kind == kind);
        let index = known.unwrap_or_else(|| {
            let mut array = |ty: Type| memory.allocate_per_item(ty, layout);
            let operands = kind.operands.iter().copied().map(&mut array).collect();
            let results = kind.ops.iter().filter(|_| kind.result != Type::VOID);
            let results = results.map(|_| array(kind.result)).collect();
            self.kinds.push(Mailbox { kind, operands, results });
            self.kinds.len() - 1
        });
        let mailbox = &self.kinds[index];
        for (array, &operand) in mailbox.operands.iter().zip(operands) {
            array.store(b, operand, layout);
        }
        let number = b.int(Type::I32, index as i64 + 1);
        waiting.store(b, number, layout);

        let again = b.function.add_block();
        b.continue_in(again);
        b.push(Op::Yield, Type::VOID, &[]);
        let state = waiting.load(b, Type::I32, layout);
        let answered = b.compare_imm(IntCmp::Eq, state, 0);
        b.continue_if(answered, again);
        mailbox.results.iter().map(|array| array.load(b, mailbox.kind.result, layout)).collect()
    }

    /// Builds the meeting, if one is needed. It runs for the work-items that have yielded. Any
    /// other has returned, or stands at a barrier, and will not come.
    pub fn region(&self, name: String, layout: &Layout) -> Option<Function> {
        let waiting = self.waiting?;
        let mut function = Function::new(name, &[], Type::VOID);
        let mut b = Builder::folding(&mut function, Function::ENTRY);
        let (everyone, yes, nothing) = (b.int(Type::I32, -1), b.bool(true), b.int(Type::I32, 0));
        let among_active = |op: WarpOp| Op::Warp(op, Meeting::Active);
        let alive = b.push(among_active(WarpOp::Ballot), Type::I32, &[everyone, yes]);
        let state = waiting.load(&mut b, Type::I32, layout);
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
            if !mailbox.results.is_empty() {
                let results = mailbox.kind.perform(&mut b, &operands);
                for (array, result) in mailbox.results.iter().zip(results) {
                    array.store(&mut b, result, layout);
                }
            }
            waiting.store(&mut b, nothing, layout);
            b.continue_in(next);
        }
        b.terminate(Terminator::Return(None));
        Some(function)
    }
}
