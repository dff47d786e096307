//! Spells out the floating-point intrinsics that Heddle's IR lacks.

use heddle_ir::{self as ir, BinaryOp, CastOp, FloatCmp, IntCmp, Op, UnaryOp};

use super::body::FunctionImport;

/// Classes of `llvm.is.fpclass`, each with both signs.
const SUBNORMAL: u64 = 0x90;
const NORMAL: u64 = 0x108;

impl FunctionImport<'_> {
    fn bits(&mut self, float: ir::Value) -> ir::Value {
        let ty = self.b.ty(float);
        self.reinterpret(float, ir::Type::int(ty.bits()).unwrap_or(ty))
    }

    fn test(&mut self, test: FloatCmp, a: ir::Value, b: ir::Value) -> ir::Value {
        self.b.push(Op::FloatCmp(test), ir::Type::I1, &[a, b])
    }

    /// Adds the largest number below one half, since one half itself can round up too far.
    pub fn round_away(&mut self, x: ir::Value) -> ir::Value {
        let (fraction, bias) = format(self.b.ty(x));
        let nearly_half = self.b.int(self.b.ty(x), ((bias - 1) << fraction) - 1);
        let step = self.b.binary(BinaryOp::CopySign, nearly_half, x);
        let moved = self.b.binary(BinaryOp::FAdd, x, step);
        self.b.unary(UnaryOp::FTrunc, moved)
    }

    /// Passes a NaN on, and orders -0 before +0.
    pub fn extreme(&mut self, least: bool, a: ir::Value, b: ir::Value) -> ir::Value {
        let [a_bits, b_bits] = [a, b].map(|float| self.bits(float));
        let merged =
            self.b.binary(if least { BinaryOp::Or } else { BinaryOp::And }, a_bits, b_bits);
        let if_equal = self.reinterpret(merged, self.b.ty(a));
        let if_ordered = self.b.binary(if least { BinaryOp::FMin } else { BinaryOp::FMax }, a, b);
        let if_unordered = self.b.binary(BinaryOp::FAdd, a, b);
        let [equal, ordered] = [FloatCmp::OEq, FloatCmp::Ordered].map(|t| self.test(t, a, b));
        let if_ordered = self.b.select(equal, if_equal, if_ordered);
        self.b.select(ordered, if_ordered, if_unordered)
    }

    /// Each class of LLVM's mask is a range of magnitudes with one sign or both.
    pub fn is_class(&mut self, x: ir::Value, classes: u64) -> ir::Value {
        let (fraction, bias) = format(self.b.ty(x));
        let (normal, infinity) = (1 << fraction, (2 * bias + 1) << fraction);
        let (quiet, largest) = (infinity + normal / 2, infinity + (normal - 1));
        let ranges = [
            (infinity + 1, quiet - 1, 0, 0),
            (quiet, largest, 1, 1),
            (infinity, infinity, 2, 9),
            (normal, infinity - 1, 3, 8),
            (1, normal - 1, 4, 7),
            (0, 0, 5, 6),
        ];
        let bits = self.bits(x);
        let magnitude = self.b.binary_imm(BinaryOp::And, bits, largest);
        let mut found = self.b.bool(false);
        for (first, last, negative, positive) in ranges {
            let (tested, first_bits) = match [negative, positive].map(|bit| classes >> bit & 1 != 0)
            {
                [true, true] => (magnitude, first),
                [true, false] => (bits, first | !largest),
                [false, true] => (bits, first),
                [false, false] => continue,
            };
            let distance = self.b.binary_imm(BinaryOp::Sub, tested, first_bits);
            let within = self.b.compare_imm(IntCmp::ULe, distance, last - first);
            found = self.b.binary(BinaryOp::Or, found, within);
        }
        found
    }

    /// `modf`. Both parts have the sign of `x`.
    pub fn fraction_and_whole(&mut self, x: ir::Value) -> (ir::Value, ir::Value) {
        let whole = self.b.unary(UnaryOp::FTrunc, x);
        let (rest, zero) = (self.b.binary(BinaryOp::FSub, x, whole), self.b.int(self.b.ty(x), 0));
        // An infinity less itself would be a NaN.
        let is_whole = self.test(FloatCmp::OEq, x, whole);
        let rest = self.b.select(is_whole, zero, rest);
        (self.b.binary(BinaryOp::CopySign, rest, x), whole)
    }

    /// `frexp`. Zeros, infinities and NaNs stay as they are, with an exponent of zero.
    pub fn fraction_and_exponent(&mut self, x: ir::Value) -> (ir::Value, ir::Value) {
        let (ty, (fraction, bias)) = (self.b.ty(x), format(self.b.ty(x)));
        let factor = self.b.int(ty, (bias + fraction) << fraction);
        let (is_tiny, raised) =
            (self.is_class(x, SUBNORMAL), self.b.binary(BinaryOp::FMul, x, factor));
        let normal = self.b.select(is_tiny, raised, x);

        let (bits, field) = (self.bits(normal), (2 * bias + 1) << fraction);
        let others = self.b.binary_imm(BinaryOp::And, bits, !field);
        let scaled = self.b.binary_imm(BinaryOp::Or, others, (bias - 1) << fraction);
        let scaled = self.reinterpret(scaled, ty);

        let biased = self.b.binary_imm(BinaryOp::And, bits, field);
        let biased = self.b.binary_imm(BinaryOp::LShr, biased, fraction);
        let biased = self.b.resize(CastOp::ZExt, biased, ir::Type::I32);
        let [if_tiny, usual, zero] =
            [bias - 1 + fraction, bias - 1, 0].map(|n| self.b.int(ir::Type::I32, n));
        let excess = self.b.select(is_tiny, if_tiny, usual);
        let exponent = self.b.binary(BinaryOp::Sub, biased, excess);
        let is_ordinary = self.is_class(x, SUBNORMAL | NORMAL);
        (self.b.select(is_ordinary, scaled, x), self.b.select(is_ordinary, exponent, zero))
    }

    /// `x` times two to the `power`, in three steps of which only the last can round.
    pub fn scale(&mut self, x: ir::Value, power: ir::Value) -> ir::Value {
        let ty = self.b.ty(x);
        let mut x = self.resize_float(x, ir::Type::F64);
        let mut power = self.b.resize(CastOp::SExt, power, ir::Type::I64);
        for is_last in [false, false, true] {
            let capped = self.b.binary_imm(BinaryOp::SMin, power, 1023);
            let mut step = self.b.binary_imm(BinaryOp::SMax, capped, -1022);
            if !is_last {
                // Stopping 53 short leaves a later step to take any subnormal to zero.
                let [up, down, none] = [1023, -969, 0].map(|n| self.b.int(ir::Type::I64, n));
                let fits = self.b.compare(IntCmp::Eq, step, power);
                let is_up = self.b.compare_imm(IntCmp::SGt, power, 0);
                let far = self.b.select(is_up, up, down);
                step = self.b.select(fits, none, far);
                power = self.b.binary(BinaryOp::Sub, power, step);
            }
            let exponent = self.b.binary_imm(BinaryOp::Add, step, 1023);
            let factor = self.b.binary_imm(BinaryOp::Shl, exponent, 52);
            let factor = self.reinterpret(factor, ir::Type::F64);
            x = self.b.binary(BinaryOp::FMul, x, factor);
        }
        self.resize_float(x, ty)
    }
}

/// The bits of a float's fraction, and the bias of its exponent.
fn format(ty: ir::Type) -> (i64, i64) {
    match ty {
        ir::Type::F16 => (10, 15),
        ir::Type::F32 => (23, 127),
        _ => (52, 1023),
    }
}
