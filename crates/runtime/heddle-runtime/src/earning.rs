//! How a version's quick code earns tuned code: by the time that it has run, in all processes.

use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

use heddle_compiler::Account;

use crate::process;

/// Tuning starts once quick code has run for this fraction of the time that tuning takes. It is
/// less than all of it because tuning holds up no launch, and often has an idle core.
const EARLY_START: u64 = 8;
/// Less time than this is not worth a write to the account.
const LEAST_DEPOSIT_NS: u64 = 100_000;

pub(crate) struct Earning {
    account: Account,
    /// About how long tuning takes.
    pub price_ns: u64,
    /// What other processes had spent before this one.
    earlier_ns: u64,
    spent_ns: AtomicU64,
    /// The part of `spent_ns` that the account has.
    deposited_ns: AtomicU64,
    /// The process's generation when tuning was last asked for. A forked child must ask again.
    asked_in: AtomicU32,
}

impl Earning {
    pub fn new(account: Account, price_ns: u64) -> Earning {
        let (earlier_ns, (spent_ns, deposited_ns, asked_in)) =
            (account.balance_ns(), Default::default());
        Earning { account, price_ns, earlier_ns, spent_ns, deposited_ns, asked_in }
    }

    fn total_ns(&self) -> u64 {
        self.earlier_ns.saturating_add(self.spent_ns.load(Relaxed))
    }

    /// The run time so far, as a share of the time that tuning takes.
    pub fn share_repaid(&self) -> f64 {
        self.total_ns() as f64 / self.price_ns as f64
    }

    /// The run time after which to ask for tuning, unless that has been done.
    pub fn ns_until_due(&self) -> Option<u64> {
        let is_open = self.asked_in.load(Relaxed) != process::generation();
        is_open.then(|| (self.price_ns / EARLY_START).saturating_sub(self.total_ns()))
    }

    /// Says whether the caller is the first in this process to want tuning, and so must ask for it.
    pub fn claim(&self) -> bool {
        self.asked_in.swap(process::generation(), Relaxed) != process::generation()
    }

    /// Deposits grow with the time spent, so they are few, and an exit loses at most a fifth.
    pub fn record(&self, ns: u64) {
        let spent = self.spent_ns.fetch_add(ns, Relaxed) + ns;
        let deposited = self.deposited_ns.load(Relaxed);
        let owed = spent.saturating_sub(deposited);
        if owed >= LEAST_DEPOSIT_NS.max(deposited / 4)
            && self.earlier_ns.saturating_add(deposited) < self.price_ns
            && self.deposited_ns.compare_exchange(deposited, spent, Relaxed, Relaxed).is_ok()
        {
            self.account.add(owed);
        }
    }
}
