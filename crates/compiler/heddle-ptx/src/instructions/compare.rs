//! Comparisons and selects.

use super::rounding::{Rounding, flush, infinity, narrow, widen_lanes};
use crate::Result;
use crate::emit::{Emitter, Value};
use crate::syntax::Modifier::{self, *};
use crate::syntax::Opcode;
use crate::syntax::{Instruction, Operand, Type};

/// PTX's comparisons of some types, with LLVM's names for them.
type Tests = &'static [(Modifier, &'static str)];

const OF_FLOATS: Tests =
    &[(Eq, "oeq"), (Ne, "one"), (Lt, "olt"), (Le, "ole"), (Gt, "ogt"), (Ge, "oge"), (Num, "ord")];
const OR_UNORDERED: Tests = &[
    (Equ, "ueq"),
    (Neu, "une"),
    (Ltu, "ult"),
    (Leu, "ule"),
    (Gtu, "ugt"),
    (Geu, "uge"),
    (Nan, "uno"),
];
const OF_BITS: Tests =
    &[(Eq, "eq"), (Ne, "ne"), (Lo, "ult"), (Ls, "ule"), (Hi, "ugt"), (Hs, "uge")];
const OF_SIGNED: Tests = &[(Lt, "slt"), (Le, "sle"), (Gt, "sgt"), (Ge, "sge")];
const OF_UNSIGNED: Tests = &[(Lt, "ult"), (Le, "ule"), (Gt, "ugt"), (Ge, "uge")];

pub fn take_test(i: &mut Instruction, ty: Type) -> Result<&'static str> {
    let tables = match ty {
        _ if ty.is_float() => [OF_FLOATS, OR_UNORDERED],
        _ if ty.is_signed() => [OF_BITS, OF_SIGNED],
        _ => [OF_BITS, OF_UNSIGNED],
    };
    i.take_from(&tables.concat()).ok_or_else(|| i.unsupported())
}

/// `setp` and `set`.
pub fn compare(e: &mut Emitter, i: &mut Instruction) -> Result {
    let is_number = |ty: Type| ty.bits >= 16 && (ty.is_integer() || ty.is_float());
    let number = (i.opcode == Opcode::Set).then(|| i.take_type(is_number)).transpose()?;
    let ty = i.take_type(is_number)?;
    let test = take_test(i, ty)?;
    let flushes = ty.is_float() && ty.bits < 64 && i.take(Ftz);
    let combination = i.take_any(&[And, Or, Xor]);
    let (d, sources) = i.split(2 + usize::from(combination.is_some()))?;
    let values = e.read_all(&sources[..2], ty)?;
    let [a, b] = [0, 1].map(|index| widen_lanes(e, &values[index], flushes));
    let mut results: Vec<_> = a.iter().zip(&b).map(|(a, b)| e.compare(test, a, b)).collect();
    // Without a second lane, a second destination gets the opposite.
    if let ([holds], Operand::Pair(..)) = (&results[..], &d) {
        results.push(e.with("xor", holds, 1));
    }
    if let Some(combination) = combination {
        let other = e.read(&sources[2], Type::PRED)?;
        results.iter_mut().for_each(|it| *it = e.binary(combination.spelling(), it, &other));
    }
    let Some(number) = number else {
        return e.write_pair(&d, &results[0], &results[results.len() - 1]);
    };
    if number.is_float() && number.lanes() != ty.lanes() || results.len() != a.len() {
        return Err(i.unsupported());
    }
    let lane = number.lane().with_bits(number.bits / ty.lanes());
    let lanes: Vec<_> = results.iter().map(|holds| truth(e, holds, lane)).collect();
    let result = e.pack(&lanes);
    e.write(&d, &result)
}

/// A predicate as a number: 1.0 or all ones, or else zero.
fn truth(e: &mut Emitter, holds: &Value, ty: Type) -> Value {
    if !ty.is_narrow_float() {
        return e.cast(if ty.is_float() { "uitofp" } else { "sext" }, holds, ty);
    }
    let one = narrow(e, &Value::constant(Type::F32, 1), ty, Rounding::Nearest);
    e.select(holds, &one, &Value::constant(ty, 0))
}

/// `testp`, to which zero is a normal number.
pub fn classify(e: &mut Emitter, i: &mut Instruction) -> Result {
    let (ty, [d, a]) = (i.take_type(|ty| [Type::F32, Type::F64].contains(&ty))?, i.operands()?);
    let class = i.take_one(&[Finite, Infinite, Number, Notanumber, Normal, Subnormal])?;
    let value = e.read(&a, ty)?;
    let bits = e.reinterpret(&value, Type::unsigned(ty.bits));
    let magnitude = e.with("and", &bits, bits.ty.range().1 / 2);
    let (infinity, before) = (infinity(ty), e.with("sub", &magnitude, 1));
    let is_subnormal = e.compare_with("ult", &before, (1u64 << infinity.trailing_zeros()) - 1);
    let is_finite = e.compare_with("ult", &magnitude, infinity);
    let result = match class {
        Finite => is_finite,
        Infinite => e.compare_with("eq", &magnitude, infinity),
        Number => e.compare_with("ule", &magnitude, infinity),
        Notanumber => e.compare_with("ugt", &magnitude, infinity),
        Normal => e.binary("xor", &is_finite, &is_subnormal),
        _ => is_subnormal,
    };
    e.write(&d, &result)
}

/// `selp`, and `slct`, which asks whether a number is at least zero.
pub fn select(e: &mut Emitter, i: &mut Instruction) -> Result {
    let (ty, [d, a, b, c]) = (i.take_type(|_| true)?, i.operands()?);
    let condition = if i.opcode == Opcode::Selp {
        e.read(&c, Type::PRED)?
    } else {
        let tested = e.read(&c, i.take_type(|ty| [Type::S32, Type::F32].contains(&ty))?)?;
        let is_float = tested.ty.is_float();
        let tested = flush(e, tested, is_float && i.take(Ftz));
        e.compare_with(if is_float { "oge" } else { "sge" }, &tested, 0)
    };
    let (a, b) = (e.read(&a, ty)?, e.read(&b, ty)?);
    let result = e.select(&condition, &a, &b);
    e.write(&d, &result)
}
