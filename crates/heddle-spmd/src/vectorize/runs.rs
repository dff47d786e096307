//! Accesses with a small stride, as whole vectors and shuffles.

use heddle_ir::{Access, BinaryOp, CastOp, Op, Type, Value};

use super::Vectorizer;
use crate::analysis::Cluster;

/// The memory under some lanes: `step` elements for each lane, of which the members use some.
pub struct Run<'c> {
    cluster: &'c Cluster,
    /// Minus one for lanes that go downward.
    step: i64,
    root: Value,
    active: Value,
}

impl<'c> Run<'c> {
    pub fn new(cluster: &'c Cluster, step: i64, root: Value, active: Value) -> Run<'c> {
        Run { cluster, step, root, active }
    }

    fn elements(&self) -> u32 {
        self.step.unsigned_abs() as u32
    }

    /// The integer that holds all of a lane's elements, if they are narrow and all used. Shifts
    /// take it apart much faster than shuffles of bytes would.
    fn word(&self) -> Option<Type> {
        let dense = self.step > 1 && self.cluster.members.len() as i64 == self.step;
        let bits = 8 * self.cluster.element_bytes as u32;
        Type::int(self.elements() * bits).filter(|word| dense && bits < 32 && word.bits() <= 64)
    }
}

impl Vectorizer<'_, '_> {
    /// A vector for each member.
    pub(super) fn load_run(&mut self, run: &Run) -> Vec<Value> {
        let (element, lanes) = (self.run_element(run), self.b.ty(run.active).lanes);
        let (places, access) = (run.cluster.places(), self.cluster_access(run.cluster));
        let elements = if let Some(word) = run.word() {
            let address = self.run_address(run, 0);
            let words =
                self.b.push(Op::Load(access), word.with_lanes(lanes), &[address, run.active]);
            let shifts = (0..run.elements()).map(|place| i64::from(place * element.bits()));
            let parts = shifts.map(|shift| {
                let shifted = self.b.binary_imm(BinaryOp::LShr, words, shift);
                self.b.cast(CastOp::Trunc, shifted, element)
            });
            parts.collect()
        } else {
            // Between two active lanes the gaps lie within the object, but after the last they may not.
            let (all_on, last) =
                (self.is_true(run.active), places.iter().copied().max().unwrap_or(0));
            let wanted = |lane: u32, place: u32| place <= last || (all_on && lane + 1 < lanes);
            let vectors = (0..run.elements()).map(|index| {
                let (address, mask) =
                    (self.run_address(run, index), self.run_mask(run, index, wanted));
                let vector =
                    self.b.push(Op::Load(access), element.with_lanes(lanes), &[address, mask]);
                self.in_lane_order(run, vector)
            });
            let vectors: Vec<Value> = vectors.collect();
            self.deinterleave(&vectors)
        };
        let members = run.cluster.members.iter().zip(places);
        let typed = members.map(|(&(load, _), place)| {
            self.b.cast(CastOp::Bitcast, elements[place as usize], self.code.function[load].ty)
        });
        typed.collect()
    }

    /// Takes a vector for each member.
    pub(super) fn store_run(&mut self, run: &Run, values: &[Value]) {
        let (element, lanes) = (self.run_element(run), self.b.ty(run.active).lanes);
        let (places, access) = (run.cluster.places(), self.cluster_access(run.cluster));
        let mut elements =
            vec![self.b.function.undef(element.with_lanes(lanes)); run.elements() as usize];
        for (&place, &value) in places.iter().zip(values) {
            elements[place as usize] = self.b.cast(CastOp::Bitcast, value, element);
        }
        if let Some(word) = run.word() {
            let shifted = (0..).zip(elements).map(|(place, vector)| {
                let wide = self.b.cast(CastOp::ZExt, vector, word);
                self.b.binary_imm(BinaryOp::Shl, wide, place * i64::from(element.bits()))
            });
            let shifted: Vec<Value> = shifted.collect();
            let (words, address) = (self.combine(BinaryOp::Or, &shifted), self.run_address(run, 0));
            self.b.push(Op::Store(access), Type::VOID, &[address, words, run.active]);
            return;
        }
        for (index, vector) in (0..).zip(self.interleave(&elements)) {
            let mask = self.run_mask(run, index, |_, place| places.contains(&place));
            let (address, vector) = (self.run_address(run, index), self.in_lane_order(run, vector));
            self.b.push(Op::Store(access), Type::VOID, &[address, vector, mask]);
        }
    }

    /// The members' own type if they agree on one, else an integer of their size.
    pub(super) fn element_type(&self, cluster: &Cluster) -> Type {
        let function = self.code.function;
        let mut types = cluster.members.iter().map(|&(member, _)| match function[member].op {
            Op::Store(_) => function[function[member].args[1]].ty,
            _ => function[member].ty,
        });
        let first = types.next().unwrap_or(Type::I8);
        let agree = types.all(|ty| ty == first);
        Type::int(first.bits()).filter(|_| !agree).unwrap_or(first)
    }

    fn run_element(&self, run: &Run) -> Type {
        let element = self.element_type(run.cluster);
        run.word().and(Type::int(element.bits())).unwrap_or(element)
    }

    pub(super) fn cluster_access(&self, cluster: &Cluster) -> Access {
        let aligns = cluster.members.iter().map(|&(member, _)| self.access_of(member).align);
        let align = aligns.fold(cluster.element_bytes as u32, u32::min);
        Access { align, ..self.access_of(cluster.anchor()) }
    }

    /// The address of one of the vectors that cover the run.
    fn run_address(&mut self, run: &Run, index: u32) -> Value {
        let lanes = i64::from(self.b.ty(run.active).lanes);
        let first = if run.step < 0 { 1 - lanes } else { i64::from(index) * lanes };
        self.b.offset_imm(run.root, run.cluster.lowest_offset() + first * run.cluster.element_bytes)
    }

    /// The mask of one of those vectors: the `wanted` places of the active lanes.
    fn run_mask(&mut self, run: &Run, index: u32, wanted: impl Fn(u32, u32) -> bool) -> Value {
        let (ty, step) = (self.b.ty(run.active), run.elements());
        let element = |lane: u32| index * ty.lanes + lane;
        let spread = self.shuffle([run.active; 2], ty.lanes, |lane| element(lane) / step);
        let wanted =
            self.lane_constants(ty, |l| wanted(element(l) / step, element(l) % step).into());
        let mask = self.b.binary(BinaryOp::And, spread, wanted);
        self.in_lane_order(run, mask)
    }

    fn in_lane_order(&mut self, run: &Run, vector: Value) -> Value {
        let lanes = self.b.ty(vector).lanes;
        self.shuffle([vector; 2], lanes, |lane| if run.step < 0 { lanes - 1 - lane } else { lane })
    }
}
