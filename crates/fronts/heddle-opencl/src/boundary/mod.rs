//! Where C ends and Rust begins.
//!
//! The specification says what a caller's pointers point to. The types here are made from a
//! caller's arguments, last no longer than the call, and carry that promise to safe code.

mod absent;
mod answer;
mod object;
mod param;
mod shim;

pub use absent::Absent;
pub use answer::{Answer, Listing};
pub use object::{HandleType, Ref, WeakRef, release, retain, set_table};
pub use param::{Destructors, Handles, List, Notify, Param, Properties, UserData};
pub(crate) use shim::shim;
pub use shim::{created, guarded, status};
