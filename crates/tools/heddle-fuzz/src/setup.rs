//! The ways in which one kernel can be compiled and run.

use std::fmt;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use heddle_ir::abi::Grid;
use heddle_llvm::Cpu;
use heddle_spmd::{Facts, Plan, Target, Traits};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::Args)]
pub struct Setup {
    /// What to plan for, such as scalar or avx2-amd.
    #[arg(long, value_parser = target_named, default_value_t = Setup::widest_target())]
    pub target: Target,
    /// Interleave gangs, make fast copies and choose widths by their cost.
    #[arg(long)]
    pub tune: bool,
    #[arg(long, default_value = "exact")]
    pub knowledge: Knowledge,
    #[arg(long, default_value = "interpreted")]
    pub engine: Engine,
    /// Make the target's plan into the host's own instructions, for a host that lacks the target's.
    #[arg(long)]
    pub on_host: bool,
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
    /// That, and the quick tier's code for the same target. They must agree.
    Tiers,
}

pub(crate) fn target_named(name: &str) -> Result<Target, String> {
    let found = Target::ALL.into_iter().find(|target| target.to_string() == name);
    found.ok_or_else(|| format!("choose from {}", Target::ALL.map(|it| it.to_string()).join(", ")))
}

/// Whether the host has the target's instructions.
pub fn is_on_host(target: Target) -> bool {
    target.lanes() == 1 || Cpu::named("native").is_ok_and(|host| host.level().covers(target.level))
}

/// How often a random setup has this target. Narrow vectors make a warp's code long to compile.
fn weight(target: Target) -> usize {
    match target.lanes() {
        1 => 1,
        2..=4 => 2,
        5..=8 => 4,
        _ => 5,
    }
}

impl Setup {
    /// What users get on such a machine, by instructions that the host has.
    pub fn new(target: Target, engine: Engine) -> Setup {
        let (tune, on_host) = (target.tune, !is_on_host(target));
        Setup { target, tune, knowledge: Knowledge::Exact, engine, on_host }
    }

    /// The first of the targets with the most lanes.
    pub fn widest_target() -> Target {
        let wider =
            |best: Target, next: Target| if next.lanes() > best.lanes() { next } else { best };
        Target::ALL.into_iter().fold(Target::SCALAR, wider)
    }

    /// Every setup that has this engine.
    pub fn all(engine: Engine) -> impl Iterator<Item = Setup> {
        Target::ALL.into_iter().flat_map(move |target| {
            let setup = Setup::new(target, engine);
            Knowledge::value_variants().iter().flat_map(move |&knowledge| {
                [false, true].map(|tune| Setup { tune, knowledge, ..setup })
            })
        })
    }

    /// Leans toward what users run.
    pub fn random(rng: &mut fastrand::Rng, engine: Engine, targets: &[Target]) -> Setup {
        use Knowledge::*;
        let turns =
            Vec::from_iter(targets.iter().flat_map(|&it| std::iter::repeat_n(it, weight(it))));
        let usual = Setup::new(turns[rng.usize(..turns.len())], engine);
        Setup {
            tune: usual.tune != (rng.u32(..5) == 0),
            knowledge: [Exact, Exact, Exact, Exact, Unbounded, Generic][rng.usize(..6)],
            ..usual
        }
    }

    /// The target as the passes get it, tuned or not as this setup says.
    pub fn adjusted_target(self) -> Target {
        Target { tune: self.tune, ..self.target }
    }

    /// What LLVM makes instructions for. It is an error if the host cannot run them.
    pub fn cpu(self) -> Result<Cpu> {
        if self.on_host {
            return Ok(Cpu::named("native")?);
        }
        ensure!(is_on_host(self.target), "this CPU lacks {}; use --on-host", self.target.level);
        Ok(Cpu::of_target(self.adjusted_target()))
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
        write!(f, "--target {}", self.target)?;
        f.write_str(if self.tune { " --tune" } else { "" })?;
        write!(f, " --knowledge {} --engine {}", name(self.knowledge), name(self.engine))?;
        f.write_str(if self.on_host { " --on-host" } else { "" })
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[derive(Parser)]
    struct Flags {
        #[command(flatten)]
        setup: Setup,
    }

    #[test]
    fn every_setup_is_read_back_as_it_is_printed() {
        for setup in Setup::all(Engine::Tiers) {
            let line = format!("replay {setup}");
            assert_eq!(Flags::try_parse_from(line.split(' ')).unwrap().setup, setup);
        }
    }
}
