//! Remembers which bits of a group's local and private memory are unset although they have been
//! read or copied, and by which read that began. See `instrument::unset`.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{SiteId, Watch, Who};
use crate::FindingKind;
use crate::sites::COMPUTED;

/// An index into `Unset::reads` times two, perhaps with `COMPUTED`.
pub type Origin = u32;

/// A read that took in bytes which had never been written.
struct Read {
    by: (Who, SiteId),
    place: String,
}

#[derive(Default)]
pub struct Unset {
    /// The unset bits at each address that has any.
    bytes: FxHashMap<u64, (u8, Origin)>,
    reads: Vec<Read>,
    /// One origin serves all reads of an address at a site.
    origins: FxHashMap<(SiteId, u64), Origin>,
}

impl Unset {
    pub fn note_read(&mut self, by: (Who, SiteId), range: Range<u64>, place: impl Fn() -> String) {
        let origin = *self.origins.entry((by.1, range.start)).or_insert_with(|| {
            self.reads.push(Read { by, place: place() });
            (self.reads.len() as Origin - 1) * 2
        });
        self.bytes.extend(range.map(|address| (address, (u8::MAX, origin))));
    }

    /// The unset bytes of a range, each with its offset.
    fn within(&self, range: Range<u64>) -> impl Iterator<Item = (u64, (u8, Origin))> {
        let addresses = if self.bytes.is_empty() { 0..0 } else { range };
        (0..).zip(addresses).filter_map(|(offset, at)| Some((offset, *self.bytes.get(&at)?)))
    }

    pub fn clear(&mut self, range: Range<u64>) {
        if !self.bytes.is_empty() {
            range.for_each(|address| _ = self.bytes.remove(&address));
        }
    }

    /// The unset bits of at most four bytes, and the origin of the first.
    pub fn load(&self, range: Range<u64>) -> (u32, Origin) {
        self.within(range).fold((0, 0), |(all, first), (offset, (bits, origin))| {
            (all | u32::from(bits) << (8 * offset), if all == 0 { origin } else { first })
        })
    }

    pub fn store(&mut self, range: Range<u64>, bits: u32, origin: Origin) {
        self.clear(range.clone());
        let unset = range.zip(bits.to_le_bytes()).filter(|&(_, bits)| bits != 0);
        self.bytes.extend(unset.map(|(address, bits)| (address, (bits, origin))));
    }

    pub fn copy(&mut self, to: u64, from: Range<u64>) {
        let copied: Vec<_> = self.within(from).collect();
        self.bytes.extend(copied.into_iter().map(|(at, byte)| (to.wrapping_add(at), byte)));
    }

    /// Reports the unset bytes of a range. If it `is_copied`, only those that were computed count.
    pub fn report_within(&self, range: Range<u64>, is_copied: bool, watch: &Watch) {
        for (_, (_, origin)) in self.within(range) {
            self.report(origin, is_copied, watch);
        }
    }

    pub fn report(&self, origin: Origin, is_copied: bool, watch: &Watch) {
        let is_harmless = is_copied && origin & COMPUTED == 0;
        if let Some(read) = self.reads.get(origin as usize / 2).filter(|_| !is_harmless) {
            watch.report(FindingKind::UninitializedRead, read.by, None, || read.place.clone());
        }
    }
}
