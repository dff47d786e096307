//! A kernel, with its limits and its occupancy.

use std::ffi::{CStr, CString};
use std::sync::atomic::{AtomicI32, AtomicU64, Ordering::Relaxed};

use heddle_ir::{KernelParam, Space};
use heddle_runtime::{Kernel, resident_groups_per_thread};

use crate::device::{
    CAPABILITY, MAX_SHARED, MAX_THREADS, REGISTERS, RESERVED_SHARED, SHARED,
    THREADS_PER_MULTIPROCESSOR,
};
use crate::error::{Result, require};
use crate::handle::FunctionId;

/// What the names of the shared variables of the headers and of inline PTX contain.
const OWN_VARIABLES: [&str; 3] = ["__heddle", "__syncthreads_count", "_ZZN18cooperative_groups"];

pub struct Function {
    pub id: FunctionId,
    pub(crate) kernel: Kernel,
    name: CString,
    /// The bytes of the program's own shared variables.
    pub static_shared: u64,
    /// The dynamic shared memory that a launch may ask for.
    dynamic_limit: AtomicU64,
    carveout: AtomicI32,
}

impl Function {
    /// The registers that a thread is said to use: so few that they never limit the occupancy.
    pub const REGISTERS: u64 = REGISTERS / THREADS_PER_MULTIPROCESSOR;
    /// Ten times the compute capability that the machine code is for.
    pub const BINARY_VERSION: u32 = (10 * CAPABILITY.0 + CAPABILITY.1) as u32;

    pub(crate) fn new(kernel: Kernel) -> Function {
        let variables = kernel.program().compiled().variables();
        let shared = kernel.info().local_variables.iter().map(|&index| &variables[index]);
        let static_shared = shared
            .filter(|variable| !OWN_VARIABLES.iter().any(|part| variable.name.contains(part)))
            .map(|variable| variable.size)
            .sum();
        Function {
            id: FunctionId::fresh(),
            name: CString::new(kernel.info().name.as_str()).unwrap_or_default(),
            kernel,
            static_shared,
            dynamic_limit: SHARED.saturating_sub(static_shared).into(),
            carveout: (-1).into(),
        }
    }

    /// As the linker spells it.
    pub fn name(&self) -> &CStr {
        &self.name
    }

    pub fn params(&self) -> &[KernelParam] {
        &self.kernel.info().params
    }

    /// Whether it reads or writes any texture or surface.
    pub fn uses_images(&self) -> bool {
        !self.kernel.info().image_sources.is_empty()
    }

    /// The size of all arguments, each at the offset of its parameter.
    pub fn argument_bytes(&self) -> usize {
        self.params().last().map_or(0, |param| (param.offset + param.size) as usize)
    }

    /// Ten times the compute capability that the source was compiled for.
    pub fn ptx_version(&self) -> u32 {
        self.kernel.info().metadata.architecture.unwrap_or(Self::BINARY_VERSION)
    }

    /// The size of the largest block.
    pub fn max_threads(&self) -> u64 {
        self.kernel.info().metadata.max_group_size.map_or(MAX_THREADS, |most| most.min(MAX_THREADS))
    }

    /// The bytes of all constant variables of its module.
    pub fn constant_bytes(&self) -> u64 {
        let all = self.kernel.program().compiled().variables().iter();
        all.filter(|variable| variable.space == Space::Constant).map(|variable| variable.size).sum()
    }

    /// The bytes that each thread has for itself.
    pub fn private_bytes(&self) -> u64 {
        self.kernel.info().traits.private_bytes
    }

    pub fn dynamic_shared_limit(&self) -> u64 {
        self.dynamic_limit.load(Relaxed)
    }

    pub fn set_dynamic_shared_limit(&self, bytes: i32) -> Result {
        require(bytes >= 0 && self.static_shared + bytes as u64 <= MAX_SHARED)?;
        self.dynamic_limit.store(bytes as u64, Relaxed);
        Ok(())
    }

    /// The percentage of a GPU's cache that should be shared memory, or -1.
    pub fn carveout(&self) -> i32 {
        self.carveout.load(Relaxed)
    }

    pub fn set_carveout(&self, percent: i32) -> Result {
        require((-1..=100).contains(&percent)).map(|()| self.carveout.store(percent, Relaxed))
    }

    /// The blocks that are sure to be resident together on each multiprocessor.
    pub fn occupancy(&self, threads: u64, shared: u64) -> u64 {
        if threads > self.max_threads() || shared > self.dynamic_shared_limit() {
            return 0;
        }
        let bytes = self.static_shared + shared + RESERVED_SHARED;
        resident_groups_per_thread(threads).min((MAX_SHARED + RESERVED_SHARED) / bytes)
    }

    /// The most dynamic shared memory with which the occupancy is at least `blocks`.
    pub fn shared_for_occupancy(&self, threads: u64, blocks: u64) -> Result<u64> {
        require(blocks > 0 && threads > 0 && blocks <= self.occupancy(threads, 0))?;
        let each = (MAX_SHARED + RESERVED_SHARED) / blocks - RESERVED_SHARED - self.static_shared;
        Ok(each.min(self.dynamic_shared_limit()))
    }
}
