//! The context's flags and limits. They tune a GPU, so most are only checked and kept.

use crate::error::{Error, Result, require};

const MAP_HOST: u32 = 8;

/// A `cudaLimit`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Stack,
    PrintfBuffer,
    Heap,
    SyncDepth,
    PendingLaunches,
    FetchGranularity,
    PersistingCache,
}

impl Limit {
    pub fn from_code(code: u32) -> Result<Limit> {
        use Limit::*;
        let all = [
            Stack,
            PrintfBuffer,
            Heap,
            SyncDepth,
            PendingLaunches,
            FetchGranularity,
            PersistingCache,
        ];
        all.get(code as usize).copied().ok_or(Error::UNSUPPORTED_LIMIT)
    }

    pub(crate) fn check(self, value: usize) -> Result {
        require(match self {
            Limit::Stack => value <= 512 << 10,
            Limit::SyncDepth => value <= 24,
            Limit::FetchGranularity => value <= 128,
            _ => true,
        })
    }
}

pub struct Settings {
    flags: u32,
    /// A `cudaFuncCache`.
    pub cache_preference: u32,
    /// By [`Limit`].
    pub(crate) limits: [usize; 7],
}

impl Default for Settings {
    fn default() -> Self {
        let limits = [1 << 10, 1 << 20, 8 << 20, 2, 2048, 64, 0];
        Settings { flags: MAP_HOST, cache_preference: 0, limits }
    }
}

impl Settings {
    pub fn flags(&self) -> u32 {
        self.flags
    }

    pub fn check_flags(flags: u32) -> Result {
        const SCHEDULES: u32 = 0x07;
        const KNOWN: u32 = 0x9f;
        require(flags & !KNOWN == 0 && (flags & SCHEDULES).count_ones() <= 1)
    }

    pub fn set_flags(&mut self, flags: u32) -> Result {
        Settings::check_flags(flags)?;
        self.flags = flags | MAP_HOST;
        Ok(())
    }

    pub fn limit(&self, limit: Limit) -> usize {
        self.limits[limit as usize]
    }
}
