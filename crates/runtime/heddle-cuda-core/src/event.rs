//! Events: points in a stream, to wait for and to time.

use std::sync::{Arc, Mutex, OnceLock};

use heddle_runtime::{Work, lock, now_ns};

use crate::error::{Error, Result};
use crate::handle::{CaptureId, EventId, NodeId};
use crate::turn::Turn;

pub struct Event {
    pub id: EventId,
    is_timed: bool,
    mark: Mutex<Mark>,
}

/// What an event's latest record stands for.
#[derive(Clone)]
pub(crate) enum Mark {
    None,
    /// A point in a stream, and when the stream got there.
    Reached(heddle_runtime::Event, Arc<OnceLock<u64>>),
    /// Nodes of a graph that is being captured, or was.
    Captured(CaptureId, Vec<NodeId>),
}

impl Event {
    pub(crate) fn new(is_timed: bool) -> Event {
        Event { id: EventId::fresh(), is_timed, mark: Mutex::new(Mark::None) }
    }

    pub(crate) fn mark(&self) -> Mark {
        lock(&self.mark).clone()
    }

    pub(crate) fn set_mark(&self, mark: Mark) {
        *lock(&self.mark) = mark;
    }

    pub(crate) fn record(&self, turn: Turn) {
        let time = Arc::new(OnceLock::new());
        let stamp = Arc::clone(&time);
        let point = turn.submit(Work::host(move || {
            stamp.get_or_init(now_ns);
            Ok(())
        }));
        self.set_mark(Mark::Reached(point, time));
    }

    /// The point of the latest record, if that was in a stream that ran.
    pub(crate) fn point(&self) -> Option<heddle_runtime::Event> {
        if let Mark::Reached(point, _) = self.mark() { Some(point) } else { None }
    }

    pub fn milliseconds_until(&self, end: &Event) -> Result<f32> {
        let time = |event: &Event| match event.mark() {
            Mark::Reached(_, time) if event.is_timed => Ok(time.get().copied()),
            Mark::Captured(..) => Err(Error::CAPTURED_EVENT),
            _ => Err(Error::INVALID_RESOURCE_HANDLE),
        };
        let (start, end) = time(self)?.zip(time(end)?).ok_or(Error::NOT_READY)?;
        Ok((end.wrapping_sub(start) as i64 as f64 / 1e6) as f32)
    }
}
