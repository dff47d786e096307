//! Rough amounts of work, for deciding what is worth a branch or a copy.

use heddle_ir::{Block, Op, SecondaryMap, Value};

use super::Analyzed;

/// How many trips a loop is assumed to make.
const TRIPS: u64 = 16;

/// Roughly how many simple instructions an operation is worth.
pub fn weight_of(op: &Op) -> u64 {
    match op {
        Op::Query(_) | Op::Cast(heddle_ir::CastOp::Bitcast) => 0,
        Op::Binary(op) if op.is_division() => 8,
        Op::Binary(heddle_ir::BinaryOp::FDiv) | Op::Unary(heddle_ir::UnaryOp::Sqrt) => 8,
        Op::Load(_) | Op::Store(_) => 2,
        Op::Image(_) => 4,
        Op::Atomic(..) | Op::CompareExchange(_) | Op::MemCopy | Op::MemFill => 16,
        Op::Math(_) | Op::Call(_) | Op::CallHost(_) => 32,
        Op::Warp(heddle_ir::WarpOp::Product(product, _), _) => product.terms() as u64,
        _ => 1,
    }
}

pub struct Weights {
    dominated: SecondaryMap<Block, u64>,
    frequency: SecondaryMap<Block, u64>,
}

impl Weights {
    /// Leaves out scalar arithmetic, which runs beside the vector code.
    pub fn new(code: &Analyzed) -> Weights {
        let (function, structure) = (code.function, &code.structure);
        let is_work =
            |value: &&Value| !function[**value].op.is_pure() || !code.shape(**value).is_affine();
        let mut weights =
            Weights { dominated: SecondaryMap::new(), frequency: SecondaryMap::new() };
        for &block in structure.graph.order().iter().rev() {
            let own: u64 = function[block]
                .insts
                .iter()
                .filter(is_work)
                .map(|&v| weight_of(&function[v].op))
                .sum();
            let frequency = TRIPS.pow(structure.loops.around(block).take(6).count() as u32);
            weights.frequency[block] = frequency;
            weights.dominated[block] += own * frequency;
            if let Some(parent) = structure.dominators.parent(block) {
                weights.dominated[parent] += weights.dominated[block];
            }
        }
        weights
    }

    /// How often a block runs for each run of the function.
    pub fn frequency(&self, block: Block) -> u64 {
        self.frequency[block]
    }

    /// The work in all blocks that this one dominates, for each run of the function.
    pub fn dominated(&self, block: Block) -> u64 {
        self.dominated[block]
    }
}
