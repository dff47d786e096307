//! Moves a loop's test from its end back to its top, where the passes look for it.
//!
//! Optimizers turn `while (i < n) { ... }` into `if (i < n) do { ... } while (i < n)`. Where that
//! first test is found, a new header that tests on every trip changes nothing.

use heddle_ir::graph::Loop;
use llvm_sys::LLVMIntPredicate::{self, *};

use crate::clean::flow::Flow;
use crate::raw::Opcode::*;
use crate::raw::{Block, Builder, ModuleRef, Value};

/// A comparison that holds.
type Fact = (LLVMIntPredicate, [Value; 2]);

struct Rotated {
    entry: Block,
    header: Block,
    latch: Block,
    exit: Block,
    /// What keeps it going, in terms of the header's phis.
    test: Fact,
}

pub fn restore(module: ModuleRef, function: Value) {
    let (b, flow) = (&Builder::new(module), &Flow::new(function));
    // Loops that hold none other share no block, so each can change without a new analysis.
    let is_innermost = |&this: &Loop| {
        flow.blocks(this).all(|block| flow.headed_by(block).is_none_or(|headed| headed == this))
    };
    for this in flow.loops.all.keys().filter(is_innermost) {
        if let Some(rotated) = find(flow, this) {
            rotate_back(b, &rotated, |block| flow.is_inside(this, block));
        }
    }
}

fn find(flow: &Flow, this: Loop) -> Option<Rotated> {
    let (header, inside) = (flow.header(this), |block| flow.is_inside(this, block));
    let [first, second] = Vec::from_iter(header.phis().next()?.incoming())[..] else { return None };
    let (entry, latch) = if inside(first.0) { (second.0, first.0) } else { (first.0, second.0) };
    let exits = flow.blocks(this).flat_map(|it| it.successors().filter(|&next| !inside(next)));
    let [exit] = Vec::from_iter(exits)[..] else { return None };

    let phi_of = |next: Value| header.phis().find(|&phi| incoming(phi, latch) == next);
    let is_own = |value: Value| value.is_instruction() && inside(value.block());
    let (predicate, operands) = fact(latch, header).filter(|_| !inside(entry))?;
    let [a, b] = operands.map(|it| if is_own(it) { phi_of(it) } else { Some(it) });
    let test = (predicate, [a?, b?]);
    let at_first = test.1.map(|it| if is_own(it) { incoming(it, entry) } else { it });
    let guard = fact(entry, header).or_else(|| fact(flow.only_predecessor(entry)?, entry))?;

    // After the change, only the header's phis are at hand where the loop is left.
    let leaves = |value: &Value| value.users().any(|user| !inside(user.block()));
    let mut leaving = flow.blocks(this).flat_map(Block::instructions).filter(leaves);
    let is_guarded = guard == (predicate, at_first);
    (is_guarded
        && latch.successors().any(|it| it == exit)
        && leaving.all(|it| phi_of(it).is_some()))
    .then_some(Rotated { entry, header, latch, exit, test })
}

fn incoming(phi: Value, from: Block) -> Value {
    phi.incoming().find(|(block, _)| *block == from).expect("the block is a predecessor").1
}

/// The "less than" that holds when `from` branches to `to`, if there is one.
fn fact(from: Block, to: Block) -> Option<Fact> {
    let [yes, no] = Vec::from_iter(from.successors())[..] else { return None };
    let branch = Some(from.terminator()).filter(|it| it.is(LLVMBr) && (yes == to) != (no == to))?;
    let test =
        Some(branch.condition()).filter(|test| test.is_instruction() && test.is(LLVMICmp))?;
    let (a, b) = (test.operand(0), test.operand(1));
    Some(match (test.int_predicate(), yes == to) {
        (LLVMIntSLT, true) | (LLVMIntSGE, false) => (LLVMIntSLT, [a, b]),
        (LLVMIntSGT, true) | (LLVMIntSLE, false) => (LLVMIntSLT, [b, a]),
        (LLVMIntULT, true) | (LLVMIntUGE, false) => (LLVMIntULT, [a, b]),
        (LLVMIntUGT, true) | (LLVMIntULE, false) => (LLVMIntULT, [b, a]),
        _ => return None,
    })
}

fn rotate_back(b: &Builder, rotated: &Rotated, inside: impl Fn(Block) -> bool) {
    let &Rotated { entry, header, latch, exit, test: (predicate, mut operands) } = rotated;
    let (top, branch, phis) = (header.function().add_block(), latch.terminator(), header.phis());
    let steps = Vec::from_iter(phis.map(|phi| (phi, incoming(phi, latch))));
    let outside = |next: Value| Vec::from_iter(next.users().filter(|user| !inside(user.block())));
    let is_own = |next: Value| next.is_instruction() && inside(next.block());
    let uses = steps.iter().filter(|(_, next)| is_own(*next)).flat_map(|&(phi, next)| {
        let places = move |user: Value| (0..).zip(user.operands()).map(move |at| (user, at));
        let places = outside(next).into_iter().flat_map(places);
        places.filter(move |(_, at)| at.1 == next).map(move |(user, at)| (user, at.0, phi))
    });
    Vec::from_iter(uses).into_iter().for_each(|(user, index, phi)| user.set_operand(index, phi));

    b.insert_before(branch);
    b.append_to(top);
    for (phi, _) in steps {
        let moved = b.phi(phi.ty());
        phi.incoming().for_each(|(block, value)| moved.add_incoming(block, value));
        operands = operands.map(|it| if it == phi { moved } else { it });
        phi.replace_uses_with(moved);
        phi.erase();
    }
    b.branch(b.compare(predicate, operands[0], operands[1]), header, exit);
    b.append_to(latch);
    branch.erase();
    b.jump(top);
    let way_in = entry.successors().position(|next| next == header).expect("it enters the loop");
    entry.set_successor(way_in as u32, top);

    for phi in Vec::from_iter(exit.phis()) {
        b.insert_before(phi);
        let new = b.phi(phi.ty());
        phi.incoming()
            .for_each(|(from, it)| new.add_incoming(if from == latch { top } else { from }, it));
        phi.replace_uses_with(new);
        phi.erase();
    }
}
