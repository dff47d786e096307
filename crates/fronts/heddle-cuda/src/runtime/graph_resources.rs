//! What graphs own: user objects, and memory.

use heddle_cuda_core::{Address, Error, GraphId, HostCall, ObjectId, require};

use super::status::finish;
use super::stream::HostFunction;
use crate::boundary::{Out, entry_points, given};
use crate::process::{check_device, context};

// The values of `cudaGraphMemAttributeType`.
const USED: u32 = 0;
const MOST_USED: u32 = 1;
const RESERVED: u32 = 2;
const MOST_RESERVED: u32 = 3;

entry_points!(
    fn cudaUserObjectCreate(
        object: Out<ObjectId>,
        data: Address,
        destructor: HostFunction,
        count: u32,
        flags: u32,
    ) -> Result {
        const NO_DESTRUCTOR_SYNC: u32 = 1;
        require(flags == NO_DESTRUCTOR_SYNC)?;
        let destructor = HostCall { function: given(destructor)?, data };
        object.put_with(|| context()?.graphs().user_objects.create(destructor, count))
    }

    fn cudaUserObjectRetain(object: ObjectId, count: u32) -> Result {
        context()?.graphs().user_objects.retain(object, count)
    }

    fn cudaUserObjectRelease(object: ObjectId, count: u32) -> Result {
        context()?.graphs().user_objects.release(object, count)
    }

    fn cudaGraphRetainUserObject(
        graph: GraphId,
        object: ObjectId,
        count: u32,
        flags: u32,
    ) -> Result {
        const MOVE: u32 = 1;
        require(flags <= MOVE)?;
        context()?.graphs().retain_object(graph, object, count, flags == MOVE)
    }

    fn cudaGraphReleaseUserObject(graph: GraphId, object: ObjectId, count: u32) -> Result {
        context()?.graphs().release_object(graph, object, count)
    }

    fn cudaDeviceGetGraphMemAttribute(device: i32, attribute: u32, value: Out<u64>) -> Result {
        check_device(device)?;
        let mut memory = context()?.graph_memory();
        let (used, reserved) = memory.usage();
        value.put(match attribute {
            USED => used.current,
            MOST_USED => used.highest,
            RESERVED => reserved.current,
            MOST_RESERVED => reserved.highest,
            _ => return Err(Error::INVALID_VALUE),
        })
    }

    fn cudaDeviceSetGraphMemAttribute(device: i32, attribute: u32, value: Option<&u64>) -> Result {
        check_device(device)?;
        let mut memory = context()?.graph_memory();
        match (attribute, given(value)?, memory.usage()) {
            (MOST_USED, 0, (usage, _)) | (MOST_RESERVED, 0, (_, usage)) => usage.forget_highest(),
            _ => return Err(Error::INVALID_VALUE),
        }
        Ok(())
    }

    /// Only the count changes: a node's memory is given back once it is free and no graph has it.
    fn cudaDeviceGraphMemTrim(device: i32) -> Result {
        check_device(device)?;
        context()?.graph_memory().trim();
        Ok(())
    }
);
