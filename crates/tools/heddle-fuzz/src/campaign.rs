//! Generates kernels, checks them in batches, and writes out those that fail.

use std::fmt;
use std::io::Write;
use std::ops::Range;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::ValueEnum;
use heddle_spmd::Target;

use crate::investigate::{Attempt, CPU_SECONDS_PER_KERNEL};
use crate::isolate::Child;
use crate::judge::{Judge, Verdict, compile, write_case};
use crate::run::MAX_GROUP_STEPS;
use crate::setup::target_named;
use crate::tree::KernelTree;
use crate::{Dialect, Engine, Feature, Setup, generate};

/// How many kernels share a child process and a run of clang.
const BATCH: u64 = 50;
const REPORT_EVERY: Duration = Duration::from_secs(30);

/// What a child writes once the source of its batch has compiled.
const COMPILED: &str = "compiled\n";

#[derive(Clone, Debug, clap::Args)]
pub struct Campaign {
    #[arg(long, default_value = "ir")]
    pub dialect: Dialect,
    /// Each kernel is run by one of these, in turn.
    #[arg(long, value_delimiter = ',', default_value = "optimized")]
    pub engines: Vec<Engine>,
    /// Each kernel is compiled for one of these.
    #[arg(long, value_delimiter = ',', value_parser = target_named, default_values_t = Target::ALL)]
    pub targets: Vec<Target>,
    /// Features that no kernel has.
    #[arg(long, value_delimiter = ',')]
    pub without: Vec<Feature>,
    /// Where failing kernels are written.
    #[arg(long, default_value = "target/fuzz")]
    pub findings: PathBuf,
    /// Stop after this many failures.
    #[arg(long, default_value_t = 5)]
    pub max_failures: u64,
    /// How many batches run at once. The default is one for each core.
    #[arg(long)]
    pub jobs: Option<std::num::NonZeroUsize>,
    /// How long one failing kernel may be shrunk.
    #[arg(long, default_value_t = 120)]
    pub shrink_seconds: u64,
    /// After how many blocks an interpreted group function is taken to hang.
    #[arg(long, default_value_t = MAX_GROUP_STEPS)]
    pub max_steps: u64,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub agreed: u64,
    /// Kernels that the interpreter refused, and that prove nothing.
    pub illegal: u64,
    pub failed: u64,
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Tally { agreed, illegal, failed } = self;
        write!(f, "{agreed} agreed, {failed} failed, {illegal} illegal and skipped")
    }
}

impl Campaign {
    /// Checks the kernels with these seeds, and prints each that does not agree.
    ///
    /// # Safety
    ///
    /// The process must have no other thread and no other child.
    pub unsafe fn run(&self, seeds: Range<u64>) -> Result<Tally> {
        let jobs = self.jobs.map_or_else(std::thread::available_parallelism, Ok)?.get();
        let batch_from = |start: u64| start..seeds.end.min(start.saturating_add(BATCH));
        let mut batches = seeds.clone().step_by(BATCH as usize).map(batch_from);
        let (mut unfinished, mut running) = (Vec::new(), Vec::new());
        let (mut tally, mut reported) = (Tally::default(), Instant::now());
        while tally.failed < self.max_failures {
            while running.len() < jobs
                && let Some(batch) = unfinished.pop().or_else(|| batches.next())
            {
                let check = |out: &mut dyn Write| self.check_batch(batch.clone(), out);
                // SAFETY: the caller's promise is passed on.
                let child = unsafe { Child::start(6 * CPU_SECONDS_PER_KERNEL, check) }?;
                running.push((batch, child));
            }
            if running.is_empty() {
                break;
            }
            let (batch, report) = Child::first_to_end(&mut running)?;
            // SAFETY: likewise.
            let rest = unsafe { self.read_report(batch, &report, &mut tally) }?;
            unfinished.extend(rest.into_iter().filter(|seeds| !seeds.is_empty()).rev());
            if reported.elapsed() > REPORT_EVERY {
                println!("so far {tally}");
                reported = Instant::now();
            }
        }
        running.into_iter().try_for_each(|(_, child)| child.cancel())?;
        Ok(tally)
    }

    pub fn kernel(&self, seed: u64) -> KernelTree {
        let mut features = Feature::value_variants().to_vec();
        features.retain(|feature| !self.without.contains(feature));
        generate(seed, self.dialect, &features)
    }

    fn setup(&self, seed: u64) -> Setup {
        let engine = self.engines[seed as usize % self.engines.len()];
        Setup::random(&mut fastrand::Rng::with_seed(!seed), engine, &self.targets)
    }

    /// Writes a line for each kernel, up to the first that fails.
    fn check_batch(&self, seeds: Range<u64>, out: &mut dyn Write) {
        let names: Vec<String> = seeds.clone().map(|seed| format!("k{seed}")).collect();
        let trees: Vec<KernelTree> = seeds.clone().map(|seed| self.kernel(seed)).collect();
        let kernels: Vec<_> = names.iter().map(String::as_str).zip(&trees).collect();
        let compiled = (self.dialect != Dialect::Ir).then(|| compile(self.dialect, &kernels));
        let module = match compiled.transpose() {
            Ok(module) => module,
            Err(error) => {
                _ = write!(out, "{}", Verdict::Failed(format!("{error:#}")).to_line());
                return;
            }
        };
        _ = write!(out, "{COMPILED}");
        for (seed, (name, tree)) in seeds.zip(kernels) {
            let (setup, max_group_steps) = (self.setup(seed), self.max_steps);
            let judge = Judge { setup, is_thorough: false, max_group_steps };
            let verdict = judge.verdict(tree, module.as_ref().map(|module| (module, name)));
            if write!(out, "{}", verdict.to_line()).is_err()
                || matches!(verdict, Verdict::Failed(_))
            {
                break;
            }
        }
    }

    /// Counts what a child found, and gives the seeds that are still to be checked.
    ///
    /// # Safety
    ///
    /// As for [`Campaign::run`].
    unsafe fn read_report(
        &self,
        mut seeds: Range<u64>,
        report: &str,
        tally: &mut Tally,
    ) -> Result<Vec<Range<u64>>> {
        let verdicts = report.strip_prefix(COMPILED);
        if verdicts.is_none() && seeds.end - seeds.start > 1 {
            // Any of the kernels may be to blame.
            let middle = seeds.start.midpoint(seeds.end);
            return Ok(vec![seeds.start..middle, middle..seeds.end]);
        }
        for line in verdicts.unwrap_or(report).lines() {
            let Some(seed) = seeds.next() else { break };
            match Verdict::from_line(line) {
                Verdict::Agreed => tally.agreed += 1,
                Verdict::Illegal(why) => skip(seed, &why, tally),
                Verdict::Failed(why) => {
                    // SAFETY: the caller's promise is passed on.
                    unsafe { self.investigate(seed, &why, tally) }?;
                    break;
                }
            }
        }
        Ok(vec![seeds])
    }

    /// Checks one kernel alone and thoroughly, and writes it out small unless it is illegal.
    ///
    /// # Safety
    ///
    /// As for [`Campaign::run`].
    unsafe fn investigate(&self, seed: u64, in_batch: &str, tally: &mut Tally) -> Result<()> {
        // SAFETY: the caller's promise is passed on.
        let mut attempt =
            unsafe { Attempt::new(self.kernel(seed), self.setup(seed), self.max_steps) }?;
        if matches!(attempt.verdict, Verdict::Failed(_)) && self.shrink_seconds > 0 {
            let deadline = Instant::now() + Duration::from_secs(self.shrink_seconds);
            // SAFETY: likewise.
            attempt = unsafe { attempt.minimize(self.max_steps, deadline) }?;
        }
        let Attempt { tree, setup, verdict } = attempt;
        match verdict {
            Verdict::Illegal(why) => {
                skip(seed, &why, tally);
                return Ok(());
            }
            Verdict::Agreed => println!("seed {seed}, but only in its batch: {in_batch}"),
            Verdict::Failed(why) => println!("seed {seed}: {why}"),
        }
        tally.failed += 1;
        std::fs::create_dir_all(&self.findings)?;
        let path = self.findings.join(format!("{seed}.{}", tree.dialect.extension()));
        std::fs::write(&path, write_case(&tree))?;
        println!("    heddle-fuzz replay {} {setup}", path.display());
        Ok(())
    }
}

fn skip(seed: u64, why: &str, tally: &mut Tally) {
    println!("seed {seed} is illegal: {why}");
    tally.illegal += 1;
}
