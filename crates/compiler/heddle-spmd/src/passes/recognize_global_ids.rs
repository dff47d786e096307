//! Reads CUDA's `blockIdx * blockDim + threadIdx` as the global id, and `gridDim * blockDim` as
//! the global size.
//!
//! A kernel that uses its groups for nothing else cannot see them, so its launches may be cut into
//! whatever tiles suit the CPU. It requires groups that are all of one size, as in CUDA.

use heddle_ir::{BinaryOp, CastOp, Function, Op, Query, Type, Value};

use super::simplify::remove_unused;
use crate::edit;

pub fn recognize_global_ids(function: &mut Function) {
    let changed = edit::rewrite(function, |b, value| {
        let query = global_query(b.function, value)?;
        let (mut whole, ty) = (b.query(query), b.ty(value));
        if let Query::GlobalId(dimension) = query {
            let offset = b.query(Query::GlobalOffset(dimension));
            whole = b.binary(BinaryOp::Sub, whole, offset);
        }
        Some(b.resize(CastOp::ZExt, whole, ty))
    });
    if changed {
        remove_unused(function);
    }
}

fn global_query(function: &Function, value: Value) -> Option<Query> {
    if !matches!(function[value].ty, Type::I32 | Type::I64) {
        return None;
    }
    let times_size = |product: Value| {
        either_order(function, product, BinaryOp::Mul).find_map(|[count, size]| {
            let (Query::LocalSize(d) | Query::EnqueuedLocalSize(d)) = query_of(function, size)?
            else {
                return None;
            };
            Some((query_of(function, count)?, d))
        })
    };
    if let Some((count, d)) = times_size(value) {
        return (count == Query::GroupCount(d)).then_some(Query::GlobalSize(d));
    }
    either_order(function, value, BinaryOp::Add).find_map(|[start, id]| {
        let (group, d) = times_size(start)?;
        (group == Query::GroupId(d) && query_of(function, id)? == Query::LocalId(d))
            .then_some(Query::GlobalId(d))
    })
}

fn either_order(
    function: &Function,
    value: Value,
    op: BinaryOp,
) -> impl Iterator<Item = [Value; 2]> {
    let inst = &function[value];
    let operands = (inst.op == Op::Binary(op)).then(|| [inst.args[0], inst.args[1]]);
    operands.into_iter().flat_map(|[a, b]| [[a, b], [b, a]])
}

/// Ids and sizes of groups fit 31 bits, so any cast that keeps 32 keeps them.
fn query_of(function: &Function, value: Value) -> Option<Query> {
    let inst = &function[value];
    match inst.op {
        Op::Query(query) => Some(query),
        Op::Cast(CastOp::Trunc | CastOp::ZExt | CastOp::SExt) if inst.ty.bits() >= 32 => {
            query_of(function, inst.args[0])
        }
        _ => None,
    }
}
