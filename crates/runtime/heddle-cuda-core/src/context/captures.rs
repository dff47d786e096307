//! Beginning, steering and ending a capture.

use heddle_runtime::lock;

use super::state::Context;
use crate::capture::{Capture, CaptureInfo, CaptureMode};
use crate::error::{Error, Result};
use crate::graph::Holder;
use crate::handle::{GraphId, NodeId, StreamId};

impl Context {
    /// `target` is a graph to add to, and the nodes in it that the first new one depends on.
    pub fn begin_capture(
        &self,
        stream: StreamId,
        mode: CaptureMode,
        target: Option<(GraphId, &[NodeId])>,
    ) -> Result {
        let mut streams = lock(&self.streams);
        streams.options(stream)?;
        Error::STREAM_CAPTURE_UNSUPPORTED.unless(stream != StreamId::LEGACY)?;
        Error::ILLEGAL_STATE.unless(streams.capture_of(stream).is_none())?;
        let mut graphs = self.graphs();
        let (graph, after) = target.unwrap_or_else(|| (graphs.create(), &[]));
        graphs.check_dependencies(graph, after)?;
        graphs.hand_over(graph, Holder::Program, Holder::Capture)?;
        let mut capture = Capture::new(stream, mode, graph, after.to_vec());
        capture.graph_was_given = target.is_some();
        streams.captures.push(capture);
        Ok(())
    }

    /// In the stream where it began, the capture ends even if this fails.
    pub fn end_capture(&self, stream: StreamId) -> Result<GraphId> {
        let mut streams = lock(&self.streams);
        streams.options(stream)?;
        let Some(capture) = streams.take_capture(stream) else {
            let joined = streams.capture_of(stream).ok_or(Error::ILLEGAL_STATE)?;
            return joined.fail(Error::STREAM_CAPTURE_UNMATCHED);
        };
        self.finish(&capture).inspect_err(|_| self.abandon(&capture))
    }

    /// `None` if the stream is not being captured.
    pub fn capture_info(&self, stream: StreamId) -> Result<Option<CaptureInfo>> {
        let mut streams = lock(&self.streams);
        streams.options(stream)?;
        if stream == StreamId::LEGACY {
            Error::STREAM_CAPTURE_IMPLICIT.unless(streams.captures_blocking_legacy().is_empty())?;
        }
        Ok(streams.capture_of(stream).map(|capture| capture.info(stream)))
    }

    /// Makes the stream's next node depend on these too, or with `replaces` on these alone.
    pub fn extend_frontier(&self, stream: StreamId, nodes: &[NodeId], replaces: bool) -> Result {
        let mut streams = lock(&self.streams);
        streams.options(stream)?;
        let capture = streams.capture_of(stream).ok_or(Error::ILLEGAL_STATE)?;
        capture.check_valid()?;
        nodes
            .iter()
            .try_for_each(|node| self.graphs().check_dependencies(capture.graph, &[*node]))?;
        if replaces {
            capture.frontier(stream).clear();
        }
        capture.extend_frontier(stream, nodes);
        Ok(())
    }

    fn finish(&self, capture: &Capture) -> Result<GraphId> {
        Error::STREAM_CAPTURE_WRONG_THREAD.unless(capture.may_be_ended_here())?;
        capture.check_valid()?;
        let mut graphs = self.graphs();
        let joined = graphs.ancestors(&capture.frontiers[&capture.origin]);
        let all_joined = capture.frontiers.values().flatten().all(|node| joined.contains(node));
        Error::STREAM_CAPTURE_UNJOINED.unless(all_joined)?;
        graphs.hand_over(capture.graph, Holder::Capture, Holder::Program)?;
        Ok(capture.graph)
    }
}
