//! The passes over work-item functions, one to a file. `pipeline` states their order.

mod carry_values;
mod copy_branches;
mod extract_kernel;
mod form_regions;
mod mark_indices;
mod meet_lanes;
mod normalize;
mod pass_implicit_arguments;
mod peel_loops;
mod place_cuts;
mod place_private;
mod place_variables;
mod prefetch_ahead;
mod recognize_global_ids;
mod simplify;
mod specialize;
mod split_inductions;
mod unroll_row_walks;

pub use carry_values::{Carried, Schedule, Stage, carry_values, is_per_item};
pub use copy_branches::copy_branches;
pub use extract_kernel::extract_kernel;
pub use form_regions::form_regions;
pub use mark_indices::mark_indices;
pub use meet_lanes::{lanes_may_meet_elsewhere, meet_lanes};
pub use normalize::normalize;
pub use pass_implicit_arguments::pass_implicit_arguments;
pub use peel_loops::peel_loops;
pub use place_cuts::{Cut, place_cuts};
pub use place_private::{SHARED_ARENA_LANES, place_private};
pub use place_variables::place_variables;
pub use prefetch_ahead::prefetch_ahead;
pub use recognize_global_ids::recognize_global_ids;
pub use simplify::simplify;
pub use specialize::specialize;
pub use split_inductions::split_inductions;
pub use unroll_row_walks::unroll_row_walks;
