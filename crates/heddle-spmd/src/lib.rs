//! Turns a function for one work-item into vector code for a whole group.

#![forbid(unsafe_code)]

mod interface;

pub use interface::{
    Error, Facts, GroupProgram, GroupSize, Note, Observer, Plan, RegionReport, Target, Traits,
};

mod interim;
pub use interim::*;
