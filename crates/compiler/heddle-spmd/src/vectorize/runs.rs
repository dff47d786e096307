//! Accesses with a small stride, as whole vectors and shuffles.

use heddle_ir::{Access, BinaryOp, Op, Value};

use super::Vectorizer;
use super::words::Words;
use crate::analysis::Cluster;

/// The memory under some lanes: some words for each lane, of which the members use some.
pub struct Run<'c> {
    cluster: &'c Cluster,
    words: Words,
    is_downward: bool,
    root: Value,
    active: Value,
}

impl Vectorizer<'_, '_> {
    /// For lanes that are `step` elements apart.
    pub(super) fn run<'c>(
        &self,
        cluster: &'c Cluster,
        step: i64,
        root: Value,
        active: Value,
    ) -> Run<'c> {
        let words = self.words(cluster, step.unsigned_abs() as u32);
        Run { cluster, words, is_downward: step < 0, root, active }
    }

    /// A vector for each member.
    pub(super) fn load_run(&mut self, run: &Run) -> Vec<Value> {
        let (lanes, access) = (self.b.ty(run.active).lanes, self.cluster_access(run.cluster));
        // Between two active lanes the gaps lie within the object, but after the last they may not.
        let last = run.cluster.places().into_iter().max().unwrap_or(0);
        let all_on = self.is_true(run.active);
        let wanted = |lane: u32, place: u32| place <= last || (all_on && lane + 1 < lanes);
        let vectors = (0..run.words.count).map(|index| {
            let args = [self.run_address(run, index), self.run_mask(run, index, wanted)];
            let vector = self.b.push(Op::Load(access), run.words.ty.with_lanes(lanes), &args);
            self.in_lane_order(run, vector)
        });
        let vectors: Vec<Value> = vectors.collect();
        let words = self.deinterleave(&vectors);
        self.unpack(run.cluster, run.words, &words)
    }

    /// Takes a vector for each member.
    pub(super) fn store_run(&mut self, run: &Run, values: &[Value]) {
        let (places, access) = (run.cluster.places(), self.cluster_access(run.cluster));
        let words = self.pack(run.cluster, run.words, values);
        for (index, vector) in (0..).zip(self.interleave(&words)) {
            let mask = self.run_mask(run, index, |_, place| places.contains(&place));
            let (address, vector) = (self.run_address(run, index), self.in_lane_order(run, vector));
            self.store_partly(address, vector, mask, access);
        }
    }

    pub(super) fn cluster_access(&self, cluster: &Cluster) -> Access {
        let aligns = cluster.members.iter().map(|&(member, _)| self.access_of(member).align);
        let align = aligns.fold(cluster.element_bytes as u32, u32::min);
        Access { align, ..self.access_of(cluster.anchor()) }
    }

    /// The address of one of the vectors that cover the run.
    fn run_address(&mut self, run: &Run, index: u32) -> Value {
        let lanes = i64::from(self.b.ty(run.active).lanes);
        let first = if run.is_downward { 1 - lanes } else { i64::from(index) * lanes };
        let word_bytes = i64::from(run.words.ty.bytes());
        self.b.offset_imm(run.root, run.cluster.lowest_offset() + first * word_bytes)
    }

    /// The mask of one of those vectors: the `wanted` places of the active lanes.
    fn run_mask(&mut self, run: &Run, index: u32, wanted: impl Fn(u32, u32) -> bool) -> Value {
        let (ty, step) = (self.b.ty(run.active), run.words.count);
        let element = |lane: u32| index * ty.lanes + lane;
        let spread = self.shuffle([run.active; 2], ty.lanes, |lane| element(lane) / step);
        let wanted =
            self.lane_constants(ty, |l| wanted(element(l) / step, element(l) % step).into());
        let mask = self.b.binary(BinaryOp::And, spread, wanted);
        self.in_lane_order(run, mask)
    }

    fn in_lane_order(&mut self, run: &Run, vector: Value) -> Value {
        let lanes = self.b.ty(vector).lanes;
        self.shuffle(
            [vector; 2],
            lanes,
            |lane| if run.is_downward { lanes - 1 - lane } else { lane },
        )
    }
}
