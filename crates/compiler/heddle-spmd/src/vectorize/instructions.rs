//! Emits the instructions of a block, each in the form that its operation and its shape call for.

use heddle_ir::abi::HOST_YIELD;
use heddle_ir::{Args, Block, Flags, Op, Query, Type, UnaryOp, Value, Var};
use rustc_hash::FxHashMap;

use super::Vectorizer;
use super::held::Held;
use super::mask::Mask;
use crate::analysis::{Shape, clusters, in_vectors, is_clock};

impl Vectorizer<'_, '_> {
    pub(super) fn instructions(&mut self, block: Block, mask: &Mask) {
        let function = self.code.function;
        let clusters = clusters(self.code, block, self.gang.row_width);
        let anchors: FxHashMap<_, _> = clusters.iter().map(|c| (c.anchor(), c)).collect();
        self.products.enter(function, block);
        for &value in &function[block].insts {
            let inst = &function[value];
            self.b.location = inst.location;
            match inst.op {
                ref op if in_vectors(op).is_some() => {
                    if let Some(cluster) = anchors.get(&value) {
                        self.cluster(cluster, mask);
                    }
                }
                Op::Query(Query::Position(axis, _)) => {
                    self.define_affine(value, self.surroundings.origin[usize::from(axis)]);
                }
                Op::Query(Query::GangLane) => {
                    let first = self.b.int(Type::I64, 0);
                    self.define_affine(value, first);
                }
                Op::Set(var) => self.set_output(var, inst.args[0], mask),
                Op::Surely => {
                    let holds = self.surely(inst.args[0], mask);
                    self.mark_likely(holds);
                    self.held[value] = Some(Held::uniform(holds));
                }
                Op::Fence(_) => drop(self.b.push(inst.op.clone(), inst.ty, &[])),
                Op::CallHost(ref name) if &**name == HOST_YIELD => {
                    let context = self.row(inst.args[0], 0);
                    self.b.push(inst.op.clone(), inst.ty, &[context]);
                }
                ref op if is_clock(op) => self.read_clock(value),
                Op::Prefetch => self.prefetch(inst.args[0]),
                Op::Warp(op, _) => self.warp(value, op, mask),
                Op::Atomic(..) | Op::CompareExchange(_) => self.atomic(value, mask),
                _ if inst.op.is_pure() => self.pure(value, mask),
                _ => self.lane_by_lane(value, mask),
            }
        }
    }

    /// The lanes run at one moment, so one reading serves them all.
    fn read_clock(&mut self, value: Value) {
        let inst = &self.code.function[value];
        let context = self.row(inst.args[0], 0);
        let now = self.b.push(inst.op.clone(), inst.ty, &[context]);
        let now = self.splat(now, self.gang.width());
        self.define_parts(value, Args::from_elem(now, self.gang.parts()));
    }

    /// Sets an output from any lane that is on. All such lanes hold the same value, though in a
    /// continuation its shape may no longer show that.
    fn set_output(&mut self, var: Var, value: Value, mask: &Mask) {
        let output = self.surroundings.outputs[var].expect("only outputs are left");
        if self.code.shape(value).is_uniform() {
            let (uniform, any) = (self.row(value, 0), self.any(mask));
            return self.when(any, |this| this.b.set(output, uniform));
        }
        for (part, &active) in mask.parts.iter().enumerate() {
            let (values, any) = (self.part(value, part), self.any_of(&[active]));
            self.when(any, |this| {
                let bits = this.mask_bits(active);
                let lane = this.b.unary(UnaryOp::TrailingZeros, bits);
                let scalar = this.extract(values, lane);
                this.b.set(output, scalar);
            });
        }
    }

    fn pure(&mut self, value: Value, mask: &Mask) {
        let inst = &self.code.function[value];
        let shape = self.code.shape(value);
        let flags = self.valid_flags(inst.flags, shape, mask);
        let held = match shape.x() {
            Some(x) => {
                let rows = if shape.y().is_some() { 1 } else { self.gang.rows() };
                let firsts = (0..rows).map(|row| {
                    let args: Args = inst.args.iter().map(|&arg| self.row(arg, row)).collect();
                    self.b.push_with(inst.op.clone(), inst.ty, &args, flags)
                });
                Held::Rows { firsts: firsts.collect(), x, y: shape.y() }
            }
            None => {
                let ty = inst.ty.with_lanes(self.gang.width());
                let parts = (0..self.gang.parts()).map(|part| {
                    self.wide(value, part).unwrap_or_else(|| {
                        let args: Args =
                            inst.args.iter().map(|&arg| self.part(arg, part)).collect();
                        self.b.push_with(inst.op.clone(), ty, &args, flags)
                    })
                });
                Held::Parts(parts.collect())
            }
        };
        self.held[value] = Some(held);
    }

    /// Promises only hold for lanes that are on, and a broken one would poison whole masks.
    fn valid_flags(&self, flags: Flags, shape: Shape, mask: &Mask) -> Flags {
        if self.is_full(mask) || (shape.is_uniform() && mask.nonempty) {
            return flags;
        }
        let wrapping = Flags::NO_SIGNED_WRAP | Flags::NO_UNSIGNED_WRAP | Flags::IN_BOUNDS;
        flags - wrapping - Flags::NO_NANS - Flags::NO_INFINITIES
    }
}
