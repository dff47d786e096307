//! Captures: while one lasts, the commands of its streams become the nodes of a graph.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::thread::{self, ThreadId};

use crate::address::Address;
use crate::error::{Error, Result};
use crate::handle::{CaptureId, GraphId, NodeId, StreamId};

/// A `cudaStreamCaptureMode`: whose captures forbid the calls that a graph could not repeat, such as
/// `cudaMalloc`. Both a capture and a thread have one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CaptureMode {
    Global,
    ThreadLocal,
    Relaxed,
}

thread_local! {
    static THREAD_MODE: Cell<CaptureMode> = const { Cell::new(CaptureMode::Global) };
}

impl CaptureMode {
    pub fn from_code(code: u32) -> Result<CaptureMode> {
        let all = [CaptureMode::Global, CaptureMode::ThreadLocal, CaptureMode::Relaxed];
        all.get(code as usize).copied().ok_or(Error::INVALID_VALUE)
    }

    /// Makes this the calling thread's mode, and gives the one before.
    pub fn exchange(self) -> CaptureMode {
        THREAD_MODE.replace(self)
    }
}

pub(crate) struct Capture {
    pub id: CaptureId,
    pub graph: GraphId,
    /// Whether the program gave the graph, and so keeps it if the capture fails.
    pub graph_was_given: bool,
    pub origin: StreamId,
    /// Each stream that takes part, and the nodes that its next one depends on.
    pub frontiers: BTreeMap<StreamId, Vec<NodeId>>,
    pub is_invalidated: bool,
    mode: CaptureMode,
    thread: ThreadId,
    /// Zeros, to stand for the data of the edges from a frontier.
    edge_data: Vec<u64>,
}

pub struct CaptureInfo {
    pub id: u64,
    pub graph: GraphId,
    pub is_invalidated: bool,
    /// The addresses of the stream's frontier and of as many `cudaGraphEdgeData`. They are valid
    /// until the next call for one of the capture's streams.
    pub frontier: Address,
    pub edge_data: Address,
    pub frontier_length: usize,
}

impl Capture {
    pub fn new(origin: StreamId, mode: CaptureMode, graph: GraphId, after: Vec<NodeId>) -> Capture {
        Capture {
            id: CaptureId::fresh(),
            graph,
            graph_was_given: false,
            origin,
            frontiers: BTreeMap::from([(origin, after)]),
            is_invalidated: false,
            mode,
            thread: thread::current().id(),
            edge_data: Vec::new(),
        }
    }

    /// Spoils the capture with the error of a call that it cannot hold.
    pub fn fail<T>(&mut self, error: Error) -> Result<T> {
        self.is_invalidated = true;
        Err(error)
    }

    pub fn check_valid(&self) -> Result {
        Error::STREAM_CAPTURE_INVALIDATED.unless(!self.is_invalidated)
    }

    /// Makes the stream take part if it does not yet.
    pub fn frontier(&mut self, stream: StreamId) -> &mut Vec<NodeId> {
        self.frontiers.entry(stream).or_default()
    }

    pub fn extend_frontier(&mut self, stream: StreamId, nodes: &[NodeId]) {
        let frontier = self.frontier(stream);
        for node in nodes {
            if !frontier.contains(node) {
                frontier.push(*node);
            }
        }
    }

    pub fn may_be_ended_here(&self) -> bool {
        self.mode == CaptureMode::Relaxed || self.thread == thread::current().id()
    }

    /// Whether it forbids the calling thread what a graph could not repeat.
    pub fn restricts_this_thread(&self) -> bool {
        match (THREAD_MODE.get(), self.mode) {
            (CaptureMode::Relaxed, _) | (_, CaptureMode::Relaxed) => false,
            (CaptureMode::Global, CaptureMode::Global) => true,
            _ => self.thread == thread::current().id(),
        }
    }

    pub fn info(&mut self, stream: StreamId) -> CaptureInfo {
        let frontier = self.frontier(stream);
        let (frontier, frontier_length) = (frontier.as_ptr() as Address, frontier.len());
        self.edge_data.resize(frontier_length.max(self.edge_data.len()), 0);
        CaptureInfo {
            id: self.id.0 as u64,
            graph: self.graph,
            is_invalidated: self.is_invalidated,
            frontier,
            edge_data: self.edge_data.as_ptr() as Address,
            frontier_length,
        }
    }
}
