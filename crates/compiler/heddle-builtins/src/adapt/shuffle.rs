//! The functions that work across the lanes of a vector of any width.

use crate::signature::{Element, Type};
use crate::writer::{Value, Writer};

/// `any` and `all`, which combine the top bits with `or` and `and`.
pub fn fold_signs(w: &mut Writer, operation: &str, args: &[Value]) -> Option<Value> {
    let [vector] = args else { return None };
    let mut folded = w.lane(vector, 0);
    for index in 1..vector.ty.lanes {
        let lane = w.lane(vector, index);
        folded = w.value(lane.ty, format_args!("{operation} {folded}, {}", lane.name));
    }
    let negative = w.value(Type::BOOL, format_args!("icmp slt {folded}, 0"));
    Some(w.cast("zext", &negative, Type::INT))
}

/// `shuffle` and `shuffle2`. Only as many low bits of the mask count as can name a lane.
pub fn shuffle(w: &mut Writer, args: &[Value]) -> Option<Value> {
    let (mask, sources) = args.split_last()?;
    let source = match sources {
        [only] => only.clone(),
        [first, second] => concatenate(w, first, second),
        _ => return None,
    };
    let Element::Unsigned(_) = mask.ty.element else { return None };
    let choose = |lane| {
        let index = w.lane(mask, lane);
        let index = w.value(index.ty, format_args!("and {index}, {}", source.ty.lanes - 1));
        w.value(source.ty.scalar(), format_args!("extractelement {source}, {index}"))
    };
    let lanes: Vec<_> = (0..mask.ty.lanes).map(choose).collect();
    Some(w.gather(&lanes))
}

fn concatenate(w: &mut Writer, first: &Value, second: &Value) -> Value {
    let lanes = 2 * first.ty.lanes;
    let all = (0..lanes).map(|lane| format!("i32 {lane}")).collect::<Vec<_>>().join(", ");
    let instruction = format_args!("shufflevector {first}, {second}, <{lanes} x i32> <{all}>");
    w.value(first.ty.with_lanes(lanes), instruction)
}
