//! Answers id and size queries in terms of the box's positions and the facts of the launch.

use heddle_ir::{Function, Kernel, Op, Query, Type};

use crate::edit;
use crate::layout::Layout;

pub fn specialize(function: &mut Function, kernel: &Kernel, layout: &Layout) {
    edit::rewrite(function, |builder, value| match builder.function[value].op {
        Op::Query(Query::WarpSize) => Some(builder.int(Type::I64, kernel.warp_size.into())),
        Op::Query(query) => layout.answer(builder, query),
        _ => None,
    });
}
