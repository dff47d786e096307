//! Graphs, their executable forms and what they own, where the runtime API has the same.

use std::ffi::c_char;

use heddle_cuda_core::{Address, Error, ExecId, GraphId, NodeId, ObjectId};

use super::status::finish;
use crate::boundary::{Out, entry_points, same_as, store_text};
use crate::runtime::executable::*;
use crate::runtime::graph::*;
use crate::runtime::graph_resources::*;
use crate::runtime::stream::HostFunction;
use crate::stream::Stream;

entry_points!(
    unsafe fn cuGraphInstantiate_v2(
        exec: Out<ExecId>,
        graph: GraphId,
        error_node: Out<NodeId>,
        log: *mut c_char,
        size: usize,
    ) -> Result {
        let result = cudaGraphInstantiate(exec, graph, 0);
        let cause = result.as_ref().err().and_then(|error| error.cause.as_deref());
        error_node.offer(NodeId::default());
        // SAFETY: the caller gives this much room, or no log.
        _ = unsafe { store_text(log, size.min(1 << 20) as i32, cause.unwrap_or_default()) };
        result
    }

    fn cuGraphExecUpdate(exec: ExecId, graph: GraphId, node: Out<NodeId>, why: Out<u32>) -> Result {
        let info = update(exec, graph)?;
        node.offer(info.node);
        why.offer(info.result);
        Error::GRAPH_EXEC_UPDATE_FAILURE.unless(info.result == 0)
    }
);

same_as! {
    cuGraphCreate = cudaGraphCreate(graph: Out<GraphId>, flags: u32);
    cuGraphClone = cudaGraphClone(clone: Out<GraphId>, original: GraphId);
    cuGraphDestroy = cudaGraphDestroy(graph: GraphId);
    cuGraphDestroyNode = cudaGraphDestroyNode(node: NodeId);
    cuGraphDebugDotPrint = cudaGraphDebugDotPrint(graph: GraphId, path: *const c_char, flags: u32);
    cuGraphNodeFindInClone =
        cudaGraphNodeFindInClone(node: Out<NodeId>, original: NodeId, clone: GraphId);
    cuGraphNodeGetType = cudaGraphNodeGetType(node: NodeId, kind: Out<u32>);
    cuGraphGetNodes = cudaGraphGetNodes(graph: GraphId, nodes: *mut NodeId, count: Count);
    cuGraphGetRootNodes = cudaGraphGetRootNodes(graph: GraphId, nodes: *mut NodeId, count: Count);

    cuGraphGetEdges =
        cudaGraphGetEdges(graph: GraphId, from: *mut NodeId, to: *mut NodeId, count: Count);
    cuGraphGetEdges_v2 = cudaGraphGetEdges_v2(
        graph: GraphId, from: *mut NodeId, to: *mut NodeId, edges: *mut EdgeData, count: Count);
    cuGraphNodeGetDependencies =
        cudaGraphNodeGetDependencies(node: NodeId, nodes: *mut NodeId, count: Count);
    cuGraphNodeGetDependencies_v2 = cudaGraphNodeGetDependencies_v2(
        node: NodeId, nodes: *mut NodeId, edges: *mut EdgeData, count: Count);
    cuGraphNodeGetDependentNodes =
        cudaGraphNodeGetDependentNodes(node: NodeId, nodes: *mut NodeId, count: Count);
    cuGraphNodeGetDependentNodes_v2 = cudaGraphNodeGetDependentNodes_v2(
        node: NodeId, nodes: *mut NodeId, edges: *mut EdgeData, count: Count);
    cuGraphAddDependencies = cudaGraphAddDependencies(
        graph: GraphId, from: *const NodeId, to: *const NodeId, count: usize);
    cuGraphAddDependencies_v2 = cudaGraphAddDependencies_v2(
        graph: GraphId, from: *const NodeId, to: *const NodeId, edges: *const EdgeData,
        count: usize);
    cuGraphRemoveDependencies = cudaGraphRemoveDependencies(
        graph: GraphId, from: *const NodeId, to: *const NodeId, count: usize);
    cuGraphRemoveDependencies_v2 = cudaGraphRemoveDependencies_v2(
        graph: GraphId, from: *const NodeId, to: *const NodeId, edges: *const EdgeData,
        count: usize);

    cuGraphInstantiate = cuGraphInstantiate_v2(
        exec: Out<ExecId>, graph: GraphId, error_node: Out<NodeId>, log: *mut c_char, size: usize);
    cuGraphInstantiateWithFlags =
        cudaGraphInstantiate(exec: Out<ExecId>, graph: GraphId, flags: u64);
    cuGraphInstantiateWithParams = cudaGraphInstantiateWithParams(
        exec: Out<ExecId>, graph: GraphId, params: Option<&mut InstantiateParams>);
    cuGraphExecGetFlags = cudaGraphExecGetFlags(exec: ExecId, flags: Out<u64>);
    cuGraphExecUpdate_v2 = cudaGraphExecUpdate(exec: ExecId, graph: GraphId, info: Out<UpdateInfo>);
    cuGraphExecDestroy = cudaGraphExecDestroy(exec: ExecId);
    cuGraphNodeGetEnabled = cudaGraphNodeGetEnabled(exec: ExecId, node: NodeId, enabled: Out<u32>);
    cuGraphNodeSetEnabled = cudaGraphNodeSetEnabled(exec: ExecId, node: NodeId, enabled: u32);
    cuGraphUpload = cudaGraphUpload(exec: ExecId, stream: Stream);
    cuGraphLaunch = cudaGraphLaunch(exec: ExecId, stream: Stream);

    cuUserObjectCreate = cudaUserObjectCreate(
        object: Out<ObjectId>, data: Address, destructor: HostFunction, count: u32, flags: u32);
    cuUserObjectRetain = cudaUserObjectRetain(object: ObjectId, count: u32);
    cuUserObjectRelease = cudaUserObjectRelease(object: ObjectId, count: u32);
    cuGraphRetainUserObject =
        cudaGraphRetainUserObject(graph: GraphId, object: ObjectId, count: u32, flags: u32);
    cuGraphReleaseUserObject =
        cudaGraphReleaseUserObject(graph: GraphId, object: ObjectId, count: u32);
    cuDeviceGetGraphMemAttribute =
        cudaDeviceGetGraphMemAttribute(device: i32, attribute: u32, value: Out<u64>);
    cuDeviceSetGraphMemAttribute =
        cudaDeviceSetGraphMemAttribute(device: i32, attribute: u32, value: Option<&u64>);
    cuDeviceGraphMemTrim = cudaDeviceGraphMemTrim(device: i32);
}
