//! Building a graph by capturing streams.

use heddle_cuda_core::{Address, CaptureMode, GraphId, NodeId, require};

use super::graph::{EdgeData, check_edge_data};
use super::status::finish;
use crate::boundary::{Out, entry_points, given, list};
use crate::process::context;
use crate::stream::Stream;

// The values of `cudaStreamCaptureStatus`.
const NOT_CAPTURED: u32 = 0;
const ACTIVE: u32 = 1;
const INVALIDATED: u32 = 2;

entry_points!(
    fn cudaStreamBeginCapture(stream: Stream, mode: u32) -> Result {
        context()?.begin_capture(stream.id(), CaptureMode::from_code(mode)?, None)
    }

    unsafe fn cudaStreamBeginCaptureToGraph(
        stream: Stream,
        graph: GraphId,
        after: *const NodeId,
        edges: *const EdgeData,
        count: usize,
        mode: u32,
    ) -> Result {
        // SAFETY: the caller gives this many.
        let after = unsafe { check_edge_data(edges, count).and(list(after, count)) }?;
        context()?.begin_capture(stream.id(), CaptureMode::from_code(mode)?, Some((graph, after)))
    }

    /// The caller needs no graph back if it has given one.
    fn cudaStreamEndCapture(stream: Stream, graph: Out<GraphId>) -> Result {
        let result = context().and_then(|context| context.end_capture(stream.id()));
        graph.offer(result.clone().unwrap_or_default());
        result.map(drop)
    }

    fn cudaStreamIsCapturing(stream: Stream, status: Out<u32>) -> Result {
        cudaStreamGetCaptureInfo_v2(stream, status, Out::NONE, Out::NONE, Out::NONE, Out::NONE)
    }

    /// The form of CUDA 10, which the headers do not name.
    fn cudaStreamGetCaptureInfo(stream: Stream, status: Out<u32>, id: Out<u64>) -> Result {
        cudaStreamGetCaptureInfo_v2(stream, status, id, Out::NONE, Out::NONE, Out::NONE)
    }

    fn cudaStreamGetCaptureInfo_v2(
        stream: Stream,
        status: Out<u32>,
        id: Out<u64>,
        graph: Out<GraphId>,
        after: Out<Address>,
        count: Out<usize>,
    ) -> Result {
        cudaStreamGetCaptureInfo_v3(stream, status, id, graph, after, Out::NONE, count)
    }

    fn cudaStreamGetCaptureInfo_v3(
        stream: Stream,
        status: Out<u32>,
        id: Out<u64>,
        graph: Out<GraphId>,
        after: Out<Address>,
        edges: Out<Address>,
        count: Out<usize>,
    ) -> Result {
        let Some(info) = context()?.capture_info(stream.id())? else {
            return status.put(NOT_CAPTURED);
        };
        id.offer(info.id);
        graph.offer(info.graph);
        after.offer(info.frontier);
        edges.offer(info.edge_data);
        count.offer(info.frontier_length);
        status.put(if info.is_invalidated { INVALIDATED } else { ACTIVE })
    }

    unsafe fn cudaStreamUpdateCaptureDependencies(
        stream: Stream,
        nodes: *const NodeId,
        count: usize,
        flags: u32,
    ) -> Result {
        const REPLACE: u32 = 1;
        require(flags <= REPLACE)?;
        // The nodes may be the very list that this changes.
        // SAFETY: the caller gives this many.
        let nodes = unsafe { list(nodes, count) }?.to_vec();
        context()?.extend_frontier(stream.id(), &nodes, flags == REPLACE)
    }

    unsafe fn cudaStreamUpdateCaptureDependencies_v2(
        stream: Stream,
        nodes: *const NodeId,
        edges: *const EdgeData,
        count: usize,
        flags: u32,
    ) -> Result {
        // SAFETY: the caller gives this many.
        unsafe {
            check_edge_data(edges, count)?;
            cudaStreamUpdateCaptureDependencies(stream, nodes, count, flags)
        }
    }

    fn cudaThreadExchangeStreamCaptureMode(mode: Option<&mut u32>) -> Result {
        let mode = given(mode)?;
        *mode = CaptureMode::from_code(*mode)?.exchange() as u32;
        Ok(())
    }
);
