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

    /// From vectors that hold `a0 b0 c0 a1 b1 c1 ...` to one vector for each letter.
    pub(super) fn deinterleave(&mut self, vectors: &[Value]) -> Vec<Value> {
        let (count, lanes) = (vectors.len() as u32, self.b.ty(vectors[0]).lanes);
        if count % 2 == 1 {
            let letters = 0..count;
            return letters
                .map(|letter| self.pick(vectors, |lane| lane * count + letter))
                .collect();
        }
        let [even, odd] = [0, 1].map(|parity| {
            let pairs = vectors.chunks(2).map(|pair| [pair[0], pair[1]]);
            let half: Vec<_> =
                pairs.map(|pair| self.shuffle(pair, lanes, |l| 2 * l + parity)).collect();
            self.deinterleave(&half)
        });
        even.into_iter().zip(odd).flat_map(<[Value; 2]>::from).collect()
    }

    /// The inverse of `deinterleave`.
    pub(super) fn interleave(&mut self, letters: &[Value]) -> Vec<Value> {
        let (count, lanes) = (letters.len() as u32, self.b.ty(letters[0]).lanes);
        if count % 2 == 1 {
            let source = |element: u32| element % count * lanes + element / count;
            return (0..count)
                .map(|v| self.pick(letters, |lane| source(v * lanes + lane)))
                .collect();
        }
        let [even, odd] = [0, 1].map(|parity| {
            let half: Vec<Value> = letters.iter().copied().skip(parity).step_by(2).collect();
            self.interleave(&half)
        });
        let halves = even.into_iter().zip(odd).flat_map(|pair| [(pair, 0), (pair, lanes / 2)]);
        halves
            .map(|(pair, at)| self.shuffle(pair.into(), lanes, |l| at + l / 2 + l % 2 * lanes))
            .collect()
    }

    /// One vector whose lanes are chosen from those of all `vectors` in a row.
    fn pick(&mut self, vectors: &[Value], of: impl Fn(u32) -> u32) -> Value {
        let lanes = self.b.ty(vectors[0]).lanes;
        let mut picked = self.shuffle([vectors[0]; 2], lanes, |lane| of(lane) % lanes);
        for (index, &vector) in (1..).zip(&vectors[1..]) {
            let from =
                |lane| if of(lane) / lanes == index { lanes + of(lane) % lanes } else { lane };
            picked = self.shuffle([picked, vector], lanes, from);
        }
        picked
    }
}
