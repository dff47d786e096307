//! Streams, their capture, and events.

use std::ffi::c_void;

use heddle_cuda_core::{Address, ContextId, EventId, GraphId, NodeId, StreamId};
use heddle_runtime::lock;

use super::status::{finish, require_current};
use crate::boundary::{Out, entry_points, same_as};
use crate::contexts::Owned;
use crate::current;
use crate::process::{PROCESS, context};
use crate::runtime::capture::*;
use crate::runtime::event::*;
use crate::runtime::graph::EdgeData;
use crate::runtime::stream::*;
use crate::stream::Stream;

entry_points!(
    /// A default stream is that of the current context.
    fn cuStreamGetCtx(stream: Stream, handle: Out<ContextId>) -> Result {
        let owner = match stream.is_created() {
            true => lock(&PROCESS.contexts).owner(Owned::Stream(stream.id())),
            false => current::get()?,
        };
        context()?.stream_options(stream.id())?;
        handle.put(owner)
    }

    fn cuStreamGetCtx_v2(stream: Stream, handle: Out<ContextId>, green: Out<Address>) -> Result {
        green.offer(0);
        cuStreamGetCtx(stream, handle)
    }

    fn cuStreamGetGreenCtx(stream: Stream, green: Out<Address>) -> Result {
        context()?.stream_options(stream.id()).and_then(|_| green.put(0))
    }

    fn cuStreamBeginCapture(stream: Stream) -> Result {
        const GLOBAL: u32 = 0;
        cudaStreamBeginCapture(stream, GLOBAL)
    }
);

same_as! {
    after require_current:
    cuStreamCreate = cudaStreamCreateWithFlags(stream: Out<StreamId>, flags: u32);
    cuStreamCreateWithPriority =
        cudaStreamCreateWithPriority(stream: Out<StreamId>, flags: u32, priority: i32);
    cuEventCreate = cudaEventCreateWithFlags(event: Out<EventId>, flags: u32);
}

same_as! {
    cuStreamDestroy, cuStreamDestroy_v2 = cudaStreamDestroy(stream: Stream);
    cuStreamGetDevice = cudaStreamGetDevice(stream: Stream, device: Out<i32>);
    cuStreamGetFlags = cudaStreamGetFlags(stream: Stream, flags: Out<u32>);
    cuStreamGetId = cudaStreamGetId(stream: Stream, id: Out<StreamId>);
    cuStreamGetPriority = cudaStreamGetPriority(stream: Stream, priority: Out<i32>);
    cuStreamGetAttribute = cudaStreamGetAttribute(stream: Stream, id: u32, value: *mut c_void);
    cuStreamSetAttribute = cudaStreamSetAttribute(stream: Stream, id: u32, value: *const c_void);
    cuStreamCopyAttributes = cudaStreamCopyAttributes(to: Stream, from: Stream);
    cuStreamQuery = cudaStreamQuery(stream: Stream);
    cuStreamSynchronize = cudaStreamSynchronize(stream: Stream);
    cuStreamWaitEvent = cudaStreamWaitEvent(stream: Stream, event: EventId, flags: u32);
    cuStreamAddCallback =
        cudaStreamAddCallback(stream: Stream, callback: Callback, data: Address, flags: u32);
    cuLaunchHostFunc = cudaLaunchHostFunc(stream: Stream, function: HostFunction, data: Address);

    cuStreamBeginCapture_v2 = cudaStreamBeginCapture(stream: Stream, mode: u32);
    cuStreamBeginCaptureToGraph = cudaStreamBeginCaptureToGraph(
        stream: Stream, graph: GraphId, after: *const NodeId, edges: *const EdgeData, count: usize,
        mode: u32);
    cuStreamEndCapture = cudaStreamEndCapture(stream: Stream, graph: Out<GraphId>);
    cuStreamIsCapturing = cudaStreamIsCapturing(stream: Stream, status: Out<u32>);
    cuStreamGetCaptureInfo =
        cudaStreamGetCaptureInfo(stream: Stream, status: Out<u32>, id: Out<u64>);
    cuStreamGetCaptureInfo_v2 = cudaStreamGetCaptureInfo_v2(
        stream: Stream, status: Out<u32>, id: Out<u64>, graph: Out<GraphId>, after: Out<Address>,
        count: Out<usize>);
    cuStreamGetCaptureInfo_v3 = cudaStreamGetCaptureInfo_v3(
        stream: Stream, status: Out<u32>, id: Out<u64>, graph: Out<GraphId>, after: Out<Address>,
        edges: Out<Address>, count: Out<usize>);
    cuStreamUpdateCaptureDependencies = cudaStreamUpdateCaptureDependencies(
        stream: Stream, nodes: *const NodeId, count: usize, flags: u32);
    cuStreamUpdateCaptureDependencies_v2 = cudaStreamUpdateCaptureDependencies_v2(
        stream: Stream, nodes: *const NodeId, edges: *const EdgeData, count: usize, flags: u32);
    cuThreadExchangeStreamCaptureMode = cudaThreadExchangeStreamCaptureMode(mode: Option<&mut u32>);

    cuEventDestroy, cuEventDestroy_v2 = cudaEventDestroy(event: EventId);
    cuEventRecord = cudaEventRecord(event: EventId, stream: Stream);
    cuEventRecordWithFlags = cudaEventRecordWithFlags(event: EventId, stream: Stream, flags: u32);
    cuEventQuery = cudaEventQuery(event: EventId);
    cuEventSynchronize = cudaEventSynchronize(event: EventId);
    cuEventElapsedTime, cuEventElapsedTime_v2 =
        cudaEventElapsedTime(milliseconds: Out<f32>, start: EventId, end: EventId);
}
