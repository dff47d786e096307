//! The past accesses to each address, among which `races` looks for a conflict.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::order::{Clock, Stamp};

/// The last plain write to an address, and what came after it.
#[derive(Default)]
pub struct Accesses {
    pub write: Option<Stamp>,
    pub reads: SmallVec<[Stamp; 2]>,
    pub atomic_reads: Vec<Stamp>,
    pub atomic_writes: Vec<Stamp>,
    /// What the atomic writes tell those who read them.
    pub published: Clock,
}

#[derive(Default)]
pub struct History(pub FxHashMap<u64, Accesses>);
