//! Asynchronous copies. The work-items share the elements at once, and waiting is a barrier.

use super::space::LOCAL;
use crate::signature::{Element, Type};
use crate::writer::{Value, Writer};

pub fn start(w: &mut Writer, args: &[Value]) -> Option<Value> {
    let one = Value::constant(Type::SIZE, 1);
    let (to, from, count, stride, event) = match args {
        [to, from, count, event] => (to, from, count, &one, event),
        [to, from, count, stride, event] => (to, from, count, stride, event),
        _ => return None,
    };
    // Three lanes are copied as four.
    let element = to.ty.pointee().with_lanes(to.ty.lanes.next_power_of_two());
    let first = w.call_overload("get_local_linear_id", &[])?;
    let step = w.call_overload("group_size", &[])?;
    let step = w.cast("zext", &step, Type::SIZE);
    w.line("br label %test\ntest:");
    let index =
        w.value(Type::SIZE, format_args!("phi i64 [{}, %entry], [%next, %copy]", first.name));
    let more = w.value(Type::BOOL, format_args!("icmp ult {index}, {}", count.name));
    w.line(format_args!("br {more}, label %copy, label %done\ncopy:"));
    let strided = w.value(Type::SIZE, format_args!("mul {index}, {}", stride.name));
    let [to, from] = [to, from].map(|base| {
        w.offset(base, element, if base.ty.pointer == Some(LOCAL) { &index } else { &strided })
    });
    let value = w.load(element, &from);
    w.store(&value, &to);
    w.line(format_args!("%next = add nuw nsw {index}, {}", step.name));
    w.line("br label %test\ndone:");
    Some(event.clone())
}

pub fn wait(w: &mut Writer) -> Option<Value> {
    w.call_overload("barrier", &[Value::constant(Type::of(Element::Unsigned(32)), 0)])
}
