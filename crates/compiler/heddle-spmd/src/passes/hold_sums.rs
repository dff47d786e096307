//! Holds in registers what a loop accumulates in memory, as in `c[i] += a[k] * b[k]`.
//!
//! A *sum* is a place that the loop stores to, at an address that it does not change. Holding one
//! is only right if the loop reaches it in no other way. Where the spaces do not show that, a test
//! before the loop compares it with the first and last address of every other access. If they lie
//! apart, a copy of the loop runs that loads once before and stores once after.

use heddle_ir::{Block, Builder, Edge, Function, Op, Terminator, Type, Value, Var};
use rustc_hash::FxHashMap;

use super::tidy;
use crate::analysis::{Analyzed, InnerLoop, Member, Scope, Stream};
use crate::edit::{self, Copier};

const MOST_INSTRUCTIONS: usize = 600;
const MOST_COMPARISONS: usize = 24;

/// Takes and leaves a normalized function.
pub fn hold_sums(function: &mut Function, scope: Scope) {
    if !function.insts().into_iter().any(|inst| matches!(function[inst].op, Op::Store(_))) {
        return;
    }
    let source = function.clone();
    let code = Analyzed::new(&source, scope);
    let first_var = function.vars.next_key();
    for inner in InnerLoop::all(&code, MOST_INSTRUCTIONS) {
        if let Some(streams) = Stream::all(&inner)
            && let Some(plan) = SumPlan::new(&inner, &streams)
        {
            plan.apply(function);
        }
    }
    if function.vars.next_key() != first_var {
        edit::promote(function, first_var);
        tidy(function);
    }
}

struct SumPlan<'a> {
    inner: &'a InnerLoop<'a>,
    /// The streams whose places are held: the sums, and what is only loaded and no store changes.
    held: Vec<&'a Stream>,
    /// The pairs that must lie apart for that.
    tests: Vec<[&'a Stream; 2]>,
}

/// A place in a register.
struct HeldPlace {
    address: Value,
    member: Member,
    var: Var,
    /// For a sum that not every trip stores, whether one has.
    is_changed: Option<Var>,
    is_sum: bool,
}

fn same_place(a: &Member, b: &Member) -> bool {
    (a.offset, a.ty) == (b.offset, b.ty)
}

/// Whether each of a stream's places is the same on all trips, is accessed on each, and is either
/// the same as another or beside it.
fn can_be_held(inner: &InnerLoop, stream: &Stream) -> bool {
    let members = || stream.members.iter();
    let is_beside = |a: &Member, b: &Member| a.end() <= b.offset || b.end() <= a.offset;
    inner.is_invariant(stream.root)
        && members().all(|a| members().any(|b| same_place(a, b) && b.is_on_every_trip))
        && members().all(|a| members().all(|b| same_place(a, b) || is_beside(a, b)))
}

impl<'a> SumPlan<'a> {
    fn new(inner: &'a InnerLoop<'a>, streams: &'a [Stream]) -> Option<SumPlan<'a>> {
        let rivals = |stream: &'a Stream| {
            streams
                .iter()
                .filter(move |&other| !std::ptr::eq(stream, other) && stream.may_meet(other))
        };
        let is_sum = |&stream: &&'a Stream| {
            stream.stores()
                && can_be_held(inner, stream)
                && rivals(stream).all(|it| it.is_bounded(inner))
        };
        let sums: Vec<&Stream> = streams.iter().filter(is_sum).collect();
        let is_among =
            |list: &[&Stream], stream: &Stream| list.iter().any(|&it| std::ptr::eq(it, stream));
        let mut tests = Vec::new();
        for (index, &sum) in sums.iter().enumerate() {
            tests
                .extend(rivals(sum).filter(|it| !is_among(&sums[..index], it)).map(|it| [sum, it]));
        }
        let is_unchanged = |&stream: &&'a Stream| {
            !stream.stores()
                && can_be_held(inner, stream)
                && rivals(stream).all(|other| !other.stores() || is_among(&sums, other))
        };
        let held = sums.iter().copied().chain(streams.iter().filter(is_unchanged)).collect();
        (!sums.is_empty() && tests.len() <= MOST_COMPARISONS).then_some(SumPlan {
            inner,
            held,
            tests,
        })
    }

    fn apply(&self, function: &mut Function) {
        let (inner, source) = (self.inner, self.inner.function);
        let (header, graph) = (inner.data.header, &inner.code.structure.graph);
        // A copy of the header finds whether there is any trip, without which nothing is accessed.
        let mut copier = Copier::within(source);
        let entry = copier.declare(function, header);
        let first = function.add_block();
        edit::enter_instead(function, graph, inner.data, entry);
        copier.block(function, header);
        let stays = usize::from(source[header].terminator.edges()[0] != *inner.onward(header));
        function[entry].terminator.edges_mut()[stays] = Edge::new(first, &[]);

        let arguments = function[entry].params.clone();
        let mut b = Builder::folding(function, first);
        let (apart, before) =
            (edit::all_lie_apart(&mut b, inner, &arguments, &self.tests), b.function.add_block());
        let sure = b.push(Op::Surely, Type::I1, &[apart]);
        b.terminate(Terminator::Branch(
            sure,
            [Edge::new(before, &[]), Edge::new(header, &arguments)],
        ));

        b.block = before;
        let (places, held) = self.load_places(&mut b, &arguments);
        let copy = self.copy_loop(b.function, &places, &held);
        b.jump(copy, &arguments);
        b.block = edit::split_edge(b.function, copy, 1 - stays);
        let onward = std::mem::take(&mut b.function[b.block].terminator);
        held.iter().filter(|place| place.is_sum).for_each(|sum| sum.store(&mut b));
        b.terminate(onward);
    }

    /// Gives the index of each access's place, and the places.
    fn load_places(
        &self,
        b: &mut Builder,
        arguments: &[Value],
    ) -> (FxHashMap<Value, usize>, Vec<HeldPlace>) {
        let (mut places, mut held) = (FxHashMap::default(), Vec::new());
        let mut first = edit::on_trip(self.inner, arguments);
        for stream in &self.held {
            let root = first.recompute(b, stream.root);
            for &member in &stream.members {
                if places.contains_key(&member.inst) {
                    continue;
                }
                let alike = || stream.members.iter().filter(|other| same_place(&member, other));
                places.extend(alike().map(|other| (other.inst, held.len())));
                b.location = self.inner.function[member.inst].location;
                let (address, var) =
                    (b.offset_imm(root, member.offset), b.function.vars.push(member.ty));
                let initial = b.load(member.ty, address, member.access);
                b.set(var, initial);
                let is_sum = alike().any(|other| other.is_store);
                let is_certain = alike().any(|other| other.is_store && other.is_on_every_trip);
                let is_changed = (is_sum && !is_certain).then(|| {
                    let (flag, no) = (b.function.vars.push(Type::I1), b.bool(false));
                    b.set(flag, no);
                    flag
                });
                held.push(HeldPlace { address, member, var, is_changed, is_sum });
            }
        }
        (places, held)
    }

    /// Gives the header of a copy of the loop in which variables stand for the places.
    fn copy_loop(
        &self,
        function: &mut Function,
        places: &FxHashMap<Value, usize>,
        held: &[HeldPlace],
    ) -> Block {
        let (source, blocks) = (self.inner.function, &self.inner.data.blocks);
        let mut copier = Copier::within(source);
        blocks.iter().for_each(|&block| _ = copier.declare(function, block));
        for &block in blocks {
            let mut b = Builder::new(function, copier.blocks[&block]);
            for &inst in &source[block].insts {
                match (places.get(&inst).map(|&index| &held[index]), source[inst].args.get(1)) {
                    (Some(place), Some(&stored)) => {
                        let (stored, yes) = (copier.value(b.function, stored), b.bool(true));
                        b.set(place.var, stored);
                        place.is_changed.inspect(|&flag| b.set(flag, yes));
                    }
                    (Some(place), None) => _ = copier.values.insert(inst, b.get(place.var)),
                    (None, _) => _ = copier.inst(&mut b, inst),
                }
            }
            let terminator = copier.terminator(b.function, block);
            b.terminate(terminator);
        }
        copier.blocks[&blocks[0]]
    }
}

impl HeldPlace {
    fn store(&self, b: &mut Builder) {
        let after = self.is_changed.map(|flag| {
            let (is_changed, after) = (b.get(flag), b.function.add_block());
            b.continue_if(is_changed, after);
            after
        });
        let value = b.get(self.var);
        b.store(self.address, value, self.member.access);
        after.inspect(|&after| b.continue_in(after));
    }
}
