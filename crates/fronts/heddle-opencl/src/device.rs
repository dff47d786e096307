//! The CPU as a device, and its sub-devices.
//!
//! All devices share the one pool of workers. A sub-device limits how many of them work on each of
//! its commands.

use std::sync::LazyLock;

use heddle_runtime::{memory_size, now_ns, threads};
use opencl_sys::*;

use crate::boundary::{self, HandleType, Listing, Ref};
use crate::platform::Platform;
use crate::{Result, require};

/// The bytes of local memory that a group may use.
pub const LOCAL_MEMORY: u64 = 2 << 20;
/// The bytes to which buffers are aligned, and sub-buffers must be: those of a `long16`.
pub const BASE_ALIGN: usize = 128;
pub const GROUP_SIZE_MULTIPLE: usize = 16;

pub static ROOT: LazyLock<Ref<Device>> =
    LazyLock::new(|| Ref::new(Device { units: threads(), parent: None, partition: Vec::new() }));

pub struct Device {
    pub units: usize,
    pub parent: Option<Ref<Device>>,
    /// The properties that made it from its parent.
    pub partition: Vec<cl_device_partition_property>,
}

impl HandleType for Device {
    const INVALID: cl_int = CL_INVALID_DEVICE;
}

pub fn max_allocation() -> usize {
    (memory_size() / 2) as usize
}

pub fn of_type(types: cl_device_type) -> Result<Ref<Device>> {
    let ours = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU;
    let known = ours | CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
    let is_valid = types == CL_DEVICE_TYPE_ALL || types != 0 && types & !known == 0;
    require(is_valid, CL_INVALID_DEVICE_TYPE)?;
    require(types & ours != 0, CL_DEVICE_NOT_FOUND)?;
    Ok(ROOT.clone())
}

pub fn list(_: Option<Ref<Platform>>, types: cl_device_type, listing: Listing) -> Result {
    listing.check()?;
    let found = of_type(types);
    listing.give(found.iter().map(Ref::handle))?;
    found.map(drop)
}

/// # Safety
/// `properties` must be null or a list that ends in zero.
pub unsafe fn partition(parent: Ref<Device>, properties: *const isize, listing: Listing) -> Result {
    require(!properties.is_null() && parent.units > 1, CL_INVALID_VALUE)?;
    // SAFETY: the caller promises a zero, and nothing after it is read.
    let words = (0..).map(|index| unsafe { properties.add(index).read() });
    let mut partition: Vec<isize> = words.take_while(|&word| word != 0).collect();
    let sizes: Vec<usize> = match partition[..] {
        [CL_DEVICE_PARTITION_EQUALLY, size] if size > 0 => {
            require(size as usize <= parent.units, CL_INVALID_DEVICE_PARTITION_COUNT)?;
            require(size as usize != parent.units, CL_DEVICE_PARTITION_FAILED)?;
            vec![size as usize; parent.units / size as usize]
        }
        [CL_DEVICE_PARTITION_BY_COUNTS, ref counts @ ..] if !counts.is_empty() => {
            let sizes: Vec<usize> = counts.iter().map(|&count| count as usize).collect();
            let total = sizes.iter().fold(0, |total: usize, &size| total.saturating_add(size));
            require(total <= parent.units, CL_INVALID_DEVICE_PARTITION_COUNT)?;
            partition.push(CL_DEVICE_PARTITION_BY_COUNTS_LIST_END);
            sizes
        }
        _ => return Err(CL_INVALID_VALUE),
    };
    partition.push(0);
    listing.give(sizes.into_iter().map(|units| {
        let (parent, partition) = (Some(parent.clone()), partition.clone());
        Ref::new(Device { units, parent, partition }).hand_over()
    }))
}

pub fn retain(device: Ref<Device>) -> Result {
    if device.parent.is_some() { boundary::retain(device) } else { Ok(()) }
}

pub fn release(device: Ref<Device>) -> Result {
    if device.parent.is_some() { boundary::release(device) } else { Ok(()) }
}

pub fn host_timer(_: Ref<Device>, host: &mut u64) -> Result {
    *host = now_ns();
    Ok(())
}

pub fn both_timers(_: Ref<Device>, device: &mut u64, host: &mut u64) -> Result {
    *host = now_ns();
    *device = *host;
    Ok(())
}
