//! Turns the barriers that only part of a group may wait at into counters in memory.
//!
//! When a warp has met, its first lane adds it to the barrier's state, and opens the barrier if
//! that completes the count. Those that wait yield until the barrier's round is over. A barrier for
//! the whole group stays as it is, unless it may share its number with one that is counted.

use heddle_ir::abi::{MAX_GROUP_SIZE, NUMBERED_BARRIERS};
use heddle_ir::{
    Access, AtomicOp, BinaryOp, Builder, CastOp, Function, IntCmp, Meeting, Op, Ordering, Query,
    Space, Terminator, Type, UnaryOp, Value, WarpOp,
};

use crate::edit;
use crate::memory::{GroupMemory, address_at};

/// The fields of a barrier's state: how often it has opened, and since then the work-items that
/// have arrived and a bit for each of their warps.
const ROUND: (i64, Type) = (0, Type::I32);
const ARRIVED: (i64, Type) = (4, Type::I32);
const WARPS: (i64, Type) = (8, Type::I64);
const STATE_BYTES: i64 = 16;

/// The operands of a barrier.
#[derive(Clone, Copy)]
struct Barrier {
    number: Option<u64>,
    count: Option<u64>,
    waits: bool,
}

impl Barrier {
    fn of(function: &Function, inst: Value) -> Option<Barrier> {
        let operand = |index: usize| function.bits_of(function[inst].args[index]);
        match function[inst].op {
            Op::Barrier => Some(Barrier { number: Some(0), count: Some(0), waits: true }),
            Op::NumberedBarrier(arrival) => {
                Some(Barrier { number: operand(0), count: operand(1), waits: arrival.waits })
            }
            _ => None,
        }
    }

    fn is_for_whole_group(self) -> bool {
        self.waits && self.count == Some(0)
    }

    fn may_share_number(self, other: Barrier) -> bool {
        self.number.zip(other.number).is_none_or(|(a, b)| a == b)
    }
}

pub fn count_barriers(function: &mut Function, warp_size: u32, memory: &mut GroupMemory) {
    let barriers: Vec<Barrier> =
        function.insts().into_iter().filter_map(|inst| Barrier::of(function, inst)).collect();
    let partial: Vec<Barrier> =
        barriers.iter().copied().filter(|barrier| !barrier.is_for_whole_group()).collect();
    if partial.is_empty() {
        return;
    }
    let is_counted = |barrier: Barrier| partial.iter().any(|&p| barrier.may_share_number(p));
    let counts_all =
        |&barrier: &Barrier| is_counted(barrier) && barrier.count.is_none_or(|n| n == 0);
    let counted = CountedBarriers {
        warp_size,
        states: memory.allocate_zeroed(u64::from(NUMBERED_BARRIERS) * STATE_BYTES as u64),
        returns: (barriers.iter().any(counts_all))
            .then(|| memory.allocate_zeroed(8 + 4 * MAX_GROUP_SIZE / u64::from(warp_size))),
    };
    edit::rewrite(function, |b, inst| {
        let barrier = Barrier::of(b.function, inst).filter(|&barrier| is_counted(barrier))?;
        let zero = b.int(Type::I32, 0);
        let [number, count] = [0, 1].map(|i| b.function[inst].args.get(i).copied().unwrap_or(zero));
        counted.pass(b, number, count, barrier.waits);
        Some(b.function.undef(Type::VOID))
    });
    counted.count_returns(function);
}

struct CountedBarriers {
    warp_size: u32,
    states: u64,
    /// If some barrier waits for all that have not returned, the offset of a bit for each warp that
    /// has. The number of each warp's lanes that have returned follows.
    returns: Option<u64>,
}

fn shared(ty: Type) -> Access {
    Access { volatile: true, ..Access::plain(Space::Local, ty.bytes()) }
}

fn read(b: &mut Builder, state: Value, (offset, ty): (i64, Type)) -> Value {
    let address = b.offset_imm(state, offset);
    b.load(ty, address, shared(ty))
}

fn write(b: &mut Builder, state: Value, (offset, ty): (i64, Type), value: Value) {
    let address = b.offset_imm(state, offset);
    b.store(address, value, shared(ty));
}

fn group_size(b: &mut Builder) -> Value {
    let [x, y, z] = [0, 1, 2].map(|dimension| b.query(Query::LocalSize(dimension)));
    let plane = b.binary(BinaryOp::Mul, x, y);
    b.binary(BinaryOp::Mul, plane, z)
}

impl CountedBarriers {
    fn warp_of(&self, b: &mut Builder, item: Value) -> Value {
        b.binary_imm(BinaryOp::LShr, item, self.warp_size.ilog2().into())
    }

    fn bit_of(&self, b: &mut Builder, item: Value) -> Value {
        let (one, warp) = (b.int(Type::I64, 1), self.warp_of(b, item));
        b.binary(BinaryOp::Shl, one, warp)
    }

    fn pass(&self, b: &mut Builder, number: Value, count: Value, waits: bool) {
        let number = b.binary_imm(BinaryOp::And, number, i64::from(NUMBERED_BARRIERS) - 1);
        let (states, number) =
            (address_at(b, self.states), b.cast(CastOp::ZExt, number, Type::I64));
        let state = b.offset(states, number, STATE_BYTES);

        let (everyone, yes) = (b.int(Type::I32, -1), b.bool(true));
        let lanes = b.push(Op::Warp(WarpOp::Ballot, Meeting::Named), Type::I32, &[everyone, yes]);
        let (first, item) = (b.unary(UnaryOp::TrailingZeros, lanes), b.query(Query::LocalLinearId));
        let lane = b.cast(CastOp::Trunc, item, Type::I32);
        let lane = b.binary_imm(BinaryOp::And, lane, i64::from(self.warp_size) - 1);
        let is_first = b.compare(IntCmp::Eq, lane, first);
        let [others, joined] = [(); 2].map(|()| b.function.add_block());
        b.continue_if(is_first, others);
        let round = self.arrive(b, state, count, item);
        b.jump(joined, &[round]);
        b.block = others;
        let nothing = b.function.undef(Type::I32);
        b.jump(joined, &[nothing]);
        b.block = joined;

        let round = b.function.add_param(joined, Type::I32);
        if waits {
            let shuffle = Op::Warp(WarpOp::Shuffle, Meeting::Named);
            let round = b.push(shuffle, Type::I32, &[everyone, round, first]);
            self.wait(b, state, count, round);
        }
    }

    /// Adds the work-item's warp, and gives the round that it belongs to.
    fn arrive(&self, b: &mut Builder, state: Value, count: Value, item: Value) -> Value {
        // A warp operation makes the warps take turns, so no other updates the state meanwhile.
        let everyone = b.int(Type::I32, -1);
        b.push(Op::Warp(WarpOp::Sync, Meeting::Active), Type::VOID, &[everyone]);
        let [round, arrived, warps] = [ROUND, ARRIVED, WARPS].map(|field| read(b, state, field));
        let arrived = b.binary_imm(BinaryOp::Add, arrived, self.warp_size.into());
        let own = self.bit_of(b, item);
        let warps = b.binary(BinaryOp::Or, warps, own);
        let is_counted = b.compare_imm(IntCmp::Ne, count, 0);
        let has_enough = b.compare(IntCmp::UGe, arrived, count);
        let has_all = self.has_all(b, warps);
        let opens = b.select(is_counted, has_enough, has_all);
        CountedBarriers::update(b, state, opens, [round, arrived, warps]);
        round
    }

    fn update(b: &mut Builder, state: Value, opens: Value, [round, arrived, warps]: [Value; 3]) {
        let opened =
            [b.binary_imm(BinaryOp::Add, round, 1), b.int(Type::I32, 0), b.int(Type::I64, 0)];
        for ((field, opened), shut) in
            [ROUND, ARRIVED, WARPS].into_iter().zip(opened).zip([round, arrived, warps])
        {
            let value = b.select(opens, opened, shut);
            write(b, state, field, value);
        }
    }

    /// Whether each warp of the group is one of these, or has returned.
    fn has_all(&self, b: &mut Builder, warps: Value) -> Value {
        let Some(returns) = self.returns else { return b.bool(false) };
        let returns = address_at(b, returns);
        let returned = b.load(Type::I64, returns, shared(Type::I64));
        let accounted = b.binary(BinaryOp::Or, warps, returned);
        let (accounted, size) = (b.unary(UnaryOp::PopCount, accounted), group_size(b));
        let items = b.binary_imm(BinaryOp::Mul, accounted, self.warp_size.into());
        b.compare(IntCmp::UGe, items, size)
    }

    fn wait(&self, b: &mut Builder, state: Value, count: Value, round: Value) {
        let [again, over] = [(); 2].map(|()| b.function.add_block());
        b.continue_in(again);
        let now = read(b, state, ROUND);
        let is_shut = b.compare(IntCmp::Eq, now, round);
        b.continue_if(is_shut, over);
        if self.returns.is_some() {
            // The last warp that was missing may have returned instead.
            let (warps, idle) = (read(b, state, WARPS), b.function.add_block());
            let (is_for_all, has_all) =
                (b.compare_imm(IntCmp::Eq, count, 0), self.has_all(b, warps));
            let opens = b.binary(BinaryOp::And, is_for_all, has_all);
            b.continue_if(opens, idle);
            let yes = b.bool(true);
            CountedBarriers::update(b, state, yes, [round, round, warps]);
            b.jump(over, &[]);
            b.block = idle;
        }
        b.push(Op::Yield, Type::VOID, &[]);
        b.jump(again, &[]);
        b.block = over;
    }

    /// Has the last lane of each warp to return note that the warp has.
    fn count_returns(&self, function: &mut Function) {
        let Some(returns) = self.returns else { return };
        let [counting, end] = [(); 2].map(|()| function.add_block());
        for &block in function.graph().order() {
            if function[block].terminator.edges().is_empty() {
                Builder::new(function, block).jump(counting, &[]);
            }
        }
        function[end].terminator = Terminator::Return(None);

        let b = &mut Builder::folding(function, counting);
        let atomic = |op: BinaryOp, ty: Type| {
            let access = Access::plain(Space::Local, ty.bytes());
            Op::Atomic(AtomicOp::Apply(op), Access { ordering: Some(Ordering::Release), ..access })
        };
        let (returns, item) = (address_at(b, returns), b.query(Query::LocalLinearId));
        let (counts, warp) = (b.offset_imm(returns, 8), self.warp_of(b, item));
        let (count, one) = (b.offset(counts, warp, 4), b.int(Type::I32, 1));
        let before = b.push(atomic(BinaryOp::Add, Type::I32), Type::I32, &[count, one]);
        let before = b.cast(CastOp::ZExt, before, Type::I64);
        let (size, start) =
            (group_size(b), b.binary_imm(BinaryOp::Mul, warp, self.warp_size.into()));
        let lanes = b.binary(BinaryOp::Sub, size, start);
        let lanes = b.binary_imm(BinaryOp::UMin, lanes, self.warp_size.into());
        let gone = b.binary_imm(BinaryOp::Add, before, 1);
        let is_last = b.compare(IntCmp::Eq, gone, lanes);
        b.continue_if(is_last, end);
        let bit = self.bit_of(b, item);
        b.push(atomic(BinaryOp::Or, Type::I64), Type::I64, &[returns, bit]);
        b.jump(end, &[]);
    }
}
