//! The inputs that an expression is tried on.

use std::collections::BTreeSet;

use heddle_ir::abi::SMALL_OBJECT_BYTES;
use heddle_ir::{Function, Inst, Op, Query, Value};

use crate::evaluate::wrap;
use crate::root;

/// A table with a column for each parameter or position that the expression uses.
pub struct Inputs {
    pub rows: usize,
    pub columns: Vec<(Value, Vec<u128>)>,
}

impl Inputs {
    /// Every combination, or `most_rows` seeded ones if there are more.
    pub fn of(function: &Function, most_rows: usize) -> Inputs {
        let (mut used, mut pending) = (BTreeSet::new(), vec![root(function)]);
        while let Some(value) = pending.pop() {
            if used.insert(value) {
                pending.extend(&function[value].args);
            }
        }
        let domains: Vec<_> =
            used.into_iter().filter_map(|value| Some((value, domain(&function[value])?))).collect();
        let all = domains.iter().fold(1usize, |all, (_, domain)| all.saturating_mul(domain.len()));
        let (rows, mut rng, mut period) = (all.min(most_rows), fastrand::Rng::with_seed(0), 1);
        let mut columns = Vec::new();
        for (value, domain) in domains {
            let mut index = |row| if all == rows { row / period } else { rng.usize(..) };
            columns.push((value, (0..rows).map(|row| domain[index(row) % domain.len()]).collect()));
            period = period.saturating_mul(domain.len());
        }
        Inputs { rows, columns }
    }

    pub fn show(&self, row: usize) -> String {
        let cells =
            self.columns.iter().map(|(value, column)| format!("{value}={:#x}", column[row]));
        cells.collect::<Vec<_>>().join(" ")
    }
}

fn domain(inst: &Inst) -> Option<Vec<u128>> {
    let bits = inst.ty.bits();
    match inst.op {
        Op::Query(Query::Position(_, extent)) => Some((0..extent.into()).collect()),
        Op::Query(Query::GangLane) => Some(vec![0, 1, 63, 1023]),
        Op::Param if bits <= 8 => Some((0..1 << bits).collect()),
        Op::Param => {
            let powers = [0, 3, 5, 7, 8, 15, 16, 31, 32, 63, 64, 127].map(|shift| 1u128 << shift);
            let edges =
                powers.into_iter().chain([SMALL_OBJECT_BYTES.into(), 0x5a5a_5a5a_5a5a_5a5a]);
            let near = edges.flat_map(|edge| [edge, edge - 1, edge.wrapping_neg(), !edge]);
            let distinct: BTreeSet<u128> = near.map(|number| wrap(inst.ty, number)).collect();
            Some(distinct.into_iter().collect())
        }
        _ => None,
    }
}
