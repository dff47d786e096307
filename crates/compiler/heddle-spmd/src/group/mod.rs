//! Builds the group function around the regions.

mod aggregate;
mod bounds;
mod choose_gang;
mod cost;
mod dispatch;
mod interface;
mod reasons;
mod trips;
mod versions;

pub use dispatch::dispatch;
use heddle_ir::Kernel;
pub use interface::{answer_queries, new_group_function};
pub use trips::vectorize_trips;
pub use versions::{Tuned, Versions};

use crate::Target;
use crate::layout::Layout;
use crate::passes::FieldParam;

/// What all regions of a kernel are compiled for.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub kernel: &'a Kernel,
    /// The parameters that follow the kernel's own.
    pub fields: &'a [FieldParam],
    pub layout: &'a Layout,
    pub target: Target,
}
