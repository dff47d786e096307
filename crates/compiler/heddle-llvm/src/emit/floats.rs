//! Emits the floating-point operations for which LLVM's own choice is slow, or would vary.
//!
//! A result may depend on the level of instructions, but not on the width or on optimization.

use heddle_ir::{self as ir, BinaryOp, Flags, Op};
use llvm_sys::LLVMRealPredicate::*;

use super::body::Body;
use crate::raw::Opcode::*;
use crate::raw::{FUNCTION, Type, Value};
use crate::symbols::sleef_has;

impl Body<'_> {
    /// A comparison and a selection give the second operand if either is a NaN. Some CPUs do both
    /// at once, and then only the test for that NaN is left.
    pub fn extreme(&self, op: BinaryOp, x: Value, y: Value, flags: Flags) -> Value {
        let b = &self.b;
        if self.instructions.has_number_extremes && x.ty().scalar() != b.context.half() {
            // LLVM would make a selection into such an instruction. These quiet their operands first.
            let name = if op == BinaryOp::FMin { "llvm.minimumnum" } else { "llvm.maximumnum" };
            return self.relax(b.apply(name, &[x, y]), flags);
        }
        let beats = if op == BinaryOp::FMin { LLVMRealOLT } else { LLVMRealOGT };
        let winner = b.select(b.compare_floats(beats, x, y), x, y);
        match flags.contains(Flags::NO_NANS) {
            true => winner,
            false => b.select(b.compare_floats(LLVMRealORD, y, y), winner, x),
        }
    }

    /// Fused exactly where the level has an instruction for it.
    pub fn multiply_add(&self, [x, y, z]: [Value; 3], flags: Flags) -> Value {
        let b = &self.b;
        if self.abilities.fuses && x.ty().scalar() != b.context.half() {
            return self.relax(b.apply("llvm.fma", &[x, y, z]), flags);
        }
        let product = self.relax(b.binary(LLVMFMul, x, y), flags);
        self.relax(b.binary(LLVMFAdd, product, z), flags)
    }

    pub fn reciprocal_root(&self, x: Value) -> Value {
        let (b, ty) = (&self.b, x.ty());
        let is_float = ty.scalar() == b.context.float();
        let Some(estimate) = self.instructions.estimate_reciprocal_root.filter(|_| is_float) else {
            return b.binary(LLVMFDiv, ty.float(1.0), b.apply("llvm.sqrt", &[x]));
        };
        let estimate = self.in_pieces(&[x], self.register_for(ty, 32), |it| estimate(b, it[0]));
        // One step of Newton's method takes 14 bits to about 1 ulp.
        let root = b.binary(LLVMFMul, x, estimate);
        let error = b.apply("llvm.fma", &[b.float_negate(root), estimate, ty.float(1.0)]);
        let half = b.binary(LLVMFMul, estimate, ty.float(0.5));
        let refined = b.apply("llvm.fma", &[half, error, estimate]);
        // For zero and infinity the step gives a NaN, but the estimate is exact.
        b.select(b.compare_floats(LLVMRealORD, error, error), refined, estimate)
    }

    /// The lanes of the narrowest register that holds a vector, or else of the widest.
    fn register_for(&self, ty: Type, lane_bits: u32) -> u32 {
        let bits = ty.lanes().next_power_of_two() * lane_bits;
        bits.clamp(128, self.abilities.vector_bits) / lane_bits
    }

    /// `x * 2^exponent`, where `origin` is the exponent in the source.
    pub fn scale(&self, x: Value, exponent: Value, origin: ir::Value) -> Value {
        let (b, ty) = (&self.b, x.ty());
        let is_double = ty.scalar() == b.context.double();
        let (bits, fraction_bits, bias) = if is_double { (64, 52, 1023) } else { (32, 23, 127) };
        if let Some(scale) = self.instructions.scale {
            let width = self.register_for(ty, bits);
            return self.in_pieces(&[x, exponent], width, |it| scale(b, [it[0], it[1]]));
        }
        // This leaves the exponent plus twice the bias in the low bits of the sum: the exponent
        // fields of two factors. The library rounds by the same sum, which is then at hand.
        let offset = ((3u64 << (fraction_bits - 1)) + 2 * bias) as f64;
        let negated =
            if is_double { (-offset).to_bits() } else { (-offset as f32).to_bits().into() };
        let inst = &self.source[origin];
        let is_rounded = inst.op == Op::Binary(BinaryOp::FAdd)
            && self.source.bits_of(inst.args[1]) == Some(negated);
        let sum = is_rounded.then(|| self.get(inst.args[0]).ok()).flatten();
        let sum = sum.unwrap_or_else(|| b.binary(LLVMFAdd, exponent, ty.float(offset)));
        let words = b.context.int(bits).with_lanes(ty.lanes());
        let fields = b.bitcast(sum, words);
        let place = |field| b.binary(LLVMShl, field, words.int(fraction_bits));
        let first = place(b.binary(LLVMLShr, fields, words.int(1)));
        let second = b.binary(LLVMSub, place(fields), first);
        [first, second]
            .into_iter()
            .fold(x, |x, factor| b.binary(LLVMFMul, x, b.bitcast(factor, ty)))
    }

    /// LLVM would convert a vector one lane at a time.
    pub fn saturate(&self, x: Value, to: Type, signed: bool) -> Value {
        let (b, bits) = (&self.b, to.scalar().int_bits());
        if !to.is_vector() || !(8..=64).contains(&bits) {
            let name = if signed { "llvm.fptosi.sat" } else { "llvm.fptoui.sat" };
            return b.intrinsic(name, &[to, x.ty()], &[x]);
        }
        let is_half = x.ty().scalar() == b.context.half();
        let x =
            if is_half { b.cast(LLVMFPExt, x, b.context.float().vector(to.lanes())) } else { x };
        let digits = bits - u32::from(signed);
        let (past, largest) = (2f64.powi(digits as i32), u64::MAX >> (64 - digits));
        let bound = |op, x, by| self.extreme(op, x, x.ty().float(by), Flags::NO_NANS);
        let raised = bound(BinaryOp::FMax, x, if signed { -past } else { 0.0 });
        let converted = if bits < 32 {
            let clamped = bound(BinaryOp::FMin, raised, largest as f64);
            b.resize(b.cast(LLVMFPToSI, clamped, b.context.int(32).vector(to.lanes())), to, false)
        } else {
            let converted = b.cast(if signed { LLVMFPToSI } else { LLVMFPToUI }, raised, to);
            b.select(
                b.compare_floats(LLVMRealOGE, x, x.ty().float(past)),
                to.int(largest),
                converted,
            )
        };
        match signed {
            true => b.select(b.compare_floats(LLVMRealORD, x, x), converted, to.zero()),
            false => converted,
        }
    }

    /// Calls the widest variant that suits, or else the scalar function for each lane.
    pub fn math(&self, scalar_name: &str, args: &[Value]) -> Value {
        let ty = args[0].ty();
        let is_double = ty.scalar() == self.b.context.double();
        let (stem, accuracy) = match scalar_name.rsplit_once('_') {
            Some((stem, accuracy)) if stem != "Sleef" => (stem, accuracy),
            _ => (scalar_name, ""),
        };
        let (letter, lane_bits) = if is_double { ("d", 64) } else { ("", 32) };
        let (fuses, lanes) = (self.abilities.fuses, self.register_for(ty, lane_bits));
        let mut variants = self.instructions.math_variants.iter();
        let (width, instructions) = match variants.find(|(bits, _)| *bits == lanes * lane_bits) {
            Some(&(_, suffix)) if ty.is_vector() => (lanes, suffix),
            _ => (1, if fuses { "purecfma" } else { "purec" }),
        };
        // These variants give the same bits at every width, and whatever the other lanes hold.
        let family = if fuses { "Sleef_finz_" } else { "Sleef_cinz_" };
        let stem = stem.replacen("Sleef_", family, 1);
        let variant = format!("{stem}{letter}{width}_{accuracy}{instructions}");
        let (name, width) = if sleef_has(&variant) { (&*variant, width) } else { (scalar_name, 1) };
        self.in_pieces(args, width, |piece| {
            let call = self.b.call_named(name, piece[0].ty(), piece);
            call.add_number_attribute(FUNCTION, "memory", 0);
            call.add_attribute(FUNCTION, "nounwind");
            call.add_attribute(FUNCTION, "willreturn");
            call
        })
    }
}
