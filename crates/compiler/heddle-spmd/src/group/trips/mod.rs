//! Runs the trips of a scalar loop side by side, where the work-items could not be.
//!
//! One trip becomes a region in which the position is the trip, and is vectorized like any other.
//! What the loop accumulates is left out of that: the lanes leave their terms in scratch memory,
//! and scalar code takes them in order, so every sum is rounded as before. The original loop stays,
//! for the last few trips and for pointers that overlap.

mod trip;

use heddle_ir::{
    Access, BinaryOp, Builder, CastOp, Edge, Flags, Function, Op, SecondaryMap, SlotData,
};
use heddle_ir::{Location, Space, Terminator, Type, Value};

use self::trip::{TERM_BYTES, Trip};
use super::cost::Model;
use crate::analysis::{Accumulator, Analyzed, InnerLoop, Member, Scope, Stream, is_expression_of};
use crate::edit::{self, Copier};
use crate::passes::{normalize, simplify};
use crate::vectorize::{Gang, Surroundings, vectorize};
use crate::{RegionReport, Remark, Target};

const MOST_INSTRUCTIONS: usize = 600;
const MOST_COMPARISONS: usize = 8;
/// Vectors must promise this gain, which pays for the tests and for the trips that are left over.
const LEAST_GAIN: f64 = 1.25;

/// Takes the group function, whose regions are as `reports` say, and adds to those.
pub fn vectorize_trips(group: &mut Function, reports: &mut [RegionReport], target: Target) {
    let is_scalar = |report: &RegionReport| report.width * report.interleave == 1;
    if !target.tune || target.lanes() == 1 || !reports.iter().any(is_scalar) {
        return;
    }
    let mut source = group.clone();
    normalize(&mut source);
    let (code, mut function) = (Analyzed::new(&source, Scope::gang([1; 3])), source.clone());
    let (first_var, mut places) = (function.vars.next_key(), Vec::new());
    for inner in InnerLoop::all(&code, MOST_INSTRUCTIONS) {
        if let Some(streams) = Stream::all(&inner)
            && let Some(plan) = TripPlan::new(&inner, &streams, target)
        {
            plan.apply(&mut function);
            places.push(inner.insts.iter().find_map(|&inst| source[inst].location));
        }
    }
    if !places.is_empty() {
        edit::promote(&mut function, first_var);
        simplify(&mut function);
        *group = function;
    }
    places.into_iter().for_each(|place| report(reports, place, target.lanes()));
}

/// Tells of a loop in the scalar region that begins closest before it.
fn report(reports: &mut [RegionReport], location: Option<Location>, lanes: u32) {
    let scalar = reports.iter_mut().filter(|report| report.width == 1);
    if let Some(region) = scalar.max_by_key(|it| it.location.filter(|_| it.location <= location)) {
        let text = format!("this loop runs {lanes} trips at a time, in vectors");
        region.remarks.push(Remark { location, text, reason: None, cause: None });
        region.remarks.sort();
        region.remarks.dedup();
    }
}

struct TripPlan<'a> {
    inner: &'a InnerLoop<'a>,
    trip: Trip,
    gang: Gang,
    target: Target,
    /// The pairs of streams that must lie apart in each gang.
    tests: Vec<[SteadyStream<'a>; 2]>,
}

/// A stream that moves by the same number of bytes on each trip.
#[derive(Clone, Copy)]
struct SteadyStream<'a> {
    stream: &'a Stream,
    step: i64,
}

impl<'a> SteadyStream<'a> {
    /// Whether none of `lanes` trips in a row touches what another stores.
    fn keeps_trips_apart(self, lanes: u32) -> bool {
        let (lanes, members) = (i128::from(lanes), || self.stream.members.iter());
        let misses = |store: &Member, other: &Member| {
            (1 - lanes..lanes).filter(|&trips| trips != 0).all(|trips| {
                let moved = trips * i128::from(self.step);
                let gap = i128::from(other.offset) - i128::from(store.offset) + moved;
                gap >= store.ty.bytes().into() || -gap >= other.ty.bytes().into()
            })
        };
        members().filter(|it| it.is_store).all(|store| members().all(|it| misses(store, it)))
    }

    /// Where the bytes begin and end that `lanes` trips may touch, from the one that `now` copies.
    fn bounds(self, b: &mut Builder, now: &mut Copier, lanes: u32) -> [Value; 2] {
        let root = now.speculate(b, self.stream.root);
        let root = b.cast(CastOp::Bitcast, root, Type::I64);
        let ([start, end], way) = (self.stream.span(), self.step * i64::from(lanes - 1));
        [start.wrapping_add(way.min(0)), end.wrapping_add(way.max(0))]
            .map(|it| b.binary_imm(BinaryOp::Add, root, it))
    }
}

impl<'a> TripPlan<'a> {
    fn new(
        inner: &'a InnerLoop<'a>,
        streams: &'a [Stream],
        target: Target,
    ) -> Option<TripPlan<'a>> {
        let gang = Gang { row_width: target.lanes(), ..Gang::SINGLE };
        let rivals = Some(Stream::rivals(streams)).filter(|it| it.len() <= MOST_COMPARISONS)?;
        let trip = Trip::of(inner, gang.row_width)?;
        let code = Analyzed::new(&trip.function, gang.scope());
        let is_known = |value: Value| {
            !inner.defines(value) || trip.steppers.iter().any(|it| it.param == value)
        };
        let walk = |stream: &'a Stream| {
            let address = stream.members.iter().find_map(|member| trip.address_of(member.inst))?;
            let step = code.shape(address).x().filter(|step| step.unsigned_abs() < 1 << 32)?;
            is_expression_of(inner.function, stream.root, &is_known)
                .then_some(SteadyStream { stream, step })
        };
        for stream in streams.iter().filter(|stream| stream.stores()) {
            walk(stream).filter(|walk| walk.keeps_trips_apart(gang.row_width))?;
        }
        let tests =
            rivals.into_iter().map(|[a, b]| Some([walk(a)?, walk(b)?])).collect::<Option<_>>()?;
        let costs = [Gang::SINGLE, gang].map(|it| Model::new(&code, it, target).cost(it));
        drop(code);
        Some(TripPlan { inner, trip, gang, target, tests }).filter(|plan| plan.is_worth_it(costs))
    }

    fn is_worth_it(&self, [scalar, vector]: [f64; 2]) -> bool {
        let costs = self.target.costs();
        let in_order = self.trip.accumulators.iter().filter(|it| self.reduction(it).is_none());
        let counts: Vec<f64> = in_order.map(|it| it.updates.len() as f64).collect();
        let wait = counts.iter().copied().fold(0.0, f64::max) * costs.latency.float;
        let serial = counts.iter().sum::<f64>() * costs.memory.load;
        (vector + serial).max(wait) * LEAST_GAIN < scalar.max(wait)
    }

    /// The operation that may combine an accumulator's terms in any order, if there is one.
    fn reduction(&self, accumulator: &Accumulator) -> Option<BinaryOp> {
        let [update] = accumulator.updates.as_slice() else { return None };
        let inst = &self.inner.function[update.inst];
        let is_free = inst.ty.is_int() || inst.flags.contains(Flags::REASSOCIATE);
        match inst.op {
            Op::Binary(BinaryOp::Sub) => Some(BinaryOp::Add),
            Op::Binary(op) if is_free && op != BinaryOp::FSub => Some(op),
            _ => None,
        }
    }

    fn apply(&self, function: &mut Function) {
        let (inner, lanes) = (self.inner, self.gang.row_width);
        let header = Copier::within(inner.function).declare(function, inner.data.header);
        edit::enter_instead(function, &inner.code.structure.graph, inner.data, header);
        let (mut now, body) = (function[header].params.to_vec(), function.add_block());
        let mut b = Builder::folding(function, header);
        let mut may_run = edit::makes_trips(&mut b, inner, &now, lanes.into());
        let mut first = edit::on_trip(inner, &now);
        for pair in &self.tests {
            let [ours, theirs] = pair.map(|walk| walk.bounds(&mut b, &mut first, lanes));
            let apart = edit::are_disjoint(&mut b, ours, theirs);
            may_run = b.binary(BinaryOp::And, may_run, apart);
        }
        let edges = [Edge::new(body, &[]), Edge::new(inner.data.header, &now)];
        b.terminate(Terminator::Branch(may_run, edges));

        b.block = body;
        let size = (self.trip.terms * lanes * TERM_BYTES).max(1).into();
        let slot = b.function.slots.push(SlotData { size, align: 64 });
        let scratch = b.push(Op::SlotAddr(slot), Type::PTR, &[]);
        let inputs =
            self.trip.inputs.iter().map(|&it| inner.index_of(it).map_or(it, |index| now[index]));
        let surroundings = Surroundings {
            origin: [b.int(Type::I64, 0); 3],
            arguments: &inputs.chain([scratch]).collect::<Vec<_>>(),
            outputs: &SecondaryMap::new(),
            declined: None,
            target: self.target,
        };
        vectorize(&mut b, &self.trip.function, self.gang, &surroundings);

        let index_of = |param: Value| inner.index_of(param).expect("a parameter of the header");
        let mut first_term = 0;
        for accumulator in &self.trip.accumulators {
            let index = index_of(accumulator.param);
            now[index] = self.accumulate(&mut b, accumulator, now[index], scratch, &mut first_term);
        }
        for stepper in &self.trip.steppers {
            let (index, trips) = (index_of(stepper.param), b.int(Type::I64, lanes.into()));
            now[index] = stepper.after(&mut b, now[index], trips);
        }
        b.jump(header, &now);
    }

    /// Applies a gang's updates. Their terms are the rows of `scratch` from `next_term` on.
    fn accumulate(
        &self,
        b: &mut Builder,
        accumulator: &Accumulator,
        mut so_far: Value,
        scratch: Value,
        next_term: &mut u32,
    ) -> Value {
        let (source, lanes, ty) = (self.inner.function, self.gang.row_width, b.ty(so_far));
        let (reduction, first_term) = (self.reduction(accumulator), *next_term);
        let access = Access::plain(Space::Generic, ty.bytes());
        for lane in 0..if reduction.is_some() { 1 } else { lanes } {
            *next_term = first_term;
            for update in &accumulator.updates {
                let inst = &source[update.inst];
                let mut args = inst.args.clone();
                for (side, arg) in args.iter_mut().enumerate() {
                    if side == update.side {
                        *arg = so_far;
                        continue;
                    }
                    let offset = *next_term * lanes * TERM_BYTES + lane * ty.bytes();
                    let address = b.offset_imm(scratch, offset.into());
                    *next_term += 1;
                    *arg = match reduction {
                        Some(op) => {
                            let terms = b.load(ty.with_lanes(lanes), address, access);
                            b.push(Op::Reduce(op), ty, &[terms])
                        }
                        // LLVM would turn a plain load into shuffles, which cost more.
                        None => b.load(ty, address, Access { volatile: true, ..access }),
                    };
                }
                so_far = b.push(inst.op.clone(), ty, &args);
            }
        }
        so_far
    }
}
