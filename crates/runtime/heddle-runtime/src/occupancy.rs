//! How many groups are *resident* at once: started, and not yet ended.

use crate::threads;

/// The most resident groups of a launch, unless there are more threads than this.
pub const MAX_RESIDENT_GROUPS: u64 = 256;
/// Like a GPU's multiprocessor, each thread promises to hold this many work-items and groups.
pub const RESIDENT_ITEMS_PER_THREAD: u64 = 2048;
const RESIDENT_GROUPS_PER_THREAD: u64 = 32;

/// How many groups of this many work-items are sure to be resident for each of [`threads`].
pub fn resident_groups_per_thread(items: u64) -> u64 {
    let by_items = RESIDENT_ITEMS_PER_THREAD / items.next_multiple_of(32);
    by_items.min(RESIDENT_GROUPS_PER_THREAD).min(MAX_RESIDENT_GROUPS / threads() as u64).max(1)
}
