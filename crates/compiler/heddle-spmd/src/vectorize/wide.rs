//! 64-bit arithmetic that vector units lack, built from their 32-bit multiplier.

use heddle_ir::{BinaryOp, Builder, CastOp, Function, IntCmp, Op, Type, UnaryOp, Value};

use super::Vectorizer;

const LOW_HALF: i64 = 0xffff_ffff;

impl Vectorizer<'_, '_> {
    /// One part of a high product, or of a division by what all lanes share.
    pub(super) fn wide(&mut self, value: Value, part: usize) -> Option<Value> {
        let (function, width) = (self.code.function, self.gang.width());
        let inst = &function[value];
        if inst.ty != Type::I64 || width == 1 {
            return None;
        }
        if let Op::Binary(op) = inst.op
            && op.is_division()
        {
            let divisor = self.shared_by_part(inst.args[1], part)?;
            let is_shift = function.bits_of(inst.args[1]).is_some_and(u64::is_power_of_two);
            let dividend = self.part(inst.args[0], part);
            return (!is_shift).then(|| divide(self.b, op, dividend, divisor));
        }
        let (factors, extension) = factors_of_high_product(function, value)?;
        let [a, b] = factors.map(|factor| match function.bits_of(factor) {
            Some(bits) => self.b.function.constant(Type::I64.with_lanes(width), bits),
            None => self.part(function[factor].args[0], part),
        });
        let high = high_product(self.b, a, b);
        if extension == CastOp::ZExt {
            return Some(high);
        }
        // A negative factor was taken as 2^64 too large.
        Some([(a, b), (b, a)].into_iter().fold(high, |high, (factor, other)| {
            let sign = self.b.binary_imm(BinaryOp::AShr, factor, 63);
            let excess = self.b.binary(BinaryOp::And, sign, other);
            self.b.binary(BinaryOp::Sub, high, excess)
        }))
    }
}

/// The 128-bit factors and how they were extended, if the value is the high half of their product.
fn factors_of_high_product(function: &Function, value: Value) -> Option<([Value; 2], CastOp)> {
    let shift = &function[*function[value]
        .args
        .first()
        .filter(|_| function[value].op == Op::Cast(CastOp::Trunc))?];
    let is_high_half = matches!(shift.op, Op::Binary(BinaryOp::LShr | BinaryOp::AShr))
        && function.bits_of(shift.args[1]) == Some(64);
    let product = &function[*shift.args.first().filter(|_| is_high_half)?];
    let factors: [Value; 2] = product
        .args
        .as_slice()
        .try_into()
        .ok()
        .filter(|_| product.op == Op::Binary(BinaryOp::Mul))?;
    let extension = [CastOp::ZExt, CastOp::SExt].into_iter().find(|&extension| {
        factors.iter().all(|&factor| match function[factor].op {
            Op::Const(bits) => extension == CastOp::ZExt || bits >> 63 == 0,
            Op::Cast(cast) => {
                cast == extension && function[function[factor].args[0]].ty == Type::I64
            }
            _ => false,
        })
    });
    Some((factors, extension?))
}

fn halves(b: &mut Builder, value: Value) -> [Value; 2] {
    [b.binary_imm(BinaryOp::And, value, LOW_HALF), b.binary_imm(BinaryOp::LShr, value, 32)]
}

/// The upper 64 bits of an unsigned product, by long multiplication.
fn high_product(b: &mut Builder, x: Value, y: Value) -> Value {
    let ([x_low, x_high], [y_low, y_high]) = (halves(b, x), halves(b, y));
    let product_plus = |b: &mut Builder, x: Value, y: Value, carried: Value| {
        let product = b.binary(BinaryOp::Mul, x, y);
        b.binary(BinaryOp::Add, product, carried)
    };
    let lowest = b.binary(BinaryOp::Mul, x_low, y_low);
    let [_, carried] = halves(b, lowest);
    let first = product_plus(b, x_high, y_low, carried);
    let [first_low, first_high] = halves(b, first);
    let second = product_plus(b, x_low, y_high, first_low);
    let [_, second_high] = halves(b, second);
    let highest = product_plus(b, x_high, y_high, first_high);
    b.binary(BinaryOp::Add, highest, second_high)
}

/// Barrett's method: the product with `(2^64 - 1) / divisor` is the quotient, or one too small.
fn divide(b: &mut Builder, op: BinaryOp, dividend: Value, divisor: Value) -> Value {
    let (ty, signed) = (b.ty(dividend), matches!(op, BinaryOp::SDiv | BinaryOp::SRem));
    let [x, d] =
        [dividend, divisor].map(|value| if signed { b.unary(UnaryOp::Abs, value) } else { value });
    let (d, all_ones) = (b.binary_imm(BinaryOp::UMax, d, 1), b.int(Type::I64, -1));
    let reciprocal = b.binary(BinaryOp::UDiv, all_ones, d);
    let [d, reciprocal, divisor] =
        [d, reciprocal, divisor].map(|scalar| b.push(Op::Splat, ty, &[scalar]));

    let estimate = high_product(b, x, reciprocal);
    let taken = b.binary(BinaryOp::Mul, estimate, d);
    let rest = b.binary(BinaryOp::Sub, x, taken);
    let (result, sign) = if matches!(op, BinaryOp::URem | BinaryOp::SRem) {
        let less = b.binary(BinaryOp::Sub, rest, d);
        (b.binary(BinaryOp::UMin, rest, less), dividend)
    } else {
        let (is_short, more) =
            (b.compare(IntCmp::UGe, rest, d), b.binary_imm(BinaryOp::Add, estimate, 1));
        (b.select(is_short, more, estimate), b.binary(BinaryOp::Xor, dividend, divisor))
    };
    if !signed {
        return result;
    }
    let (is_negative, zero) = (b.compare_imm(IntCmp::SLt, sign, 0), b.int(ty, 0));
    let negated = b.binary(BinaryOp::Sub, zero, result);
    b.select(is_negative, negated, result)
}
