//! Makes a small case of a kernel that has failed.

use std::io;
use std::time::Instant;

use crate::judge::{Judge, Verdict};
use crate::shrink::shrink;
use crate::tree::KernelTree;
use crate::{Dialect, Engine, Setup, isolate};

pub const CPU_SECONDS_PER_KERNEL: u64 = 20;

/// Shrinking meets a hang hundreds of times, and so first gives each one only this many steps.
const HASTY_GROUP_STEPS: u64 = 20_000;

/// A kernel and a setup, and what came of them.
#[derive(Clone)]
pub struct Attempt {
    pub tree: KernelTree,
    pub setup: Setup,
    pub verdict: Verdict,
}

impl Attempt {
    /// Checks one kernel alone and thoroughly.
    ///
    /// # Safety
    ///
    /// As for [`isolate`].
    pub unsafe fn new(tree: KernelTree, setup: Setup, max_group_steps: u64) -> io::Result<Attempt> {
        let judge = Judge { setup, is_thorough: true, max_group_steps };
        let check = |out: &mut dyn io::Write| {
            _ = write!(out, "{}", judge.verdict(&tree, None).to_line());
        };
        // SAFETY: the caller's promise is passed on.
        let line = unsafe { isolate(CPU_SECONDS_PER_KERNEL, check) }?;
        Ok(Attempt { tree, setup, verdict: Verdict::from_line(&line) })
    }

    /// What a smaller kernel's failure must have in common with the first.
    fn kind_of_failure(&self) -> Option<&str> {
        let Verdict::Failed(why) = &self.verdict else { return None };
        why.split(':').next()
    }

    /// The plainest and smallest attempt that still fails, as far as time allows.
    ///
    /// # Safety
    ///
    /// As for [`isolate`].
    pub unsafe fn minimize(mut self, max_steps: u64, deadline: Instant) -> io::Result<Attempt> {
        // SAFETY: the caller's promise is passed on.
        let attempt = |tree, setup, steps| unsafe { Attempt::new(tree, setup, steps) };

        // The plainest form that still fails points at the guilty stage, and shrinks fastest.
        let plainer: [fn(&mut KernelTree, &mut Setup); 3] = [
            |_, setup| setup.engine = Engine::Interpreted,
            |tree, _| {
                (tree.dialect, tree.merges_joins) =
                    (Dialect::Ir, tree.merges_joins || tree.dialect != Dialect::Ir)
            },
            |_, setup| setup.tune = false,
        ];
        for simplify in plainer {
            let (mut tree, mut setup) = (self.tree.clone(), self.setup);
            simplify(&mut tree, &mut setup);
            let other = attempt(tree, setup, max_steps)?;
            if other.kind_of_failure().is_some() {
                self = other;
            }
        }

        // Haste may take a slow kernel for one that hangs, and then the work is done again.
        for steps in [HASTY_GROUP_STEPS, max_steps] {
            let small = shrink(self.tree.clone(), deadline, |tree| {
                let other = attempt(tree.clone(), self.setup, steps);
                other.is_ok_and(|other| other.kind_of_failure() == self.kind_of_failure())
            });
            let small = attempt(small, self.setup, max_steps)?;
            if small.kind_of_failure().is_some() {
                return Ok(small);
            }
        }
        Ok(self)
    }
}
