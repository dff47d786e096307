//! Operations among the lanes of a warp.

use heddle_ir::BinaryOp::*;
use heddle_ir::{Access, CastOp, IntCmp, Meeting, Op, Type, WarpOp};

use super::signals::word;
use super::state::Rule;
use super::{Agreement, Feature, Generator};
use crate::Dialect;
use crate::tree::{Expr, Stmt};

/// Who takes part in an operation.
#[derive(Clone)]
pub struct Party {
    meeting: Meeting,
    members: Expr,
}

impl Party {
    pub fn apply(&self, op: WarpOp, ty: Type, operands: &[Expr]) -> Expr {
        let operands = [std::slice::from_ref(&self.members), operands].concat();
        Expr::Apply(Op::Warp(op, self.meeting), ty, Default::default(), operands)
    }
}

pub fn everyone(meeting: Meeting) -> Party {
    Party { meeting, members: Expr::int(Type::I32, -1) }
}

impl Generator {
    pub(super) fn uses_warps(&self) -> bool {
        [Feature::Warps, Feature::NamedLanes, Feature::ActiveLanes].iter().any(|&f| self.has(f))
    }

    /// All lanes of the warp, if they are sure to come this way.
    pub(super) fn whole_warp(&mut self) -> Option<Party> {
        let meeting = match self.dialect {
            Dialect::Opencl => Meeting::Converged,
            Dialect::Cuda => Meeting::Named,
            Dialect::Ir if self.has(Feature::NamedLanes) => {
                self.pick(&[Meeting::Converged, Meeting::Named])
            }
            Dialect::Ir => Meeting::Converged,
        };
        (self.in_kernel && self.control <= Agreement::Warp).then(|| everyone(meeting))
    }

    /// How many warps a whole group has.
    pub(super) fn warps(&self) -> i64 {
        (self.group_size() as u64).div_ceil(self.warp_size.into()) as i64
    }

    pub(super) fn warp(&mut self) -> Expr {
        self.local_linear_id(Type::I32).binary_imm(UDiv, self.warp_size.into())
    }

    pub(super) fn lane(&mut self) -> Expr {
        self.local_linear_id(Type::I32).binary_imm(And, i64::from(self.warp_size) - 1)
    }

    fn other_lane(&mut self) -> Expr {
        let distance = self.rng.i64(0..self.warp_size.into());
        let lane = match self.rng.u32(0..5) {
            0 => Expr::int(Type::I32, distance),
            1 => self.lane().binary_imm(Xor, distance),
            2 => self.lane().binary_imm(Add, distance),
            3 => self.index(Type::I32, Agreement::Warp, 1).expr,
            _ => self.value(Type::I32, Agreement::Item, 1),
        };
        lane.binary_imm(And, i64::from(self.warp_size) - 1)
    }

    fn choose_operation(&mut self) -> (WarpOp, Type) {
        let is_ir = self.dialect == Dialect::Ir;
        let (any, int) =
            if is_ir { (self.value_type(), self.int_type()) } else { (Type::I32, Type::I32) };
        match self.rng.u32(0..8) {
            0..3 => (WarpOp::Shuffle, any),
            3 => (WarpOp::Ballot, Type::I1),
            4 if self.dialect != Dialect::Opencl => (WarpOp::Match, int),
            5 if is_ir => (WarpOp::Reduce(self.pick(&[Mul, And, Or, Xor])), int),
            _ => (WarpOp::Reduce(self.pick(&[Add, Add, UMin, UMax, SMin, SMax])), int),
        }
    }

    /// An operation on a value of type `ty`, whose result is absorbed.
    fn operation(&mut self, party: &Party, (op, ty): (WarpOp, Type)) -> Vec<Stmt> {
        let level = if self.one_in(5) { Agreement::Group } else { Agreement::Item };
        let value = if ty == Type::I1 { self.condition(level) } else { self.value(ty, level, 1) };
        match op {
            WarpOp::Shuffle => self.shuffle(party, value),
            WarpOp::Match => {
                self.absorb_effect(party.apply(op, Type::I32, &[value.binary_imm(And, 3)]))
            }
            WarpOp::Ballot => self.absorb_effect(party.apply(op, Type::I32, &[value])),
            _ => self.absorb_effect(party.apply(op, ty, &[value])),
        }
    }

    /// A shuffle whose result counts only if the source takes part.
    fn shuffle(&mut self, party: &Party, value: Expr) -> Vec<Stmt> {
        let (present, source, result) =
            (self.temporary(Type::I32), self.temporary(Type::I32), self.temporary(value.ty()));
        let is_present = Expr::from(present).binary(LShr, source.into()).binary_imm(And, 1);
        let nothing = Expr::Const(value.ty(), 0);
        vec![
            Stmt::Assign(
                present,
                party.apply(WarpOp::Ballot, Type::I32, &[Expr::int(Type::I1, 1)]),
            ),
            Stmt::Assign(source, self.other_lane()),
            Stmt::Assign(result, party.apply(WarpOp::Shuffle, value.ty(), &[value, source.into()])),
            self.absorb(Expr::select(
                is_present.compare_imm(IntCmp::Ne, 0),
                result.into(),
                nothing,
            )),
        ]
    }

    pub(super) fn whole_warp_operation(&mut self) -> Option<Vec<Stmt>> {
        let party = self.whole_warp()?;
        if self.one_in(3) {
            // What a warp agrees on may steer it.
            let value = self.value(Type::I32, Agreement::Item, 1);
            let total = self.declare(Type::I32, Agreement::Warp, None);
            return Some(vec![Stmt::Assign(
                total,
                party.apply(WarpOp::Reduce(Add), Type::I32, &[value]),
            )]);
        }
        let operation = self.choose_operation();
        Some(self.operation(&party, operation))
    }

    pub(super) fn whole_warp_shuffle(&mut self) -> Option<Vec<Stmt>> {
        let party = self.whole_warp()?;
        Some(self.operation(&party, (WarpOp::Shuffle, Type::I32)))
    }

    /// Passes values through local memory, between warp barriers or by volatile accesses.
    pub(super) fn warp_exchange(&mut self) -> Option<Vec<Stmt>> {
        let sync = Stmt::Do(self.whole_warp()?.apply(WarpOp::Sync, Type::VOID, &[]));
        let index = self.pick_array(|_, rule| *rule == Rule::WarpShared)?;
        let (array, id) = (self.arrays[index].clone(), self.local_linear_id(Type::I32));
        let other =
            id.clone().binary_imm(And, -i64::from(self.warp_size)).binary(Or, self.other_lane());
        let (own, other) = (self.address(&array, id), self.address(&array, other));
        let value = self.value(Type::I32, Agreement::Item, 1);
        if !self.is_like_cuda() || self.one_in(2) {
            return Some(vec![
                sync.clone(),
                own.store(value),
                sync,
                self.absorb(other.load(Type::I32)),
            ]);
        }
        let access = Access { volatile: true, ..own.access(Type::I32) };
        let store = Stmt::Do(Expr::apply(Op::Store(access), Type::VOID, [own, value]));
        let load = self.absorb_effect(Expr::apply(Op::Load(access), Type::I32, [other]));
        Some([vec![sync, store], load].concat())
    }

    pub(super) fn named_lanes(&mut self) -> Option<Vec<Stmt>> {
        let warp = self.whole_warp()?;
        let (operation, members) = (self.choose_operation(), self.temporary(Type::I32));
        let party = Party { meeting: Meeting::Named, members: members.into() };
        let (choice, condition) = (self.temporary(Type::I1), self.condition(Agreement::Item));
        let (mask, meeting) = match self.rng.u32(0..3) {
            0 => {
                let voters = warp.apply(WarpOp::Ballot, Type::I32, &[choice.into()]);
                let mut meeting = self.operation(&party, operation);
                if self.one_in(3) {
                    let (parts, other) =
                        (self.condition(Agreement::Item), self.operation(&party, operation));
                    meeting = vec![Stmt::If(parts, meeting, other)];
                }
                (voters, vec![Stmt::when(choice.into(), meeting)])
            }
            1 => {
                let arms = (self.operation(&party, operation), self.operation(&party, operation));
                (warp.members, vec![Stmt::If(choice.into(), arms.0, arms.1)])
            }
            _ => {
                // Each four lanes go round a different number of times.
                let first = self.lane().binary_imm(And, -4);
                let trips = first.clone().binary_imm(URem, 3);
                let (counter, body) =
                    (self.temporary(Type::I32), self.operation(&party, operation));
                let range = [Expr::int(Type::I32, 0), trips, Expr::int(Type::I32, 1)];
                (
                    Expr::int(Type::I32, 15).binary(Shl, first),
                    self.simple_loop(counter, range, body),
                )
            }
        };
        Some([vec![Stmt::Assign(choice, condition), Stmt::Assign(members, mask)], meeting].concat())
    }

    /// The lanes that happen to run together take their mask, part, and meet from two arms.
    ///
    /// Which lanes run together is unspecified. So each operand follows from its lane's number
    /// alone, and only whether the result fits the mask is absorbed.
    pub(super) fn early_mask(&mut self) -> Option<Vec<Stmt>> {
        // In OpenCL the mask would wait for lanes that may be waiting for what follows it.
        if !self.in_kernel || !self.is_like_cuda() {
            return None;
        }
        let [mask, source, result] = [(); 3].map(|()| self.temporary(Type::I32));
        let party = Party { meeting: Meeting::Named, members: mask.into() };
        let has_bit = |set: Expr, lane: Expr| {
            set.binary(LShr, lane).binary_imm(And, 1).compare_imm(IntCmp::Ne, 0)
        };
        let (first_arm, lane) = (word(self.rng.i64(..)), self.lane());
        let offer = |lane: Expr, arm: i64| lane.binary_imm(Mul, 3 + arm).binary_imm(Add, 1);

        let kind = self.rng.u32(0..4);
        let [yes, no] = [0, 1].map(|arm| {
            let operation = match kind {
                0 => party.apply(WarpOp::Ballot, Type::I32, &[Expr::int(Type::I1, 1 - arm)]),
                1 => party.apply(WarpOp::Match, Type::I32, &[word(arm)]),
                _ => party.apply(
                    WarpOp::Shuffle,
                    Type::I32,
                    &[offer(lane.clone(), arm), source.into()],
                ),
            };
            // The store keeps LLVM from making one arm of the two.
            [vec![Stmt::Assign(result, operation)], self.store().unwrap_or_default()].concat()
        });
        let takes_first = has_bit(first_arm.clone(), lane);
        let others = first_arm.clone().binary_imm(Xor, -1);
        let expected = match kind {
            0 => first_arm.binary(And, mask.into()),
            1 => Expr::select(takes_first.clone(), first_arm, others).binary(And, mask.into()),
            _ => {
                let [a, b] = [0, 1].map(|arm| offer(source.into(), arm));
                let offered = Expr::select(has_bit(first_arm, source.into()), a, b);
                Expr::select(has_bit(mask.into(), source.into()), offered, result.into())
            }
        };
        let active =
            everyone(Meeting::Active).apply(WarpOp::Ballot, Type::I32, &[Expr::int(Type::I1, 1)]);
        Some(vec![
            Stmt::Assign(source, self.other_lane()),
            Stmt::Assign(mask, active),
            Stmt::If(takes_first, yes, no),
            self.absorb(expected.compare(IntCmp::Eq, result.into()).cast(CastOp::ZExt, Type::I32)),
        ])
    }

    pub(super) fn active_lanes(&mut self) -> Option<Vec<Stmt>> {
        let sync = Stmt::Do(self.whole_warp()?.apply(WarpOp::Sync, Type::VOID, &[]));
        let condition = self.condition(Agreement::Item);
        let [yes, no] = [(); 2].map(|()| {
            let operation = self.choose_operation();
            self.operation(&everyone(Meeting::Active), operation)
        });
        Some(vec![sync, Stmt::If(condition, yes, if self.one_in(2) { no } else { Vec::new() })])
    }
}
