//! The functions that read, write and ask about images.

use heddle_ir::Primitive;
use heddle_ir::image::{Field, ImageOp, Lookup};

use super::convert;
use crate::signature::{Element, ImageType, Type};
use crate::writer::{Value, Writer};

const POINTER: Type = Type::VOID.pointer_in(0);

/// `name` is what follows `read_image`.
pub fn read(w: &mut Writer, name: &str, args: &[Value]) -> Option<Value> {
    let [image, sampler @ .., coordinates] = args else { return None };
    let (ty, image) = opened(w, image)?;
    let sampler = match sampler {
        [sampler] => {
            let handle = as_pointer(w, sampler);
            w.cast("ptrtoint", &handle, Type::INT)
        }
        _ => Value::constant(Type::INT, 0),
    };
    let lookup = if coordinates.ty.element.is_float() { Lookup::Float } else { Lookup::Integer };
    let operands = [vec![image, sampler], place(w, ty, coordinates)?].concat();
    let channels = (0..if ty.is_depth { 1 } else { 4 }).map(|channel| {
        call(w, ImageOp::Read { axes: ty.axes, lookup, channel }, Type::INT, &operands)
    });
    let channels: Vec<Value> = channels.collect();
    let bits = w.gather(&channels);
    if matches!(name, "i" | "ui") {
        return Some(bits);
    }
    let floats = w.cast("bitcast", &bits, Type::FLOAT.with_lanes(bits.ty.lanes));
    match name {
        "f" => Some(floats),
        "h" => Some(w.cast("fptrunc", &floats, Type::HALF.with_lanes(bits.ty.lanes))),
        _ => None,
    }
}

pub fn write(w: &mut Writer, args: &[Value]) -> Option<Value> {
    let [image, coordinates, colour] = args else { return None };
    let (ty, image) = opened(w, image)?;
    let (mut colour, lanes) = (colour.clone(), colour.ty.lanes);
    if colour.ty.scalar() == Type::HALF {
        colour = w.cast("fpext", &colour, Type::FLOAT.with_lanes(lanes));
    }
    let bits = w.cast("bitcast", &colour, Type::INT.with_lanes(lanes));
    let channels = (0..4).map(|channel| w.lane(&bits, channel)).collect();
    let operands = [vec![image], place(w, ty, coordinates)?, channels].concat();
    Some(call(w, ImageOp::Write { axes: ty.axes }, Type::VOID, &operands))
}

/// `name` is what follows `get_image_`.
pub fn query(w: &mut Writer, name: &str, args: &[Value]) -> Option<Value> {
    let (ty, image) = opened(w, args.first()?)?;
    let mut ask = |field| call(w, ImageOp::Field(field), Type::INT, std::slice::from_ref(&image));
    Some(match name {
        "width" => ask(Field::Width),
        "height" => ask(Field::Height),
        "depth" => ask(Field::Depth),
        "channel_order" => ask(Field::ApiOrder),
        "channel_data_type" => ask(Field::ApiType),
        "array_size" => {
            let layers = ask(Field::Depth);
            w.cast("zext", &layers, Type::SIZE)
        }
        "dim" => {
            let mut sizes = vec![ask(Field::Width), ask(Field::Height)];
            if ty.axes == 3 {
                sizes.extend([ask(Field::Depth), Value::constant(Type::INT, 0)]);
            }
            w.gather(&sizes)
        }
        _ => return None,
    })
}

fn opened(w: &mut Writer, image: &Value) -> Option<(ImageType, Value)> {
    let Element::Image(ty) = image.ty.element else { return None };
    Some((ty, as_pointer(w, image)))
}

/// LLVM has no cast for its opaque types, so each gets a function that the importer knows.
fn as_pointer(w: &mut Writer, opaque: &Value) -> Value {
    let suffix: String =
        opaque.ty.to_string().chars().filter(char::is_ascii_alphanumeric).collect();
    w.call_external(POINTER, &format!("__heddle_handle.{suffix}"), std::slice::from_ref(opaque))
}

/// The layer, and then a coordinate for each axis.
fn place(w: &mut Writer, ty: ImageType, coordinates: &Value) -> Option<Vec<Value>> {
    let mut layer =
        if ty.is_array { w.lane(coordinates, ty.axes) } else { Value::constant(Type::INT, 0) };
    if layer.ty.element.is_float() {
        layer = convert::with_modifiers(w, &layer, Type::INT.element, "_sat_rte")?;
    }
    Some([layer].into_iter().chain((0..ty.axes).map(|axis| w.lane(coordinates, axis))).collect())
}

fn call(w: &mut Writer, op: ImageOp, result: Type, args: &[Value]) -> Value {
    w.call_external(result, &Primitive::Image(op).symbol(), args)
}
