//! Answers id and size queries in terms of the box's positions and the facts of the launch, and
//! puts in the arguments that those facts give.

use heddle_ir::{Function, Kernel, Op, Query, SecondaryMap, Type, Value};

use crate::analysis::argument_field;
use crate::layout::Layout;
use crate::{StrideFacts, edit};

pub fn specialize(function: &mut Function, kernel: &Kernel, layout: &Layout, strides: StrideFacts) {
    if strides != StrideFacts::default() {
        put_in_strides(function, kernel, strides);
    }
    edit::rewrite(function, |builder, value| match builder.function[value].op {
        Op::Query(Query::WarpSize) => Some(builder.int(Type::I64, kernel.warp_size.into())),
        Op::Query(query) => layout.answer(builder, query),
        _ => None,
    });
}

fn put_in_strides(function: &mut Function, kernel: &Kernel, strides: StrideFacts) {
    let mut constants = SecondaryMap::<Value, Option<Value>>::new();
    for value in [function.params(), &function.insts()].concat() {
        let ty = function[value].ty;
        let field = argument_field(function, kernel, value).filter(|_| ty.is_int());
        let known = field.and_then(|field| strides.value_of(field));
        constants[value] = known.map(|stride| function.constant(ty, stride.into()));
    }
    function.map_operands(|value| constants[value].unwrap_or(value));
}
