//! Events: points in a stream, to wait for and to time.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock};

use heddle_runtime::{Work, lock, now_ns};

use crate::boundary::{Out, in_context, new_handle, require};
use crate::context::{self, StreamId, Turn};
use crate::error::{Code, Error, Result};

const BLOCKING_SYNC: u32 = 1;
const DISABLE_TIMING: u32 = 2;

/// A `cudaEvent_t`.
type EventId = usize;

#[derive(Clone)]
struct Event {
    timed: bool,
    /// The latest record, and when its stream got there.
    record: Option<(heddle_runtime::Event, Arc<OnceLock<u64>>)>,
}

static EVENTS: Mutex<BTreeMap<EventId, Event>> = Mutex::new(BTreeMap::new());

fn find(event: EventId) -> Result<Event> {
    lock(&EVENTS).get(&event).cloned().ok_or(Error::InvalidResourceHandle)
}

fn latest_record(event: EventId) -> Result<Option<heddle_runtime::Event>> {
    Ok(find(event)?.record.map(|(command, _)| command))
}

pub fn reset() {
    lock(&EVENTS).clear();
}

#[unsafe(no_mangle)]
extern "C" fn cudaEventCreate(event: Out<EventId>) -> Code {
    cudaEventCreateWithFlags(event, 0)
}

#[unsafe(no_mangle)]
extern "C" fn cudaEventCreateWithFlags(event: Out<EventId>, flags: u32) -> Code {
    in_context(|| {
        require(flags & !(BLOCKING_SYNC | DISABLE_TIMING) == 0)?;
        event.put_with(|| {
            let id = new_handle();
            lock(&EVENTS).insert(id, Event { timed: flags & DISABLE_TIMING == 0, record: None });
            Ok(id)
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaEventDestroy(event: EventId) -> Code {
    in_context(|| lock(&EVENTS).remove(&event).map(drop).ok_or(Error::InvalidResourceHandle))
}

#[unsafe(no_mangle)]
extern "C" fn cudaEventRecord(event: EventId, stream: StreamId) -> Code {
    cudaEventRecordWithFlags(event, stream, 0)
}

#[unsafe(no_mangle)]
extern "C" fn cudaEventRecordWithFlags(event: EventId, stream: StreamId, flags: u32) -> Code {
    in_context(|| {
        require(flags == 0)?;
        let turn = Turn::next_in(stream)?;
        let mut events = lock(&EVENTS);
        let event = events.get_mut(&event).ok_or(Error::InvalidResourceHandle)?;
        let time = Arc::new(OnceLock::new());
        let stamp = Arc::clone(&time);
        let command = turn.submit(Work::host(move || {
            stamp.get_or_init(now_ns);
            Ok(())
        }));
        event.record = Some((command, time));
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaEventQuery(event: EventId) -> Code {
    in_context(|| context::query(latest_record(event)?))
}

#[unsafe(no_mangle)]
extern "C" fn cudaEventSynchronize(event: EventId) -> Code {
    in_context(|| context::wait(latest_record(event)?))
}

#[unsafe(no_mangle)]
extern "C" fn cudaEventElapsedTime(milliseconds: Out<f32>, start: EventId, end: EventId) -> Code {
    let time = |event| match find(event)? {
        Event { timed: true, record: Some((_, time)) } => Ok(time.get().copied()),
        _ => Err(Error::InvalidResourceHandle),
    };
    in_context(|| {
        let (start, end) = time(start)?.zip(time(end)?).ok_or(Error::NotReady)?;
        milliseconds.put((end.wrapping_sub(start) as i64 as f64 / 1e6) as f32)
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaStreamWaitEvent(stream: StreamId, event: EventId, flags: u32) -> Code {
    in_context(|| {
        require(flags == 0)?;
        Turn::next_in(stream)?.after(latest_record(event)?).submit(Work::none());
        Ok(())
    })
}
