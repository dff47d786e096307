//! Imports arithmetic, comparisons, conversions and selections.

use heddle_ir::{self as ir, BinaryOp, CastOp, Flags, Op, UnaryOp};
use llvm_sys::LLVMRealPredicate::LLVMRealPredicateTrue;

use super::body::FunctionImport;
use super::parts::{Part, Values};
use super::program::Reason;
use crate::pairs::{self, FLOAT_TESTS, INT_TESTS, OPCODES};
use crate::raw::{Opcode, Value};

impl FunctionImport<'_> {
    pub fn integer(&mut self, value: Value, opcode: Opcode) -> Result<Values, Reason> {
        use BinaryOp::*;
        let part = Part::lane(value.ty())?;
        let op = pairs::ours(OPCODES, opcode).ok_or("unknown operation")?;
        let mut flags = Flags::empty();
        if matches!(op, Add | Sub | Mul | Shl) && value.is_instruction() && !part.is_odd() {
            flags.set(Flags::NO_SIGNED_WRAP, value.has_no_signed_wrap());
            flags.set(Flags::NO_UNSIGNED_WRAP, value.has_no_unsigned_wrap());
        }
        self.each_lane(value.operands(), |body, args| {
            let [mut a, mut b] = [args[0], args[1]];
            if op.is_division() {
                b = body.unguarded(b);
            }
            if matches!(op, SDiv | SRem | AShr) {
                a = body.spread_sign(a, part);
            }
            if matches!(op, SDiv | SRem) {
                b = body.spread_sign(b, part);
            }
            let result = body.b.push_with(Op::Binary(op), part.ty, &[a, b], flags);
            body.wrap(result, part)
        })
    }

    /// Heddle's division is total, so it needs no guard against zero.
    fn unguarded(&self, divisor: ir::Value) -> ir::Value {
        let function = &*self.b.function;
        match (&function[divisor].op, &function[divisor].args[..]) {
            (Op::Binary(BinaryOp::UMax), &[inner, one]) if function.bits_of(one) == Some(1) => {
                inner
            }
            _ => divisor,
        }
    }

    pub fn float(&mut self, value: Value, opcode: Opcode) -> Result<Values, Reason> {
        let op = match pairs::ours(OPCODES, opcode) {
            Some(op) => Op::Binary(op),
            None if opcode == Opcode::LLVMFNeg => Op::Unary(UnaryOp::FNeg),
            None => return self.math("fmod", "", value.operands().collect()),
        };
        self.lane_by_lane(op, value, value.operands())
    }

    /// An operation that means the same in both IRs.
    pub fn lane_by_lane(
        &mut self,
        op: Op,
        value: Value,
        operands: impl IntoIterator<Item = Value>,
    ) -> Result<Values, Reason> {
        let (ty, flags) = (Part::lane(value.ty())?.ty, pairs::our_flags(value.fast_math()));
        self.each_lane(operands, |body, args| body.b.push_with(op.clone(), ty, args, flags))
    }

    /// Calls one of SLEEF's functions, which have no forms for `half`.
    pub fn math(
        &mut self,
        stem: &str,
        suffix: &str,
        operands: Vec<Value>,
    ) -> Result<Values, Reason> {
        let ty = Part::lane(operands[0].ty())?.ty;
        let (wide, letter) = if ty == ir::Type::F64 { (ty, "") } else { (ir::Type::F32, "f") };
        let op = Op::Math(format!("Sleef_{stem}{letter}{suffix}").into());
        self.each_lane(operands, |body, args| {
            let args: Values = args.iter().map(|&arg| body.resize_float(arg, wide)).collect();
            let result = body.b.push(op.clone(), wide, &args);
            body.resize_float(result, ty)
        })
    }

    pub fn resize_float(&mut self, value: ir::Value, to: ir::Type) -> ir::Value {
        match self.b.ty(value) {
            from if from == to => value,
            from if from.is_float() => self.b.cast(CastOp::FloatResize, value, to),
            _ => self.b.cast(CastOp::SignedToFloat, value, to),
        }
    }

    pub fn compare_integers(&mut self, value: Value) -> Result<Values, Reason> {
        let test = pairs::ours(INT_TESTS, value.int_predicate()).ok_or("unknown comparison")?;
        let part = Part::lane(value.operand(0).ty())?;
        self.each_lane(value.operands(), |body, args| {
            let [a, b] = [args[0], args[1]]
                .map(|arg| if test.is_signed() { body.spread_sign(arg, part) } else { arg });
            body.b.compare(test, a, b)
        })
    }

    pub fn compare_floats(&mut self, value: Value) -> Result<Values, Reason> {
        match pairs::ours(FLOAT_TESTS, value.float_predicate()) {
            Some(test) => self.lane_by_lane(Op::FloatCmp(test), value, value.operands()),
            None => {
                let always = value.float_predicate() == LLVMRealPredicateTrue;
                self.each_lane(value.operands(), |body, _| body.b.bool(always))
            }
        }
    }

    pub fn convert(&mut self, value: Value, opcode: Opcode) -> Result<Values, Reason> {
        use Opcode::*;
        let (from, to) = (Part::lane(value.operand(0).ty())?, Part::lane(value.ty())?);
        self.each_lane(value.operands(), |body, args| {
            let is_signed = matches!(opcode, LLVMSExt | LLVMSIToFP);
            let a = if is_signed { body.spread_sign(args[0], from) } else { args[0] };
            let result = match opcode {
                LLVMSExt => body.b.resize(CastOp::SExt, a, to.ty),
                LLVMFPToSI => body.b.cast(CastOp::FloatToSigned, a, to.ty),
                LLVMFPToUI => body.b.cast(CastOp::FloatToUnsigned, a, to.ty),
                LLVMSIToFP => body.b.cast(CastOp::SignedToFloat, a, to.ty),
                LLVMUIToFP => body.b.cast(CastOp::UnsignedToFloat, a, to.ty),
                LLVMFPTrunc | LLVMFPExt => body.b.cast(CastOp::FloatResize, a, to.ty),
                LLVMPtrToInt | LLVMPtrToAddr => {
                    let bits = body.reinterpret(a, ir::Type::I64);
                    body.b.resize(CastOp::ZExt, bits, to.ty)
                }
                LLVMIntToPtr => {
                    let bits = body.b.resize(CastOp::ZExt, a, ir::Type::I64);
                    body.reinterpret(bits, to.ty)
                }
                _ => body.b.resize(CastOp::ZExt, a, to.ty),
            };
            body.wrap(result, to)
        })
    }

    pub fn select(&mut self, value: Value) -> Result<Values, Reason> {
        if self.parts(value.ty())?.is_empty() {
            return Ok(Values::new());
        }
        self.each_lane(value.operands(), |body, args| {
            let known = |index: usize| body.b.function.bits_of(args[index]);
            // LLVM writes `&&` and `||` as selections.
            match (body.b.ty(args[1]), known(1), known(2)) {
                (ir::Type::I1, _, Some(0)) => body.b.binary(BinaryOp::And, args[0], args[1]),
                (ir::Type::I1, Some(1), _) => body.b.binary(BinaryOp::Or, args[0], args[2]),
                _ => body.b.select(args[0], args[1], args[2]),
            }
        })
    }
}
