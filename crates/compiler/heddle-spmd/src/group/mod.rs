//! Builds the group function around the regions.

mod aggregate;
mod bounds;
mod choose_gang;
mod cost;
mod dispatch;
mod interface;
mod reasons;
mod setting;
mod trips;
mod versions;

pub use dispatch::dispatch;
pub use interface::{answer_queries, new_group_function};
pub use setting::Setting;
pub use trips::vectorize_trips;
pub use versions::{Tuned, Versions};
