//! Remembers the atomic writes that a work-item has seen by testing what they left.
//!
//! The work-item that finds by `atomicInc(&count, n) == n - 1` that it is the last may then reset
//! the counter with a plain store. No release covers the other increments, but they are over.

use rustc_hash::FxHashMap;

use super::Who;
use super::shadow::Stamp;

struct Sighting {
    read: Stamp,
    writes: Vec<Stamp>,
}

/// The latest sighting of each place by each work-item of a group.
#[derive(Default)]
pub struct Sightings(FxHashMap<u64, FxHashMap<Who, Sighting>>);

impl Sightings {
    pub fn record(&mut self, place: u64, read: Stamp, writes: Vec<Stamp>) {
        if !writes.is_empty() {
            self.0.entry(place).or_default().insert(read.who, Sighting { read, writes });
        }
    }

    /// Adds to the latest sighting.
    pub fn extend(&mut self, place: u64, read: Stamp, writes: Vec<Stamp>) {
        match self.0.get_mut(&place).and_then(|all| all.get_mut(&read.who)) {
            Some(latest) => {
                latest.read = read;
                latest.writes.extend(writes);
            }
            None => self.record(place, read, writes),
        }
    }

    /// The reads that have seen this write.
    pub fn of(&self, place: u64, write: &Stamp) -> impl Iterator<Item = &Stamp> {
        let all = self.0.get(&place).into_iter().flat_map(|all| all.values());
        all.filter(|sighting| sighting.writes.contains(write)).map(|sighting| &sighting.read)
    }
}
