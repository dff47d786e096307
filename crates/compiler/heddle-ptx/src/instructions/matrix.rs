//! `mma`, `ldmatrix` and `movmatrix`.

use heddle_ir::{self as ir, Meeting, Primitive, Product, WarpOp};

use super::address::{Space, shared_pointer};
use super::fragments;
use super::rounding::{Rounding, narrow, widen};
use crate::Result;
use crate::emit::{Emitter, Value, elements, lane};
use crate::syntax::Modifier::{self, *};
use crate::syntax::{Instruction, Kind, Operand, Type};

/// Each shape with its rows and its terms. All have eight columns.
const SHAPES: &[(Modifier, (u32, u32))] = &[
    (M8n8k4, (8, 4)),
    (M8n8k16, (8, 16)),
    (M16n8k4, (16, 4)),
    (M16n8k8, (16, 8)),
    (M16n8k16, (16, 16)),
    (M16n8k32, (16, 32)),
];
/// The bits of a `float` that a `tf32` has.
const TENSOR_BITS: u32 = 0xffff_e000;

fn take_meeting(i: &mut Instruction) -> Result {
    i.take_one(&[Sync]).and(i.take_one(&[Aligned])).map(drop)
}

/// The types of `d`, `a`, `b` and `c`, and how the lanes hold them.
fn take_form(i: &mut Instruction) -> Result<([Type; 4], Product)> {
    let mut take_type = || i.take_type(|_| true);
    let types @ [d, a, b, c] = [take_type()?, take_type()?, take_type()?, take_type()?];
    let (m, k) = i.take_from(SHAPES).ok_or_else(|| i.unsupported())?;
    let along_k = [i.take_first(&[Row, Col])? == Row, i.take_first(&[Row, Col])? == Col];
    let sums = |ty: Type| d == ty && c == ty;
    let of_halves = a == Type::F16 && b == a && (sums(Type::F16) || sums(Type::F32));
    let is_known = match (a.kind, a.bits, (m, k)) {
        (Kind::Float, 16, (8, 4)) if b == a && (of_halves || (d, c) == (Type::F32, Type::F16)) => {
            let product = fragments::quad_pairs(along_k, d == Type::F16);
            return product.map(|product| (types, product)).ok_or_else(|| i.unsupported());
        }
        (Kind::Float, 16, (16, 8 | 16)) => of_halves,
        (Kind::Brain, _, (16, 8 | 16)) | (Kind::Tensor, _, (16, 4 | 8)) => {
            b == a && sums(Type::F32)
        }
        (Kind::Float, 64, (8, 4)) => b == a && sums(a),
        (_, 8, (_, 16 | 32)) => b.bits == 8 && sums(Type::S32),
        _ => false,
    };
    let product = fragments::whole_warp(m, k, 32u32.div_ceil(a.bits));
    let product = product.filter(|_| is_known && along_k == [true; 2]);
    product.map(|product| (types, product)).ok_or_else(|| i.unsupported())
}

pub fn multiply(e: &mut Emitter, i: &mut Instruction) -> Result {
    take_meeting(i)?;
    let (([d_type, types @ ..], product), [d, sources @ ..]) = (take_form(i)?, i.operands::<4>()?);
    let mut fragments = Vec::new();
    for ((source, ty), count) in sources.into_iter().zip(types).zip(product.elements()) {
        fragments.push(read_fragment(e, i, source, ty, count)?);
    }
    if d_type != types[2] {
        fragments[2] = as_sums_of_floats(e, &fragments[2]);
    }
    let [a, b] = [0, 1].map(|index| to_floats(e, &fragments[index]));
    let results: Vec<Value> = if d_type.is_integer() {
        // The products of bytes, and their sums, are exact as floats.
        let zeros = vec![Value::constant(Type::F32, 0); product.sums()];
        let (sums, saturates) = (call_product(e, product, [&a, &b, &zeros]), i.take(Satfinite));
        let each = sums.iter().zip(&fragments[2]).map(|(sum, c)| {
            let sum = e.cast("fptosi", sum, d_type);
            if saturates { e.intrinsic("sadd.sat", &[c, &sum]) } else { e.binary("add", c, &sum) }
        });
        each.collect()
    } else {
        if d_type == Type::F64 {
            i.take(Rn);
        }
        let c = to_floats(e, &fragments[2]);
        let sums = call_product(e, product, [&a, &b, &c]).into_iter();
        let round = |sum| match d_type {
            Type::F16 => narrow(e, &sum, d_type, Rounding::Nearest),
            _ => sum,
        };
        sums.map(round).collect()
    };
    let registers = results.chunks(32u32.div_ceil(d_type.bits) as usize);
    for (destination, parts) in elements(i, d, registers.len())?.iter().zip(registers) {
        let register = e.pack(parts);
        e.write(destination, &register)?;
    }
    Ok(())
}

fn read_fragment(
    e: &mut Emitter,
    i: &Instruction,
    operand: Operand,
    ty: Type,
    count: usize,
) -> Result<Vec<Value>> {
    let packed = 32u32.div_ceil(ty.bits);
    let registers = elements(i, operand, count / packed as usize)?;
    let registers = e.read_all(&registers, if packed == 1 { ty } else { Type::U32 })?;
    let places = registers.iter().flat_map(|register| (0..packed).map(move |at| (register, at)));
    Ok(places.map(|(register, at)| e.unpack(register, ty, at)).collect())
}

fn to_floats(e: &mut Emitter, elements: &[Value]) -> Vec<Value> {
    let convert = |element: &Value| match element.ty.kind {
        Kind::Signed => e.cast("sitofp", element, Type::F32),
        Kind::Unsigned => e.cast("uitofp", element, Type::F32),
        Kind::Tensor => {
            let bits = e.with("and", element, TENSOR_BITS);
            e.reinterpret(&bits, Type::F32)
        }
        _ => widen(e, element.clone()),
    };
    elements.iter().map(convert).collect()
}

/// In `m8n8k4`, sums of floats lie as those of halves do, but with bit 1 of the lane's number and
/// bit 1 of the element's index exchanged.
fn as_sums_of_floats(e: &mut Emitter, halves: &[Value]) -> Vec<Value> {
    let lane = lane(e);
    let (bit, partner) = (e.with("and", &lane, 2), e.with("xor", &lane, 2));
    let is_upper = e.compare_with("ne", &bit, 0);
    let each = (0..halves.len()).map(|index| {
        let theirs = e.reinterpret(&halves[index ^ 2], Type::U32);
        let theirs = shuffle(e, &theirs, &partner);
        let (own, theirs) = (&halves[index], &e.reinterpret(&theirs, Type::F16));
        if index & 2 == 0 {
            e.select(&is_upper, theirs, own)
        } else {
            e.select(&is_upper, own, theirs)
        }
    });
    each.collect()
}

fn call_product(e: &mut Emitter, product: Product, operands: [&[Value]; 3]) -> Vec<Value> {
    let ty = operands[0][0].ty;
    let primitive = Primitive::Product(if ty == Type::F64 { ir::Type::F64 } else { ir::Type::F32 });
    let types = &primitive.signature().params[2..];
    let types: Vec<String> = types.iter().map(|it| format!("<{} x {ty}>", it.lanes)).collect();
    let mut args = product.factors().map(|factor| format!("i64 {}", factor.number())).to_vec();
    for (elements, vector) in operands.into_iter().zip(&types) {
        args.push(elements.iter().zip(0..).fold(
            format!("{vector} undef"),
            |all, (element, index)| {
                let more = e.value(ty, format_args!("insertelement {all}, {element}, i32 {index}"));
                format!("{vector} {}", more.name)
            },
        ));
    }
    let (result, symbol) = (&types[2], primitive.symbol());
    e.declare(&symbol, || {
        format!("declare {result} @{symbol}(i64, i64, {}) convergent nounwind", types.join(", "))
    });
    let sums = e.value(ty, format_args!("call {result} @{symbol}({})", args.join(", "))).name;
    let sum = |index| e.value(ty, format_args!("extractelement {result} {sums}, i32 {index}"));
    (0..product.sums()).map(sum).collect()
}

fn shuffle(e: &mut Emitter, word: &Value, source: &Value) -> Value {
    let shuffle = Primitive::Warp(WarpOp::Shuffle, Meeting::Named, ir::Type::I32);
    e.ask(shuffle, &[&Value::word(-1), word, source])
}

/// Takes what the instructions on matrices of 8 by 8 halves have in common. Four neighbouring
/// lanes hold a row of such a matrix, with two elements each.
fn take_square(i: &mut Instruction) -> Result {
    take_meeting(i).and(i.take_one(&[M8n8]))?;
    i.take_type(|ty| ty == Type::U16).map(drop)
}

/// Lane `8 * m + r` gives the address of row `r` of matrix `m`.
pub fn load(e: &mut Emitter, i: &mut Instruction) -> Result {
    take_square(i)?;
    let count = i.take_from(&[(X1, 1), (X2, 2), (X4, 4)]).ok_or_else(|| i.unsupported())?;
    let (transposes, [d, address]) = (i.take(Trans), i.operands()?);
    let space @ (Space::Generic | Space::Shared) = Space::take(i) else {
        return Err(i.unsupported());
    };
    let (address, lane) = (space.address(e, i, &address)?, lane(e));
    let address = e.reinterpret(&address, Type::U32);
    let (row, word) = (e.with("lshr", &lane, 2), e.with("and", &lane, 3));
    let within_row = e.with("shl", &word, 2);
    for (destination, matrix) in elements(i, d, count)?.iter().zip(0..) {
        let owner = e.with("add", &row, 8 * matrix);
        let start = shuffle(e, &address, &owner);
        let low_bits = e.binary("add", &start, &within_row);
        let pointer = shared_pointer(e, &low_bits);
        let pair = e.value(Type::U32, format_args!("load i32, {pointer}, align 4"));
        let pair = if transposes { transposed(e, &pair) } else { pair };
        e.write(destination, &pair)?;
    }
    Ok(())
}

/// `movmatrix`.
pub fn transpose(e: &mut Emitter, i: &mut Instruction) -> Result {
    take_square(i).and(i.take_one(&[Trans]))?;
    let [d, a] = i.operands()?;
    let pair = e.read(&a, Type::U32)?;
    let pair = transposed(e, &pair);
    e.write(&d, &pair)
}

/// Lane `l` takes column `l / 4` of the two rows from `l % 4 * 2` on.
fn transposed(e: &mut Emitter, pair: &Value) -> Value {
    let lane = lane(e);
    let (word, pair_of_columns) = (e.with("and", &lane, 3), e.with("lshr", &lane, 3));
    let (first_of_row, is_odd_column) = (e.with("shl", &word, 3), e.with("and", &lane, 4));
    let upper = e.binary("or", &first_of_row, &pair_of_columns);
    let shift = e.with("shl", &is_odd_column, 2);
    let halves = [upper.clone(), e.with("or", &upper, 4)].map(|source| {
        let theirs = shuffle(e, pair, &source);
        let lowered = e.binary("lshr", &theirs, &shift);
        e.reinterpret(&lowered, Type::U16)
    });
    e.pack(&halves)
}
