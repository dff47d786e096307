//! Undoes the rewrites by which an optimizer for GPUs hides how values change between threads.
//!
//! | PTX has | The passes want |
//! |---|---|
//! | `a \| b`, where no bit is shared | `a + b` |
//! | `4 * x & 508` | `4 * x & 511` |
//! | `x & 0xffffffff`, or `x << 32 >> 30` | an extension of 32 bits, perhaps scaled |
//! | `max(x, y) < n` | `x < n && y < n` |

use llvm_sys::LLVMIntPredicate::{self, *};

use super::zeros::{known_zeros, lowest, share_no_bit};
use crate::raw::Opcode::*;
use crate::raw::{Builder, ModuleRef, Value};

pub fn restore(module: ModuleRef, function: Value) {
    let b = &Builder::new(module);
    // Later instructions go first, since a sum tells less about its bits than what it replaces.
    let integers = Vec::from_iter(function.instructions().filter(|it| it.ty().is_int()));
    for value in integers.into_iter().rev() {
        b.insert_before(value);
        let restored = match value.opcode() {
            Some(LLVMOr) if value.ty().int_bits() > 1 => sum(b, value),
            Some(LLVMAnd) => extension_by_mask(b, value).or_else(|| whole_mask(b, value)),
            Some(LLVMAShr) => extension_by_shifts(b, value),
            Some(LLVMICmp) => both_tests(b, value),
            _ => None,
        };
        if let Some(restored) = restored {
            value.replace_uses_with(restored);
            value.erase();
        }
    }
}

/// Halves that are packed into a word stay as they are, so that unpacking them folds.
fn sum(b: &Builder, or: Value) -> Option<Value> {
    let [x, y] = [0, 1].map(|index| or.operand(index));
    let is_packed = |part: Value| part.is(LLVMZExt) && 2 * part.operand(0).ty().int_bits() <= 32;
    (share_no_bit(x, y) && !is_packed(x) && !is_packed(y))
        .then(|| b.exact(LLVMAdd, x, y, true, true))
}

fn whole_mask(b: &Builder, and: Value) -> Option<Value> {
    let mask = and.operand(1).as_int()?;
    let whole = mask | lowest(known_zeros(and.operand(0)).trailing_ones());
    let is_low_mask = whole & whole.wrapping_add(1) == 0;
    (whole != mask && is_low_mask).then(|| b.binary_imm(LLVMAnd, and.operand(0), whole))
}

fn extension_by_mask(b: &Builder, and: Value) -> Option<Value> {
    let fits = and.ty().int_bits() == 64 && and.operand(1).as_int() == Some(lowest(32));
    fits.then(|| b.resize(b.resize(and.operand(0), b.context.int(32), false), and.ty(), false))
}

fn extension_by_shifts(b: &Builder, right: Value) -> Option<Value> {
    let (left, back) = (right.operand(0), right.operand(1).as_int().filter(|&by| by <= 32)?);
    if right.ty().int_bits() != 64 || !left.is(LLVMShl) || left.operand(1).as_int() != Some(32) {
        return None;
    }
    let word = b.resize(left.operand(0), b.context.int(32), false);
    let index = b.resize(word, right.ty(), true);
    Some(if back == 32 { index } else { b.binary_imm(LLVMShl, index, 32 - back) })
}

fn both_tests(b: &Builder, test: Value) -> Option<Value> {
    let is_lone_call = |&side: &u32| {
        let value = test.operand(side);
        value.called_function().is_some_and(Value::is_intrinsic) && value.users().nth(1).is_none()
    };
    let side = (0..2).find(is_lone_call)?;
    let (extreme, predicate) = (test.operand(side), test.int_predicate());
    let (sign, is_less) = order(predicate)?;
    let is_maximum =
        match extreme.callee().intrinsic_name().strip_prefix("llvm.")?.strip_prefix(sign)? {
            "max" => true,
            "min" => false,
            _ => return None,
        };
    let [first, second] = [0, 1].map(|index| {
        let mut operands = [test.operand(0), test.operand(1)];
        operands[side as usize] = extreme.operand(index);
        b.compare(predicate, operands[0], operands[1])
    });
    let needs_both = is_maximum == (is_less == (side == 0));
    Some(b.binary(if needs_both { LLVMAnd } else { LLVMOr }, first, second))
}

/// The letter of its signedness, and whether it asks for the first operand to be the lesser.
fn order(predicate: LLVMIntPredicate) -> Option<(char, bool)> {
    match predicate {
        LLVMIntSLT | LLVMIntSLE => Some(('s', true)),
        LLVMIntSGT | LLVMIntSGE => Some(('s', false)),
        LLVMIntULT | LLVMIntULE => Some(('u', true)),
        LLVMIntUGT | LLVMIntUGE => Some(('u', false)),
        LLVMIntEQ | LLVMIntNE => None,
    }
}
