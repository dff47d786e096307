//! Putting commands into streams, and waiting for them.

use std::sync::Arc;

use heddle_runtime::lock;

use super::state::Context;
use crate::capture::Capture;
use crate::command::{Command, callback};
use crate::error::{Error, Result};
use crate::graph::{Holder, Operation};
use crate::handle::StreamId;
use crate::hints::Hints;
use crate::stream::{Destination, StreamOptions};
use crate::turn::Turn;

impl Context {
    pub fn create_stream(&self, options: StreamOptions) -> StreamId {
        lock(&self.streams).create(options)
    }

    /// Its work goes on. A capture that began in it is dropped.
    pub fn destroy_stream(&self, stream: StreamId) -> Result {
        let mut streams = lock(&self.streams);
        streams.destroy(stream)?;
        if let Some(capture) = streams.take_capture(stream) {
            self.abandon(&capture);
        }
        Ok(())
    }

    pub fn stream_options(&self, stream: StreamId) -> Result<StreamOptions> {
        lock(&self.streams).options(stream).copied()
    }

    pub fn set_stream_hints(&self, stream: StreamId, hints: Hints) -> Result {
        lock(&self.streams).options(stream).map(|options| options.hints = hints)
    }

    /// Runs a command in its turn, or adds it to the graph that the stream is captured into.
    pub fn enqueue(&self, stream: StreamId, command: Command) -> Result {
        match self.capture_or_turn(stream, || Ok(Some(command.clone())))? {
            Some(turn) => self.submit(turn, &command),
            None => Ok(()),
        }
    }

    /// Calls `function` once, in its turn and whatever has failed, with the context's health.
    pub fn add_callback(
        &self,
        stream: StreamId,
        function: impl FnOnce(Result) + Send + 'static,
    ) -> Result {
        let health = Arc::clone(&self.health);
        let work = callback(move || function(health.examine()));
        self.turn(stream)?.into_queue().submit(work, &[]);
        Ok(())
    }

    pub fn query_stream(&self, stream: StreamId) -> Result {
        self.health.query(self.turn(stream)?.pending())
    }

    pub fn synchronize_stream(&self, stream: StreamId) -> Result {
        let turn = self.turn(stream)?;
        self.refuse_under_capture()?;
        self.health.wait(turn.pending())
    }

    pub fn synchronize(&self) -> Result {
        lock(&self.streams).refuse_during(|_| true, Error::STREAM_CAPTURE_UNSUPPORTED)?;
        self.wait_for_all()
    }

    /// Checks a stream for a call that a graph cannot hold.
    pub fn refuse_if_captured(&self, stream: StreamId) -> Result {
        self.turn(stream).map(drop)
    }

    /// For a call that no graph could repeat, and that a capture's mode may therefore forbid.
    pub(super) fn refuse_under_capture(&self) -> Result {
        let forbids = Capture::restricts_this_thread;
        lock(&self.streams).refuse_during(forbids, Error::STREAM_CAPTURE_UNSUPPORTED)
    }

    pub(super) fn turn(&self, stream: StreamId) -> Result<Turn> {
        lock(&self.streams).turn(stream)
    }

    pub(super) fn submit(&self, turn: Turn, command: &Command) -> Result {
        command.submit(turn, &self.allocations, &self.health)
    }

    /// Gives the stream's next turn, unless it is being captured. Then its graph gets the command
    /// that `make` gives, if any.
    pub(super) fn capture_or_turn(
        &self,
        stream: StreamId,
        make: impl FnOnce() -> Result<Option<Command>>,
    ) -> Result<Option<Turn>> {
        match lock(&self.streams).destination(stream)? {
            Destination::Queue(turn) => return Ok(Some(turn)),
            Destination::Graph(capture) => {
                if let Some(command) = make()? {
                    self.add_captured(capture, stream, command)?;
                }
            }
        }
        Ok(None)
    }

    pub(super) fn add_captured(&self, capture: &mut Capture, to: StreamId, new: Command) -> Result {
        let graph = capture.graph;
        let frontier = capture.frontier(to);
        *frontier = vec![self.graphs().add(graph, frontier, Operation::Command(new))?];
        Ok(())
    }

    /// Disposes of the graph of a capture that has failed.
    pub(super) fn abandon(&self, capture: &Capture) {
        if capture.graph_was_given {
            _ = self.graphs().hand_over(capture.graph, Holder::Capture, Holder::Program);
        } else {
            self.graphs().discard(capture.graph);
        }
    }
}
