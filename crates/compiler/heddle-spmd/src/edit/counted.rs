//! Builds counted loops.

use heddle_ir::{BinaryOp, Builder, Flags, IntCmp, Op, Type, Value};

/// Runs `body` for `start`, `start + step` and so on below `end`, all small `i64`s. Leaves the
/// builder after the loop.
pub fn for_each(
    builder: &mut Builder,
    (start, end): (Value, Value),
    step: u32,
    body: impl FnOnce(&mut Builder, Value),
) {
    let after = builder.function.add_block();
    let runs = builder.compare(IntCmp::SLt, start, end);
    builder.continue_if(runs, after);
    if builder.function.range(end).max - builder.function.range(start).min <= step.into() {
        body(builder, start);
        return builder.continue_in(after);
    }
    let header = builder.function.add_block();
    let index = builder.function.add_param(header, Type::I64);
    builder.jump(header, &[start]);
    builder.block = header;
    body(builder, index);
    let step = builder.int(Type::I64, step.into());
    let exact = Flags::NO_SIGNED_WRAP | Flags::NO_UNSIGNED_WRAP;
    let next = builder.push_with(Op::Binary(BinaryOp::Add), Type::I64, &[index, step], exact);
    let more = builder.compare(IntCmp::SLt, next, end);
    builder.continue_if(more, after);
    builder.jump(header, &[next]);
    builder.block = after;
}
