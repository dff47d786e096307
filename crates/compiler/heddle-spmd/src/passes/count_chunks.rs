//! Gives a loop over a work-item's own chunk a counter that all work-items share.
//!
//! `for (i = start; i < start + n; i++)` makes as many trips whatever `start` is. Tested on a counter
//! from zero, it is uniform, and so needs no masks.

use heddle_ir::{BinaryOp, Block, Builder, Flags, Function, IntCmp, Op, Terminator, Value};

use super::simplify::remove_unused;
use crate::analysis::{Analyzed, Counter, InnerLoop, Scope};
use crate::edit;

struct Chunk {
    header: Block,
    /// The edges into the header: from outside, and from the latch.
    edges: [(Block, usize); 2],
    /// Whether the loop goes on if the header's condition holds.
    stays_if_true: bool,
    length: Length,
    step: i64,
}

/// How far the end lies past the start, without wrapping. It may be negative.
enum Length {
    Given(Value),
    Between { start: Value, end: Value },
}

/// Takes and leaves a normalized function.
pub fn count_chunks(function: &mut Function, scope: Scope) {
    let code = Analyzed::new(function, scope);
    let chunks = Vec::from_iter(InnerLoop::all(&code, usize::MAX).filter_map(|it| chunk(&it)));
    for chunk in &chunks {
        count(function, chunk);
    }
    if !chunks.is_empty() {
        remove_unused(function);
    }
}

fn chunk(inner: &InnerLoop) -> Option<Chunk> {
    let (code, function, header) = (inner.code, inner.function, inner.data.header);
    code.divergent_condition(header)?;
    let Counter { test, step } = inner.counter.filter(|it| it.test.strict)?;
    let edges @ [(before, edge), _] =
        edit::header_edges(function, &code.structure.graph, inner.data)?;
    let start = function[before].terminator.edges()[edge].args[inner.index_of(test.low)?];
    let length = length(code, start, test.high, test.signed)?;
    let stays_if_true = inner.data.blocks.contains(&function.successors(header).next()?);
    Some(Chunk { header, edges, stays_if_true, length, step })
}

/// The length, if it is uniform.
fn length(code: &Analyzed, start: Value, end: Value, signed: bool) -> Option<Length> {
    let (function, sum) = (code.function, &code.function[end]);
    let [low, high] = [start, end].map(|value| function.range(value));
    // Between numbers without a sign, the difference cannot wrap.
    let is_natural = low.is_natural() && high.is_natural();
    if sum.op == Op::Binary(BinaryOp::Add)
        && (is_natural || signed && sum.flags.contains(Flags::NO_SIGNED_WRAP))
        && let Some(side) = sum.args.iter().position(|&arg| arg == start)
    {
        let length = sum.args[1 - side];
        return code.shape(length).is_uniform().then_some(Length::Given(length));
    }
    let shape = code.shape(start);
    (is_natural && shape.is_affine() && shape == code.shape(end))
        .then_some(Length::Between { start, end })
}

fn count(function: &mut Function, chunk: &Chunk) {
    let mut b = Builder::new(function, chunk.header);
    let length = match chunk.length {
        Length::Given(length) => length,
        Length::Between { start, end } => b.binary(BinaryOp::Sub, end, start),
    };
    let ty = b.ty(length);
    let done = b.function.add_param(chunk.header, ty);
    // Without a sign there is room for the last step, however long the chunk is.
    let limit = b.binary_imm(BinaryOp::SMax, length, 0);
    let test = if chunk.stays_if_true { IntCmp::ULt } else { IntCmp::UGe };
    let counted = b.compare(test, done, limit);
    if let Terminator::Branch(condition, _) = &mut function[chunk.header].terminator {
        *condition = counted;
    }

    let mut b = Builder::new(function, chunk.edges[1].0);
    let (zero, step) = (b.int(ty, 0), b.int(ty, chunk.step));
    let next = b.push_with(Op::Binary(BinaryOp::Add), ty, &[done, step], Flags::NO_UNSIGNED_WRAP);
    for ((source, edge), argument) in chunk.edges.into_iter().zip([zero, next]) {
        function[source].terminator.edges_mut()[edge].args.push(argument);
    }
}
