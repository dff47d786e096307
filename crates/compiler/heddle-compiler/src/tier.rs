//! The two tiers of code, and the account by which a kernel earns the better one.

use std::fmt;

use crate::Failure;
use crate::cache::{Cache, Key};

/// Both give the same results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tier {
    /// One vector at a time, with no faster copies and none of LLVM's optimizations.
    Quick,
    Tuned,
}

impl Tier {
    /// The tier that `HEDDLE_TIER` names, if any.
    pub fn pinned() -> Result<Option<Tier>, Failure> {
        match &*std::env::var_os("HEDDLE_TIER").unwrap_or_default().to_string_lossy() {
            "" | "auto" => Ok(None),
            "quick" => Ok(Some(Tier::Quick)),
            "tuned" => Ok(Some(Tier::Tuned)),
            other => Err(Failure::new(format!(
                "HEDDLE_TIER: unknown tier '{other}'; there are quick, tuned and auto"
            ))),
        }
    }
}

impl fmt::Display for Tier {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Tier::Quick => "quick",
            Tier::Tuned => "tuned",
        })
    }
}

/// The time that all processes have spent in one version's quick code. It is kept in the cache.
#[derive(Clone, Debug)]
pub struct Account {
    cache: Option<Cache>,
    key: Key,
}

impl Account {
    pub(crate) fn of(code: Key) -> Account {
        Account { cache: Cache::open(), key: Key::of(("account", code)) }
    }

    pub fn balance_ns(&self) -> u64 {
        self.cache.as_ref().and_then(|cache| cache.load(self.key)).unwrap_or(0)
    }

    /// Of two processes that add at once, one may go uncounted.
    pub fn add(&self, spent_ns: u64) {
        if let Some(cache) = &self.cache {
            cache.store(self.key, &self.balance_ns().saturating_add(spent_ns));
        }
    }
}
