//! Emits warp operations. The gang is exactly one warp, so they are vector instructions.

use heddle_ir::{Args, BinaryOp, CastOp, IntCmp, Op, Type, Value, WarpOp};

use super::Vectorizer;
use super::held::Held;
use super::mask::Mask;

impl Vectorizer<'_, '_> {
    pub(super) fn warp(&mut self, value: Value, op: WarpOp, mask: &Mask) {
        let args = &self.code.function[value].args;
        let members = args[0];
        let same_members = self.code.shape(members).is_uniform();
        self.held[value] = Some(match op {
            WarpOp::Sync => return,
            WarpOp::Product(product, sum) => Held::Parts(self.product(value, product, sum)),
            WarpOp::Shuffle => self.exchange(args[1], args[2]),
            WarpOp::Ballot => {
                let voting = self.restrict(mask, args[1], true);
                let votes = self.warp_bits(&voting.parts);
                if same_members {
                    let members = self.row(members, 0);
                    Held::uniform(self.b.binary(BinaryOp::And, members, votes))
                } else {
                    let votes = self.splat(votes, self.gang.width());
                    self.among(members, &vec![votes; self.gang.parts()])
                }
            }
            WarpOp::Match => self.matching(members, args[1], mask),
            WarpOp::Reduce(op) if same_members => {
                let on = (0..).zip(&mask.parts).map(|(part, &active)| {
                    let first = part * self.gang.width();
                    let named = self.names(members, part as usize, |lane| first + lane);
                    self.b.binary(BinaryOp::And, active, named)
                });
                let on: Args = on.collect();
                let operands = self.with_neutral_lanes(args[1], op, &on);
                Held::uniform(self.reduce(op, &operands))
            }
            WarpOp::Reduce(op) => self.reduce_in_teams(members, args[1], op, mask),
        });
    }

    fn warp_size(&self) -> u32 {
        self.gang.extent()[0]
    }

    fn warp_bits(&mut self, parts: &[Value]) -> Value {
        let whole = self.concatenate(parts);
        let bits = self.mask_bits(whole);
        self.b.cast(CastOp::Trunc, bits, Type::I32)
    }

    /// For each lane of a part, whether its `members` name the lane that `asked` gives for it.
    fn names(&mut self, members: Value, part: usize, asked: impl Fn(u32) -> u32) -> Value {
        if self.code.function.signed_of(members) == Some(-1) {
            return self.b.int(self.mask_type(), 1);
        }
        let members = self.part(members, part);
        let bits = self.lane_constants(self.b.ty(members), |lane| 1 << asked(lane));
        let named = self.b.binary(BinaryOp::And, members, bits);
        self.b.compare_imm(IntCmp::Ne, named, 0)
    }

    fn among(&mut self, members: Value, bits: &[Value]) -> Held {
        let members = self.parts(members);
        Held::Parts(
            bits.iter().zip(members).map(|(&a, b)| self.b.binary(BinaryOp::And, a, b)).collect(),
        )
    }

    fn exchange(&mut self, value: Value, lane: Value) -> Held {
        let parts = self.parts(value);
        let whole = self.concatenate(&parts);
        if self.code.shape(lane).is_uniform() {
            let lane = self.row(lane, 0);
            let lane = self.b.binary_imm(BinaryOp::And, lane, i64::from(self.warp_size()) - 1);
            return Held::uniform(self.extract(whole, lane));
        }
        let lanes = self.parts(lane);
        let lanes = self.concatenate(&lanes);
        let moved = self.b.push(Op::Permute, self.b.ty(whole), &[whole, lanes]);
        Held::Parts(self.split(moved, self.gang.width()))
    }

    /// One lane of a warp's parts, in every lane of a vector.
    fn broadcast(&mut self, parts: &[Value], lane: u32) -> Value {
        let width = self.gang.width();
        self.shuffle([parts[(lane / width) as usize]; 2], width, |_| lane % width)
    }

    fn matching(&mut self, members: Value, value: Value, mask: &Mask) -> Held {
        let (parts, ty) = (self.parts(value), Type::I32.with_lanes(self.gang.width()));
        let active = self.warp_bits(&mask.parts);
        let active = self.splat(active, ty.lanes);
        let bits = parts.iter().map(|&own| {
            let each = (0..self.warp_size()).map(|lane| {
                let other = self.broadcast(&parts, lane);
                let equal = self.b.compare(IntCmp::Eq, own, other);
                let [bit, none] = [1 << lane, 0].map(|bits| self.b.int(ty, bits));
                self.b.select(equal, bit, none)
            });
            let each: Vec<Value> = each.collect();
            let equal = self.combine(BinaryOp::Or, &each);
            self.b.binary(BinaryOp::And, equal, active)
        });
        let bits: Args = bits.collect();
        self.among(members, &bits)
    }

    /// A reduction in which each lane names its own partners.
    fn reduce_in_teams(&mut self, members: Value, value: Value, op: BinaryOp, mask: &Mask) -> Held {
        let operands = self.with_neutral_lanes(value, op, &mask.parts);
        let off = self.b.int(self.mask_type(), 0);
        let neutral = self.with_neutral_lanes(value, op, &[off])[0];
        let parts = (0..self.gang.parts()).map(|part| {
            let each = (0..self.warp_size()).map(|lane| {
                let (named, other) =
                    (self.names(members, part, |_| lane), self.broadcast(&operands, lane));
                self.b.select(named, other, neutral)
            });
            let each: Vec<Value> = each.collect();
            self.combine(op, &each)
        });
        Held::Parts(parts.collect())
    }
}
