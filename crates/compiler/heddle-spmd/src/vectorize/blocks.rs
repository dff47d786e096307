//! Accesses in which each lane has a short block of elements of its own, anywhere in memory.
//!
//! One narrow vector access for each lane and a transposition beat one gather for each element.
//! The block is either the members of a cluster, such as a `float4`, or what the rows of a gang
//! ask for when they walk down a column of the array.

use heddle_ir::{Access, Args, BinaryOp, CastOp, Op, SlotData, Space, Type, Value};

use super::Vectorizer;
use super::gang::Segment;
use super::mask::Mask;
use super::squares::square_side;
use super::words::Words;
use crate::analysis::Cluster;

/// A block is at most this long.
const SCRATCH_BYTES: u32 = 128;

impl Vectorizer<'_, '_> {
    /// One part of a cluster with a `block_length`. Stores these words, or else loads them.
    pub(super) fn blocks(
        &mut self,
        cluster: &Cluster,
        words: Words,
        stored: Option<&[Value]>,
        mask: &Mask,
        part: usize,
    ) -> Vec<Value> {
        let addresses = self.lane_addresses(cluster, mask, part);
        let Some(stored) = stored else {
            return self.load_blocks(cluster, &addresses, words.ty.with_lanes(words.count));
        };
        self.store_blocks(cluster, &addresses, stored);
        Vec::new()
    }

    /// All parts of a cluster that `walks_columns`, with every lane on.
    pub(super) fn columns(&mut self, cluster: &Cluster, mask: &Mask) -> Vec<Vec<Value>> {
        let (member, _) = cluster.members[0];
        let mut results = vec![Vec::new(); self.gang.parts()];
        for column in 0..self.gang.columns as usize {
            let parts = (column..self.gang.parts()).step_by(self.gang.columns as usize);
            let addresses = self.lane_addresses(cluster, mask, column);
            if cluster.is_store {
                let letters: Vec<Value> = parts.map(|part| self.stored(member, part)).collect();
                self.store_blocks(cluster, &addresses, &letters);
            } else {
                let block = self.code.function[member].ty.with_lanes(self.gang.bands);
                parts
                    .zip(self.load_blocks(cluster, &addresses, block))
                    .for_each(|(part, v)| results[part].push(v));
            }
        }
        results
    }

    /// A vector for each place in the blocks.
    fn load_blocks(&mut self, cluster: &Cluster, addresses: &[Value], block: Type) -> Vec<Value> {
        let (access, padded) = (self.block_access(cluster), block.lanes.next_power_of_two());
        if let Some(side) = square_side(block, self.gang.width(), self.surroundings.target) {
            let firsts = (0..block.lanes).step_by(side as usize);
            let places =
                firsts.flat_map(|first| self.load_squares(addresses, block, first, side, access));
            return places.collect();
        }
        let blocks = addresses.iter().map(|&address| {
            let loaded = self.b.load(block, address, access);
            self.shuffle([loaded; 2], padded, |place| place.min(block.lanes - 1))
        });
        let blocks: Vec<Value> = blocks.collect();
        let vectors = self.recut(&blocks, self.gang.width());
        self.deinterleave(&vectors)
    }

    fn store_blocks(&mut self, cluster: &Cluster, addresses: &[Value], letters: &[Value]) {
        let (access, length) = (self.block_access(cluster), letters.len() as u32);
        let block = self.b.ty(letters[0]).with_lanes(length);
        if let Some(side) = square_side(block, self.gang.width(), self.surroundings.target) {
            for (first, letters) in (0..).step_by(side as usize).zip(letters.chunks(side as usize))
            {
                self.store_squares(addresses, letters, first, side, access);
            }
            return;
        }
        let mut padded = letters.to_vec();
        padded.resize(letters.len().next_power_of_two(), letters[0]);
        let vectors = self.interleave(&padded);
        for (&address, block) in addresses.iter().zip(self.recut(&vectors, padded.len() as u32)) {
            let block = self.slice(block, 0, length);
            self.b.store(address, block, access);
        }
    }

    /// Scratch memory is in no particular space, and is not constant.
    fn block_access(&self, cluster: &Cluster) -> Access {
        Access { space: Space::Generic, ..self.cluster_access(cluster) }
    }

    /// The same lanes in vectors of another length.
    fn recut(&mut self, vectors: &[Value], lanes: u32) -> Vec<Value> {
        match lanes / self.b.ty(vectors[0]).lanes {
            0 => vectors.iter().flat_map(|&vector| self.split(vector, lanes)).collect(),
            count => {
                vectors.chunks(count as usize).map(|pieces| self.concatenate(pieces)).collect()
            }
        }
    }

    /// Where each lane's block starts. Lanes that are off are sent to scratch memory.
    fn lane_addresses(&mut self, cluster: &Cluster, mask: &Mask, part: usize) -> Vec<Value> {
        let (gang, offset) = (self.gang, cluster.lowest_offset());
        if self.is_true(mask.parts[part]) {
            let lanes = gang.segments(part).flat_map(|first| {
                (0..gang.row_width).map(move |x| Segment { x: first.x + x, ..first })
            });
            let addresses = lanes.map(|lane| {
                let root = self.lane_of(cluster.root, lane);
                self.b.offset_imm(root, offset)
            });
            return addresses.collect();
        }
        let slot = self.b.function.slots.push(SlotData { size: SCRATCH_BYTES.into(), align: 16 });
        let scratch = self.b.push(Op::SlotAddr(slot), Type::PTR, &[]);
        let (scratch, addresses) =
            (self.splat(scratch, gang.width()), self.addresses(cluster.root, offset, part));
        let addresses = self.b.select(mask.parts[part], addresses, scratch);
        self.split(addresses, 1).into_vec()
    }

    /// A value in one lane. What is added to all lanes alike is added as a scalar, so that taking
    /// the lane out of the rest can often be hoisted from a loop.
    pub(super) fn lane_of(&mut self, value: Value, lane: Segment) -> Value {
        let inst = &self.code.function[value];
        let is_step =
            matches!(inst.op, Op::Offset(_) | Op::Cast(CastOp::SExt) | Op::Binary(BinaryOp::Add));
        if !is_step
            || inst.args.iter().filter(|&&arg| !self.code.shape(arg).is_affine()).count() != 1
        {
            return self.first_lane(value, lane);
        }
        let args: Args = inst.args.iter().map(|&arg| self.lane_of(arg, lane)).collect();
        self.b.push_with(inst.op.clone(), inst.ty, &args, inst.flags)
    }
}
