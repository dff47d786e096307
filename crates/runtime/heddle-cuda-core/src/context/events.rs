//! Recording events and waiting for them. Within a capture they fork and join its streams.

use std::sync::Arc;

use heddle_runtime::lock;

use super::state::Context;
use crate::command::Command;
use crate::error::{Error, Result};
use crate::event::{Event, Mark};
use crate::handle::{EventId, StreamId};
use crate::stream::Destination;

impl Context {
    pub fn create_event(&self, is_timed: bool) -> EventId {
        let event = Event::new(is_timed);
        let id = event.id;
        lock(&self.events).insert(id, Arc::new(event));
        id
    }

    pub fn destroy_event(&self, event: EventId) -> Result {
        lock(&self.events).remove(&event).map(drop).ok_or(Error::INVALID_RESOURCE_HANDLE)
    }

    pub fn event(&self, event: EventId) -> Result<Arc<Event>> {
        lock(&self.events).get(&event).cloned().ok_or(Error::INVALID_RESOURCE_HANDLE)
    }

    /// An *external* record is captured as a node, so that streams outside the graph can wait for it.
    pub fn record_event(&self, event: EventId, stream: StreamId, is_external: bool) -> Result {
        let event = self.event(event)?;
        let turn = match lock(&self.streams).destination(stream)? {
            Destination::Queue(turn) => turn,
            Destination::Graph(capture) if is_external => {
                return self.add_captured(capture, stream, Command::Record(event));
            }
            Destination::Graph(capture) => {
                event.set_mark(Mark::Captured(capture.id, capture.frontier(stream).clone()));
                return Ok(());
            }
        };
        Error::ILLEGAL_STATE.unless(!is_external)?;
        event.record(turn);
        Ok(())
    }

    /// An *external* wait is captured as a node, which waits for a record outside the graph.
    pub fn wait_for_event(&self, stream: StreamId, event: EventId, is_external: bool) -> Result {
        let event = self.event(event)?;
        let mut streams = lock(&self.streams);
        let turn = match (streams.destination(stream)?, event.mark()) {
            (Destination::Graph(capture), _) if is_external => {
                return self.add_captured(capture, stream, Command::Wait(event));
            }
            (Destination::Graph(_), Mark::None) => return Ok(()),
            (Destination::Graph(capture), Mark::Reached(..)) => {
                return capture.fail(Error::STREAM_CAPTURE_ISOLATION);
            }
            (Destination::Graph(capture), Mark::Captured(other, _)) if other != capture.id => {
                return capture.fail(Error::STREAM_CAPTURE_MERGE);
            }
            (Destination::Queue(_), _) if is_external => return Err(Error::ILLEGAL_STATE),
            (_, Mark::Captured(id, nodes)) => {
                let capture = streams.capture(id).ok_or(Error::INVALID_VALUE)?;
                if stream == StreamId::LEGACY {
                    return capture.fail(Error::STREAM_CAPTURE_IMPLICIT);
                }
                return capture.check_valid().map(|()| capture.extend_frontier(stream, &nodes));
            }
            (Destination::Queue(turn), _) => turn,
        };
        drop(streams);
        self.submit(turn, &Command::Wait(event))
    }

    pub fn query_event(&self, event: EventId) -> Result {
        self.health.query(self.point_for_host(event)?)
    }

    pub fn synchronize_event(&self, event: EventId) -> Result {
        self.health.wait(self.point_for_host(event)?)
    }

    fn point_for_host(&self, event: EventId) -> Result<Option<heddle_runtime::Event>> {
        let event = self.event(event)?;
        if let Mark::Captured(id, _) = event.mark() {
            lock(&self.streams).refuse_during(|capture| capture.id == id, Error::CAPTURED_EVENT)?;
            return Err(Error::CAPTURED_EVENT);
        }
        self.refuse_under_capture().map(|()| event.point())
    }
}
