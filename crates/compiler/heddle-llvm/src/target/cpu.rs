//! The CPU that code is made for.

use std::sync::LazyLock;

use heddle_spmd::{Level, Target, Vendor};

use super::instructions::Instructions;
use super::{aarch64, x86_64};
use crate::Error;
use crate::raw::{self, Architecture, Machine};

/// In the order of `Level`, in which each architecture's levels ascend.
static LEVELS: [Instructions; Level::ALL.len()] =
    [x86_64::SSE2, x86_64::AVX2, x86_64::AVX512, aarch64::NEON];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cpu {
    name: String,
    /// What the passes plan for, which may be wider than the instructions are.
    target: Target,
    /// Those that may be used.
    pub(crate) instructions: &'static Instructions,
    /// LLVM's names of the CPU whose instructions may be used, and of the one to tune for.
    pub(crate) model: &'static str,
    pub(crate) tuning: String,
    /// Added to the model's, or taken from them.
    features: String,
}

fn host() -> &'static Cpu {
    static HOST: LazyLock<Cpu> = LazyLock::new(examine_host);
    // A child would wait for ever if the fork came while this is being made.
    let _busy = crate::fork::postpone();
    &HOST
}

fn examine_host() -> Cpu {
    let (name, features) = (raw::host_name(), raw::host_features());
    let has = |wanted| features.split(',').any(|found| found.strip_prefix('+') == Some(wanted));
    let reached = host_levels().take_while(|level| level.required.split(' ').all(has)).last();
    let level = reached.unwrap_or(baseline());
    let is_usable = |feature: &&str| (level.may_use)(feature.trim_start_matches(['+', '-']));
    let features = Vec::from_iter(features.split(',').filter(is_usable)).join(",");
    // A virtual machine may hide what its model has, so the features alone grant instructions.
    Cpu { model: baseline().generic, features, ..Cpu::tuned(&name, level, &name) }
}

fn host_levels() -> impl Iterator<Item = &'static Instructions> {
    LEVELS.iter().filter(|level| level.architecture == Architecture::HOST)
}

/// The level that every host of this architecture has.
fn baseline() -> &'static Instructions {
    host_levels().next().unwrap_or(&LEVELS[0])
}

impl Cpu {
    /// What to run code as: the CPU that `HEDDLE_CPU` names or else the host's, planned for the
    /// target that `HEDDLE_TARGET` names, if any.
    pub fn detect() -> Result<Cpu, Error> {
        Cpu::from_environment(Cpu::named)
    }

    /// Like `detect`, for code that will not run here.
    pub fn detect_for_listing() -> Result<Cpu, Error> {
        Cpu::from_environment(Cpu::named_for_listing)
    }

    fn from_environment(named: fn(&str) -> Result<Cpu, Error>) -> Result<Cpu, Error> {
        let cpu = match variable("HEDDLE_CPU") {
            Some(name) => named(&name).map_err(|why| Error::Cpu(format!("HEDDLE_CPU: {why}")))?,
            None => host().clone(),
        };
        let Some(name) = variable("HEDDLE_TARGET") else { return Ok(cpu) };
        let target = target_named(&name).ok_or_else(|| {
            let names = Target::ALL.map(|target| target.to_string()).join(", ");
            Error::Cpu(format!("HEDDLE_TARGET: unknown target '{name}'; there are {names}"))
        })?;
        Ok(cpu.running(target))
    }

    /// Like `named_for_listing`, but the host must be able to run the code.
    pub fn named(name: &str) -> Result<Cpu, Error> {
        let cpu = Cpu::named_for_listing(name)?;
        if !host().level().covers(cpu.level()) {
            let (needed, host) = (cpu.level(), &host().name);
            return Err(Error::Cpu(format!(
                "'{name}' needs {needed}, which this {host} CPU lacks"
            )));
        }
        Ok(cpu)
    }

    /// The name is one of these:
    ///
    /// - a target such as `avx2-amd`, which means the same on every host;
    /// - `native`, or the host's own model;
    /// - a level such as `avx2` or `neon`, tuned for the host if that has its architecture;
    /// - LLVM's name of another model, for the best level that it has, tuned for it.
    pub fn named_for_listing(name: &str) -> Result<Cpu, Error> {
        if let Some(target) = target_named(name) {
            return Ok(Cpu::of_target(target));
        }
        if name == "native" || name == host().name {
            return Ok(host().clone());
        }
        for level in &LEVELS {
            if name == level.level.to_string() {
                let is_like_host = level.architecture == Architecture::HOST;
                let tuning = if is_like_host { &host().tuning } else { level.typical[0].1 };
                return Ok(Cpu::tuned(name, level, tuning));
            }
            if level.models.split_whitespace().any(|model| model == name) {
                return Ok(Cpu::tuned(name, level, name));
            }
        }
        Err(Error::Cpu(format!(
            "unknown CPU '{name}'; use sse2, avx2 or avx512, alone or followed by -intel or -amd; \
             neon; or a model such as haswell, znver4 or neoverse-v1"
        )))
    }

    /// A typical CPU of this target, whatever the host is. Width 1 has no instructions of its own,
    /// and gets those that every host like this one has.
    pub fn of_target(target: Target) -> Cpu {
        let level = if target.lanes() == 1 { baseline() } else { &LEVELS[target.level as usize] };
        let of_vendor = level.typical.iter().find(|(vendor, _)| *vendor == target.vendor);
        let (_, tuning) = of_vendor.unwrap_or(&level.typical[0]);
        Cpu { target, ..Cpu::tuned(&target.to_string(), level, tuning) }
    }

    /// The least CPU of the host's architecture.
    pub fn least() -> Cpu {
        Cpu::of_target(Target::new(baseline().level, baseline().typical[0].0))
    }

    /// How this CPU runs a target's plan: with the target's instructions if it has them, and
    /// otherwise with its own.
    pub fn running(self, target: Target) -> Cpu {
        let typical = Cpu::of_target(target);
        if self.level().covers(typical.level()) {
            return typical;
        }
        Cpu { name: format!("{} (planned for {target})", self.name), target, ..self }
    }

    /// Just the instructions of a level, tuned for a model.
    fn tuned(name: &str, instructions: &'static Instructions, tuning: &str) -> Cpu {
        let vendor = if x86_64::is_amds(tuning) { Vendor::Amd } else { instructions.typical[0].0 };
        Cpu {
            name: name.into(),
            target: Target::new(instructions.level, vendor),
            instructions,
            model: instructions.generic,
            tuning: tuning.into(),
            features: String::new(),
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Differs between two CPUs whose code for the same plan may differ.
    pub fn key(&self) -> String {
        format!("{} {} {} {}", raw::llvm_version(), self.model, self.tuning, self.features)
    }

    pub fn target(&self) -> Target {
        self.target
    }

    pub fn level(&self) -> Level {
        self.instructions.level
    }

    /// Of a function. The later ones overrule the earlier.
    pub(crate) fn features(&self) -> String {
        format!("{},{}", self.instructions.assumed, self.features).trim_end_matches(',').into()
    }

    pub(crate) fn machine(&self, optimize: bool) -> Result<Machine, Error> {
        Machine::new(self.instructions.architecture, self.model, &self.features, optimize)
            .map_err(Error::Cpu)
    }
}

pub(crate) fn baseline_machine() -> Result<Machine, Error> {
    Cpu::least().machine(false)
}

fn target_named(name: &str) -> Option<Target> {
    Target::ALL.into_iter().find(|target| target.to_string() == name)
}

/// An empty variable counts as unset.
fn variable(name: &str) -> Option<String> {
    let value = std::env::var_os(name).filter(|value| !value.is_empty())?;
    Some(value.to_string_lossy().into_owned())
}
