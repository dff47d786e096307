//! Unrolls loops of barriers whose stride doubles or halves, as in reductions, scans and sorts.
//!
//! With the stride a constant, a test such as `id < stride` bounds the loop over gangs, and a
//! partner's address becomes a fixed shuffle. Copies of a trip are put before the loop, which is
//! right for any number of them. It is folding that then finds the loop itself to be dead.

use heddle_ir::graph::LoopData;
use heddle_ir::{BinaryOp, Block, Builder, Function, Op, Terminator, Type, Value};

use super::tidy;
use crate::analysis::{Structure, is_expression_of};
use crate::edit::{self, Copier};

/// Enough to halve a stride from the largest size of a group down to zero.
const MOST_TRIPS: usize = 13;
/// The most instructions that are added to a kernel.
const BUDGET: usize = 2000;
/// An inner loop's trips may only be known once the outer one is unrolled.
const ROUNDS: usize = 2;

/// Takes and leaves a normalized function.
pub fn unroll_barrier_loops(function: &mut Function) {
    let mut budget = BUDGET;
    for _ in 0..ROUNDS {
        if !function.insts().into_iter().any(|inst| function[inst].op == Op::Barrier) {
            return;
        }
        let source = function.clone();
        let structure = Structure::new(&source);
        let mut unrolled: Vec<&LoopData> = Vec::new();
        for data in structure.loops.all.values() {
            let size: usize = data.blocks.iter().map(|&block| source[block].insts.len()).sum();
            let overlaps = |it: &&LoopData| {
                it.blocks.contains(&data.header) || data.blocks.contains(&it.header)
            };
            if !unrolled.iter().any(overlaps)
                && runs_in_step(&source, data)
                && let Some(copies) = count_visits(&source, &structure, data)
                && let Some(left) = budget.checked_sub(size * copies)
            {
                peel(function, &source, data, copies);
                unrolled.push(data);
                budget = left;
            }
        }
        if unrolled.is_empty() {
            return;
        }
        tidy(function);
    }
}

/// Whether a loop has barriers and otherwise only computes and moves data. All work-items must
/// reach an aligned barrier on the same trip, so they reach the same copy of it.
fn runs_in_step(function: &Function, data: &LoopData) -> bool {
    let ops =
        || data.blocks.iter().flat_map(|&block| &function[block].insts).map(|&it| &function[it].op);
    let is_plain = |op: &Op| match op {
        Op::Load(access) | Op::Store(access) => access.is_plain(),
        _ => op.is_pure() || *op == Op::Barrier,
    };
    ops().all(is_plain) && ops().any(|op| *op == Op::Barrier)
}

/// How often the header is entered, if that is few times and a counter is a stride or gives one.
fn count_visits(function: &Function, structure: &Structure, data: &LoopData) -> Option<usize> {
    let [entry, back] = edit::header_edges(function, &structure.graph, data)?;
    let args = |(from, index): (Block, usize)| &function[from].terminator.edges()[index].args;
    let (condition, stays) = data.blocks.iter().find_map(|&block| {
        let Terminator::Branch(condition, edges) = &function[block].terminator else { return None };
        let stays = edges.each_ref().map(|edge| data.blocks.contains(&edge.target));
        (stays[0] != stays[1]).then_some((*condition, stays[0]))
    })?;
    // Each parameter that starts as a constant, with that and with its next value.
    let params = function[data.header].params.iter().zip(args(entry)).zip(args(back));
    let counters: Vec<[Value; 3]> = (params.map(|((&param, &start), &next)| [param, start, next]))
        .filter(|&[param, start, next]| {
            function.bits_of(start).is_some() && is_expression_of(function, next, &|it| it == param)
        })
        .collect();
    let is_counter = |value: Value| counters.iter().any(|counter| counter[0] == value);
    let scales = |&[_, _, next]: &[Value; 3]| {
        use BinaryOp::*;
        matches!(function[next].op, Op::Binary(Mul | Shl | LShr | AShr | UDiv | SDiv))
    };
    let shifts_by_counter = |&inst: &Value| {
        matches!(function[inst].op, Op::Binary(BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr))
            && is_counter(function[inst].args[1])
    };
    let mut insts = data.blocks.iter().flat_map(|&block| &function[block].insts);
    if !is_expression_of(function, condition, &is_counter)
        || !(counters.iter().any(scales) || insts.any(shifts_by_counter))
    {
        return None;
    }

    let mut scratch = Function::new("", &[], Type::VOID);
    let mut b = Builder::folding(&mut scratch, Function::ENTRY);
    let mut now: Vec<Value> =
        counters.iter().map(|it| Copier::new(function).value(b.function, it[1])).collect();
    for visits in 1..=MOST_TRIPS + 1 {
        let mut copier = Copier::new(function);
        copier.values.extend(counters.iter().map(|counter| counter[0]).zip(now));
        let holds = copier.speculate(&mut b, condition);
        if (b.function.bits_of(holds)? != 0) != stays {
            return Some(visits);
        }
        now = counters.iter().map(|counter| copier.speculate(&mut b, counter[2])).collect();
    }
    None
}

/// Puts copies of a trip before the loop. Values leave it through parameters, so the copies can too.
fn peel(function: &mut Function, source: &Function, data: &LoopData, copies: usize) {
    let entries = edit::incoming(function, &function.graph(), data.header);
    let mut next = data.header;
    for _ in 0..copies {
        let mut copier = Copier::within(source);
        data.blocks.iter().for_each(|&block| _ = copier.declare(function, block));
        data.blocks.iter().for_each(|&block| copier.block(function, block));
        let header = copier.blocks[&data.header];
        for edge in function[copier.blocks[&data.latches[0]]].terminator.edges_mut() {
            if edge.target == header {
                edge.target = next;
            }
        }
        next = header;
    }
    for (from, index) in entries.into_iter().filter(|(from, _)| !data.blocks.contains(from)) {
        function[from].terminator.edges_mut()[index].target = next;
    }
}
