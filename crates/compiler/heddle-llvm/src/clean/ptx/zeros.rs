//! The bits of an integer or an address that its own expression shows to be zero.

use super::markers::Marker;
use crate::raw::Opcode::*;
use crate::raw::Value;

/// How far into an expression a question looks.
const DEPTH: u32 = 6;

/// Says nothing of the bits beyond the value's own width.
pub fn known_zeros(value: Value) -> u64 {
    within(value, DEPTH)
}

/// Whether `a | b` is `a + b`.
pub fn share_no_bit(a: Value, b: Value) -> bool {
    let bits = a.ty().int_bits();
    bits <= 64 && (known_zeros(a) | known_zeros(b)).trailing_ones() >= bits
}

pub fn lowest(count: u32) -> u64 {
    u64::MAX.unbounded_shr(64u32.saturating_sub(count))
}

fn within(value: Value, depth: u32) -> u64 {
    let operand = |index| within(value.operand(index), depth - 1);
    let low = |index| operand(index).trailing_ones();
    let width = |value: Value| value.ty().int_bits();
    let count = || value.operand(1).as_int().filter(|&by| by < width(value).into());
    match (value.as_int(), value.opcode()) {
        (Some(bits), _) => !bits,
        _ if value.is_variable() || value.is(LLVMAlloca) => u64::from(value.align().max(1)) - 1,
        _ if depth == 0 || value.ty().is_vector() => 0,
        _ if value.ty().is_int() && width(value) > 64 => 0,
        (_, Some(LLVMPtrToInt | LLVMAddrSpaceCast | LLVMTrunc)) => operand(0),
        (_, Some(LLVMZExt)) => operand(0) | !lowest(width(value.operand(0))),
        (_, Some(LLVMSExt)) => operand(0) & lowest(width(value.operand(0))),
        (_, Some(LLVMCall)) if Marker::of(value).is_some() => operand(0) & lowest(32),
        (_, Some(LLVMAnd)) => operand(0) | operand(1),
        (_, Some(LLVMOr | LLVMXor)) => operand(0) & operand(1),
        (_, Some(LLVMAdd | LLVMSub)) => lowest(low(0).min(low(1))),
        (_, Some(LLVMMul)) => lowest(low(0) + low(1)),
        (_, Some(LLVMShl)) => count().map_or(0, |by| !(!operand(0) << by)),
        (_, Some(LLVMLShr)) => {
            count().map_or(0, |by| !((!operand(0) & lowest(width(value))) >> by))
        }
        _ => 0,
    }
}
