//! Finds scattered accesses whose lanes probably are neighbours after all.
//!
//! Array libraries take a flat index apart by the array's shape, and put it together by its
//! strides. They divide in too many ways for a `Guess`: by masks, by reciprocals, or by whichever a
//! branch picks. A *probe* compares the addresses themselves.

use heddle_ir::{BinaryOp, CastOp, Flags, Op, Space, Value};

use super::{Analyzed, Cluster, Pattern};
use crate::Target;

const MOST_VALUES: usize = 96;

pub struct Probe {
    /// The address, or the one index in it that varies along a row.
    pub value: Value,
    /// What each lane adds to that value if the lanes are neighbours.
    pub step: i64,
}

impl Probe {
    pub fn of(code: &Analyzed, cluster: &Cluster, target: Target) -> Option<Probe> {
        let (function, root, members) = (code.function, cluster.root, cluster.members.len());
        let access = function[cluster.anchor()].op.access()?;
        let suits = target.tune
            && cluster.pattern == Pattern::Scattered
            && cluster.element_bytes <= 8
            && cluster.places().into_iter().all(|place| (place as usize) < members)
            && access.is_plain()
            && matches!(access.space, Space::Global | Space::Generic);
        if !suits || !takes_ids_apart(code, root) {
            return None;
        }
        let bytes = cluster.element_bytes * members as i64;
        let (Op::Offset(scale @ 1..), &[base, index]) =
            (&function[root].op, &function[root].args[..])
        else {
            return Some(Probe { value: root, step: bytes });
        };
        if code.shape(base).x() != Some(0) || bytes % scale != 0 {
            return Some(Probe { value: root, step: bytes });
        }
        // An extension that is far from wrapping keeps the distances between lanes, so the narrow
        // index, which is cheaper to compare, can stand for the wide one.
        let is_narrow = function[index].op == Op::Cast(CastOp::SExt)
            && function[index].flags.contains(Flags::FAR_FROM_WRAP);
        let value = if is_narrow { function[index].args[0] } else { index };
        Some(Probe { value, step: bytes / scale })
    }
}

/// Whether an address varies by the ids alone, and those are divided by a size that only the
/// launch knows.
fn takes_ids_apart(code: &Analyzed, address: Value) -> bool {
    use BinaryOp::*;
    let (function, mut divides) = (code.function, false);
    let (mut seen, mut pending) = (Vec::new(), vec![address]);
    while let Some(value) = pending.pop() {
        let inst = &function[value];
        if code.shape(value).is_affine() || seen.contains(&value) {
            continue;
        }
        seen.push(value);
        match inst.op {
            _ if seen.len() > MOST_VALUES => return false,
            Op::Param => pending.extend(arguments_for(code, value)),
            _ if inst.op.is_pure() => pending.extend(&inst.args),
            _ => return false,
        }
        divides |= matches!(inst.op, Op::Binary(UDiv | SDiv | URem | SRem | LShr | AShr))
            && !function[inst.args[1]].op.is_constant()
            && code.shape(inst.args[1]).is_uniform();
    }
    divides
}

fn arguments_for(code: &Analyzed, param: Value) -> Vec<Value> {
    let function = code.function;
    let edges = code.blocks().flat_map(|block| function[block].terminator.edges());
    let pairs = edges.flat_map(|edge| function[edge.target].params.iter().zip(&edge.args));
    pairs.filter_map(|(&own, &argument)| (own == param).then_some(argument)).collect()
}
