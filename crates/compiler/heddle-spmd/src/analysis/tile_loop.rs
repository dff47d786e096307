//! Finds the loops in which a whole group reads one tile of a stream on each trip.
//!
//! A gang that made all trips alone would read a few cache lines of every page, and come back for
//! the rest with each later gang. Memory is faster if all gangs finish a trip before the next.

use heddle_ir::graph::LoopData;
use heddle_ir::{Op, Space, Value};

use super::{Analyzed, Scope, is_expression_of};

/// What a work-item keeps from trip to trip then goes through memory, which this many loads repay.
const LOADS_PER_KEPT_VALUE: usize = 8;
const CACHE_LINE: i64 = 64;

/// `scope` is the group, for which `code` was analyzed.
pub fn streams_tiles(code: &Analyzed, scope: Scope, data: &LoopData) -> bool {
    let function = code.function;
    let carried = &function[data.header].params;
    let moves = |address: Value| {
        let is_fixed = |value: Value| !function[value].op.is_pure() && !carried.contains(&value);
        !is_expression_of(function, address, &is_fixed)
    };
    let is_contiguous = |address: Value| {
        let [x, y, _] = code.shape(address).0;
        let row_bytes = x.filter(|x| (1..=CACHE_LINE).contains(x));
        let row_bytes = row_bytes.map(|x| x * i64::from(scope.extent[0]));
        row_bytes.is_some() && (scope.extent[1] == 1 || y == row_bytes)
    };
    let reads_tile = |&&inst: &&Value| match function[inst].op {
        Op::Load(access) if matches!(access.space, Space::Global | Space::Generic) => {
            is_contiguous(function[inst].args[0]) && moves(function[inst].args[0])
        }
        _ => false,
    };
    let loads = data.blocks.iter().flat_map(|&block| &function[block].insts).filter(reads_tile);
    let kept = carried.iter().filter(|&&param| !code.shape(param).is_uniform());
    loads.count() >= LOADS_PER_KEPT_VALUE * kept.count().max(1)
}
