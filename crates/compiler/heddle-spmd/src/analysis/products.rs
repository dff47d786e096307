//! Finds the operations that give the results of one matrix product, so that it is made once.

use heddle_ir::{Block, Function, Op, Value, WarpOp};
use rustc_hash::FxHashMap;

/// For each result of a product in a block, the first one of that product.
///
/// A product's results have the same operands and come in order, and no other meeting parts them.
pub fn first_results(function: &Function, block: Block) -> FxHashMap<Value, Value> {
    let is_meeting = |op: &Op| op.is_barrier() || matches!(op, Op::Warp(..) | Op::Yield);
    let (mut firsts, mut latest) = (FxHashMap::default(), None);
    for &value in function[block].insts.iter().filter(|&&value| is_meeting(&function[value].op)) {
        if let Op::Warp(WarpOp::Product(..), _) = function[value].op {
            let previous = latest.filter(|&previous| follows(function, previous, value));
            firsts.insert(value, previous.map_or(value, |previous| firsts[&previous]));
        }
        latest = Some(value);
    }
    firsts
}

fn follows(function: &Function, earlier: Value, later: Value) -> bool {
    let [earlier, later] = [earlier, later].map(|value| match function[value].op {
        Op::Warp(WarpOp::Product(product, sum), meeting) => {
            Some(((product, meeting, &function[value].args), sum))
        }
        _ => None,
    });
    earlier.zip(later).is_some_and(|(earlier, later)| earlier.0 == later.0 && earlier.1 < later.1)
}
