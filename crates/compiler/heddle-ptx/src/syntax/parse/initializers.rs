//! The initial values of variables.

use super::constants::{constant, distance};
use crate::Result;
use crate::limits::MAX_VARIABLE_BYTES;
use crate::syntax::instruction::Operand;
use crate::syntax::lex::Tokens;
use crate::syntax::types::Type;
use crate::syntax::variable::{Datum, Variable};

const ADDRESS_BYTES: u64 = 8;

/// Fills in the variable's contents, and gives the number of items in the outermost braces.
pub fn initializer(t: &mut Tokens, variable: &mut Variable, extents: &[u64]) -> Result<u64> {
    let vector = (variable.length > 1).then_some(u64::from(variable.length));
    let extents = Vec::from_iter(extents.iter().copied().chain(vector));
    item(t, variable, &extents, 0)
}

fn item(t: &mut Tokens, variable: &mut Variable, extents: &[u64], start: u64) -> Result<u64> {
    let Some((&extent, inner)) = extents.split_first() else {
        return scalar(t, variable, start).map(|()| 1);
    };
    let step = inner.iter().product::<u64>() * u64::from(variable.ty.bytes());
    let most = if extent == 0 { MAX_VARIABLE_BYTES.checked_div(step).unwrap_or(0) } else { extent };
    let mut index = 0;
    t.expect("{")?;
    t.list("}", |t| {
        if index >= most {
            return Err(variable.fault("has too many initial values"));
        }
        index += item_or_pieces(t, variable, inner, start + index * step, most - index)?;
        Ok(())
    })?;
    Ok(index)
}

/// Gives how many of the `room` elements it has filled.
fn item_or_pieces(
    t: &mut Tokens,
    variable: &mut Variable,
    extents: &[u64],
    at: u64,
    room: u64,
) -> Result<u64> {
    if !extents.is_empty() || variable.ty.bits != 8 || !t.peek().eq_ignore_ascii_case("0xff") {
        return item(t, variable, extents, at).map(|_| 1);
    }
    t.take();
    if t.peek() != "(" {
        append(variable, at, &[0xff]);
        return Ok(1);
    }
    // Among bytes an address comes in pieces: `0xFF(name), 0xFF00(name)`, and so on.
    let whole = enclosed_address(t)?;
    for index in 1..ADDRESS_BYTES {
        t.expect(",")?;
        let is_next = constant(t)? == Operand::Integer(0xff << (8 * index));
        if !is_next || room < ADDRESS_BYTES || enclosed_address(t)? != whole {
            return Err(variable.fault("holds only part of an address"));
        }
    }
    variable.contents.push((at, whole));
    Ok(ADDRESS_BYTES)
}

fn enclosed_address(t: &mut Tokens) -> Result<Datum> {
    t.expect("(")?;
    let name = t.name()?;
    let address = address(t, name)?;
    t.expect(")").map(|()| address)
}

/// An address is the same in every space, so `generic` changes nothing.
fn address(t: &mut Tokens, mut name: String) -> Result<Datum> {
    if name == "generic" && t.accept("(") {
        name = t.name()?;
        t.expect(")")?;
    }
    Ok(Datum::Address(name, distance(t)?))
}

fn scalar(t: &mut Tokens, variable: &mut Variable, at: u64) -> Result {
    let ty = variable.ty;
    if let Some(name) = t.accept_name() {
        if u64::from(ty.bytes()) != ADDRESS_BYTES {
            return Err(variable.fault("has no room for an address"));
        }
        variable.contents.push((at, address(t, name)?));
        return Ok(());
    }
    let bits: i128 = match (constant(t)?, ty.bits) {
        (Operand::Integer(value), _) if ty == Type::F32 => (value as f32).to_bits().into(),
        (Operand::Integer(value), _) if ty == Type::F64 => (value as f64).to_bits().into(),
        (Operand::Integer(value), _) => value.into(),
        (other, width) => other.float_bits(width).ok_or_else(|| other.misplaced())?.into(),
    };
    append(variable, at, &bits.to_le_bytes()[..ty.bytes() as usize]);
    Ok(())
}

fn append(variable: &mut Variable, at: u64, bytes: &[u8]) {
    match variable.contents.last_mut() {
        Some((start, Datum::Bytes(run))) if *start + run.len() as u64 == at => run.extend(bytes),
        _ => variable.contents.push((at, Datum::Bytes(bytes.into()))),
    }
}
