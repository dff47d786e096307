//! Emits integer division that never traps.
//!
//! No target divides vectors of integers, but a float with enough digits gives the exact quotient.

use heddle_ir::{self as ir, BinaryOp, Op};
use llvm_sys::LLVMIntPredicate::LLVMIntEQ;

use super::body::{Body, Fault};
use crate::raw::Opcode::{self, *};
use crate::raw::Value;

#[derive(Clone, Copy)]
struct Division {
    signed: bool,
    remainder: bool,
}

impl Division {
    fn opcode(self) -> Opcode {
        match (self.signed, self.remainder) {
            (false, false) => LLVMUDiv,
            (true, false) => LLVMSDiv,
            (false, true) => LLVMURem,
            (true, true) => LLVMSRem,
        }
    }
}

impl Body<'_> {
    pub fn divide(
        &self,
        op: BinaryOp,
        inst: &ir::Inst,
        a: Value,
        d: Value,
    ) -> Result<Value, Fault> {
        let b = &self.b;
        let division = Division {
            signed: matches!(op, BinaryOp::SDiv | BinaryOp::SRem),
            remainder: matches!(op, BinaryOp::URem | BinaryOp::SRem),
        };
        // A divisor that all lanes share is prepared once, and often outside the loop.
        let divisor = &self.source[inst.args[1]];
        let d = if divisor.op == Op::Splat { self.get(divisor.args[0])? } else { d };
        let equals = |constant| b.compare(LLVMIntEQ, d, constant);
        let (one, negates) = (d.ty().int(1), equals(d.ty().all_ones()));
        let mut safe = b.select(equals(d.ty().zero()), one, d);
        if division.signed {
            safe = b.select(negates, one, safe);
        }
        let result = match inst.ty.bits() {
            _ if safe.is_constant() || !inst.ty.is_vector() => self.directly(division, a, safe),
            8..=32 => self.through_floats(division, a, safe),
            64 => self.narrow_if_possible(division, a, safe),
            _ => self.directly(division, a, safe),
        };
        if !division.signed || division.remainder || negates.is_zero() {
            return Ok(result);
        }
        Ok(b.select(negates, b.binary(LLVMSub, a.ty().zero(), a), result))
    }

    fn directly(&self, division: Division, a: Value, d: Value) -> Value {
        self.b.binary(division.opcode(), a, self.splat(d, a.ty().lanes()))
    }

    fn through_floats(&self, division: Division, a: Value, d: Value) -> Value {
        let (b, lanes) = (&self.b, a.ty().lanes());
        let (float, nudge) = match a.ty().scalar().int_bits() {
            32 => (b.context.double(), 2f64.powi(-40)),
            _ => (b.context.float(), 2f64.powi(-20)),
        };
        let (widen, narrow) =
            if division.signed { (LLVMSIToFP, LLVMFPToSI) } else { (LLVMUIToFP, LLVMFPToUI) };
        let [dividend, divisor] =
            [a, d].map(|x| b.cast(widen, x, float.with_lanes(x.ty().lanes())));
        let quotient = if d.ty().is_vector() {
            b.binary(LLVMFDiv, dividend, divisor)
        } else {
            // The nudge outweighs both roundings, so a whole quotient is reached. It is less than
            // one part in the dividend, so any other stays below the next whole number.
            let reciprocal = b.binary(LLVMFDiv, float.float(1.0 + nudge), divisor);
            b.binary(LLVMFMul, dividend, self.splat(reciprocal, lanes))
        };
        let quotient = b.cast(narrow, quotient, a.ty());
        match division.remainder {
            true => b.binary(LLVMSub, a, b.binary(LLVMMul, quotient, self.splat(d, lanes))),
            false => quotient,
        }
    }

    /// Most 64-bit operands are sizes and ids that fit in 32 bits.
    fn narrow_if_possible(&self, division: Division, a: Value, d: Value) -> Value {
        let b = &self.b;
        let narrow = |x: Value| b.resize(x, b.context.int(32).with_lanes(x.ty().lanes()), false);
        let [a_fits, d_fits] = [a, d].map(|x| {
            self.all(b.compare(LLVMIntEQ, b.resize(narrow(x), x.ty(), division.signed), x))
        });
        self.either(
            b.binary(LLVMAnd, a_fits, d_fits),
            || {
                b.resize(
                    self.through_floats(division, narrow(a), narrow(d)),
                    a.ty(),
                    division.signed,
                )
            },
            || self.directly(division, a, d),
        )
    }
}
