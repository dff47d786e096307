//! Facts about a work-item function that the passes read.
//!
//! An analysis fails closed: what it cannot prove is varying, may wait and may wrap. Those that
//! outlive a call borrow their function, so it cannot be edited while they can be asked.

mod access;
mod accumulator;
mod analyzed;
mod apart;
mod arguments;
mod condition;
mod definitions;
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

pub use access::{Cluster, Pattern, clusters, in_vectors};
pub use accumulator::{Accumulator, Update};
pub use analyzed::Analyzed;
pub use apart::uncertain_meetings;
pub use arguments::argument_field;
pub use condition::{Inequality, conjuncts, is_expression_of};
pub use definitions::defining_blocks;
pub use edges::{Interior, Limit};
pub use footprint::Footprint;
pub use guess::{Guess, Step};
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
