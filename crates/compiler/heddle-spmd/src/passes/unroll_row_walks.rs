//! Unrolls loops in which each work-item walks along a row of its own.
//!
//! In `for (k = 0; k < n; k++) sum += a[id * n + k]` every trip is a gather. Eight trips together
//! load a block of eight neighbours for each lane, which is several times cheaper. The unrolled
//! copy runs first, and the original finishes the last few trips.
//!
//! Stores make blocks too, if they can all wait until those trips are over. A test shows that
//! no other pointer reaches what they write meanwhile.

use heddle_ir::{BinaryOp, Builder, Edge, Function, Op, Terminator, Type, Value};
use rustc_hash::FxHashMap;

use super::tidy;
use crate::analysis::{
    Analyzed, Counter, InnerLoop, Pattern, Scope, Stream, clusters, is_expression_of, stride_of,
};
use crate::edit::{self, Copier};

/// The elements that each lane's block should have.
const BLOCK: i64 = 8;
const MOST_INSTRUCTIONS: usize = 64;
const MOST_COMPARISONS: usize = 8;

/// Takes and leaves a normalized function, whose rows have `width` lanes.
pub fn unroll_row_walks(function: &mut Function, scope: Scope, width: u32) {
    let source = function.clone();
    let code = Analyzed::new(&source, scope);
    let mut changed = false;
    for inner in InnerLoop::all(&code, MOST_INSTRUCTIONS) {
        if let Some(walk) = RowWalk::of(&inner)
            && let Some(trips) = walk.trips_for_a_block(width)
        {
            walk.unroll(function, trips);
            changed = true;
        }
    }
    if changed {
        tidy(function);
    }
}

struct RowWalk<'a> {
    inner: &'a InnerLoop<'a>,
    counter: Counter,
    streams: Vec<Stream>,
    /// What a trip adds to each value of the loop, where that is a constant.
    steps: FxHashMap<Value, Option<i64>>,
}

impl<'a> RowWalk<'a> {
    fn of(inner: &'a InnerLoop<'a>) -> Option<RowWalk<'a>> {
        let counter = inner.counter.filter(|it| it.step <= BLOCK && inner.is_straight())?;
        let walk = RowWalk { inner, counter, streams: Stream::all(inner)?, steps: steps(inner) };
        (walk.has_regular_ends() && walk.stores_can_wait()).then_some(walk)
    }

    fn step_of(&self, value: Value) -> Option<i64> {
        self.steps.get(&value).copied().unwrap_or(Some(0))
    }

    /// Rows whose ends are loaded, as in a sparse matrix, are rarely long for all lanes at once.
    fn has_regular_ends(&self) -> bool {
        let InnerLoop { code, function, data, .. } = *self.inner;
        let is_regular =
            |value: Value| is_expression_of(function, value, &|leaf| code.shape(leaf).is_uniform());
        let edges = edit::incoming(function, &code.structure.graph, data.header).into_iter();
        let mut starts =
            edges.filter(|(from, _)| !data.blocks.contains(from)).filter_map(|(from, edge)| {
                Some(
                    function[from].terminator.edges()[edge].args
                        [self.inner.index_of(self.counter.test.low)?],
                )
            });
        is_regular(self.counter.test.high)
            && (code.shape(self.counter.test.low).is_affine() || starts.all(is_regular))
    }

    /// How many trips fill a block, if some gather or scatter moves on by just its own elements.
    fn trips_for_a_block(&self, width: u32) -> Option<i64> {
        let blocks = self.inner.data.blocks.iter();
        let all = blocks.flat_map(|&block| clusters(self.inner.code, block, width));
        let trips = all.filter_map(|cluster| {
            let elements = cluster.members.len() as i64;
            let is_row = self.step_of(cluster.root) == Some(elements * cluster.element_bytes);
            (cluster.pattern == Pattern::Scattered && is_row).then_some(BLOCK / elements)
        });
        trips.filter(|&trips| trips > 1).max()
    }

    /// Whether each stream that stores has one place, which no later trip comes back to, and can be
    /// told apart from the other streams.
    fn stores_can_wait(&self) -> bool {
        let moves_on = |stream: &Stream| {
            let [start, end] = stream.span();
            stream.members.iter().all(|it| (it.offset, it.ty) == (start, stream.members[0].ty))
                && self.step_of(stream.root).is_some_and(|step| step >= end - start)
        };
        let pairs = Stream::rivals(&self.streams);
        self.streams.iter().filter(|stream| stream.stores()).all(moves_on)
            && pairs.len() <= MOST_COMPARISONS
            && pairs.iter().flatten().all(|stream| stream.is_bounded(self.inner))
    }

    fn unroll(&self, function: &mut Function, trips: i64) {
        let InnerLoop { code, function: source, data, .. } = *self.inner;
        let mut copier = Copier::within(source);
        let [entry, header] = [(); 2].map(|()| copier.declare(function, data.header));
        edit::enter_instead(function, &code.structure.graph, data, entry);
        let hand_over = |b: &mut Builder, condition: Value, onward: Edge| {
            let rest = Edge::new(data.header, &b.function[b.block].params);
            let sure = b.push(Op::Surely, Type::I1, &[condition]);
            b.terminate(Terminator::Branch(sure, [onward, rest]));
        };
        let arguments = function[entry].params.clone();
        let mut b = Builder::folding(function, entry);
        let apart =
            edit::all_lie_apart(&mut b, self.inner, &arguments, &Stream::rivals(&self.streams));
        hand_over(&mut b, apart, Edge::new(header, &arguments));

        let (arguments, body) = (function[header].params.clone(), function.add_block());
        let mut b = Builder::new(function, header);
        let lasts = edit::makes_trips(&mut b, self.inner, &arguments, trips);
        hand_over(&mut b, lasts, Edge::new(body, &[]));

        b.block = body;
        let mut stores = vec![Vec::new(); self.streams.len()];
        (0..trips).for_each(|_| self.copy_trip(&mut b, &mut copier, &mut stores));
        b.function[body].insts.extend(stores.into_iter().flatten());
        let next: Vec<Value> =
            source[data.header].params.iter().map(|param| copier.values[param]).collect();
        b.jump(header, &next);
    }

    /// Copies one trip, but leaves each stream's last store in its list instead of the block.
    fn copy_trip(&self, b: &mut Builder, copier: &mut Copier, stores: &mut [Vec<Value>]) {
        let source = self.inner.function;
        let mut latest: Vec<Option<Value>> = vec![None; self.streams.len()];
        for &block in &self.inner.data.blocks {
            for &inst in &source[block].insts {
                let has_it = |stream: &Stream| stream.members.iter().any(|it| it.inst == inst);
                match self.streams.iter().position(has_it) {
                    Some(index) if source[inst].op.has_effect() => {
                        copier.inst(b, inst);
                        latest[index] = b.function[b.block].insts.pop();
                    }
                    Some(index) if let Some(store) = latest[index] => {
                        copier.values.insert(inst, b.function[store].args[1]);
                    }
                    _ => _ = copier.inst(b, inst),
                }
            }
            copier.follow(b.function, self.inner.onward(block));
        }
        stores.iter_mut().zip(latest).for_each(|(all, store)| all.extend(store));
    }
}

fn steps(inner: &InnerLoop) -> FxHashMap<Value, Option<i64>> {
    let (function, mut steps) = (inner.function, FxHashMap::default());
    for &block in &inner.data.blocks {
        steps.extend(function[block].params.iter().map(|&param| (param, None)));
    }
    for induction in &inner.inductions {
        let by = function.signed_of(induction.step).and_then(|step| match induction.op {
            Op::Binary(BinaryOp::Add) => Some(step),
            Op::Offset(scale) => step.checked_mul(scale),
            _ => None,
        });
        steps.insert(induction.param, by);
    }
    let stores = inner.insts.iter().any(|&inst| function[inst].op.has_effect());
    for &inst in &inner.insts {
        let of = |arg: Value| steps.get(&arg).copied().unwrap_or(Some(0));
        // A store may change what a load finds.
        let is_repeatable = function[inst].op.is_pure() || !stores;
        steps.insert(inst, stride_of(function, &function[inst], of).filter(|_| is_repeatable));
    }
    steps
}
