//! How many groups a thread claims at once, in a launch whose groups may wait.

use crate::threads;

/// A chunk should take this long for each thread, so that claiming costs little beside it.
const CHUNK_NS_PER_THREAD: u64 = 2_000;
const MOST_CHUNK_GROUPS: u64 = 1024;
const CHUNKS_OF_PROBATION: u32 = 256;

pub(crate) struct ChunkSize {
    groups: u64,
    /// The chunks that must still end without a yield before it may grow.
    probation: u32,
}

impl ChunkSize {
    pub const SMALLEST: ChunkSize = ChunkSize { groups: 1, probation: 0 };

    pub fn groups(&self) -> u64 {
        self.groups
    }

    /// Whether a group has yielded so recently that chunks are still single groups.
    pub fn is_on_probation(&self) -> bool {
        self.probation > 0
    }

    /// A group that waits for the one before it, as in a single-pass scan, waits for that one's
    /// whole chunk. Only single groups then keep all threads at work.
    pub fn adapt(&mut self, took_ns: u64, has_yielded: bool) {
        let target_ns = CHUNK_NS_PER_THREAD * threads() as u64;
        if has_yielded {
            *self = ChunkSize { groups: 1, probation: CHUNKS_OF_PROBATION };
        } else if self.is_on_probation() {
            self.probation -= 1;
        } else if took_ns < target_ns {
            self.groups = MOST_CHUNK_GROUPS.min(self.groups * 2);
        } else if took_ns > 2 * target_ns {
            self.groups = self.groups.div_ceil(2);
        }
    }
}
