//! The third stage: a work-item function to machine code for a group.

use heddle_ir::{Kernel, Module};
use heddle_llvm::{Cpu, EmitOptions, Listing};
use heddle_spmd::{Facts, GroupProgram, Target};
use serde::{Deserialize, Serialize};

use crate::cache::Key;
use crate::isolate::isolate;
use crate::{Failure, Settings, Tier};

/// A linear fit of tuning time to the size of quick code, for the benchmark's kernels on a Zen 3.
const TUNING_NS: u64 = 7_000_000;
const TUNING_NS_PER_BYTE: u64 = 4_000;

/// A group function, ready to be loaded.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Code {
    /// A relocatable object file.
    pub object: Vec<u8>,
    /// The name of its `abi::GroupFn`.
    pub symbol: String,
    /// The bytes of group memory that come before the dynamic local memory.
    pub memory_size: u64,
}

impl Code {
    /// For quick code, a guess at how long the tuned code takes to make.
    pub fn time_to_tune_ns(&self) -> u64 {
        TUNING_NS + TUNING_NS_PER_BYTE * self.object.len() as u64
    }
}

/// Makes code for one CPU. Nothing here is cached.
#[derive(Clone, Debug)]
pub struct Backend {
    pub cpu: Cpu,
    /// What the passes assume. Any target gives right results on any CPU.
    pub target: Target,
    pub settings: Settings,
}

impl Backend {
    /// For this machine, or for the CPU that `HEDDLE_CPU` names.
    pub fn host(settings: Settings) -> Result<Self, Failure> {
        Ok(Self::new(Cpu::detect()?, settings))
    }

    pub fn new(cpu: Cpu, settings: Settings) -> Self {
        let mut target = cpu.target();
        target.tune &= settings.optimize;
        if settings.debug && !settings.optimize {
            // A debugger should step through one work-item at a time.
            target = Target::SCALAR;
        }
        Backend { cpu, target, settings }
    }

    /// Chooses the tier, which is otherwise the tuned one.
    pub fn in_tier(mut self, tier: Tier) -> Self {
        if tier == Tier::Quick {
            (self.target.tune, self.settings.optimize) = (false, false);
        }
        self
    }

    pub fn compile(&self, module: &Module, kernel: &Kernel, facts: Facts) -> Result<Code, Failure> {
        isolate(|| {
            let group = heddle_spmd::compile(module, kernel, facts, self.target, None);
            self.emit(&group.map_err(Failure::new)?)
        })
    }

    /// Runs the passes alone, and shows `observer` the name and the result of each.
    pub fn lower(
        &self,
        module: &Module,
        kernel: &Kernel,
        facts: Facts,
        mut observer: impl FnMut(&str, &Module) + Send,
    ) -> Result<GroupProgram, Failure> {
        isolate(|| {
            heddle_spmd::compile(module, kernel, facts, self.target, Some(&mut observer))
                .map_err(Failure::new)
        })
    }

    pub fn emit(&self, group: &GroupProgram) -> Result<Code, Failure> {
        Ok(Code {
            object: isolate(|| Ok(heddle_llvm::emit(group, &self.cpu, self.emit_options())?))?,
            symbol: group.module.functions[group.entry].name.clone(),
            memory_size: group.memory_size,
        })
    }

    /// What `emit` would make, as LLVM IR or as assembly.
    pub fn listing(&self, group: &GroupProgram, listing: Listing) -> Result<String, Failure> {
        isolate(|| Ok(heddle_llvm::emit_text(group, &self.cpu, self.emit_options(), listing)?))
    }

    pub(crate) fn key(&self) -> Key {
        Key::of((self.cpu.key(), self.target))
    }

    fn emit_options(&self) -> EmitOptions {
        EmitOptions { optimize: self.settings.optimize, line_tables: self.settings.debug }
    }
}
