//! Edits of control flow and SSA form that several passes share.

mod blocks;
mod copy;
mod counted;
mod memory;
mod promote;
mod trips;
mod variables;

pub use blocks::{
    enter_instead, header_edges, incoming, rebind_params, rewrite, split_after, split_edge,
};
pub use copy::Copier;
pub use counted::for_each;
pub use memory::{load_value, store_value};
pub use promote::promote;
pub use trips::{all_lie_apart, are_disjoint, makes_trips, on_trip};
pub use variables::{demote, demote_all, live_variables, remove_trivial_params, retain_params};
