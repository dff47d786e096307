//! Says what an expression gives, from the words of `op.rs` alone.
//!
//! Unlike the interpreter it knows which results depend on something unspecified, which a fold
//! is free to change. It takes a vector to have the same value in every lane.

use heddle_ir::abi::SMALL_OBJECT_BYTES;
use heddle_ir::{
    BinaryOp, CastOp, Flags, Function, Inst, IntCmp, Op, SecondaryMap, Type, UnaryOp, Value,
};

use crate::inputs::Inputs;
use crate::root;

pub const PROMISES: [(Flags, &str); 3] = [
    (Flags::NO_SIGNED_WRAP, "nsw"),
    (Flags::NO_UNSIGNED_WRAP, "nuw"),
    (Flags::FAR_FROM_WRAP, "far"),
];

#[derive(Clone, Copy)]
pub struct Rules {
    /// The promises whose breach leaves an instruction without a value.
    trusted: Flags,
    /// The bits of an unspecified result, if it gets any.
    junk: Option<u128>,
    /// The greatest magnitude of an `i32` that is far from wrapping.
    far_limit: u64,
}

impl Rules {
    pub const SOURCE: Rules =
        Rules { trusted: Flags::all(), junk: None, far_limit: SMALL_OBJECT_BYTES };
    /// Folds may spend half of the margin that small objects leave.
    pub const FOLDED: Rules = Rules { far_limit: SMALL_OBJECT_BYTES + (1 << 23), ..Rules::SOURCE };
    pub const USERS: Rules = Rules { junk: Some(u128::MAX / 0xff * 0xa7), ..Rules::SOURCE };
    pub const ANY_ITEM: Rules = Rules { trusted: Flags::empty(), ..Rules::USERS };
}

/// The bits for each row of the inputs, where there are any.
type Column = Vec<Option<u128>>;

/// A column for each value that the root uses, and an empty one for any other.
pub fn evaluate(function: &Function, inputs: &Inputs, rules: Rules) -> SecondaryMap<Value, Column> {
    let mut columns = SecondaryMap::new();
    for (value, column) in &inputs.columns {
        columns[*value] = column.iter().copied().map(Some).collect();
    }
    fill(function, root(function), inputs.rows, rules, &mut columns);
    columns
}

fn fill(
    function: &Function,
    value: Value,
    rows: usize,
    rules: Rules,
    columns: &mut SecondaryMap<Value, Column>,
) {
    let inst = &function[value];
    if !columns[value].is_empty() {
        return;
    }
    columns[value] = match inst.op {
        Op::Const(bits) => vec![Some(bits.into()); rows],
        Op::Undef => vec![rules.junk.map(|junk| wrap(inst.ty, junk)); rows],
        _ => {
            inst.args.iter().for_each(|&arg| fill(function, arg, rows, rules, columns));
            let [a, b, c] = [0, 1, 2].map(|index| &columns[inst.args[index % inst.args.len()]][..]);
            let (from, flags) = (function[inst.args[0]].ty, inst.flags & rules.trusted);
            let of_row = |row| apply(inst, from, flags, rules, [a[row], b[row], c[row]]);
            (0..rows).map(|row| Some(wrap(inst.ty, of_row(row)?))).collect()
        }
    };
}

fn apply(
    inst: &Inst,
    from: Type,
    flags: Flags,
    rules: Rules,
    [a, b, c]: [Option<u128>; 3],
) -> Option<u128> {
    let bits = from.bits();
    Some(match inst.op {
        Op::Select if a? == 1 => b?,
        Op::Select => c?,
        Op::Binary(BinaryOp::And) if bits == 1 && a? == 0 => 0,
        Op::Binary(BinaryOp::Or) if bits == 1 && a? == 1 => 1,
        Op::Binary(BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr) if b? >= bits.into() => {
            a.and(rules.junk)?
        }
        Op::Binary(op) => binary(op, from, flags, a?, b?)?,
        Op::IntCmp(test) => compare(test, from, a?, b?).into(),
        Op::Unary(UnaryOp::PopCount) => a?.count_ones().into(),
        Op::Unary(UnaryOp::LeadingZeros) => (a?.leading_zeros() - (128 - bits)).into(),
        Op::Unary(UnaryOp::TrailingZeros) => a?.trailing_zeros().min(bits).into(),
        Op::Splat | Op::Extract | Op::Shuffle(_) | Op::Cast(CastOp::ZExt | CastOp::Bitcast) => a?,
        Op::MaskBits => a? * ((1 << from.lanes) - 1),
        Op::Cast(CastOp::Trunc) => keeping(flags, inst.ty, a?, Some(signed(from, a?)), a)?,
        Op::Cast(CastOp::SExt) => {
            let number = signed(from, a?);
            let limit = (u128::from(rules.far_limit) << 32) >> (64 - bits);
            if number.unsigned_abs() > limit && flags.contains(Flags::FAR_FROM_WRAP) {
                return None;
            }
            number as u128
        }
        Op::Cast(CastOp::SignedToFloat) => (signed(from, a?) as f32).to_bits().into(),
        Op::Cast(CastOp::UnsignedToFloat) => (a? as f32).to_bits().into(),
        Op::Offset(scale) => a?.wrapping_add(b?.wrapping_mul(scale as u128)),
        _ => panic!("{} is not evaluated", inst.op),
    })
}

fn binary(op: BinaryOp, ty: Type, flags: Flags, a: u128, b: u128) -> Option<u128> {
    use BinaryOp::*;
    let (x, y) = (signed(ty, a), signed(ty, b));
    Some(match op {
        Add => keeping(flags, ty, a.wrapping_add(b), x.checked_add(y), a.checked_add(b))?,
        Sub => keeping(flags, ty, a.wrapping_sub(b), x.checked_sub(y), a.checked_sub(b))?,
        Mul => keeping(flags, ty, a.wrapping_mul(b), x.checked_mul(y), a.checked_mul(b))?,
        Shl => {
            let exact = Some(x << b).filter(|shifted| shifted >> b == x);
            keeping(flags, ty, a << b, exact, a.checked_mul(1 << b))?
        }
        UDiv | SDiv if b == 0 => a,
        URem | SRem if b == 0 => 0,
        UDiv => a / b,
        URem => a % b,
        SDiv => x.wrapping_div(y) as u128,
        SRem => x.wrapping_rem(y) as u128,
        And => a & b,
        Or => a | b,
        Xor => a ^ b,
        LShr => a >> b,
        AShr => (x >> b) as u128,
        UMin => a.min(b),
        UMax => a.max(b),
        SMin => x.min(y) as u128,
        SMax => x.max(y) as u128,
        UAddSat => a.saturating_add(b).min(wrap(ty, u128::MAX)),
        _ => panic!("{op:?} is not evaluated"),
    })
}

/// The result, unless a flag promised that it equals an exact one and it does not.
fn keeping(
    flags: Flags,
    ty: Type,
    result: u128,
    exact_signed: Option<i128>,
    exact_unsigned: Option<u128>,
) -> Option<u128> {
    let is_broken = exact_signed != Some(signed(ty, result))
        && flags.contains(Flags::NO_SIGNED_WRAP)
        || exact_unsigned != Some(wrap(ty, result)) && flags.contains(Flags::NO_UNSIGNED_WRAP);
    if is_broken { None } else { Some(result) }
}

pub fn compare(test: IntCmp, ty: Type, a: u128, b: u128) -> bool {
    let (x, y) = (signed(ty, a), signed(ty, b));
    match test {
        IntCmp::Eq => a == b,
        IntCmp::Ne => a != b,
        IntCmp::ULt => a < b,
        IntCmp::ULe => a <= b,
        IntCmp::UGt => a > b,
        IntCmp::UGe => a >= b,
        IntCmp::SLt => x < y,
        IntCmp::SLe => x <= y,
        IntCmp::SGt => x > y,
        IntCmp::SGe => x >= y,
    }
}

pub fn wrap(ty: Type, bits: u128) -> u128 {
    bits & (u128::MAX >> (128 - ty.bits()))
}

pub fn signed(ty: Type, bits: u128) -> i128 {
    let unused = 128 - ty.bits();
    (bits << unused) as i128 >> unused
}
