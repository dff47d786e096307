//! Emits loads and stores. Lanes that are off never touch memory.

use heddle_ir::{Access, Args, BinaryOp, CastOp, Op, Ordering, Query, Type, UnaryOp, Value};
use rustc_hash::FxHashMap;

use super::Vectorizer;
use super::gang::Segment;
use super::held::Held;
use super::mask::Mask;
use super::remarks::{remark_on, why_scattered};
use crate::Remark;
use crate::analysis::{Cluster, Pattern, Probe, Step, Window, in_vectors};

const TESTED: &str = "run-time test for neighbouring addresses";
const CACHE_LINE: i64 = 64;
/// The bytes of the widest element that a vector instruction moves without tearing it.
const WIDEST_LANE: i64 = 8;

/// Lanes of a part that are accessed as one run or at one address.
struct Piece {
    /// The cluster's root in the first lane.
    root: Value,
    first: u32,
    lanes: u32,
}

/// What pieces with the same address and mask have loaded, so that rows can share it.
type Loaded = FxHashMap<(Value, Value), Vec<Value>>;

impl Vectorizer<'_, '_> {
    pub(super) fn cluster(&mut self, cluster: &Cluster, mask: &Mask) {
        let volatile = self.access_of(cluster.anchor()).volatile;
        let pin = |this: &mut Self| {
            if volatile {
                this.b.push(Op::Fence(Ordering::Relaxed), Type::VOID, &[]);
            }
        };
        pin(self);
        let shape = self.code.shape(cluster.root);
        if volatile && cluster.element_bytes > WIDEST_LANE {
            self.lane_by_lane(cluster.anchor(), mask);
        } else if shape.x() == Some(0) && !cluster.is_store {
            self.load_per_row(cluster, mask);
        } else {
            let loaded = self.access_parts(cluster, mask);
            for (index, &(load, _)) in
                cluster.members.iter().enumerate().filter(|_| !cluster.is_store)
            {
                self.define_parts(load, loaded.iter().map(|part| part[index]).collect());
            }
        }
        pin(self);
    }

    pub(super) fn access_of(&self, access: Value) -> Access {
        in_vectors(&self.code.function[access].op).expect("a member of a cluster")
    }

    fn load_per_row(&mut self, cluster: &Cluster, mask: &Mask) {
        let (load, offset) = cluster.members[0];
        let same_in_all_rows = self.code.shape(cluster.root).y() == Some(0);
        let rows = if same_in_all_rows { 1 } else { self.gang.rows() };
        let firsts = (0..rows).map(|row| {
            let any = if same_in_all_rows { self.any(mask) } else { self.any_in_row(mask, row) };
            let root = self.row(cluster.root, row);
            self.load_if(any, load, root, offset)
        });
        let firsts = firsts.collect();
        self.held[load] = Some(Held::Rows { firsts, x: 0, y: same_in_all_rows.then_some(0) });
    }

    /// A scalar load that reads a harmless address instead of branching around it.
    fn load_if(&mut self, condition: Value, load: Value, root: Value, offset: i64) -> Value {
        let mut access = self.access_of(load);
        let mut address = self.b.offset_imm(root, offset);
        if !self.is_true(condition) {
            let harmless = self.b.query(Query::GroupMemory);
            address = self.b.select(condition, address, harmless);
            access.space = heddle_ir::Space::Generic;
        }
        self.b.load(self.code.function[load].ty, address, access)
    }

    /// For each part, the vector of each member that loads.
    fn access_parts(&mut self, cluster: &Cluster, mask: &Mask) -> Vec<Vec<Value>> {
        let parts: Vec<usize> = (0..self.gang.parts()).collect();
        let mut loaded = Loaded::default();
        let Some(guess) = &cluster.guess else {
            if cluster.walks_columns(self.code) && self.gang.transposes() && self.is_full(mask) {
                return self.columns(cluster, mask);
            }
            if let Some(window) = Window::of(self.code, cluster, self.surroundings.target)
                && self.gang.part_rows == 1
            {
                let text = "run-time test for nearby addresses";
                self.remarks.push(remark_on(self.code, cluster.anchor(), text, Some(cluster.root)));
                return self.windows(cluster, &window, mask);
            }
            if let Some(probe) = Probe::of(self.code, cluster, self.surroundings.target)
                && self.gang.part_rows == 1
            {
                self.remarks.push(remark_on(
                    self.code,
                    cluster.anchor(),
                    TESTED,
                    Some(cluster.root),
                ));
                return parts
                    .iter()
                    .map(|&part| self.probed(cluster, &probe, mask, part))
                    .collect();
            }
            if cluster.pattern == Pattern::Scattered {
                let text = if cluster.is_store { "scatter" } else { "gather" };
                let remark = remark_on(self.code, cluster.anchor(), text, Some(cluster.root));
                self.remarks
                    .push(Remark { reason: Some(why_scattered(self.code, cluster)), ..remark });
                return parts.iter().map(|&part| self.scattered(cluster, mask, part)).collect();
            }
            let direct = parts.iter().map(|&part| {
                let pieces = self.affine_pieces(cluster.root, part);
                self.pieces(cluster, mask, part, &pieces, None, &mut loaded)
            });
            return direct.collect();
        };

        // A test that fails at an edge should only slow the column there.
        let rarely_fails =
            guess.0.iter().all(|g| matches!(g.step, Step::Linear | Step::Extend { .. }));
        let columns = if rarely_fails { 1 } else { self.gang.columns as usize };
        self.remarks.push(remark_on(self.code, cluster.anchor(), TESTED, Some(cluster.root)));
        let mut results = vec![Vec::new(); parts.len()];
        for column in 0..columns {
            let together: Vec<usize> =
                parts.iter().copied().skip(column).step_by(columns).collect();
            let trials: Vec<_> =
                together.iter().map(|&part| self.try_guess(guess, mask, part)).collect();
            let tests: Args = trials.iter().map(|trial| trial.holds).collect();
            let holds = self.combine(BinaryOp::And, &tests);
            let vectors = self.either(holds, |this, holds| {
                loaded.clear();
                let each = together.iter().zip(&trials).flat_map(|(&part, trial)| {
                    if !holds {
                        return this.scattered(cluster, mask, part);
                    }
                    let pieces = this.segment_pieces(&trial.firsts);
                    this.pieces(cluster, mask, part, &pieces, trial.twist, &mut loaded)
                });
                each.collect()
            });
            for (&part, members) in together.iter().zip(vectors.chunks(cluster.members.len())) {
                results[part] = members.to_vec();
            }
        }
        results
    }

    fn affine_pieces(&mut self, root: Value, part: usize) -> Vec<Piece> {
        let (gang, shape) = (self.gang, self.code.shape(root));
        let firsts: Args =
            gang.segments(part).map(|segment| self.first_lane(root, segment)).collect();
        let row_length = shape.x().map(|stride| stride.wrapping_mul(gang.row_width.into()));
        if shape.y().is_some() && shape.y() == row_length {
            return vec![Piece { root: firsts[0], first: 0, lanes: gang.width() }];
        }
        self.segment_pieces(&firsts)
    }

    fn segment_pieces(&self, roots: &[Value]) -> Vec<Piece> {
        let lanes = self.gang.row_width;
        (0..).zip(roots).map(|(index, &root)| Piece { root, first: index * lanes, lanes }).collect()
    }

    /// Accesses one part piece by piece. With a twist, lane `l` takes the place of `l ^ twist`.
    fn pieces(
        &mut self,
        cluster: &Cluster,
        mask: &Mask,
        part: usize,
        pieces: &[Piece],
        twist: Option<Value>,
        loaded: &mut Loaded,
    ) -> Vec<Value> {
        let active = self.twisted(mask.parts[part], twist);
        if cluster.is_store {
            let vectors: Args =
                cluster.members.iter().map(|&(store, _)| self.stored(store, part)).collect();
            let vectors: Args = vectors.iter().map(|&vector| self.twisted(vector, twist)).collect();
            for piece in pieces {
                let active = self.slice(active, piece.first, piece.lanes);
                let values: Args =
                    vectors.iter().map(|&v| self.slice(v, piece.first, piece.lanes)).collect();
                match cluster.pattern {
                    Pattern::Run(step) => {
                        self.store_run(&self.run(cluster, step, piece.root, active), &values)
                    }
                    _ => self.store_single(cluster, piece.root, values[0], active, loaded),
                }
            }
            return Vec::new();
        }
        let mut by_member = vec![Args::new(); cluster.members.len()];
        for piece in pieces {
            let active = self.slice(active, piece.first, piece.lanes);
            let vectors =
                loaded.entry((piece.root, active)).or_insert_with(|| match cluster.pattern {
                    Pattern::Run(step) => {
                        self.load_run(&self.run(cluster, step, piece.root, active))
                    }
                    _ => {
                        let (any, (load, offset)) = (self.any_of(&[active]), cluster.members[0]);
                        let scalar = self.load_if(any, load, piece.root, offset);
                        vec![self.splat(scalar, piece.lanes)]
                    }
                });
            by_member.iter_mut().zip(vectors).for_each(|(all, vector)| all.push(*vector));
        }
        let whole: Args = by_member.iter().map(|pieces| self.concatenate(pieces)).collect();
        whole.iter().map(|&vector| self.twisted(vector, twist)).collect()
    }

    fn twisted(&mut self, vector: Value, twist: Option<Value>) -> Value {
        let Some(twist) = twist.filter(|_| self.b.function.bits_of(vector).is_none()) else {
            return vector;
        };
        let ty = self.b.ty(vector);
        if ty.element() == Type::I1 {
            let wide = self.b.cast(CastOp::SExt, vector, Type::I32);
            let wide = self.twisted(wide, Some(twist));
            return self.b.compare_imm(heddle_ir::IntCmp::SLt, wide, 0);
        }
        let lanes = self.lane_constants(Type::I32.with_lanes(ty.lanes), i64::from);
        let twist = self.splat(twist, ty.lanes);
        let lanes = self.b.binary(BinaryOp::Xor, lanes, twist);
        self.b.push(Op::Permute, ty, &[vector, lanes])
    }

    /// Several lanes storing to one address leave the value of one of them.
    fn store_single(
        &mut self,
        cluster: &Cluster,
        root: Value,
        values: Value,
        active: Value,
        done: &mut Loaded,
    ) {
        let (store, offset) = cluster.members[0];
        if done.insert((root, active), Vec::new()).is_some() {
            return;
        }
        let any = self.any_of(&[active]);
        self.when(any, |this| {
            let bits = this.mask_bits(active);
            let lane = this.b.unary(UnaryOp::TrailingZeros, bits);
            let (value, address) = (this.extract(values, lane), this.b.offset_imm(root, offset));
            this.b.store(address, value, this.access_of(store));
        });
    }

    pub(super) fn scattered(&mut self, cluster: &Cluster, mask: &Mask, part: usize) -> Vec<Value> {
        let active = mask.parts[part];
        let stored = cluster.members.iter().filter(|_| cluster.is_store);
        let stored: Args = stored.map(|&(store, _)| self.stored(store, part)).collect();
        let Some(length) = cluster.block_length().or((cluster.members.len() == 1).then_some(1))
        else {
            let each = (0..).zip(&cluster.members).filter_map(|(index, &(member, offset))| {
                let addresses = self.addresses(cluster.root, offset, part);
                let (ty, value) = (self.code.function[member].ty, stored.get(index).copied());
                self.gather_or_scatter(self.access_of(member), ty, addresses, value, active)
            });
            return each.collect();
        };

        let words = self.words(cluster, length);
        let stored = cluster.is_store.then(|| self.pack(cluster, words, &stored));
        // Scalar accesses at constant distances beat a gather, as no lane has to be extracted.
        let is_regular = self.code.shape(cluster.root).is_affine() && self.is_true(active);
        let loaded = if words.count > 1 || is_regular {
            self.blocks(cluster, words, stored.as_deref(), mask, part)
        } else {
            let addresses = self.addresses(cluster.root, cluster.lowest_offset(), part);
            let (access, value) = (self.cluster_access(cluster), stored.map(|words| words[0]));
            Vec::from_iter(self.gather_or_scatter(access, words.ty, addresses, value, active))
        };
        if cluster.is_store { loaded } else { self.unpack(cluster, words, &loaded) }
    }

    /// Scatters the value if there is one, and else gathers elements of this type.
    fn gather_or_scatter(
        &mut self,
        access: Access,
        ty: Type,
        addresses: Value,
        value: Option<Value>,
        active: Value,
    ) -> Option<Value> {
        let Some(value) = value else {
            let ty = ty.with_lanes(self.gang.width());
            return Some(self.b.push(Op::Load(access), ty, &[addresses, active]));
        };
        self.b.push(Op::Store(access), Type::VOID, &[addresses, value, active]);
        None
    }

    /// One part of what a store writes.
    pub(super) fn stored(&mut self, store: Value, part: usize) -> Value {
        self.part(self.code.function[store].args[1], part)
    }

    /// Touches each cache line under the rows of an affine address.
    pub(super) fn prefetch(&mut self, pointer: Value) {
        let shape = self.code.shape(pointer);
        let Some(stride) = shape.x() else { return };
        let lanes_per_line =
            (CACHE_LINE as u64).checked_div(stride.unsigned_abs()).unwrap_or(u64::MAX);
        for row in 0..if shape.y() == Some(0) { 1 } else { self.gang.rows() } {
            for x in (0..self.gang.extent()[0]).step_by(lanes_per_line.max(1) as usize) {
                let address = self.first_lane(pointer, Segment { x, row });
                self.b.push(Op::Prefetch, Type::VOID, &[address]);
            }
        }
    }
}
