//! The allocations of global memory: those that are live, and those that were freed lately.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::lock;

/// Freed memory is held back up to this much, so that its addresses are not used again.
const QUARANTINE_BYTES: u64 = 256 << 20;

/// Frees the memory when it is dropped.
pub type Keeper = Box<dyn Send>;

struct Registry {
    /// How many live allocations have each start and end. Host memory may be lent twice. Zero
    /// stands for one that was freed.
    ranges: BTreeMap<(u64, u64), u32>,
    longest: u64,
    quarantine: VecDeque<(Range<u64>, Keeper)>,
    quarantined_bytes: u64,
}

static REGISTRY: Mutex<Registry> = Mutex::new(Registry {
    ranges: BTreeMap::new(),
    longest: 0,
    quarantine: VecDeque::new(),
    quarantined_bytes: 0,
});

/// Counts the times that memory has ceased to exist.
static GENERATION: AtomicU64 = AtomicU64::new(0);

pub fn add(range: Range<u64>) {
    let mut registry = lock(&REGISTRY);
    let overlaps =
        |(&key, &count): (&(u64, u64), &u32)| (count == 0 && key.1 > range.start).then_some(key);
    let reused: Vec<_> = registry.starting_near(&range).filter_map(overlaps).collect();
    for key in reused {
        registry.ranges.remove(&key);
    }
    registry.longest = registry.longest.max(range.end - range.start);
    *registry.ranges.entry((range.start, range.end)).or_default() += 1;
}

/// Notes the end of an allocation. Its memory is freed some time later, by dropping `keeper`.
pub fn free(range: Range<u64>, keeper: Keeper) {
    let mut registry = lock(&REGISTRY);
    if let Some(count) = registry.ranges.get_mut(&(range.start, range.end)) {
        *count = count.saturating_sub(1);
    }
    registry.quarantined_bytes += weight(&range);
    registry.quarantine.push_back((range, keeper));
    while registry.quarantined_bytes > QUARANTINE_BYTES && registry.quarantine.len() > 1 {
        let Some((oldest, _keeper)) = registry.quarantine.pop_front() else { break };
        registry.quarantined_bytes -= weight(&oldest);
        if registry.ranges.get(&(oldest.start, oldest.end)) == Some(&0) {
            registry.ranges.remove(&(oldest.start, oldest.end));
        }
    }
    GENERATION.fetch_add(1, Relaxed);
}

/// What an allocation counts for in the quarantine. The overhead bounds the number of small ones.
fn weight(range: &Range<u64>) -> u64 {
    range.end - range.start + 1024
}

impl Registry {
    /// The allocations that may touch a range, those that start last first.
    fn starting_near(&self, range: &Range<u64>) -> impl Iterator<Item = (&(u64, u64), &u32)> {
        self.ranges.range((range.start.saturating_sub(self.longest), 0)..(range.end, 0)).rev()
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Allocation {
    pub range: Range<u64>,
    pub is_live: bool,
}

pub(crate) fn generation() -> u64 {
    GENERATION.load(Relaxed)
}

/// The allocation that holds `address`. Of several, a live one that `suits` is preferred.
pub(crate) fn find(address: u64, suits: impl Fn(&Range<u64>) -> bool) -> Option<Allocation> {
    let registry = lock(&REGISTRY);
    let mut fallback = None;
    for (&(start, end), &count) in registry.starting_near(&(address..address.saturating_add(1))) {
        let allocation = Allocation { range: start..end, is_live: count > 0 };
        if address < end && allocation.is_live && suits(&allocation.range) {
            return Some(allocation);
        }
        fallback = fallback.or((address < end).then_some(allocation));
    }
    fallback
}
