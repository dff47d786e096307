//! Makes a loop that counts its trips down test its index instead.
//!
//! Numba compiles `for i in range(start, stop, step)` so. In a grid-stride loop the count takes a
//! division and differs between work-items, where the passes want `i < stop`. The two forms only
//! differ if `stop - start` overflows, when the count is not that of the range either.

use heddle_ir::Query;
use heddle_ir::graph::Loop;
use llvm_sys::LLVMIntPredicate::{LLVMIntSGT, LLVMIntSLT, LLVMIntUGT, LLVMIntULT};

use super::flow::Flow;
use crate::primitive::Known;
use crate::raw::Opcode::*;
use crate::raw::{Builder, ModuleRef, Opcode, Value};

/// Signs are looked for this many steps from a value.
const MAX_DEPTH: u32 = 8;

/// A value that changes by the same step on each trip.
#[derive(Clone, Copy)]
struct Counter {
    now: Value,
    start: Value,
    next: Value,
}

/// Tells whether it changed any loop.
pub fn test_indices(module: ModuleRef, function: Value) -> bool {
    let (flow, b) = (Flow::new(function), Builder::new(module));
    let (mut changed, mut natural) = (false, Vec::new());
    // An outer loop's index may start an inner one.
    let mut loops = Vec::from_iter(flow.loops.all.keys());
    loops.sort_by_key(|&of| std::cmp::Reverse(flow.loops.all[of].blocks.len()));
    for of in loops {
        let header = flow.header(of);
        let Some((test, false)) =
            flow.exit_tests(of).find(|it| it.0.is_instruction() && it.0.block() == header)
        else {
            continue;
        };
        let counters = Vec::from_iter(header.phis().filter_map(|it| counter(&flow, of, it)));
        let counts = |it: &&Counter| is_above_zero(test, it.now) && goes_down(it);
        let Some(count) = counters.iter().find(counts) else { continue };
        let around = natural.iter().filter(|&&(outer, _)| flow.contains(outer, header));
        let signs = Signs { natural: around.map(|&(_, index)| index).collect() };
        b.insert_before(test);
        let mut indices = counters.iter().filter(|index| index.now.ty() == count.now.ty());
        if let Some(new) = indices.find_map(|&it| test_index(&b, count.start, it, &signs)) {
            test.replace_uses_with(new);
            changed = true;
            if new.int_predicate() == LLVMIntULT {
                natural.push((of, new.operand(0)));
            }
        }
    }
    changed
}

fn counter(flow: &Flow, of: Loop, now: Value) -> Option<Counter> {
    let [start, next] = flow.start_and_next(of, now)?;
    let [from, step] = operands(next, LLVMAdd).or(operands(next, LLVMSub))?;
    let is_fixed = !step.is_instruction() || !flow.contains(of, step.block());
    (now.ty().is_int() && from == now && is_fixed).then_some(Counter { now, start, next })
}

fn goes_down(count: &Counter) -> bool {
    count.next.operand(1).as_signed() == Some(if count.next.is(LLVMSub) { 1 } else { -1 })
}

/// The test on `index` that holds on the first `trips` trips.
fn test_index(b: &Builder, trips: Value, index: Counter, signs: &Signs) -> Option<Value> {
    let [_, step] = operands(index.next, LLVMAdd)?;
    let stop =
        constant_stop(trips, index.start, step).or_else(|| stop(trips, index.start, step))?;
    if signs.least(index.start, MAX_DEPTH).is_some() && signs.least(step, MAX_DEPTH) == Some(1) {
        // Without a sign the last step cannot overflow, and LLVM learns that the index has none.
        let bound = b.apply("llvm.smax", &[stop, stop.ty().zero()]);
        return Some(b.compare(LLVMIntULT, index.now, bound));
    }
    (step.as_int() == Some(1)).then(|| b.compare(LLVMIntSLT, index.now, stop))
}

fn constant_stop(trips: Value, start: Value, step: Value) -> Option<Value> {
    let stop = trips
        .as_signed()?
        .max(0)
        .checked_mul(step.as_signed()?)?
        .checked_add(start.as_signed()?)?;
    Some(start.ty().int(stop as u64)).filter(|fitted| fitted.as_signed() == Some(stop))
}

/// Recognizes `stop - start` divided by a positive step and rounded up, or zero if it is below.
fn stop(trips: Value, start: Value, step: Value) -> Option<Value> {
    let guarded = choice(trips).filter(|&(_, _, otherwise)| otherwise.is_zero());
    let quotient = guarded.map_or(trips, |(_, quotient, _)| quotient);
    let span = if step.as_int() == Some(1) { quotient } else { dividend(quotient, step)? };
    let is_right = match guarded {
        Some((condition, ..)) => is_above_zero(condition, span),
        None => span == trips,
    };
    let stop = match operands(span, LLVMSub) {
        Some([stop, subtracted]) if subtracted == start => stop,
        _ => start.is_zero().then_some(span)?,
    };
    is_right.then_some(stop)
}

/// Recognizes `span / step + (span % step > 0)`. Both are positive, so signs make no difference.
fn dividend(quotient: Value, step: Value) -> Option<Value> {
    let [whole, rest] = operands(quotient, LLVMAdd)?;
    let [span, divisor] = operands(whole, LLVMSDiv).or(operands(whole, LLVMUDiv))?;
    let (is_uneven, one, zero) = choice(rest)?;
    let [remainder, least] = operands(is_uneven, LLVMICmp)?;
    let is_right = divisor == step
        && operands(remainder, LLVMSRem).or(operands(remainder, LLVMURem)) == Some([span, step])
        && matches!(is_uneven.int_predicate(), LLVMIntSGT | LLVMIntUGT)
        && [least, one, zero].map(Value::as_int) == [0, 1, 0].map(Some);
    is_right.then_some(span)
}

/// The condition of a selection, or of a branch around one block, and the values for true and false.
fn choice(value: Value) -> Option<(Value, Value, Value)> {
    let (condition, if_true, if_false) = match value.opcode()? {
        LLVMSelect => (value.operand(0), value.operand(1), value.operand(2)),
        LLVMPHI => {
            let [a, b] = Vec::from_iter(value.incoming()).try_into().ok()?;
            let is_detour = |[(from, _), (through, _)]: [(crate::raw::Block, Value); 2]| {
                from.terminator().is(LLVMBr)
                    && through.only_predecessor() == Some(from)
                    && from != through
            };
            let [(from, direct), (through, other)] =
                [[a, b], [b, a]].into_iter().find(|&it| is_detour(it))?;
            let condition = from.terminator().condition();
            let is_taken = from.successors().next() == Some(through);
            if is_taken { (condition, other, direct) } else { (condition, direct, other) }
        }
        _ => return None,
    };
    Some(match operands(condition, LLVMXor) {
        Some([opposite, all]) if all.as_int() == Some(1) => (opposite, if_false, if_true),
        _ => (condition, if_true, if_false),
    })
}

fn operands(value: Value, opcode: Opcode) -> Option<[Value; 2]> {
    (value.is_instruction() && value.is(opcode)).then(|| [value.operand(0), value.operand(1)])
}

fn is_above_zero(test: Value, tested: Value) -> bool {
    operands(test, LLVMICmp).is_some_and(|[left, right]| {
        left == tested && right.is_zero() && test.int_predicate() == LLVMIntSGT
    })
}

struct Signs {
    /// The indices of outer loops that are not negative.
    natural: Vec<Value>,
}

impl Signs {
    /// 1 if the value is surely positive, or else 0 if it is surely not negative.
    fn least(&self, value: Value, depth: u32) -> Option<i64> {
        if let Some(number) = value.as_signed() {
            return (number >= 0).then_some(number.min(1));
        }
        if self.natural.contains(&value) {
            return Some(0);
        }
        let least = |index| self.least(value.operand(index), depth - 1);
        match value.opcode().filter(|_| depth > 0 && value.is_instruction())? {
            LLVMZExt => least(0).or(Some(0)),
            LLVMSExt => least(0),
            LLVMAdd if value.has_no_signed_wrap() => Some(least(0)?.max(least(1)?)),
            LLVMMul if value.has_no_signed_wrap() => Some(least(0)?.min(least(1)?)),
            LLVMCall => match Known::of(value.called_function()?)? {
                Known::Query(Query::LocalId(_) | Query::GroupId(_)) | Known::Lane => Some(0),
                Known::Query(
                    Query::EnqueuedLocalSize(_) | Query::GroupCount(_) | Query::WarpSize,
                ) => Some(1),
                _ => None,
            },
            _ => None,
        }
    }
}
