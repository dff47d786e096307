//! Makes a copy of a region for gangs that pass its guards as a whole.
//!
//! A *guard* is a test on ids, such as `id < n`, with most of the region's work behind it. The
//! copy asks first whether every lane surely passes, and declines the gang otherwise. Past that it
//! needs no masks for them. The limits of the `Interior` count as guards too, so that only gangs at
//! an edge pay for clamping.

use heddle_ir::{BinaryOp, Builder, Flags, Function, IntCmp, Op, Terminator, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::tidy;
use crate::analysis::{Analyzed, Interior, Limit, Scope, Weights, conjuncts, is_expression_of};
use crate::edit::{self, Copier};

/// In a longer region the masks of a guard cost little, and a second copy much build time.
const MOST_INSTRUCTIONS: usize = 2000;

/// Takes and leaves a normalized function. Says whether it now declines some gangs.
pub fn copy_guarded(function: &mut Function, scope: Scope, row_width: u32) -> bool {
    if function.insts().len() > MOST_INSTRUCTIONS {
        return false;
    }
    let Some(copy) = without_guards(&Analyzed::new(function, scope), row_width) else {
        return false;
    };
    *function = copy;
    true
}

fn without_guards(code: &Analyzed, row_width: u32) -> Option<Function> {
    let source = code.function;
    let entry = &source[Function::ENTRY];
    let is_harmless = |op: &Op| !op.has_effect() && !matches!(op, Op::Warp(..));
    let harmless = entry.insts.iter().take_while(|&&inst| is_harmless(&source[inst].op)).count();
    let at_hand: FxHashSet<Value> =
        entry.params.iter().chain(&entry.insts[..harmless]).copied().collect();
    let is_early = |value: Value| is_expression_of(source, value, &|it| at_hand.contains(&it));
    let interior = Interior::of(code, row_width, &is_early);
    let mut guards = guards(code, &is_early);
    guards.retain(|&(guard, holds)| !(holds && interior.holding.contains(&guard)));
    if guards.is_empty() && interior.limits.is_empty() {
        return None;
    }

    let mut function = source.clone();
    let settled = guards.iter().copied().chain(interior.holding.iter().map(|&test| (test, true)));
    let outcomes: FxHashMap<Value, Value> = settled
        .map(|(guard, holds)| (guard, function.constant(Type::I1, holds.into())))
        .chain(interior.unclamped)
        .collect();
    function.map_operands(|value| outcomes.get(&value).copied().unwrap_or(value));
    let body = edit::split_after(&mut function, Function::ENTRY, 0);
    let decline = function.add_block();
    function[decline].terminator = Terminator::Resume(0, Default::default());

    // The test has a copy of its own of what it needs, which does not count on its outcome.
    let mut copier = Copier::within(source);
    copier.values.extend(entry.params.iter().map(|&param| (param, param)));
    let mut b = Builder::new(&mut function, Function::ENTRY);
    for &inst in &entry.insts[..harmless] {
        copier.inst(&mut b, inst);
    }
    let all_pass = guards.iter().fold(b.bool(true), |all, &(guard, holds)| {
        let guard = copier.speculate(&mut b, guard);
        let passes = b.binary_imm(BinaryOp::Xor, guard, (!holds).into());
        b.binary(BinaryOp::And, all, passes)
    });
    let mut sure = b.push(Op::Surely, Type::I1, &[all_pass]);
    for limit in interior.limits {
        let [rest, bound] = [limit.rest, limit.bound].map(|it| copier.speculate(&mut b, it));
        let within = is_within(&mut b, Limit { rest, bound, ..limit });
        let surely_within = b.push(Op::Surely, Type::I1, &[within]);
        sure = b.binary(BinaryOp::And, sure, surely_within);
    }
    b.branch(sure, body, decline);
    tidy(&mut function);
    Some(function)
}

/// If the range of distances does not wrap around, one of its ends speaks for all of it.
fn is_within(b: &mut Builder, limit: Limit) -> Value {
    let Limit { rest, distances: [least, greatest], bound, is_upper, signed, strict } = limit;
    let at_most = if signed { IntCmp::SLe } else { IntCmp::ULe };
    let top = (u64::MAX >> (64 - b.ty(rest).bits() + u32::from(signed))) as i64;
    let [lowest, highest] = [least, greatest].map(|by| b.binary_imm(BinaryOp::Add, rest, by));
    let unwrapped = b.compare_imm(at_most, lowest, top.wrapping_sub(greatest - least));
    let test = if strict { at_most.swapped().negated() } else { at_most };
    let within =
        if is_upper { b.compare(test, highest, bound) } else { b.compare(test, bound, lowest) };
    b.binary(BinaryOp::And, unwrapped, within)
}

/// Each guard, with the outcome that leads to the work.
fn guards(code: &Analyzed, is_early: &dyn Fn(Value) -> bool) -> Vec<(Value, bool)> {
    let (function, structure) = (code.function, &code.structure);
    let weights = Weights::new(code);
    let is_guard = |&(condition, holds): &(Value, bool)| {
        !code.shape(condition).is_uniform()
            && (function[condition].flags.contains(Flags::LIKELY)
                || code.is_broad_test_on_ids((condition, holds)))
            && is_early(condition)
    };
    let mut guards: Vec<(Value, bool)> = Vec::new();
    for block in code.blocks() {
        let Some(condition) = code.divergent_condition(block) else { continue };
        let [if_true, if_false] = [0, 1].map(|side| {
            let target = structure.graph.successors(block)[side];
            if structure.is_label(target) { 0 } else { weights.dominated(target) }
        });
        let (more, less) = (if_true.max(if_false), if_true.min(if_false));
        if more >= 4 * less && 3 * more >= weights.dominated(Function::ENTRY) {
            for guard in
                conjuncts(function, condition, if_true == more).into_iter().filter(is_guard)
            {
                if guards.iter().all(|known| known.0 != guard.0) {
                    guards.push(guard);
                }
            }
        }
    }
    guards
}
