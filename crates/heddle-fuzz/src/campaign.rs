//! Generates kernels, checks them, and shrinks those that fail.

use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use crate::lower::lower;
use crate::program::Program;
use crate::shrink::shrink;
use crate::{Case, Dialect, Engine, Feature, Setup, Trial, compare, generate, isolate, source};

/// How many kernels share a child process, until one fails.
const BATCH: u64 = 50;
const CPU_SECONDS_PER_KERNEL: u64 = 10;

#[derive(Clone, Debug, clap::Args)]
pub struct Campaign {
    #[arg(long, default_value = "ir")]
    pub dialect: Dialect,
    /// Each kernel is run by one of these, in turn.
    #[arg(long, value_delimiter = ',', default_value = "optimized")]
    pub engines: Vec<Engine>,
    /// Features that no kernel has.
    #[arg(long, value_delimiter = ',')]
    pub without: Vec<Feature>,
    /// Where failing kernels are written.
    #[arg(long, default_value = "target/fuzz")]
    pub findings: PathBuf,
    /// Stop after this many failures.
    #[arg(long, default_value_t = 5)]
    pub max_failures: u64,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub agreed: u64,
    /// Kernels that the interpreter refused, and that prove nothing.
    pub illegal: u64,
    pub failed: u64,
}

/// What a child writes for a kernel that is no finding. For the others it writes a message.
const AGREED: char = '+';
const ILLEGAL: char = '?';

impl Campaign {
    /// Checks the kernels with these seeds, and prints each failure.
    ///
    /// # Safety
    ///
    /// As for [`isolate`].
    pub unsafe fn run(&self, mut seeds: Range<u64>, tally: &mut Tally) -> Result<()> {
        while !seeds.is_empty() && tally.failed < self.max_failures {
            let check_batch = |out: &mut dyn std::io::Write| {
                for seed in seeds.clone().take(BATCH as usize) {
                    let verdict = verdict(&self.program(seed), self.setup(seed), false);
                    if write!(out, "{verdict}").is_err() || is_finding(&verdict) {
                        break;
                    }
                }
            };
            // SAFETY: the caller's promise is passed on.
            let marks = unsafe { isolate(6 * CPU_SECONDS_PER_KERNEL, check_batch) }?;
            for mark in marks.chars() {
                let Some(seed) = seeds.next() else { break };
                match mark {
                    AGREED => tally.agreed += 1,
                    ILLEGAL => tally.illegal += 1,
                    _ => {
                        // SAFETY: likewise.
                        unsafe { self.investigate(seed, tally) }?;
                        break;
                    }
                }
            }
        }
        Ok(())
    }

    pub fn program(&self, seed: u64) -> Program {
        let mut features = Feature::value_variants().to_vec();
        features.retain(|feature| !self.without.contains(feature));
        generate(seed, self.dialect, &features)
    }

    fn setup(&self, seed: u64) -> Setup {
        let engine = self.engines[seed as usize % self.engines.len()];
        Setup::random(&mut fastrand::Rng::with_seed(!seed), engine)
    }

    /// Checks one kernel alone and thoroughly, and writes it out small if it fails.
    ///
    /// # Safety
    ///
    /// As for [`isolate`].
    unsafe fn investigate(&self, seed: u64, tally: &mut Tally) -> Result<()> {
        let judge = |program: &Program, setup| {
            // SAFETY: the caller's promise is passed on.
            unsafe {
                isolate(CPU_SECONDS_PER_KERNEL, |out| {
                    _ = write!(out, "{}", verdict(program, setup, true))
                })
            }
        };
        let (mut program, mut setup) = (self.program(seed), self.setup(seed));
        let mut finding = judge(&program, setup)?;
        if !is_finding(&finding) {
            *if finding.starts_with(AGREED) { &mut tally.agreed } else { &mut tally.illegal } += 1;
            return Ok(());
        }
        tally.failed += 1;

        // The plainest form that still fails points at the guilty stage, and shrinks fastest.
        let plainer: [fn(&mut Program, &mut Setup); 3] = [
            |program, _| program.dialect = Dialect::Ir,
            |_, setup| setup.engine = Engine::Interpreted,
            |_, setup| setup.tune = false,
        ];
        for simplify in plainer {
            let (mut other_program, mut other_setup) = (program.clone(), setup);
            simplify(&mut other_program, &mut other_setup);
            let other = judge(&other_program, other_setup)?;
            if is_finding(&other) {
                (program, setup, finding) = (other_program, other_setup, other);
            }
        }
        if !finding.starts_with("hang") {
            program = shrink(program, |candidate| match judge(candidate, setup) {
                Ok(other) if kind(&other) == kind(&finding) => {
                    finding = other;
                    true
                }
                _ => false,
            });
        }

        std::fs::create_dir_all(&self.findings)?;
        let path = self.findings.join(format!("{seed}.{}", program.dialect.extension()));
        std::fs::write(&path, write_case(&program)?)?;
        println!("{finding}\n    heddle-fuzz replay {} {setup}", path.display());
        Ok(())
    }
}

fn is_finding(verdict: &str) -> bool {
    !verdict.starts_with([AGREED, ILLEGAL])
}

/// What a smaller kernel's failure must have in common with the first.
fn kind(finding: &str) -> &str {
    finding.split(':').next().unwrap_or(finding)
}

fn case_of(program: &Program) -> Case {
    Case {
        grid: program.grid,
        arguments: program.arguments.clone(),
        output_words: program.output_words,
        is_scrambled: true,
        expected: None,
    }
}

/// What a kernel must give, if it is legal. This path has neither clang nor the passes in it.
fn answer(program: &Program, is_thorough: bool) -> Result<Vec<i32>> {
    let (case, module) = (case_of(program), lower(program));
    let trial = Trial::new(&case, &module).expect("the generator makes well-formed IR");
    let expected = trial
        .interpret(|interpreter| (interpreter.pedantic, interpreter.max_steps) = (true, 3000))?;
    if is_thorough {
        let contrary = trial.interpret(|interpreter| interpreter.contrary = true)?;
        ensure!(contrary == expected, "the kernel has more than one right result");
    }
    Ok(expected)
}

fn verdict(program: &Program, setup: Setup, is_thorough: bool) -> String {
    let Ok(expected) = answer(program, is_thorough) else { return ILLEGAL.into() };
    let check = || {
        let module = match program.dialect {
            Dialect::Ir => lower(program),
            dialect => dialect.compile(&source::write(program))?,
        };
        compare(&Trial::new(&case_of(program), &module)?.run(setup, None)?, &expected)
    };
    check().map_or_else(|error| format!("{error:#}"), |()| AGREED.into())
}

/// The kernel as a case file. Source carries its answer, since the importer is not to be trusted.
pub fn write_case(program: &Program) -> Result<String> {
    let (expected, kernel) = match (answer(program, true)?, program.dialect) {
        (_, Dialect::Ir) => (None, lower(program).to_string()),
        (expected, _) => (Some(expected), source::write(program)),
    };
    Ok(Case { expected, ..case_of(program) }.header(program.dialect) + &kernel)
}
