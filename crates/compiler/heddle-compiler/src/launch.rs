//! What a runtime asks for each launch: how to cut it into calls, and with which version.

use heddle_ir::abi::Grid;
use heddle_spmd::Plan;

use crate::KernelInfo;

impl KernelInfo {
    /// A local size for a launch that names none.
    pub fn choose_local_size(&self, global_size: [u64; 3], must_divide: bool) -> [u64; 3] {
        heddle_spmd::choose_local_size(&self.traits, global_size, must_divide)
    }

    /// `small_objects` promises that the launch's local blocks, and all global objects that it can
    /// reach when it starts or that it allocates, are smaller than `abi::SMALL_OBJECT_BYTES`.
    /// `generic` asks for a version that also serves other local sizes.
    pub fn plan(&self, grid: &Grid, small_objects: bool, generic: bool) -> Plan {
        heddle_spmd::plan(&self.traits, grid, small_objects, generic)
    }
}
