//! The streams, the order among them, and which are being captured.

use std::collections::BTreeMap;

use heddle_runtime::{Event, Queue, QueueOptions};

use crate::capture::Capture;
use crate::error::{Error, Result};
use crate::handle::{CaptureId, StreamId};
use crate::hints::Hints;
use crate::turn::Turn;

#[derive(Clone, Copy, Debug, Default)]
pub struct StreamOptions {
    /// Whether it runs without waiting for the legacy default stream, and without holding that up.
    pub non_blocking: bool,
    pub hints: Hints,
}

struct StreamState {
    queue: Queue,
    options: StreamOptions,
    /// A destroyed stream is kept until its work has ended.
    is_destroyed: bool,
}

impl StreamState {
    fn new(options: StreamOptions) -> StreamState {
        StreamState { queue: Queue::new(QueueOptions::default()), options, is_destroyed: false }
    }
}

#[derive(Default)]
pub(crate) struct Streams {
    all: BTreeMap<StreamId, StreamState>,
    pub captures: Vec<Capture>,
}

/// Where a stream's next command goes.
pub(crate) enum Destination<'a> {
    Queue(Turn),
    Graph(&'a mut Capture),
}

impl Streams {
    pub fn create(&mut self, options: StreamOptions) -> StreamId {
        let id = StreamId::fresh();
        self.all.insert(id, StreamState::new(options));
        id
    }

    pub fn destroy(&mut self, id: StreamId) -> Result {
        Error::INVALID_RESOURCE_HANDLE.unless(id != StreamId::LEGACY)?;
        self.find(id)?.is_destroyed = true;
        self.all.retain(|_, stream| !stream.is_destroyed || stream.queue.last().is_some());
        Ok(())
    }

    pub fn options(&mut self, id: StreamId) -> Result<&mut StreamOptions> {
        Ok(&mut self.find(id)?.options)
    }

    /// The end of each stream's work so far.
    pub fn pending(&self) -> Vec<Event> {
        self.all.values().filter_map(|stream| stream.queue.last()).collect()
    }

    pub fn capture_of(&mut self, id: StreamId) -> Option<&mut Capture> {
        self.captures.iter_mut().find(|capture| capture.frontiers.contains_key(&id))
    }

    pub fn capture(&mut self, id: CaptureId) -> Option<&mut Capture> {
        self.captures.iter_mut().find(|capture| capture.id == id)
    }

    /// Takes out the capture that began in this stream.
    pub fn take_capture(&mut self, origin: StreamId) -> Option<Capture> {
        self.captures.extract_if(.., |capture| capture.origin == origin).next()
    }

    /// The captures that work in the legacy stream would have to wait for.
    pub fn captures_blocking_legacy(&self) -> Vec<CaptureId> {
        let blocks = |id| self.all.get(id).is_some_and(|stream| !stream.options.non_blocking);
        let blocking = self.captures.iter().filter(|capture| capture.frontiers.keys().any(blocks));
        blocking.map(|capture| capture.id).collect()
    }

    /// Fails, and spoils them, if there are captures that forbid a call.
    pub fn refuse_during(&mut self, forbids: impl Fn(&Capture) -> bool, error: Error) -> Result {
        let mut result = Ok(());
        for capture in self.captures.iter_mut().filter(|capture| forbids(capture)) {
            result = capture.fail(error.clone());
        }
        result
    }

    pub fn destination(&mut self, id: StreamId) -> Result<Destination<'_>> {
        let own = self.find(id)?;
        let (turn, blocks) = (Turn::next_in(&own.queue), !own.options.non_blocking);
        if id == StreamId::LEGACY {
            let blocking = self.captures_blocking_legacy();
            let forbids = |capture: &Capture| blocking.contains(&capture.id);
            self.refuse_during(forbids, Error::STREAM_CAPTURE_IMPLICIT)?;
        }
        if let Some(capture) = self.captures.iter_mut().find(|c| c.frontiers.contains_key(&id)) {
            capture.check_valid()?;
            return Ok(Destination::Graph(capture));
        }
        let last = |stream: &StreamState| stream.queue.last();
        Ok(Destination::Queue(if id == StreamId::LEGACY {
            let others = self.all.iter().filter(|(other, _)| **other != id).map(|(_, other)| other);
            turn.after(others.filter(|other| !other.options.non_blocking).filter_map(last))
        } else {
            turn.after(self.all.get(&StreamId::LEGACY).filter(|_| blocks).and_then(last))
        }))
    }

    /// For a call that a graph cannot hold.
    pub fn turn(&mut self, id: StreamId) -> Result<Turn> {
        match self.destination(id)? {
            Destination::Queue(turn) => Ok(turn),
            Destination::Graph(capture) => capture.fail(Error::STREAM_CAPTURE_UNSUPPORTED),
        }
    }

    /// Makes the legacy stream on its first use.
    fn find(&mut self, id: StreamId) -> Result<&mut StreamState> {
        if id == StreamId::LEGACY {
            self.all.entry(id).or_insert_with(|| StreamState::new(StreamOptions::default()));
        }
        let found = self.all.get_mut(&id).filter(|stream| !stream.is_destroyed);
        found.ok_or(Error::INVALID_RESOURCE_HANDLE)
    }
}
