//! Hints about managed memory. It has only one place to be, so they are only checked and kept.

use std::ffi::c_void;
use std::sync::Arc;

use heddle_cuda_core::{Address, Allocation, Error, Residence, Result, StreamId, Topic, require};
use heddle_runtime::lock;

use super::memory::{ATTACH_GLOBAL, ATTACH_HOST, CPU_DEVICE, MemoryLocation, NO_DEVICE};
use super::status::finish;
use crate::boundary::{entry_points, list, store};
use crate::process::context;
use crate::stream::Stream;

const ATTACH_SINGLE: u32 = 4;

/// The allocation of a range of managed memory.
fn managed(start: Address, size: usize) -> Result<Arc<Allocation>> {
    let found = context()?.allocations.find(start).ok_or(Error::INVALID_VALUE)?;
    require(found.kind.residence() == Residence::Managed && size <= found.end() - start)?;
    Ok(found)
}

fn processor(device: i32) -> Result<i32> {
    Error::INVALID_DEVICE.unless(matches!(device, CPU_DEVICE | 0)).map(|()| device)
}

entry_points!(
    fn cudaMemAdvise(pointer: Address, size: usize, advice: u32, device: i32) -> Result {
        let found = managed(pointer, size)?;
        require((1..=6).contains(&advice) && size != 0)?;
        // Each piece of advice is followed by the one that takes it back.
        let is_set = advice % 2 == 1;
        let (topic, value) = match advice {
            1 | 2 => (Topic::ReadMostly, 1),
            3 => (Topic::PreferredPlace, processor(device)?),
            4 => (Topic::PreferredPlace, NO_DEVICE),
            _ if processor(device)? == CPU_DEVICE => (Topic::UsedByHost, CPU_DEVICE),
            _ => (Topic::UsedByDevice, device),
        };
        lock(&found.advice).set(topic, pointer..pointer + size, is_set.then_some(value));
        Ok(())
    }

    fn cudaMemAdvise_v2(pointer: Address, size: usize, advice: u32, to: MemoryLocation) -> Result {
        cudaMemAdvise(pointer, size, advice, to.device())
    }

    fn cudaMemPrefetchAsync(pointer: Address, size: usize, device: i32, stream: Stream) -> Result {
        context()?.stream_options(stream.id())?;
        let (found, device) = (managed(pointer, size)?, processor(device)?);
        lock(&found.advice).set(Topic::LastPrefetch, pointer..pointer + size, Some(device));
        Ok(())
    }

    fn cudaMemPrefetchAsync_v2(
        pointer: Address,
        size: usize,
        to: MemoryLocation,
        flags: u32,
        stream: Stream,
    ) -> Result {
        require(flags == 0)?;
        cudaMemPrefetchAsync(pointer, size, to.device(), stream)
    }

    unsafe fn cudaMemRangeGetAttribute(
        values: *mut c_void,
        room: usize,
        attribute: u32,
        pointer: Address,
        size: usize,
    ) -> Result {
        const USERS: u32 = 3;
        let found = managed(pointer, size)?;
        require(
            size != 0 && (room == 4 || attribute == USERS && room > 0 && room.is_multiple_of(4)),
        )?;
        let get = |topic| lock(&found.advice).get(topic, pointer..pointer + size);
        let place_type = |topic| get(topic).map_or(0, |at| if at == CPU_DEVICE { 2 } else { 1 });
        let answers = match attribute {
            1 => vec![get(Topic::ReadMostly).unwrap_or(0)],
            2 | 6 => Vec::from_iter(get(Topic::PreferredPlace)),
            USERS => get(Topic::UsedByDevice).into_iter().chain(get(Topic::UsedByHost)).collect(),
            4 | 8 => Vec::from_iter(get(Topic::LastPrefetch)),
            5 => vec![place_type(Topic::PreferredPlace)],
            7 => vec![place_type(Topic::LastPrefetch)],
            _ => return Err(Error::INVALID_VALUE),
        };
        (0..room / 4).try_for_each(|index| {
            let answer = answers.get(index).copied().unwrap_or(NO_DEVICE);
            // SAFETY: the caller gives this much room.
            unsafe { store(values.wrapping_byte_add(4 * index), answer) }
        })
    }

    unsafe fn cudaMemRangeGetAttributes(
        values: *const *mut c_void,
        rooms: *const usize,
        attributes: *const u32,
        count: usize,
        pointer: Address,
        size: usize,
    ) -> Result {
        // SAFETY: the caller gives this many of each, and the room that it states.
        unsafe {
            let places = list(values, count)?.iter().zip(list(rooms, count)?);
            places.zip(list(attributes, count)?).try_for_each(|((place, room), attribute)| {
                cudaMemRangeGetAttribute(*place, *room, *attribute, pointer, size)
            })
        }
    }

    fn cudaStreamAttachMemAsync(
        stream: Stream,
        pointer: Address,
        size: usize,
        flags: u32,
    ) -> Result {
        context()?.refuse_if_captured(stream.id())?;
        require(managed(pointer, size)?.size() == size || size == 0)?;
        match flags {
            ATTACH_SINGLE => require(stream.id() != StreamId::LEGACY),
            _ => require(matches!(flags, ATTACH_GLOBAL | ATTACH_HOST)),
        }
    }
);
