//! Calls into the library: as a whole where it has the very overload, else lane by lane.

use crate::library::Piece;
use crate::signature::{Element, Type};
use crate::writer::{Value, Writer};

pub fn call(w: &mut Writer, name: &str, args: &[Value]) -> Option<Value> {
    let result = as_given(w, name, args).or_else(|| in_float(w, name, args))?;
    if result.ty.element != Element::Bool {
        return Some(result);
    }
    // Truth is 1 for a scalar, and all bits in a lane as wide as the operands'.
    Some(match result.ty.lanes {
        1 => w.cast("zext", &result, Type::INT),
        lanes => {
            let mask = Type::of(Element::Signed(args[0].ty.element.bits()));
            w.cast("sext", &result, mask.with_lanes(lanes))
        }
    })
}

/// Writes nothing if the library has no such function.
pub fn as_given(w: &mut Writer, name: &str, args: &[Value]) -> Option<Value> {
    w.call_overload(name, args).or_else(|| by_lane(w, name, args))
}

/// A pointer among the arguments receives a second result.
fn by_lane(w: &mut Writer, name: &str, args: &[Value]) -> Option<Value> {
    let name = if name == "select" { "select_lane" } else { name };
    let scalar = |arg: &Value| Type { pointer: arg.ty.pointer.and(Some(0)), ..arg.ty.scalar() };
    let piece = Piece::overload(name, args.iter().map(scalar))?;
    let lanes = args.iter().map(|arg| arg.ty.lanes).max()?;
    if piece.result()?.lanes > 1 || piece.result()? == Type::VOID {
        return None;
    }
    let output = args.iter().find(|arg| arg.ty.pointer.is_some());
    let slot = output.map(|output| w.variable(output.ty.scalar()));
    let (mut results, mut seconds) = (Vec::new(), Vec::new());
    for lane in 0..lanes {
        let operand = |arg: &Value| match (arg.ty.pointer, &slot) {
            (Some(_), Some(slot)) => slot.clone(),
            _ => w.lane(arg, lane),
        };
        let operands: Vec<_> = args.iter().map(operand).collect();
        results.push(w.call(piece, &operands)?);
        seconds.extend(slot.iter().map(|slot| w.load(slot.ty.pointee(), slot)));
    }
    if let Some(output) = output {
        let second = w.gather(&seconds);
        w.store(&second, output);
    }
    Some(w.gather(&results))
}

/// Computes a function of halves in float, which is exact enough for every one that gets here.
fn in_float(w: &mut Writer, name: &str, args: &[Value]) -> Option<Value> {
    let is_half = |arg: &Value| arg.ty.element == Type::HALF.element;
    let widen = |arg: &Value| match arg.ty.pointer {
        _ if !is_half(arg) => arg.clone(),
        Some(_) => w.variable(Type::FLOAT.with_lanes(arg.ty.lanes)),
        None => w.cast("fpext", arg, Type::FLOAT.with_lanes(arg.ty.lanes)),
    };
    let wide: Vec<_> = args.iter().map(widen).collect();
    let result = as_given(w, name, &wide)?;
    for (output, slot) in args.iter().zip(&wide) {
        if is_half(output) && output.ty.pointer.is_some() {
            let second = w.load(slot.ty.pointee(), slot);
            let second = w.cast("fptrunc", &second, output.ty.pointee());
            w.store(&second, output);
        }
    }
    if !result.ty.element.is_float() {
        return Some(result);
    }
    Some(w.cast("fptrunc", &result, Type::HALF.with_lanes(result.ty.lanes)))
}
