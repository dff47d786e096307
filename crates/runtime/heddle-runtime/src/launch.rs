//! The description of a launch, and the work that it becomes.

use heddle_ir::abi::{Grid, MAX_GROUP_SIZE};

use crate::grid_barrier::GridBarrier;
use crate::groups::Groups;
use crate::host::LaunchState;
use crate::{Arguments, Error, Fate, Kernel, MAX_RESIDENT_GROUPS, Work};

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

fn volume(sizes: [u64; 3]) -> Option<u64> {
    sizes[0].checked_mul(sizes[1])?.checked_mul(sizes[2])
}

impl Kernel {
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
