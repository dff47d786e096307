//! One version of a kernel, as the cache knows it.

use heddle_spmd::Facts;

use crate::cache::{Cache, Key, cached};
use crate::isolate::isolate_beside_forks;
use crate::log::{self, Provenance};
use crate::{Account, Backend, Code, Failure, Program, Tier};

/// What it takes to make a kernel's code for some facts and this machine, in either tier.
pub struct Recipe<'p> {
    program: &'p Program,
    kernel: usize,
    facts: Facts,
    backend: Backend,
    key: Key,
}

impl<'p> Recipe<'p> {
    pub fn new(program: &'p Program, kernel: usize, facts: Facts) -> Result<Self, Failure> {
        let backend = Backend::host(program.unit().settings)?;
        let key = Key::of(("code", program.key, kernel, facts, backend.key()));
        Ok(Recipe { program, kernel, facts, backend, key })
    }

    /// The only tier to use, if there is no choice. A program that is not to be optimized has one.
    pub fn only_tier(&self) -> Result<Option<Tier>, Failure> {
        let pinned = Tier::pinned()?;
        Ok(if self.backend.settings.optimize { pinned } else { Some(Tier::Quick) })
    }

    pub fn account(&self) -> Account {
        Account::of(self.key)
    }

    /// The code, if the cache has it.
    pub fn find(&self, tier: Tier) -> Option<Code> {
        let code = Cache::open()?.load(Key::of((self.key, tier)))?;
        log::stage(|_| self.describe(tier), || Ok::<_, Failure>((code, Provenance::Cache))).ok()
    }

    /// The code, from the cache or made now. Once the program has its module, a fork need not wait
    /// for this call, and no lock is held that the child would miss.
    pub fn make(&self, tier: Tier) -> Result<Code, Failure> {
        let make = || {
            let (module, backend) = (self.program.module()?, self.backend.clone().in_tier(tier));
            isolate_beside_forks(|| {
                backend.compile(module, &module.kernels[self.kernel], self.facts)
            })
        };
        log::stage(|_| self.describe(tier), || cached(Key::of((self.key, tier)), make))
    }

    fn describe(&self, tier: Tier) -> String {
        format!("generate {}, {tier}", self.program.kernels()[self.kernel].name)
    }
}
