//! An operation as one word: its name, and its immediates after dots.
//!
//! Operations that name a symbol (`call`, `call_host`, `math`, `global_addr`) take it as a second
//! token, which the printer and the parser handle.

use std::fmt;
use std::str::{FromStr, Split};

use super::spelling::Spelled;
use crate::image::ImageOp;
use crate::{Access, Arrival, AtomicOp, EntityRef, Op, Product, Query, Slot, Var, WarpOp};

/// The operations that have no immediates.
const SIMPLE: [(Op, &str); 21] = [
    (Op::Select, "select"),
    (Op::Prefetch, "prefetch"),
    (Op::MemCopy, "memcopy"),
    (Op::MemFill, "memfill"),
    (Op::Barrier, "barrier"),
    (Op::Yield, "yield"),
    (Op::Surely, "surely"),
    (Op::Splat, "splat"),
    (Op::Extract, "extract"),
    (Op::Permute, "permute"),
    (Op::MaskBits, "mask_bits"),
    (Op::Query(Query::LocalLinearId), "local_linear_id"),
    (Op::Query(Query::Dimensions), "dimensions"),
    (Op::Query(Query::WarpSize), "warp_size"),
    (Op::Query(Query::DynamicLocalSize), "dynamic_local_size"),
    (Op::Query(Query::NextGroupDistance), "next_group_distance"),
    (Op::Query(Query::DynamicLocalMemory), "dynamic_local_memory"),
    (Op::Query(Query::GangLane), "gang_lane"),
    (Op::Query(Query::HostContext), "host_context"),
    (Op::Query(Query::Launch), "launch"),
    (Op::Query(Query::GroupMemory), "group_memory"),
];

type InDimension = fn(u8) -> Query;

const DIMENSIONAL: [(InDimension, &str); 8] = [
    (Query::LocalId, "local_id"),
    (Query::GlobalId, "global_id"),
    (Query::GroupId, "group_id"),
    (Query::LocalSize, "local_size"),
    (Query::EnqueuedLocalSize, "enqueued_local_size"),
    (Query::GlobalSize, "global_size"),
    (Query::GlobalOffset, "global_offset"),
    (Query::GroupCount, "group_count"),
];

impl fmt::Display for Op {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Op::Unary(op) => write!(f, "{op}"),
            Op::Binary(op) => write!(f, "{op}"),
            Op::Ternary(op) => write!(f, "{op}"),
            Op::Cast(op) => write!(f, "{op}"),
            Op::IntCmp(test) => write!(f, "icmp.{test}"),
            Op::FloatCmp(test) => write!(f, "fcmp.{test}"),
            Op::Offset(scale) => write!(f, "offset.{scale}"),
            Op::Math(name) => write!(f, "math {}", super::print::symbol(name)),
            Op::Query(Query::Position(axis, extent)) => write!(f, "position.{axis}.{extent}"),
            Op::SlotAddr(slot) => write!(f, "addr.{slot}"),
            Op::GlobalAddr(global) => write!(f, "global_addr {global}"),
            Op::IsIn(space) => write!(f, "is_in.{space}"),
            Op::Load(access) => write!(f, "load.{access}"),
            Op::Store(access) => write!(f, "store.{access}"),
            Op::Atomic(op, access) => write!(f, "atomic.{op}.{access}"),
            Op::CompareExchange(access) => write!(f, "cmpxchg.{access}"),
            Op::Fence(ordering) => write!(f, "fence.{ordering}"),
            Op::Image(op) => write!(f, "image.{op}"),
            Op::Call(callee) => write!(f, "call {callee}"),
            Op::CallHost(name) => write!(f, "call_host {}", super::print::symbol(name)),
            Op::Warp(op, meeting) => write!(f, "warp.{op}.{meeting}"),
            Op::NumberedBarrier(Arrival { waits, aligned }) => {
                f.write_str(if *waits { "barrier_sync" } else { "barrier_arrive" })?;
                f.write_str(if *aligned { ".aligned" } else { "" })
            }
            Op::Get(var) => write!(f, "get.{var}"),
            Op::Set(var) => write!(f, "set.{var}"),
            Op::Reduce(op) => write!(f, "reduce.{op}"),
            Op::Shuffle(lanes) => {
                f.write_str("shuffle")?;
                lanes.iter().try_for_each(|lane| write!(f, ".{lane}"))
            }
            _ => {
                let in_dimension = |(make, name): &(InDimension, &str)| {
                    (0..3).find(|&d| Op::Query(make(d)) == *self).map(|d| format!("{name}.{d}"))
                };
                let simple = SIMPLE.iter().find(|(op, _)| op == self);
                let name = simple.map(|(_, name)| name.to_string());
                let name = name.or_else(|| DIMENSIONAL.iter().find_map(in_dimension));
                f.write_str(&name.unwrap_or_else(|| format!("{self:?}")))
            }
        }
    }
}

impl fmt::Display for Access {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}{}", self.space, self.align, if self.volatile { ".volatile" } else { "" })?;
        self.ordering.map_or(Ok(()), |ordering| write!(f, ".{ordering}"))
    }
}

impl fmt::Display for AtomicOp {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            AtomicOp::Exchange => "exchange",
            AtomicOp::Apply(op) => op.spelling(),
            AtomicOp::WrappingIncrement => "increment",
            AtomicOp::WrappingDecrement => "decrement",
        })
    }
}

impl fmt::Display for WarpOp {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            WarpOp::Sync => f.write_str("sync"),
            WarpOp::Shuffle => f.write_str("shuffle"),
            WarpOp::Ballot => f.write_str("ballot"),
            WarpOp::Match => f.write_str("match"),
            WarpOp::Reduce(op) => write!(f, "reduce.{op}"),
            WarpOp::Product(product, sum) => write!(f, "product.{product}.{sum}"),
        }
    }
}

/// The number in a name such as `slot3`.
pub fn parse_handle<H: EntityRef>(word: &str, prefix: &str) -> Option<H> {
    let index: u32 = word.strip_prefix(prefix)?.parse().ok()?;
    (index != u32::MAX).then(|| H::new(index as usize))
}

pub fn parse_op(word: &str) -> Option<Op> {
    let mut parts = Parts(word.split('.'));
    let op = match parts.0.next()? {
        "icmp" => Op::IntCmp(parts.spelled()?),
        "fcmp" => Op::FloatCmp(parts.spelled()?),
        "offset" => Op::Offset(parts.number()?),
        "addr" => Op::SlotAddr(parse_handle::<Slot>(parts.0.next()?, "slot")?),
        "is_in" => Op::IsIn(parts.spelled()?),
        "load" => Op::Load(parts.access()?),
        "store" => Op::Store(parts.access()?),
        "atomic" => Op::Atomic(parts.atomic_op()?, parts.access()?),
        "cmpxchg" => Op::CompareExchange(parts.access()?),
        "fence" => Op::Fence(parts.spelled()?),
        "image" => {
            let name = parts.0.next()?;
            Op::Image(*ImageOp::all().iter().find(|op| op.to_string() == name)?)
        }
        "warp" => Op::Warp(parts.warp_op()?, parts.spelled()?),
        name @ ("barrier_sync" | "barrier_arrive") => {
            let aligned =
                parts.0.next().map_or(Some(false), |p| (p == "aligned").then_some(true))?;
            Op::NumberedBarrier(Arrival { waits: name == "barrier_sync", aligned })
        }
        "get" => Op::Get(parse_handle::<Var>(parts.0.next()?, "var")?),
        "set" => Op::Set(parse_handle::<Var>(parts.0.next()?, "var")?),
        "reduce" => Op::Reduce(parts.spelled()?),
        "position" => Op::Query(Query::Position(parts.number()?, parts.number()?)),
        "shuffle" => Op::Shuffle(parts.0.by_ref().map(|n| n.parse().ok()).collect::<Option<_>>()?),
        name => match DIMENSIONAL.iter().find(|(_, spelling)| *spelling == name) {
            Some((make, _)) => Op::Query(make(parts.number().filter(|&d| d < 3)?)),
            None => (SIMPLE.into_iter().find(|(_, spelling)| *spelling == name).map(|(op, _)| op))
                .or_else(|| Spelled::from_spelling(name).map(Op::Unary))
                .or_else(|| Spelled::from_spelling(name).map(Op::Binary))
                .or_else(|| Spelled::from_spelling(name).map(Op::Ternary))
                .or_else(|| Spelled::from_spelling(name).map(Op::Cast))?,
        },
    };
    parts.0.next().is_none().then_some(op)
}

/// What is left of a mnemonic.
struct Parts<'a>(Split<'a, char>);

impl Parts<'_> {
    fn spelled<T: Spelled>(&mut self) -> Option<T> {
        T::from_spelling(self.0.next()?)
    }

    fn number<T: FromStr>(&mut self) -> Option<T> {
        self.0.next()?.parse().ok()
    }

    fn access(&mut self) -> Option<Access> {
        let mut access = Access::plain(self.spelled()?, self.number()?);
        for part in &mut self.0 {
            match part {
                "volatile" => access.volatile = true,
                _ => access.ordering = Some(Spelled::from_spelling(part)?),
            }
        }
        Some(access)
    }

    fn atomic_op(&mut self) -> Option<AtomicOp> {
        Some(match self.0.next()? {
            "exchange" => AtomicOp::Exchange,
            "increment" => AtomicOp::WrappingIncrement,
            "decrement" => AtomicOp::WrappingDecrement,
            name => AtomicOp::Apply(Spelled::from_spelling(name)?),
        })
    }

    fn warp_op(&mut self) -> Option<WarpOp> {
        Some(match self.0.next()? {
            "sync" => WarpOp::Sync,
            "shuffle" => WarpOp::Shuffle,
            "ballot" => WarpOp::Ballot,
            "match" => WarpOp::Match,
            "reduce" => WarpOp::Reduce(self.spelled()?),
            "product" => {
                let mut factor = || u64::from_str_radix(self.0.next()?, 16).ok();
                WarpOp::Product(Product::from_numbers([factor()?, factor()?])?, self.number()?)
            }
            _ => return None,
        })
    }
}
