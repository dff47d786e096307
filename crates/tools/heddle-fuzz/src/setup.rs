//! The ways in which one kernel can be compiled and run.

use std::fmt;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use heddle_ir::abi::Grid;
use heddle_llvm::Cpu;
use heddle_spmd::{Facts, Level, Plan, Target, Traits};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::Args)]
pub struct Setup {
    #[arg(long, default_value = "avx512")]
    pub machine: Machine,
    /// Counts only where the machine has several.
    #[arg(long, default_value = "intel")]
    pub vendor: Vendor,
    /// Interleave gangs, make fast copies and choose widths by their cost.
    #[arg(long)]
    pub tune: bool,
    #[arg(long, default_value = "exact")]
    pub knowledge: Knowledge,
    #[arg(long, default_value = "interpreted")]
    pub engine: Engine,
    /// Make the machine's plan into the host's own instructions, for a host that lacks the machine's.
    #[arg(long)]
    pub on_host: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Machine {
    /// Width 1.
    Scalar,
    Sse2,
    Avx2,
    Avx512,
    Neon,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Vendor {
    Intel,
    Amd,
}

/// What the passes are told of the launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Knowledge {
    /// All that the runtime would tell them.
    Exact,
    /// The size of a group, but no limit on ids or objects.
    Unbounded,
    /// What holds for any local size.
    Generic,
}

/// What runs the group function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Engine {
    /// The interpreter, which checks every access and needs no LLVM.
    Interpreted,
    /// Machine code, made with as little effort as in the quick tier.
    Unoptimized,
    /// Machine code, made as in the tuned tier.
    Optimized,
    /// That, and the quick tier's code for the same machine. They must agree.
    Tiers,
}

impl Machine {
    fn level(self) -> Level {
        match self {
            Machine::Scalar | Machine::Sse2 => Level::Sse2,
            Machine::Avx2 => Level::Avx2,
            Machine::Avx512 => Level::Avx512,
            Machine::Neon => Level::Neon,
        }
    }

    /// Whether the host has its instructions.
    pub fn is_on_host(self) -> bool {
        self == Machine::Scalar
            || Cpu::named("native").is_ok_and(|host| host.level().covers(self.level()))
    }
}

impl Setup {
    /// What users get on such a machine, by instructions that the host has.
    pub fn new(machine: Machine, vendor: Vendor, engine: Engine) -> Setup {
        let (tune, on_host) = (machine != Machine::Scalar, !machine.is_on_host());
        Setup { machine, vendor, tune, knowledge: Knowledge::Exact, engine, on_host }
    }

    /// One setup for each target that users get.
    pub fn for_each_target(engine: Engine) -> Vec<Setup> {
        let mut setups = vec![Setup::new(Machine::Scalar, Vendor::Intel, engine)];
        for machine in [Machine::Sse2, Machine::Avx2, Machine::Avx512] {
            setups.extend(
                [Vendor::Intel, Vendor::Amd].map(|vendor| Setup::new(machine, vendor, engine)),
            );
        }
        setups.push(Setup::new(Machine::Neon, Vendor::Intel, engine));
        setups
    }

    /// Every setup that has this engine.
    pub fn all(engine: Engine) -> impl Iterator<Item = Setup> {
        Setup::for_each_target(engine).into_iter().flat_map(|setup| {
            Knowledge::value_variants().iter().flat_map(move |&knowledge| {
                [false, true].map(|tune| Setup { tune, knowledge, ..setup })
            })
        })
    }

    /// Leans toward what users run.
    pub fn random(rng: &mut fastrand::Rng, engine: Engine) -> Setup {
        use Knowledge::*;
        let setups = Setup::for_each_target(engine);
        // In the order of `for_each_target`. Narrow vectors make a warp's code long to compile.
        let turns = setups.iter().zip([1, 2, 2, 4, 4, 5, 5, 2]);
        let turns: Vec<Setup> = turns.flat_map(|(&setup, turns)| vec![setup; turns]).collect();
        let usual = turns[rng.usize(..turns.len())];
        Setup {
            tune: usual.tune != (rng.u32(..5) == 0),
            knowledge: [Exact, Exact, Exact, Exact, Unbounded, Generic][rng.usize(..6)],
            ..usual
        }
    }

    pub fn target(self) -> Target {
        let target = match (self.machine, self.vendor) {
            (Machine::Scalar, _) => Target::SCALAR,
            (Machine::Neon, _) => Target::NEON,
            (machine, Vendor::Intel) => Target::new(machine.level(), heddle_spmd::Vendor::Intel),
            (machine, Vendor::Amd) => Target::new(machine.level(), heddle_spmd::Vendor::Amd),
        };
        Target { tune: self.tune, ..target }
    }

    /// What LLVM makes instructions for. It is an error if the host cannot run them.
    pub fn cpu(self) -> Result<Cpu> {
        if self.on_host {
            return Ok(Cpu::named("native")?);
        }
        ensure!(self.machine.is_on_host(), "this CPU lacks {}; use --on-host", name(self.machine));
        Ok(Cpu::of_target(self.target()))
    }

    pub fn plan(self, traits: &Traits, grid: &Grid) -> Plan {
        let plan = heddle_spmd::plan(traits, grid, true, self.knowledge == Knowledge::Generic);
        let unbounded =
            Facts { small_ids: false, small_objects: false, no_offset: false, ..plan.facts };
        if self.knowledge == Knowledge::Unbounded {
            Plan { facts: unbounded, ..plan }
        } else {
            plan
        }
    }
}

pub fn name(choice: impl ValueEnum) -> String {
    choice.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

/// As arguments of `heddle-fuzz replay`.
impl fmt::Display for Setup {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "--machine {} --vendor {}", name(self.machine), name(self.vendor))?;
        f.write_str(if self.tune { " --tune" } else { "" })?;
        write!(f, " --knowledge {} --engine {}", name(self.knowledge), name(self.engine))?;
        f.write_str(if self.on_host { " --on-host" } else { "" })
    }
}
