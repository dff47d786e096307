//! The device's attributes, one by one or as a `cudaDeviceProp`.

use std::collections::BTreeMap;
use std::ffi::c_char;
use std::sync::LazyLock;

use heddle_cuda_core::{Error, device, require};
use heddle_runtime::memory_size;

use super::status::finish;
use crate::boundary::{Out, entry_points, store_text, table, text};
use crate::process::{check_device, initialize};

const ATTRIBUTES: &str = include_str!("../../include/heddle/attributes.def");
const FIELDS: &str = include_str!("properties.def");

type Name = [u8; 256];

/// A `cudaDeviceProp`.
#[repr(C)]
pub struct Properties {
    name: Name,
    uuid: [u8; 16],
    windows_ids: [u32; 3],
    memory: u64,
    /// What `FIELDS` lists. A `size_t` among them is two of these, of which the second is zero.
    attributes: [i32; 184],
}

fn value(attribute: &str) -> i32 {
    device::attribute(attribute.trim_start_matches("cudaDevAttr")) as i32
}

fn padded_name() -> Name {
    std::array::from_fn(|index| device::NAME.as_bytes().get(index).copied().unwrap_or(0))
}

entry_points!(
    fn cudaDeviceGetAttribute(result: Out<i32>, attribute: i32, device: i32) -> Result {
        static VALUES: LazyLock<BTreeMap<i32, i32>> = LazyLock::new(|| {
            table(ATTRIBUTES).map(|(name, code, _)| (code, value(name))).collect()
        });
        check_device(device)?;
        result.put(*VALUES.get(&attribute).ok_or(Error::INVALID_VALUE)?)
    }

    fn cudaGetDeviceProperties_v2(properties: Out<Properties>, device: i32) -> Result {
        check_device(device)?;
        let mut attributes = [0; _];
        for (attribute, offset, _) in table(FIELDS) {
            let offset = offset as usize - std::mem::offset_of!(Properties, attributes);
            attributes[offset / size_of::<i32>()] = value(attribute);
        }
        let (name, memory) = (padded_name(), memory_size());
        properties.put(Properties {
            name,
            uuid: device::UUID,
            windows_ids: [0; 3],
            memory,
            attributes,
        })
    }

    /// The headers of release 0.1 fill their own `cudaDeviceProp` from this and from the attributes.
    fn __heddleDescribeDevice(name: Out<Name>, memory: Out<u64>, device: i32) -> Result {
        check_device(device)?;
        name.put(padded_name())?;
        memory.put(memory_size())
    }

    /// The attributes of the device's place on the bus are all zero.
    unsafe fn cudaDeviceGetPCIBusId(id: *mut c_char, size: i32, device: i32) -> Result {
        check_device(device)?;
        // SAFETY: the caller gives this much room.
        unsafe { store_text(id, size, "0000:00:00.0") }
    }

    unsafe fn cudaDeviceGetByPCIBusId(device: Out<i32>, id: *const c_char) -> Result {
        initialize()?;
        // SAFETY: the caller gives a C string.
        let id = unsafe { text(id) }?;
        let numbers = id.split([':', '.']).map(|part| u32::from_str_radix(part, 16).ok());
        let numbers: Vec<_> = numbers.collect::<Option<_>>().unwrap_or_default();
        require(matches!(numbers.len(), 3 | 4))?;
        Error::INVALID_DEVICE.unless(numbers.iter().all(|&number| number == 0))?;
        device.put(0)
    }
);
