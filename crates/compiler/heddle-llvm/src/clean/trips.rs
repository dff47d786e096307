//! Counts the trips of a loop by running its counters.

use heddle_ir::graph::Loop;
use llvm_sys::LLVMIntPredicate::*;
use rustc_hash::FxHashMap;

use super::flow::Flow;
use crate::raw::{DataLayout, Opcode, Value};

/// Counters are tested a few steps from where they are defined.
const MAX_DEPTH: u32 = 6;

/// How often the loop goes round at most, if that is a constant no larger than `limit`.
pub fn trip_count(layout: DataLayout, flow: &Flow, of: Loop, limit: u64) -> Option<u64> {
    let mut counters = FxHashMap::default();
    let mut steps = Vec::new();
    let fixed = |value| evaluate(layout, value, &FxHashMap::default(), MAX_DEPTH);
    for phi in flow.header(of).phis() {
        if let Some([start, step]) = flow.start_and_next(of, phi)
            && let Some(start) = fixed(start)
        {
            counters.insert(phi, start);
            steps.push((phi, step));
        }
    }
    let mut tests: Vec<(Value, bool)> = flow.exit_tests(of).collect();
    for trips in 0..=limit {
        let value = |of| evaluate(layout, of, &counters, MAX_DEPTH);
        tests.retain(|&(test, _)| value(test).is_some());
        if tests.is_empty() {
            break;
        }
        if tests.iter().any(|&(test, leaves)| value(test) == Some(leaves.into())) {
            return Some(trips);
        }
        counters = steps.iter().filter_map(|&(phi, step)| Some((phi, value(step)?))).collect();
    }
    None
}

/// The bits of a pointer or an integer of at most 64 bits, zero-extended.
fn evaluate(
    layout: DataLayout,
    value: Value,
    counters: &FxHashMap<Value, u64>,
    depth: u32,
) -> Option<u64> {
    use Opcode::*;
    if let Some(known) = value.as_int().or_else(|| counters.get(&value).copied()) {
        return Some(known);
    }
    let unused_bits =
        |of: Value| 64u32.checked_sub((!of.ty().is_vector()).then(|| layout.bits(of.ty()))?);
    let opcode = value.opcode().filter(|_| depth > 0)?;
    let bits = |index| evaluate(layout, value.operand(index), counters, depth - 1);
    let signed = |index| {
        let unused = unused_bits(value.operand(index))?;
        Some((bits(index)? << unused) as i64 >> unused)
    };
    let result = match opcode {
        LLVMAdd => bits(0)?.wrapping_add(bits(1)?),
        LLVMSub => bits(0)?.wrapping_sub(bits(1)?),
        LLVMMul => bits(0)?.wrapping_mul(bits(1)?),
        LLVMAnd => bits(0)? & bits(1)?,
        LLVMOr => bits(0)? | bits(1)?,
        LLVMShl => bits(0)?.checked_shl(bits(1)? as u32)?,
        LLVMLShr => bits(0)?.checked_shr(bits(1)? as u32)?,
        LLVMAShr => signed(0)?.checked_shr(bits(1)? as u32)? as u64,
        LLVMUDiv => bits(0)?.checked_div(bits(1)?)?,
        LLVMSDiv => signed(0)?.checked_div(signed(1)?)? as u64,
        LLVMTrunc | LLVMZExt | LLVMAddrSpaceCast => bits(0)?,
        // Any address will do for comparing two pointers into one array.
        LLVMAlloca => 1 << 32,
        LLVMGetElementPtr => match layout.decompose(value) {
            (indices, fixed) if indices.is_empty() => bits(0)?.wrapping_add_signed(fixed),
            _ => return None,
        },
        LLVMSExt => signed(0)? as u64,
        LLVMICmp => u64::from(match value.int_predicate() {
            LLVMIntEQ => bits(0)? == bits(1)?,
            LLVMIntNE => bits(0)? != bits(1)?,
            LLVMIntULT => bits(0)? < bits(1)?,
            LLVMIntULE => bits(0)? <= bits(1)?,
            LLVMIntUGT => bits(0)? > bits(1)?,
            LLVMIntUGE => bits(0)? >= bits(1)?,
            LLVMIntSLT => signed(0)? < signed(1)?,
            LLVMIntSLE => signed(0)? <= signed(1)?,
            LLVMIntSGT => signed(0)? > signed(1)?,
            LLVMIntSGE => signed(0)? >= signed(1)?,
        }),
        _ => return None,
    };
    Some(result & (u64::MAX >> unused_bits(value)?))
}
