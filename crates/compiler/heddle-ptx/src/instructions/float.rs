//! Floating-point arithmetic, by the functions of the built-in library.

use super::rounding::{
    Rounding, canonical, flush, narrow, rectify, round_to_odd, saturate, widen_lanes,
};
use crate::Result;
use crate::emit::{Emitter, Value};
use crate::syntax::Modifier::{Approx, Ftz, Full, KeepNan, Relu, Rn, Sat};
use crate::syntax::Opcode::{self, *};
use crate::syntax::{Instruction, Type};

/// An instruction's meaning for one lane.
struct Operation {
    opcode: Opcode,
    ty: Type,
    rounding: Rounding,
    flushes: bool,
    saturates: bool,
    rectifies: bool,
    keeps_nan: bool,
    /// Whether a divisor whose reciprocal is denormal counts as infinite, as in `div.approx`.
    limits_divisor: bool,
}

impl Operation {
    fn take(i: &mut Instruction, ty: Type) -> Result<Operation> {
        let (opcode, is_narrow) = (i.opcode, ty.is_narrow_float());
        let is_basic = matches!(opcode, Add | Sub | Mul | Fma | Mad);
        if is_narrow && !is_basic && !matches!(opcode, Abs | Neg | Min | Max | Ex2 | Tanh) {
            return Err(i.unsupported());
        }
        let limits_divisor = opcode == Div && i.has_any(&[Approx]);
        // The exact result will do for an approximate one.
        let is_approximate = match opcode {
            Div => i.take_any(&[Approx, Full]).is_some(),
            Rcp | Sqrt | Rsqrt | Sin | Cos | Lg2 | Ex2 | Tanh => i.take(Approx),
            _ => false,
        };
        let mut rounding = Rounding::Nearest;
        if is_basic && is_narrow {
            i.take(Rn);
        } else if is_basic || matches!(opcode, Div | Rcp | Sqrt) && !is_approximate {
            rounding = Rounding::take(i);
        }
        Ok(Operation {
            opcode,
            ty,
            rounding,
            flushes: (ty.bits < 64 || matches!(opcode, Rcp | Rsqrt)) && i.take(Ftz),
            saturates: is_basic && i.take(Sat),
            rectifies: opcode == Fma && is_narrow && i.take(Relu),
            keeps_nan: matches!(opcode, Min | Max) && i.take(KeepNan),
            limits_divisor,
        })
    }

    /// Takes values that have at least 32 bits, and gives one of the operation's type.
    fn apply(&self, e: &mut Emitter, values: &[&Value]) -> Value {
        let mut result = self.compute(e, values);
        if self.saturates {
            result = saturate(e, &result);
        }
        if self.rectifies {
            result = rectify(e, &result);
        }
        if self.ty.is_narrow_float() {
            result = narrow(e, &result, self.ty, Rounding::Nearest);
        }
        flush(e, result, self.flushes)
    }

    /// For a 16-bit type, a result that rounds to it as the exact one would.
    fn compute(&self, e: &mut Emitter, values: &[&Value]) -> Value {
        let (ty, name) = (values[0].ty, self.opcode.spelling());
        let (letter, suffix) = if ty.bits == 32 { ("f", "f") } else { ("d", "") };
        let mut library = |name: &str| e.pure(ty, &format!("__nv_{name}{suffix}"), values);
        match self.opcode {
            Rsqrt | Sin | Cos | Tanh => library(name),
            Lg2 => library("log2"),
            Ex2 => library("exp2"),
            Abs => e.intrinsic("fabs", values),
            Neg => e.value(ty, format_args!("fneg {}", values[0])),
            Copysign => e.intrinsic("copysign", &[values[1], values[0]]),
            Min | Max => self.extreme(e, values[0], values[1]),
            Fma | Mad if self.ty == Type::BF16 => round_to_odd(e, "fmaf", values),
            Fma | Mad if self.ty == Type::F16 => {
                let [a, b, c] = [0, 1, 2].map(|index| e.cast("fpext", values[index], Type::F64));
                let product = e.binary("fmul", &a, &b);
                e.binary("fadd", &product, &c)
            }
            Fma | Mad if self.rounding == Rounding::Nearest => e.intrinsic("fma", values),
            Div if self.limits_divisor => {
                let size = e.intrinsic("fabs", &values[1..]);
                let is_huge = e.compare_with("ogt", &size, 1i128 << 126);
                let endless = e.with("fmul", values[1], 4);
                let divisor = e.select(&is_huge, &endless, values[1]);
                e.binary("fdiv", values[0], &divisor)
            }
            Add | Sub | Mul | Div if self.rounding == Rounding::Nearest => {
                e.binary(&format!("f{name}"), values[0], values[1])
            }
            Fma | Mad => self.rounding.call(e, ty, &format!("fma{suffix}"), values),
            _ => self.rounding.call(e, ty, &format!("{letter}{name}"), values),
        }
    }

    /// +0 is the larger of the two zeros.
    fn extreme(&self, e: &mut Emitter, a: &Value, b: &Value) -> Value {
        let (name, merge) = if self.opcode == Min { ("minnum", "or") } else { ("maxnum", "and") };
        let [a_bits, b_bits] = [a, b].map(|value| e.reinterpret(value, Type::unsigned(a.ty.bits)));
        let merged = e.binary(merge, &a_bits, &b_bits);
        let (if_equal, otherwise) = (e.reinterpret(&merged, a.ty), e.intrinsic(name, &[a, b]));
        let are_equal = e.compare("oeq", a, b);
        let result = e.select(&are_equal, &if_equal, &otherwise);
        match self.keeps_nan {
            true => [a, b].iter().fold(result, |result, source| canonical(e, source, &result)),
            false => result,
        }
    }
}

pub fn arithmetic(e: &mut Emitter, i: &mut Instruction) -> Result {
    let ty = i.take_type(Type::is_float)?;
    let operation = Operation::take(i, ty.lane())?;
    let (d, sources) = i.split(match i.opcode {
        Fma | Mad => 3,
        Add | Sub | Mul | Div | Min | Max | Copysign => 2,
        _ => 1,
    })?;
    let values = e.read_all(&sources, ty)?;
    let values: Vec<_> = values.iter().map(|all| widen_lanes(e, all, operation.flushes)).collect();
    let lane = |index| operation.apply(e, &Vec::from_iter(values.iter().map(|all| &all[index])));
    let lanes: Vec<_> = (0..ty.lanes() as usize).map(lane).collect();
    let result = e.pack(&lanes);
    e.write(&d, &result)
}
