//! Finds the block that defines each value.

use heddle_ir::graph::Graph;
use heddle_ir::{Block, Function, SecondaryMap, Value};

/// The block of each instruction and parameter. Constants have none.
pub fn defining_blocks(function: &Function, graph: &Graph) -> SecondaryMap<Value, Option<Block>> {
    let mut defined_in = SecondaryMap::new();
    for &block in graph.order() {
        for &value in function[block].params.iter().chain(&function[block].insts) {
            defined_in[value] = Some(block);
        }
    }
    defined_in
}
