//! Facts about a work-item function that the passes read.
//!
//! An analysis fails closed: what it cannot prove is varying, may wait and may wrap. Those that
//! outlive a call borrow their function, so it cannot be edited while they can be asked.

mod access;
mod accumulator;
mod apart;
mod arguments;
mod condition;
mod edges;
mod footprint;
mod guess;
mod image_sources;
mod inner_loop;
mod late_objects;
mod normal_form;
mod observation;
mod orientation;
mod probe;
mod products;
mod shape;
mod streams;
mod strides;
mod structure;
#[cfg(test)]
mod tests;
mod tile_loop;
mod together;
mod uniformity;
mod waiting;
mod weight;
mod window;

use std::cell::OnceCell;

pub use access::{Cluster, Pattern, clusters, in_vectors};
pub use accumulator::{Accumulator, Update};
pub use apart::uncertain_meetings;
pub use arguments::argument_field;
pub use condition::{Inequality, conjuncts, is_expression_of};
pub use edges::{Interior, Limit};
pub use footprint::Footprint;
pub use guess::{Guess, Step};
use heddle_ir::graph::Graph;
use heddle_ir::{Block, Function, SecondaryMap, Value};
pub use image_sources::{Tracer, image_sources};
pub use inner_loop::{Counter, InnerLoop};
pub use late_objects::{finds_pointers, may_reach_late_objects};
pub use normal_form::use_past_a_loop;
pub use observation::{following, is_clock, observations, orderings};
pub use orientation::orientation;
pub use probe::Probe;
pub use products::first_results;
pub use shape::{Scope, Shape, stride_of};
pub use streams::{Member, Stream};
pub use strides::strides;
pub use structure::Structure;
pub use tile_loop::streams_tiles;
pub use together::WithoutStrays;
pub use uniformity::{Lanes, Uniformity};
pub use waiting::waiting_loops;
pub use weight::{Weights, weight_of};
pub use window::{STEPS_PER_LANE, Window};

/// The block of each instruction and parameter. Constants have none.
pub fn defining_blocks(function: &Function, graph: &Graph) -> SecondaryMap<Value, Option<Block>> {
    let mut homes = SecondaryMap::new();
    for &block in graph.order() {
        for &value in function[block].params.iter().chain(&function[block].insts) {
            homes[value] = Some(block);
        }
    }
    homes
}

/// A normalized function with its analyses for one scope.
pub struct Analyzed<'f> {
    pub function: &'f Function,
    pub structure: Structure<'f>,
    pub uniformity: Uniformity<'f>,
    uses: OnceCell<SecondaryMap<Value, u32>>,
}

impl<'f> Analyzed<'f> {
    /// Takes the function's parameters to be uniform.
    pub fn new(function: &'f Function, scope: Scope) -> Analyzed<'f> {
        Analyzed::with_varying(function, scope, [])
    }

    /// Takes the function's parameters to be uniform, but for those listed.
    pub fn with_varying(
        function: &'f Function,
        scope: Scope,
        varying: impl IntoIterator<Item = Value>,
    ) -> Analyzed<'f> {
        let structure = Structure::new(function);
        let uniformity = Uniformity::new(function, &structure, scope, varying);
        Analyzed { function, structure, uniformity, uses: OnceCell::new() }
    }

    pub fn shape(&self, value: Value) -> Shape {
        self.uniformity.shape(value)
    }

    pub fn blocks(&self) -> impl DoubleEndedIterator<Item = Block> {
        self.structure.graph.order().iter().copied()
    }

    pub fn insts(&self) -> impl Iterator<Item = Value> {
        self.blocks().flat_map(|block| self.function[block].insts.iter().copied())
    }

    /// How often a value is an operand.
    pub fn uses(&self, value: Value) -> u32 {
        let count = || {
            let mut uses = SecondaryMap::new();
            let ends = self.blocks().flat_map(|block| self.function[block].terminator.operands());
            let operands = self.insts().flat_map(|inst| self.function[inst].args.iter().copied());
            operands.chain(ends).for_each(|operand| uses[operand] += 1);
            uses
        };
        self.uses.get_or_init(count)[value]
    }

    pub fn divergent_condition(&self, block: Block) -> Option<Value> {
        self.uniformity.divergent_condition(block)
    }
}
