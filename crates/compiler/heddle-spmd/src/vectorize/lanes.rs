//! Builds vectors out of lanes, and takes them apart.

use heddle_ir::{Args, CastOp, Op, Type, Value};

use super::Vectorizer;

impl Vectorizer<'_, '_> {
    pub(super) fn splat(&mut self, scalar: Value, lanes: u32) -> Value {
        self.b.push(Op::Splat, self.b.ty(scalar).with_lanes(lanes), &[scalar])
    }

    pub(super) fn lane_constants(&mut self, ty: Type, of: impl Fn(u32) -> i64) -> Value {
        let lanes: Vec<u64> = (0..ty.lanes).map(|lane| ty.wrap(of(lane) as u64)).collect();
        if lanes.iter().all(|&bits| bits == lanes[0]) {
            self.b.function.constant(ty, lanes[0])
        } else {
            self.b.function.intern(Op::ConstLanes(lanes.into()), ty)
        }
    }

    /// `count` lanes, each chosen from those of `a` followed by those of `b`.
    pub(super) fn shuffle(
        &mut self,
        [a, b]: [Value; 2],
        count: u32,
        of: impl Fn(u32) -> u32,
    ) -> Value {
        let ty = self.b.ty(a);
        if count == ty.lanes && (0..count).all(|lane| of(lane) == lane) {
            return a;
        }
        self.b.push(Op::Shuffle((0..count).map(of).collect()), ty.with_lanes(count), &[a, b])
    }

    pub(super) fn slice(&mut self, vector: Value, first: u32, count: u32) -> Value {
        self.shuffle([vector; 2], count, |lane| first + lane)
    }

    /// Joins a power of two of equally long vectors.
    pub(super) fn concatenate(&mut self, pieces: &[Value]) -> Value {
        if let [whole] = pieces {
            return *whole;
        }
        let (low, high) = pieces.split_at(pieces.len() / 2);
        let halves = [self.concatenate(low), self.concatenate(high)];
        self.shuffle(halves, 2 * self.b.ty(halves[0]).lanes, |lane| lane)
    }

    pub(super) fn split(&mut self, vector: Value, lanes: u32) -> Args {
        let count = self.b.ty(vector).lanes / lanes;
        (0..count).map(|piece| self.slice(vector, piece * lanes, lanes)).collect()
    }

    pub(super) fn extract(&mut self, vector: Value, lane: Value) -> Value {
        let lane = self.b.resize(CastOp::ZExt, lane, Type::I32);
        self.b.push(Op::Extract, self.b.ty(vector).element(), &[vector, lane])
    }
}
