//! `convert_<type><width>[_sat][_<rounding>]`.

use super::lanewise;
use crate::signature::{Element, Type};
use crate::writer::{Value, Writer};

/// In the order of the library's `Rounding`.
const ROUNDINGS: [&str; 4] = ["_rte", "_rtz", "_rtp", "_rtn"];

/// `name` is what follows `convert_`.
pub fn convert(w: &mut Writer, name: &str, args: &[Value]) -> Option<Value> {
    let [value] = args else { return None };
    let (target, modifiers) = name.split_at(name.find('_').unwrap_or(name.len()));
    let element = match target.trim_end_matches(|c: char| c.is_ascii_digit()) {
        "char" => Element::Signed(8),
        "uchar" => Element::Unsigned(8),
        "short" => Element::Signed(16),
        "ushort" => Element::Unsigned(16),
        "int" => Element::Signed(32),
        "uint" => Element::Unsigned(32),
        "long" => Element::Signed(64),
        "ulong" => Element::Unsigned(64),
        "half" => Element::Float(16),
        "float" => Element::Float(32),
        "double" => Element::Float(64),
        _ => return None,
    };
    with_modifiers(w, value, element, modifiers)
}

/// `modifiers` is a suffix such as `_sat_rte`, or empty.
pub fn with_modifiers(
    w: &mut Writer,
    value: &Value,
    to: Element,
    modifiers: &str,
) -> Option<Value> {
    let rounding = match modifiers.trim_start_matches("_sat") {
        "" if to.is_float() => "_rte",
        "" => "_rtz",
        named => named,
    };
    let rounding = ROUNDINGS.iter().position(|known| *known == rounding)?;
    let args = [
        Value::constant(Type::of(to), "zeroinitializer"),
        value.clone(),
        Value::constant(Type::INT, rounding),
        Value::constant(Type::INT, u8::from(modifiers.starts_with("_sat"))),
    ];
    lanewise::as_given(w, "convert", &args)
}
