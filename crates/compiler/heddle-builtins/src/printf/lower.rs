//! Gives each call of OpenCL's variadic `printf` a function that packs its arguments.

use super::arguments::ArgumentKind;
use crate::library::{Bundle, Piece};
use crate::signature::{Element, Type};
use crate::writer::{Value, Writer};

/// A module in LLVM's text form that defines `symbol` as `printf` for operands of these types, as
/// LLVM spells them. The error is a message for the user.
pub fn lower_call<'a>(
    symbol: &str,
    operands: impl IntoIterator<Item = &'a str>,
) -> Result<String, String> {
    let parse = |text| {
        let ty =
            Type::parse(text).filter(|ty| ty.element.bits() <= 64 && ty.element != Element::Bool);
        ty.ok_or_else(|| format!("printf cannot print a value of type {text}"))
    };
    let params = operands.into_iter().map(parse).collect::<Result<Vec<_>, _>>()?;
    let mut bundle = Bundle::default();
    let describe = |ty: &Type| format!("\\{:02X}\\{:02X}", kind(*ty).code(), ty.lanes);
    let layout: String = params.iter().skip(1).map(describe).collect();
    let (name, length) = (format!("@\"{symbol}.layout\""), layout.len() / 3 + 1);
    bundle.text +=
        &format!("{name} = private addrspace(2) constant [{length} x i8] c\"{layout}\\00\"\n");
    let layout = Value::constant(Type::VOID.pointer_in(2), name);
    Writer::define(&mut bundle, ("external", symbol), &params, |w, args| {
        pack_and_print(w, args, layout)
    })
    .ok_or("printf needs a format")?;
    Ok(bundle.text)
}

fn kind(ty: Type) -> ArgumentKind {
    match ty.element {
        _ if ty.pointer.is_some() => ArgumentKind::Pointer,
        Element::Float(_) => ArgumentKind::Float,
        _ => ArgumentKind::Integer(ty.element_bytes() as u8),
    }
}

fn pack_and_print(w: &mut Writer, args: &[Value], layout: Value) -> Option<Value> {
    let (format, values) = args.split_first().filter(|(format, _)| format.ty.pointer.is_some())?;
    let count: u32 = values.iter().map(|value| value.ty.lanes).sum();
    let packed = w.value(Type::SIZE.pointer_in(0), format_args!("alloca [{} x i64]", count.max(1)));
    let lanes = values.iter().flat_map(|value| (0..value.ty.lanes).map(move |lane| (value, lane)));
    for (position, (value, lane)) in lanes.enumerate() {
        let lane = w.lane(value, lane);
        let wide = match kind(lane.ty) {
            ArgumentKind::Pointer => w.cast("ptrtoint", &lane, Type::SIZE),
            _ if lane.ty.element_bytes() == 8 => lane,
            ArgumentKind::Float => w.cast("fpext", &lane, Type::DOUBLE),
            ArgumentKind::Integer(_) => w.cast("sext", &lane, Type::SIZE),
        };
        let place = w.offset(&packed, Type::SIZE, &Value::constant(Type::SIZE, position));
        w.store(&wide, &place);
    }
    let [format, layout] = [format.clone(), layout].map(|pointer| match pointer.ty.pointer {
        Some(0) => pointer,
        _ => w.cast("addrspacecast", &pointer, Type::VOID.pointer_in(0)),
    });
    w.call(Piece::named("__heddle_print_described")?, &[format, packed, layout])
}
