//! Generates kernels that read and write images, with coordinates like those of real kernels.
//! They are small, so one that fails is written out as it is.

mod choices;
mod coordinates;
mod draft;
mod reads;
mod writes;

use std::io::Write;
use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Context, Result};
use heddle_ir::Module;
use heddle_spmd::Target;

use crate::investigate::CPU_SECONDS_PER_KERNEL;
use crate::isolate::brief;
use crate::{Case, Dialect, Engine, Setup, Tally, Trial, compare, isolate};

#[derive(Clone, Debug, clap::Args)]
pub struct ImageCampaign {
    /// Each kernel is run by one of these, in turn.
    #[arg(long, value_delimiter = ',', default_value = "interpreted")]
    pub engines: Vec<Engine>,
    /// Where failing kernels are written.
    #[arg(long, default_value = "target/fuzz")]
    pub findings: PathBuf,
    /// Stop after this many failures.
    #[arg(long, default_value_t = 5)]
    pub max_failures: u64,
}

fn generate(seed: u64) -> (Case, Module) {
    draft::generate(&mut fastrand::Rng::with_seed(seed), writes::body)
}

fn check(seed: u64, setup: Setup) -> Result<()> {
    let (case, module) = generate(seed);
    let trial = Trial::new(&case, &module)?;
    let expected = trial.interpret(|_| {}).context("as work-items")?;
    compare(&trial.run(setup, None)?, &expected)
}

impl ImageCampaign {
    /// Checks the kernels with these seeds, each in one random setup, and prints those that fail.
    ///
    /// # Safety
    ///
    /// As for [`isolate`].
    pub unsafe fn run(&self, seeds: Range<u64>) -> Result<Tally> {
        let mut tally = Tally::default();
        for seed in seeds {
            let engine = self.engines[seed as usize % self.engines.len()];
            let setup = Setup::random(&mut fastrand::Rng::with_seed(!seed), engine, &Target::ALL);
            let report = |out: &mut dyn Write| {
                _ = check(seed, setup).map_err(|why| write!(out, "{}", brief(&format!("{why:#}"))));
            };
            // SAFETY: the caller's promise is passed on.
            let finding = unsafe { isolate(CPU_SECONDS_PER_KERNEL, report) }?;
            if finding.is_empty() {
                tally.agreed += 1;
                continue;
            }
            let path = self.write_case(seed)?;
            println!("seed {seed}: {finding}\n    heddle-fuzz replay {} {setup}", path.display());
            tally.failed += 1;
            if tally.failed >= self.max_failures {
                break;
            }
        }
        Ok(tally)
    }

    fn write_case(&self, seed: u64) -> Result<PathBuf> {
        let (case, module) = generate(seed);
        let path = self.findings.join(format!("images-{seed}.ir"));
        std::fs::create_dir_all(&self.findings)?;
        std::fs::write(&path, format!("{}{module}", case.header(Dialect::Ir)))?;
        Ok(path)
    }
}
