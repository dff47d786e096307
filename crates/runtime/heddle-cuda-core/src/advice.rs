//! The hints that a program has given about managed memory. They are kept only to be read back.

use std::ops::Range;

use crate::address::Address;

const PAGE: usize = 4096;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    ReadMostly,
    PreferredPlace,
    UsedByDevice,
    UsedByHost,
    LastPrefetch,
}

/// Later entries hide earlier ones.
#[derive(Default)]
pub struct Advice(Vec<(Topic, Range<Address>, Option<i32>)>);

fn pages(bytes: Range<Address>) -> Range<Address> {
    bytes.start / PAGE..bytes.end.div_ceil(PAGE)
}

impl Advice {
    pub fn set(&mut self, topic: Topic, bytes: Range<Address>, value: Option<i32>) {
        let new = pages(bytes);
        self.0.retain(|(own, old, _)| *own != topic || old.start < new.start || old.end > new.end);
        self.0.push((topic, new, value));
    }

    /// The value that all pages of the range have, if there is one.
    pub fn get(&self, topic: Topic, bytes: Range<Address>) -> Option<i32> {
        let range = pages(bytes);
        let entries = || self.0.iter().filter(|entry| entry.0 == topic);
        let at = |page| entries().rfind(|entry| entry.1.contains(&page)).and_then(|entry| entry.2);
        let edges = entries().flat_map(|entry| [entry.1.start, entry.1.end]);
        let first = at(range.start)?;
        edges
            .filter(|edge| range.contains(edge))
            .all(|edge| at(edge) == Some(first))
            .then_some(first)
    }
}
