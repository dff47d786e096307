//! The `vload` and `vstore` families, and `prefetch`.

use super::convert;
use crate::signature::Type;
use crate::writer::{Value, Writer};

/// What follows `vload` or `vstore` in a name, such as `a_half3_rtz`.
struct Form<'a> {
    /// Memory holds halves, and the value is wider.
    converts: bool,
    lanes: u32,
    /// The elements from one offset to the next.
    stride: u32,
    rounding: &'a str,
}

impl Form<'_> {
    fn parse(name: &str) -> Option<Form<'_>> {
        let aligned = name.strip_prefix("a_half");
        let half = aligned.or(name.strip_prefix("_half"));
        let rest = half.unwrap_or(name);
        let (width, rounding) = rest.split_at(rest.find('_').unwrap_or(rest.len()));
        let lanes = if width.is_empty() { 1 } else { width.parse().ok()? };
        let stride = if lanes == 3 && aligned.is_some() { 4 } else { lanes };
        let form = Form { converts: half.is_some(), lanes, stride, rounding };
        [1, 2, 3, 4, 8, 16].contains(&lanes).then_some(form)
    }

    fn address(&self, w: &mut Writer, base: &Value, offset: &Value) -> Value {
        w.offset(base, format_args!("[{} x {}]", self.stride, base.ty.scalar()), offset)
    }
}

pub fn load(w: &mut Writer, name: &str, args: &[Value]) -> Option<Value> {
    let (form, [offset, base]) = (Form::parse(name)?, args) else { return None };
    let address = form.address(w, base, offset);
    let value = w.load(base.ty.scalar().with_lanes(form.lanes), &address);
    Some(if form.converts {
        w.cast("fpext", &value, Type::FLOAT.with_lanes(form.lanes))
    } else {
        value
    })
}

pub fn store(w: &mut Writer, name: &str, args: &[Value]) -> Option<Value> {
    let (form, [value, offset, base]) = (Form::parse(name)?, args) else { return None };
    let address = form.address(w, base, offset);
    if !form.converts {
        return Some(w.store(value, &address));
    }
    let halves = convert::with_modifiers(w, value, Type::HALF.element, form.rounding)?;
    Some(w.store(&halves, &address))
}

/// Asks for the first element only: the hardware follows a run by itself.
pub fn prefetch(w: &mut Writer, args: &[Value]) -> Option<Value> {
    let [read, keep, data] = [0, 3, 1].map(|code| Value::constant(Type::INT, code));
    let declaration = "declare void @llvm.prefetch.p1(ptr addrspace(1), i32, i32, i32)";
    w.call_declared(declaration, &[args.first()?.clone(), read, keep, data])
}
