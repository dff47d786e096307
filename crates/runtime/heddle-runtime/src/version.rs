//! The compiled versions of a kernel, one for each set of facts that its launches have had.
//!
//! A version starts on quick code unless it has earned better, and switches between two groups.

use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use heddle_compiler::{Facts, LoadedCode, Tier};
use heddle_ir::abi::GroupFn;

use crate::earning::Earning;

/// A launch on quick code has this much more group memory, in case the tuned code needs it.
const SPARE_BYTES: u64 = 64 << 10;

#[derive(Default)]
pub(crate) struct KernelVersions {
    pub loaded: Mutex<Vec<Arc<KernelVersion>>>,
    /// Held while one is compiled, so that no two threads compile the same.
    pub compiling: Mutex<()>,
}

pub(crate) struct KernelVersion {
    first: Loaded,
    first_tier: Tier,
    /// Set if the first code is quick, and may be replaced.
    earning: Option<Earning>,
    tuned: OnceLock<Loaded>,
    pub facts: Facts,
    /// The bits of an `f32`: what a work-item took in the latest launch, or zero.
    item_ns: AtomicU32,
    /// The run time of a generic version since it last earned the kernel a more exact one.
    pub spent_ns: AtomicU64,
}

pub(crate) struct Loaded {
    pub code: LoadedCode,
    /// The bytes of group memory that come before the dynamic local memory.
    pub memory_size: u64,
}

impl KernelVersion {
    pub fn new(first: Loaded, first_tier: Tier, earning: Option<Earning>, facts: Facts) -> Self {
        let (tuned, item_ns, spent_ns) = Default::default();
        KernelVersion { first, first_tier, earning, tuned, facts, item_ns, spent_ns }
    }

    /// What a launch that begins now should set aside before the dynamic local memory.
    pub fn memory_size(&self) -> u64 {
        match self.tuned.get() {
            Some(tuned) => tuned.memory_size,
            None => self.first.memory_size + self.earning.as_ref().map_or(0, |_| SPARE_BYTES),
        }
    }

    /// The best code that fits the `memory_size` which a launch set aside when it began.
    pub fn entry(&self, memory_size: u64) -> GroupFn {
        let tuned = self.tuned.get().filter(|tuned| tuned.memory_size <= memory_size);
        tuned.unwrap_or(&self.first).code.entry()
    }

    pub fn tier(&self) -> Tier {
        if self.tuned.get().is_some() { Tier::Tuned } else { self.first_tier }
    }

    pub fn switch_to(&self, tuned: Loaded) {
        _ = self.tuned.set(tuned);
    }

    pub fn earning(&self) -> Option<&Earning> {
        self.earning.as_ref().filter(|_| self.tuned.get().is_none())
    }

    /// The most urgent version is tuned first.
    pub fn urgency(&self) -> f64 {
        self.earning().map_or(0.0, Earning::share_repaid)
    }

    /// How long this many work-items would take at the pace of the latest launch.
    pub fn predict_ns(&self, items: f32) -> Option<u64> {
        let item_ns = f32::from_bits(self.item_ns.load(Relaxed));
        (item_ns > 0.0).then_some((item_ns * items) as u64)
    }

    pub fn record(&self, items: f32, spent_ns: u64) {
        self.item_ns.store((spent_ns as f32 / items).to_bits(), Relaxed);
        self.spent_ns.fetch_add(spent_ns, Relaxed);
        if let Some(earning) = self.earning() {
            earning.record(spent_ns);
        }
    }
}
