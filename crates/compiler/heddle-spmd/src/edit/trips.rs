//! Computes what an inner loop's expressions will be on some trip, ahead of time.

use heddle_ir::{BinaryOp, Builder, CastOp, IntCmp, Op, Type, Value};

use super::Copier;
use crate::analysis::{Counter, InnerLoop, Stream};

/// A copier for the loop's expressions on the trip where the header has these arguments.
pub fn on_trip<'a>(inner: &InnerLoop<'a>, arguments: &[Value]) -> Copier<'a> {
    let function = inner.function;
    let mut copier = Copier::new(function);
    let operands = inner.insts.iter().flat_map(|&inst| function[inst].args.iter().copied());
    let ends = inner.data.blocks.iter().flat_map(|&block| function[block].terminator.operands());
    let outside = operands.chain(ends).filter(|&value| !inner.defines(value));
    // An address from before the loop may be a stream's root moved by a constant.
    let roots = outside.flat_map(|value| [value, function.split_offset(value).0]);
    copier.values.extend(roots.map(|value| (value, value)));
    copier
        .values
        .extend(function[inner.data.header].params.iter().copied().zip(arguments.iter().copied()));
    copier
}

/// Whether the streams of each pair touch different bytes, from the trip with these arguments to
/// the loop's end. They must be bounded, and the answer means nothing unless the loop makes that trip.
pub fn all_lie_apart(
    b: &mut Builder,
    inner: &InnerLoop,
    arguments: &[Value],
    pairs: &[[&Stream; 2]],
) -> Value {
    let further = further_trips(b, inner, arguments);
    let mut trips = [on_trip(inner, arguments), on_later_trip(b, inner, arguments, further)];
    pairs.iter().fold(b.bool(true), |all, &pair| {
        let apart = lie_apart(b, pair, &mut trips);
        b.binary(BinaryOp::And, all, apart)
    })
}

/// Whether a counted loop makes at least this many trips, from the one with these arguments on.
pub fn makes_trips(b: &mut Builder, inner: &InnerLoop, arguments: &[Value], trips: i64) -> Value {
    let Some(Counter { test, step }) = inner.counter else { return b.bool(false) };
    let mut now = on_trip(inner, arguments);
    let [counter, limit] = [test.low, test.high].map(|value| now.speculate(b, value));
    let needed = (trips - 1) * step + i64::from(test.strict);
    if b.ty(counter).wrap(needed as u64) != needed as u64 {
        return b.bool(false);
    }
    let starts = b.compare(if test.signed { IntCmp::SLt } else { IntCmp::ULt }, counter, limit);
    let left = b.binary(BinaryOp::Sub, limit, counter);
    let lasts = b.compare_imm(IntCmp::UGe, left, needed);
    b.binary(BinaryOp::And, starts, lasts)
}

/// Like `on_trip`, for a trip that is `trips` later. Only the inductions are right.
fn on_later_trip<'a>(
    b: &mut Builder,
    inner: &InnerLoop<'a>,
    arguments: &[Value],
    trips: Value,
) -> Copier<'a> {
    let (mut now, mut later) = (on_trip(inner, arguments), on_trip(inner, arguments));
    for induction in &inner.inductions {
        let (start, step) = (now.values[&induction.param], now.speculate(b, induction.step));
        let trips = b.resize(CastOp::ZExt, trips, b.ty(step));
        let distance = b.binary(BinaryOp::Mul, step, trips);
        later
            .values
            .insert(induction.param, b.push(induction.op.clone(), b.ty(start), &[start, distance]));
    }
    later
}

/// How many trips follow the one with these arguments, if the loop makes that one and is counted.
fn further_trips(b: &mut Builder, inner: &InnerLoop, arguments: &[Value]) -> Value {
    let Some(counter) = inner.counter else { return b.int(Type::I64, 0) };
    let mut now = on_trip(inner, arguments);
    let [first, limit] = [counter.test.low, counter.test.high].map(|value| now.speculate(b, value));
    let last = b.binary_imm(BinaryOp::Sub, limit, counter.test.strict.into());
    let distance = b.binary(BinaryOp::Sub, last, first);
    b.binary_imm(BinaryOp::UDiv, distance, counter.step)
}

/// Whether two streams touch different bytes on the trips from one to the other.
fn lie_apart(b: &mut Builder, streams: [&Stream; 2], trips: &mut [Copier; 2]) -> Value {
    let [ours, theirs] = streams.map(|stream| {
        let [first, last] = [0, 1].map(|trip| {
            let root = trips[trip].speculate(b, stream.root);
            b.push(Op::Cast(CastOp::Bitcast), Type::I64, &[root])
        });
        let (lowest, highest) = match first == last {
            true => (first, first),
            false => (b.binary(BinaryOp::SMin, first, last), b.binary(BinaryOp::SMax, first, last)),
        };
        let [start, end] = stream.span();
        [b.binary_imm(BinaryOp::Add, lowest, start), b.binary_imm(BinaryOp::Add, highest, end)]
    });
    are_disjoint(b, ours, theirs)
}

/// Takes two ranges of addresses, each as its start and its end.
pub fn are_disjoint(b: &mut Builder, ours: [Value; 2], theirs: [Value; 2]) -> Value {
    let below = b.compare(IntCmp::SLe, ours[1], theirs[0]);
    let above = b.compare(IntCmp::SLe, theirs[1], ours[0]);
    b.binary(BinaryOp::Or, below, above)
}
