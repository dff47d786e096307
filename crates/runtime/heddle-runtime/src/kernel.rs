//! A kernel, its arguments and the description of a launch.

use heddle_compiler::KernelInfo;
use heddle_ir::ParamKind;
use heddle_ir::abi::{Grid, MAX_GROUP_SIZE};
use smallvec::{SmallVec, smallvec};

use crate::grid_barrier::GridBarrier;
use crate::groups::Groups;
use crate::host::LaunchState;
use crate::{Error, Fate, LoadedProgram, MAX_RESIDENT_GROUPS, Work};

/// The alignment of each argument in local memory: that of the largest vector.
const LOCAL_ALIGN: u64 = 128;

pub(crate) type ArgumentBytes = SmallVec<[u8; 96]>;

#[derive(Clone)]
pub struct Kernel {
    pub(crate) program: LoadedProgram,
    pub(crate) index: usize,
}

/// A value for each of a kernel's parameters. All start as zero.
#[derive(Clone)]
pub struct Arguments {
    kernel: Kernel,
    /// Laid out as the kernel expects, but with a size where it expects an offset in local memory.
    bytes: ArgumentBytes,
}

/// The work-items of a launch, and how to run them.
#[derive(Clone)]
pub struct Launch {
    pub dimensions: u64,
    /// In work-items. Unused dimensions have size one.
    pub global_size: [u64; 3],
    pub global_offset: [u64; 3],
    /// `None` leaves the choice to Heddle.
    pub local_size: Option<[u64; 3]>,
    /// Whether a size that Heddle chooses must divide the global size.
    pub must_divide: bool,
    /// Bytes of local memory besides the kernel's variables and arguments.
    pub dynamic_local_size: u64,
    /// Whether all groups are resident from the start, and have a barrier to meet at.
    pub cooperative: bool,
    /// Whether denormal floats and doubles are taken as zero, which spares the CPU its slow path.
    pub flush_denormals: bool,
    /// The launches with which this one fails. `None` leaves it to itself.
    pub fate: Option<Fate>,
}

impl Launch {
    /// A plain launch with this global size in one to three dimensions.
    pub fn over(sizes: &[u64]) -> Launch {
        Launch {
            dimensions: sizes.len() as u64,
            global_size: std::array::from_fn(|d| sizes.get(d).copied().unwrap_or(1)),
            global_offset: [0; 3],
            local_size: None,
            must_divide: true,
            dynamic_local_size: 0,
            cooperative: false,
            flush_denormals: false,
            fate: None,
        }
    }
}

impl Arguments {
    /// Sets a parameter to bytes of exactly its size.
    pub fn set(&mut self, index: usize, value: &[u8]) {
        let param = self.kernel.info().params[index];
        self.bytes[param.offset as usize..][..param.size as usize].copy_from_slice(value);
    }

    /// Sets a parameter that points to local memory to a block of this size.
    pub fn set_local(&mut self, index: usize, size: u64) {
        self.set(index, &size.to_ne_bytes());
    }

    /// The bytes of local memory that the arguments ask for, without padding.
    pub fn local_size(&self) -> u64 {
        self.local_blocks().fold(0, |total, (_, size)| total.saturating_add(size))
    }

    /// The place of each local parameter among the bytes, and the size of its block.
    fn local_blocks(&self) -> impl Iterator<Item = (usize, u64)> {
        let locals = self.kernel.info().params.iter().filter(|p| p.kind == ParamKind::Local);
        locals.filter_map(|param| {
            let place = param.offset as usize;
            Some((place, u64::from_ne_bytes(*self.bytes[place..].first_chunk()?)))
        })
    }

    /// The bytes as the kernel reads them, with the local blocks placed from `start` on, and the
    /// end of the last block.
    fn lay_out(&self, start: u64) -> Option<(ArgumentBytes, u64)> {
        let (mut bytes, mut end) = (ArgumentBytes::from_slice(&self.bytes), start);
        for (place, size) in self.local_blocks() {
            let offset = end.checked_next_multiple_of(LOCAL_ALIGN)?;
            bytes[place..][..size_of::<u64>()].copy_from_slice(&offset.to_ne_bytes());
            end = offset.checked_add(size)?;
        }
        Some((bytes, end))
    }
}

fn volume(sizes: [u64; 3]) -> Option<u64> {
    sizes[0].checked_mul(sizes[1])?.checked_mul(sizes[2])
}

impl Kernel {
    pub fn program(&self) -> &LoadedProgram {
        &self.program
    }

    pub fn info(&self) -> &KernelInfo {
        &self.program.compiled().kernels()[self.index]
    }

    pub fn arguments(&self) -> Arguments {
        let size = self.info().params.iter().map(|param| param.offset + param.size).max();
        Arguments { kernel: self.clone(), bytes: smallvec![0; size.unwrap_or(0) as usize] }
    }

    /// The work of a launch. The kernel is compiled for it here, if it has not been before.
    ///
    /// # Safety
    /// The arguments must be this kernel's. The kernel must be free of undefined behaviour with
    /// them, and the memory that it reaches must stay valid until the work has ended.
    pub unsafe fn launch(&self, launch: Launch, arguments: &Arguments) -> Result<Work, Error> {
        let Launch { dimensions, global_size, global_offset, must_divide, cooperative, .. } =
            launch;
        if volume(global_size).ok_or(Error::TooManyItems)? == 0 {
            return Ok(Work::none());
        }
        let choose = || self.info().choose_local_size(global_size, must_divide);
        let local_size = launch.local_size.unwrap_or_else(choose);
        if !volume(local_size).is_some_and(|items| (1..=MAX_GROUP_SIZE).contains(&items)) {
            return Err(Error::GroupSize);
        }
        let grid = Grid { dimensions, global_size, local_size, global_offset };
        if cooperative && volume(grid.group_count()) > Some(MAX_RESIDENT_GROUPS) {
            return Err(Error::TooManyCooperativeGroups);
        }
        let may_wait = cooperative || self.info().traits.may_wait;
        let watch = self.program.0.sites.clone().map(|sites| {
            let blocks = arguments.local_blocks().map(|(_, size)| size);
            let local_sizes = [launch.dynamic_local_size].into_iter().chain(blocks).collect();
            heddle_check::Watch::new(sites, self.index, grid, local_sizes, may_wait)
        });
        let (arguments, dynamic_local_size) =
            arguments.lay_out(launch.dynamic_local_size).ok_or(Error::OutOfMemory)?;
        let (plan, version) = self.prepare(&grid, &arguments, dynamic_local_size)?;
        self.await_tuning_if_repaid(&version);
        let barrier = cooperative.then(|| GridBarrier::new(plan.calls.iter().product()));
        let groups = Groups {
            kernel: self.clone(),
            first_tier: version.tier(),
            memory_size: version.memory_size(),
            version,
            grid,
            calls: plan.calls,
            arguments,
            dynamic_local_size,
            watch,
            flush_denormals: launch.flush_denormals,
            shared: LaunchState::new(launch.fate, barrier),
        };
        Ok(if may_wait { Work::waiting(groups) } else { Work::parallel(groups) })
    }
}
