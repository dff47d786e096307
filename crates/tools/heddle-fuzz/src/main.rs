//! The fuzzer's command line.

use std::num::NonZeroU16;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, Result};
use clap::Parser;
use heddle_fuzz::{
    Campaign, Case, Engine, ImageCampaign, Setup, Tally, Trial, compare, is_on_host, isolate,
    set_patience, write_case,
};
use heddle_ir::Module;
use heddle_spmd::Target;

/// Checks Heddle's compiler against its interpreter.
#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Multiplies the time after which a kernel counts as too slow or as hanging.
    #[arg(long, global = true, default_value = "1")]
    patience: NonZeroU16,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Generate kernels, run each in one random setup, and shrink those that fail.
    Run {
        /// The first kernel's seed.
        #[arg(long, default_value_t = 0)]
        seed: u64,
        #[arg(long, default_value_t = 1000)]
        count: u64,
        #[command(flatten)]
        campaign: Campaign,
    },
    /// Generate kernels that read and write images, and run each in one random setup.
    Images {
        /// The first kernel's seed.
        #[arg(long, default_value_t = 0)]
        seed: u64,
        #[arg(long, default_value_t = 1000)]
        count: u64,
        #[command(flatten)]
        campaign: ImageCampaign,
    },
    /// Print the kernel that a seed gives, as a case.
    Show {
        seed: u64,
        #[command(flatten)]
        campaign: Campaign,
    },
    /// Run a case in one setup, verifying the IR after each pass.
    Replay {
        case: PathBuf,
        #[command(flatten)]
        setup: Setup,
        /// Print the IR after each pass.
        #[arg(long)]
        print: bool,
    },
    /// Run cases in every setup of an engine, and list those that fail.
    Sweep {
        cases: Vec<PathBuf>,
        #[arg(long, default_value = "interpreted")]
        engine: Engine,
    },
}

fn main() -> Result<ExitCode> {
    // Kernels that are compiled once would only crowd the user's cache.
    // SAFETY: there is no other thread.
    unsafe { std::env::set_var("HEDDLE_CACHE_MIB", "0") };
    let Arguments { command, patience } = Arguments::parse();
    set_patience(patience);
    let failures = match command {
        Command::Run { seed, count, campaign } => {
            announce_lacking(&campaign.engines, &campaign.targets);
            // SAFETY: this process starts no thread; only its children compile.
            run(|| unsafe { campaign.run(seed..seed.saturating_add(count)) })?
        }
        Command::Images { seed, count, campaign } => {
            announce_lacking(&campaign.engines, &Target::ALL);
            // SAFETY: likewise.
            run(|| unsafe { campaign.run(seed..seed.saturating_add(count)) })?
        }
        Command::Show { seed, campaign } => {
            print!("{}", write_case(&campaign.kernel(seed)));
            0
        }
        Command::Replay { case, setup, print } => {
            replay(&case, setup, print)?;
            println!("passed");
            0
        }
        Command::Sweep { cases, engine } => sweep(&cases, engine)?,
    };
    Ok(if failures == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn announce_lacking(engines: &[Engine], targets: &[Target]) {
    if engines.iter().any(|&engine| engine != Engine::Interpreted) {
        for target in targets.iter().filter(|&&target| !is_on_host(target)) {
            println!("this CPU lacks {target}, whose plans will run on its own instructions");
        }
    }
}

fn run(campaign: impl FnOnce() -> Result<Tally>) -> Result<u64> {
    let started = Instant::now();
    let tally = campaign()?;
    println!("{tally}, in {} s", started.elapsed().as_secs());
    Ok(tally.failed)
}

fn replay(path: &Path, setup: Setup, print: bool) -> Result<()> {
    let (case, module) = Case::open(path)?;
    let mut observe = |pass: &str, module: &Module| {
        if print {
            println!("; after {pass}\n{module:#}");
        }
        let mut faults =
            module.functions.values().filter_map(|f| heddle_ir::verify_function(f).err());
        if let Some(fault) = faults.next() {
            eprintln!("after {pass}: {fault}");
        }
    };
    observe("import", &module);
    let trial = Trial::new(&case, &module)?;
    let interpreted = trial.interpret(|_| {}).context("as work-items")?;
    compare(&interpreted, case.expected.as_ref().unwrap_or(&interpreted))
        .context("as work-items")?;
    compare(&trial.run(setup, Some(&mut observe))?, &interpreted)
}

fn sweep(paths: &[PathBuf], engine: Engine) -> Result<u64> {
    let mut failures = 0;
    for path in paths {
        let mut findings = Vec::new();
        for setup in Setup::all(engine) {
            let check = |out: &mut dyn std::io::Write| {
                _ = replay(path, setup, false)
                    .map_err(|error| write!(out, "{:.2000}", format!("{error:#}")));
            };
            // SAFETY: this process starts no thread; only its children compile.
            let finding = unsafe { isolate(20, check) }?;
            if !finding.is_empty() {
                findings.push((finding, setup));
            }
        }
        if let Some((finding, setup)) = findings.first() {
            let (count, path) = (findings.len(), path.display());
            println!("{finding} ({count} setups)\n    heddle-fuzz replay {path} {setup}");
            failures += 1;
        }
    }
    println!("{} passed, {failures} failed", paths.len() as u64 - failures);
    Ok(failures)
}
