//! Makes random kernels that are meant to be legal and to have one right result.
//!
//! Every value and every branch has an `Agreement`, which says how widely work-items agree on it.
//! Work-items wait for each other only where they agree on the path. Every array has a rule that
//! keeps accesses apart. The interpreter has the last word, and refuses the few that go wrong.

mod atomics;
mod control;
mod features;
mod grid;
mod indices;
mod joins;
mod locks;
mod lone;
mod long;
mod memory;
mod numbered;
mod products;
mod routines;
mod sharing;
mod signals;
mod spins;
mod state;
mod sums;
mod values;
mod waits;
mod warps;

pub use self::features::Feature;
pub use self::routines::generate;
use self::state::{Agreement, Generator, IN, Known, OUT};
