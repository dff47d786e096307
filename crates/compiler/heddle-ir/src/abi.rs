//! The contract between a compiled group function and whoever runs it.

use std::ffi::c_void;

/// Runs one group.
///
/// `arguments` is laid out as the kernel's `KernelParam`s say, and aligned to `MEMORY_ALIGN`.
/// `memory` is aligned likewise and belongs to this call alone. It holds the group's own needs,
/// whose size the compiler reports, followed by the dynamic local memory. It need not be cleared.
/// The `MEMORY_MARGIN` bytes on either side of it belong to the call too.
pub type GroupFn = unsafe extern "C" fn(
    arguments: *const u8,
    launch: *const Launch,
    memory: *mut u8,
    group_x: u64,
    group_y: u64,
    group_z: u64,
);

/// The alignment of the arguments and the group memory, and the most that a variable may ask for.
pub const MEMORY_ALIGN: usize = 4096;

/// A vector that lies partly in the group memory may be read and written back whole.
pub const MEMORY_MARGIN: usize = 256;

/// The most work-items in a group.
pub const MAX_GROUP_SIZE: u64 = 4096;

/// An object smaller than this lets the compiler prove that 32-bit indices do not wrap.
pub const SMALL_OBJECT_BYTES: u64 = (1 << 31) - (1 << 24);

/// How many barriers `Op::NumberedBarrier` can name.
pub const NUMBERED_BARRIERS: u32 = 16;

/// The host function `fn(host_context)` that a group calls again and again while it may be waiting
/// for another group, another launch or the host. It returns, perhaps after others have run.
pub const HOST_YIELD: &str = "__heddle_host_yield";

/// The host function `fn(host_context)` that fails the launch because a work-item's calls, nested
/// too deeply, no longer fit `CALL_STACK_BYTES`.
pub const HOST_STACK_OVERFLOW: &str = "__heddle_host_stack_overflow";

/// The stack that each work-item has for recursive functions that may wait for another thread.
pub const CALL_STACK_BYTES: u64 = 64 << 10;

/// The work-items of a launch. Unused dimensions have size one and offset zero.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    pub dimensions: u64,
    pub global_size: [u64; 3],
    /// Need not divide the global size; the last group is then smaller.
    pub local_size: [u64; 3],
    pub global_offset: [u64; 3],
}

impl Grid {
    pub fn group_count(&self) -> [u64; 3] {
        std::array::from_fn(|d| self.global_size[d].div_ceil(self.local_size[d]))
    }
}

/// What all groups of a launch share.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Launch {
    pub grid: Grid,
    /// `grid.group_count()`, so that no group divides.
    pub group_count: [u64; 3],
    pub dynamic_local_size: u64,
    /// How much later the group is that this thread runs next, or zero. Only prefetches use it.
    pub next_group_distance: u64,
    /// The address of each of the module's globals, by index. Those of local ones are not read.
    pub globals: *const *mut u8,
    /// The value of `Query::HostContext`.
    pub host_context: *mut c_void,
}
