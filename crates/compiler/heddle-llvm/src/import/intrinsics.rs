//! Imports LLVM's intrinsics, spelling out those that Heddle's IR lacks.

use heddle_ir::{self as ir, BinaryOp, CastOp, IntCmp, Op, UnaryOp};
use smallvec::smallvec;

use super::body::FunctionImport;
use super::parts::{Part, Values};
use super::program::Reason;
use crate::pairs::{self, INTRINSICS};
use crate::primitive::reduction;
use crate::raw::Value;

impl FunctionImport<'_> {
    pub fn intrinsic(&mut self, call: Value, callee: Value) -> Result<Values, Reason> {
        let (name, mut args) = (callee.intrinsic_name(), call.args());
        if let Some(op) = pairs::ours(INTRINSICS, &name) {
            if Part::lane(call.ty())?.is_odd() {
                return self.odd_intrinsic(call, op);
            }
            // The second operand of `abs`, `ctlz` and `cttz` only permits poison.
            args.truncate(if matches!(op, Op::Unary(_)) { 1 } else { 3 });
            if matches!(op, Op::Binary(BinaryOp::FMin | BinaryOp::FMax)) && args[0].is_constant() {
                // A constant on the right needs no test for a NaN.
                args.swap(0, 1);
            }
            return self.lane_by_lane(op, call, args);
        }
        let unsupported = || format!("the intrinsic '{name}' is not supported");
        let words: Vec<&str> = name.split('.').skip(1).collect();
        match words[..] {
            ["lifetime" | "assume" | "donothing" | "sideeffect" | "var" | "fake", ..]
            | ["invariant", "end"]
            | ["experimental", "noalias", ..] => Ok(Values::new()),
            ["expect" | "annotation" | "canonicalize" | "launder" | "strip", ..]
            | ["ptr", "annotation"]
            | ["arithmetic", "fence"] => self.get(args[0]),
            ["invariant", "start"] => self.get(args[1]),
            ["is", "constant"] => Ok(smallvec![self.b.bool(args[0].is_constant())]),
            ["objectsize"] => {
                let unknown = if args[1].is_zero() { -1 } else { 0 };
                Ok(smallvec![self.b.int(Part::lane(call.ty())?.ty, unknown)])
            }
            ["memcpy" | "memmove", ..] => self.copy_or_fill(call, Op::MemCopy),
            ["memset", ..] => self.copy_or_fill(call, Op::MemFill),
            ["prefetch"] => {
                let pointer = self.scalar(args[0])?;
                self.push_call(Op::Prefetch, call, &[pointer])
            }
            ["ptrmask"] => self.each_lane(args, |body, args| body.mask_pointer(args[0], args[1])),
            ["fptosi", "sat"] => self.lane_by_lane(Op::Cast(CastOp::FloatToSignedSat), call, args),
            ["fptoui", "sat"] => {
                self.lane_by_lane(Op::Cast(CastOp::FloatToUnsignedSat), call, args)
            }
            ["round"] => self.each_lane(args, |body, args| body.round_away(args[0])),
            [rounding @ ("lround" | "llround" | "lrint" | "llrint")] => {
                let ty = Part::lane(call.ty())?.ty;
                self.each_lane(args, |body, args| {
                    let whole = match rounding.ends_with("round") {
                        true => body.round_away(args[0]),
                        false => body.b.unary(UnaryOp::RoundEven, args[0]),
                    };
                    body.b.cast(CastOp::FloatToSignedSat, whole, ty)
                })
            }
            [which @ ("minimum" | "maximum")] => self
                .each_lane(args, |body, args| body.extreme(which == "minimum", args[0], args[1])),
            ["is", "fpclass"] => {
                let classes = args[1].as_int().unwrap_or_default();
                self.each_lane([args[0]], |body, args| body.is_class(args[0], classes))
            }
            [
                stem @ ("sin" | "cos" | "tan" | "asin" | "acos" | "atan" | "atan2" | "sinh"
                | "cosh" | "tanh" | "exp" | "exp2" | "exp10" | "log" | "log2" | "log10"
                | "pow"),
            ] => self.math(stem, "_u10", args),
            ["sincos"] => {
                let mut results = self.math("sin", "_u10", args.clone())?;
                results.extend(self.math("cos", "_u10", args)?);
                Ok(results)
            }
            ["modf"] => self.in_two_parts(args[0], Self::fraction_and_whole),
            ["frexp"] => self.in_two_parts(args[0], Self::fraction_and_exponent),
            ["powi"] => self.math("pow", "_u10", args),
            ["ldexp"] => self.each_lane(args, |body, args| body.scale(args[0], args[1])),
            [sign @ ("scmp" | "ucmp")] => self.order(call, sign == "scmp"),
            [op, "with", "overflow"] => self.with_overflow(call, op).ok_or_else(unsupported)?,
            ["vector", "reduce", op] => {
                let op = reduction(op).ok_or_else(unsupported)?;
                let mut lanes = Values::new();
                for arg in args {
                    lanes.extend(self.get(arg)?);
                }
                Ok(lanes.into_iter().reduce(|a, b| self.b.binary(op, a, b)).into_iter().collect())
            }
            ["stacksave"] => Err("private arrays need a constant size".into()),
            ["va_start"] => Err("functions with a variable argument list are not supported".into()),
            _ => Err(unsupported()),
        }
    }

    /// An intrinsic that gives a struct of two results.
    fn in_two_parts(
        &mut self,
        arg: Value,
        split: fn(&mut Self, ir::Value) -> (ir::Value, ir::Value),
    ) -> Result<Values, Reason> {
        let (first, second): (Values, Values) =
            self.get(arg)?.into_iter().map(|lane| split(self, lane)).unzip();
        Ok(first.into_iter().chain(second).collect())
    }

    /// Only the guard of a division or a shift is ever applied to an odd width.
    fn odd_intrinsic(&mut self, call: Value, op: Op) -> Result<Values, Reason> {
        match op {
            Op::Binary(BinaryOp::UMin | BinaryOp::UMax) => self.lane_by_lane(op, call, call.args()),
            _ => Err(format!("'{}' is not supported", call.callee().name())),
        }
    }

    /// An offset keeps the pointer's object, which a trip through an integer would lose.
    fn mask_pointer(&mut self, pointer: ir::Value, mask: ir::Value) -> ir::Value {
        let bits = self.reinterpret(pointer, ir::Type::I64);
        let kept = self.b.binary(BinaryOp::And, bits, mask);
        let distance = self.b.binary(BinaryOp::Sub, kept, bits);
        self.b.offset(pointer, distance, 1)
    }

    fn order(&mut self, call: Value, is_signed: bool) -> Result<Values, Reason> {
        let (from, to) = (Part::lane(call.operand(0).ty())?, Part::lane(call.ty())?);
        let less = if is_signed { IntCmp::SLt } else { IntCmp::ULt };
        self.each_lane(call.args(), |body, args| {
            let [a, b] =
                [0, 1].map(|i| if is_signed { body.spread_sign(args[i], from) } else { args[i] });
            let [above, below] = [(b, a), (a, b)].map(|(low, high)| {
                let holds = body.b.compare(less, low, high);
                body.b.cast(CastOp::ZExt, holds, to.ty)
            });
            let order = body.b.binary(BinaryOp::Sub, above, below);
            body.wrap(order, to)
        })
    }

    /// Computes in a type that is wide enough, and sees whether the result survives narrowing.
    fn with_overflow(&mut self, call: Value, name: &str) -> Option<Result<Values, Reason>> {
        let (sign, op) = name.split_at(1);
        let op = if op == "sub" { BinaryOp::Sub } else { reduction(op)? };
        let narrow = Part::lane(call.operand(0).ty()).ok()?;
        let wide =
            Part::int(if op == BinaryOp::Mul { narrow.bits * 2 } else { narrow.bits + 1 }).ok()?;
        let widen = |body: &mut Self, value| match sign {
            "s" => {
                let value = body.spread_sign(value, narrow);
                body.b.resize(CastOp::SExt, value, wide.ty)
            }
            _ => body.b.resize(CastOp::ZExt, value, wide.ty),
        };
        let mut overflows = Values::new();
        let results = self.each_lane(call.args(), |body, args| {
            let [a, b] = [args[0], args[1]].map(|arg| widen(body, arg));
            let exact = body.b.binary(op, a, b);
            let result = body.b.resize(CastOp::ZExt, exact, narrow.ty);
            let result = body.wrap(result, narrow);
            let restored = widen(body, result);
            overflows.push(body.b.compare(IntCmp::Ne, exact, restored));
            result
        });
        Some(results.map(|results| results.into_iter().chain(overflows).collect()))
    }
}
