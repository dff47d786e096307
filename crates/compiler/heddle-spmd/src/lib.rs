//! Turns a function for one work-item into vector code for a whole group.
//!
//! A *group* is a work-group or block, and a *warp* a sub-group. A *gang* is the work-items that
//! run side by side in vector lanes. A *cut* is a place where work-items wait for others, and a
//! *region* the code that can be reached from one cut without crossing another. `compile` states
//! the pipeline.

#![forbid(unsafe_code)]

mod analysis;
mod checker;
mod edit;
mod group;
mod image_facts;
mod interface;
mod layout;
mod memory;
mod passes;
mod pipeline;
mod plan;
mod stage;
mod strides;
mod target;
mod trace;
mod vectorize;

pub use image_facts::{ImageFacts, ImageSource, Origin};
pub use interface::{
    Error, Facts, GroupProgram, GroupSize, PassObserver, Plan, RegionReport, Remark, Traits,
};
pub use passes::local_variables;
pub use pipeline::compile;
pub use plan::{choose_local_size, image_sources, plan, traits};
pub use strides::{ArgumentField, StrideFacts, Strides};
pub use target::{Abilities, Level, Target, Vendor};
