//! Events.

use heddle_cuda_core::{EventId, require};

use super::status::finish;
use crate::boundary::{Out, entry_points};
use crate::contexts::Owned;
use crate::current::{adopt, release};
use crate::process::{context, context_to_wait_in};
use crate::stream::Stream;

const BLOCKING_SYNC: u32 = 1;
const DISABLE_TIMING: u32 = 2;
const INTERPROCESS: u32 = 4;
/// The one flag of a record or a wait.
const EXTERNAL: u32 = 1;

entry_points!(
    fn cudaEventCreate(event: Out<EventId>) -> Result {
        cudaEventCreateWithFlags(event, 0)
    }

    fn cudaEventCreateWithFlags(event: Out<EventId>, flags: u32) -> Result {
        let is_timed = flags & DISABLE_TIMING == 0;
        require(flags & !(BLOCKING_SYNC | DISABLE_TIMING | INTERPROCESS) == 0)?;
        require(!is_timed || flags & INTERPROCESS == 0)?;
        event.put_with(|| Ok(adopt(Owned::Event, context()?.create_event(is_timed))))
    }

    fn cudaEventDestroy(event: EventId) -> Result {
        release(Owned::Event(event), || context()?.destroy_event(event))
    }

    fn cudaEventRecord(event: EventId, stream: Stream) -> Result {
        cudaEventRecordWithFlags(event, stream, 0)
    }

    fn cudaEventRecordWithFlags(event: EventId, stream: Stream, flags: u32) -> Result {
        require(flags <= EXTERNAL)?;
        context()?.record_event(event, stream.id(), flags == EXTERNAL)
    }

    fn cudaEventQuery(event: EventId) -> Result {
        context()?.query_event(event)
    }

    fn cudaEventSynchronize(event: EventId) -> Result {
        context_to_wait_in()?.synchronize_event(event)
    }

    fn cudaEventElapsedTime(milliseconds: Out<f32>, start: EventId, end: EventId) -> Result {
        let context = context()?;
        milliseconds.put(context.event(start)?.milliseconds_until(&*context.event(end)?)?)
    }

    fn cudaEventElapsedTime_v2(milliseconds: Out<f32>, start: EventId, end: EventId) -> Result {
        cudaEventElapsedTime(milliseconds, start, end)
    }

    fn cudaStreamWaitEvent(stream: Stream, event: EventId, flags: u32) -> Result {
        require(flags <= EXTERNAL)?;
        context()?.wait_for_event(stream.id(), event, flags == EXTERNAL)
    }
);
