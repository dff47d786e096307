//! Keeps track of the factors of matrix products that lie in scratch memory.

use heddle_ir::{Args, Block, Factor, Function, PlaceBit, Slot, Value};
use rustc_hash::FxHashMap;

use crate::analysis::first_results;

/// What the products of a region share.
#[derive(Default)]
pub struct Products {
    pub scratch: Option<Slot>,
    /// The `first_results` of the block in hand.
    pub firsts: FxHashMap<Value, Value>,
    /// The vectors of the latest product's sums, in the order of their places.
    pub sums: Vec<Value>,
    /// The factors that this block has left in scratch memory, by their layout and their elements.
    pub staged: FxHashMap<(Factor, Args), Staged>,
    pub staged_bytes: u32,
}

impl Products {
    pub fn enter(&mut self, function: &Function, block: Block) {
        self.firsts = first_results(function, block);
        self.forget_factors();
    }

    pub fn forget_factors(&mut self) {
        self.staged.clear();
        self.staged_bytes = 0;
    }
}

/// A factor in scratch memory.
#[derive(Clone)]
pub struct Staged {
    pub start: Value,
    /// Where each bit of an element's index comes from, the lowest first.
    pub order: Vec<PlaceBit>,
    /// How many elements one vector of sums needs for a term.
    pub run: u32,
}

impl Staged {
    pub fn index(&self, sum: usize, term: usize) -> usize {
        self.order.iter().enumerate().map(|(index, bit)| bit.read(sum, term) << index).sum()
    }
}
