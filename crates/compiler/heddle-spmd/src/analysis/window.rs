//! Finds scattered loads whose lanes probably lie close together, as where a picture is scaled.
//!
//! Such a load reads a *window*, the memory from its first lane to its last, and picks each lane's
//! element out of the registers. A test at run time decides whether the window holds them all.

use heddle_ir::{BinaryOp, CastOp, Flags, Op, Value};

use super::{Analyzed, Cluster, Pattern};
use crate::Target;

/// A window reaches this many steps of the index for each lane.
pub const STEPS_PER_LANE: u32 = 2;
/// Picking from more vectors than this is no faster than loading lane by lane.
const MOST_VECTORS: u32 = 4;
const DEPTH: u32 = 24;

pub struct Window {
    /// The one `i32` in the address that varies along a row.
    pub index: Value,
    /// The elements from one value of the index to the next.
    pub step: u32,
}

impl Window {
    pub fn of(code: &Analyzed, cluster: &Cluster, target: Target) -> Option<Window> {
        let suits = target.tune
            && cluster.pattern == Pattern::Scattered
            && cluster.element_bytes <= 4
            && target.abilities().masked_moves.contains(&(cluster.element_bytes as u32))
            && matches!(code.function[cluster.anchor()].op, Op::Load(access) if access.is_plain());
        let (index, bytes) = varying_index(code, cluster.root).filter(|_| suits)?;
        let step = u32::try_from(bytes / cluster.element_bytes).ok()?;
        let fits = bytes % cluster.element_bytes == 0
            && (1..=MOST_VECTORS / STEPS_PER_LANE).contains(&step)
            && cluster.places().into_iter().all(|place| place < 4);
        (fits && is_smooth(code, index, false, DEPTH)).then_some(Window { index, step })
    }

    /// How many vectors of the part's length it spans.
    pub fn vectors(&self) -> u32 {
        self.step * STEPS_PER_LANE
    }
}

/// The index, and the bytes that each of its steps adds. As the sum is far from wrapping, the
/// addresses of lanes whose indices are close are as close.
fn varying_index(code: &Analyzed, root: Value) -> Option<(Value, i64)> {
    let (function, is_fixed) = (code.function, |value| code.shape(value).x() == Some(0));
    let (Op::Offset(scale), &[base, wide]) = (&function[root].op, &function[root].args[..]) else {
        return None;
    };
    let is_extension = function[wide].op == Op::Cast(CastOp::SExt)
        && function[wide].flags.contains(Flags::FAR_FROM_WRAP);
    if !is_fixed(base) || !is_extension || code.shape(wide).is_affine() {
        return None;
    }
    let (mut index, mut bytes) = (function[wide].args[0], *scale);
    loop {
        (index, bytes) = match (&function[index].op, &function[index].args[..]) {
            (Op::Binary(BinaryOp::Add), &[a, b] | &[b, a]) if is_fixed(b) => (a, bytes),
            (Op::Binary(BinaryOp::Mul), &[a, b]) => (a, bytes.checked_mul(function.signed_of(b)?)?),
            _ => return (function[index].ty.bits() == 32).then_some((index, bytes)),
        };
    }
}

/// Whether a value is worked out from ids in a way that tends to change little between neighbours.
/// A product of integers does so only if it `is_divided` afterwards.
fn is_smooth(code: &Analyzed, value: Value, is_divided: bool, depth: u32) -> bool {
    use BinaryOp::*;
    let inst = &code.function[value];
    if let Some(stride) = code.shape(value).x() {
        return is_divided || (0..=STEPS_PER_LANE.into()).contains(&stride);
    }
    let (operands, is_divided) = match inst.op {
        Op::Binary(UDiv | SDiv | LShr | AShr) => (&inst.args[..], true),
        Op::Binary(Mul | Shl) if !is_divided => return false,
        Op::Binary(And | Or | Xor | URem | SRem) => return false,
        Op::Select => (&inst.args[1..], is_divided),
        Op::Cast(_) | Op::Unary(_) | Op::Binary(_) | Op::Ternary(_) => (&inst.args[..], is_divided),
        _ => return false,
    };
    // A fork costs more depth, which bounds the search.
    let varying = operands.iter().filter(|&&operand| !code.shape(operand).is_affine()).count();
    let depth = if varying > 1 { depth * 2 / 3 } else { depth };
    depth > 0 && operands.iter().all(|&operand| is_smooth(code, operand, is_divided, depth - 1))
}
