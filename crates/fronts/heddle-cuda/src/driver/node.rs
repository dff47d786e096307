//! A graph's nodes. The context that some calls name makes no difference to a node.

use std::ffi::c_void;

use heddle_cuda_core::{
    Address, Command, ContextId, EventId, ExecId, FillParams, GraphId, HostCall, NodeId, NodeKind,
    Operation, Result, RowUnit, require,
};

use super::array_copy::SolidCopy;
use super::status::finish;
use super::word_operation::BatchParams;
use crate::boundary::{Out, entry_points, given, same_as};
use crate::process::context;
use crate::runtime::graph::{EdgeData, check_edge_data};
use crate::runtime::node::*;
use crate::runtime::node_params::{
    self as make, AllocationParams, AnyParams, HostParams, KernelParams,
};

/// A `CUDA_KERNEL_NODE_PARAMS`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LongKernelParams {
    start: KernelParams,
    /// Counts if there is no function.
    kernel: Address,
    context: ContextId,
}

/// A `CUgraphNodeParams`, which differs from the runtime API's for three kinds of node.
#[repr(C)]
pub union DriverParams {
    kind: u32,
    shared: AnyParams,
    kernel: WithKind<LongKernelParams>,
    copy: WithKind<CopyNodeParams>,
    batch: WithKind<BatchParams>,
}

#[repr(C)]
#[derive(Clone, Copy)]
struct WithKind<T> {
    kind: u32,
    reserved: [u32; 3],
    params: T,
}

#[repr(C)]
#[derive(Clone, Copy)]
struct CopyNodeParams {
    flags: [u32; 2],
    context: ContextId,
    copy: SolidCopy,
}

/// # Safety
/// As for [`make::kernel`].
unsafe fn kernel(&LongKernelParams { start, kernel, .. }: &LongKernelParams) -> Result<Operation> {
    let kernel = if start.kernel == 0 { kernel } else { start.kernel };
    // SAFETY: the caller's promise.
    unsafe { make::kernel(&KernelParams { kernel, ..start }) }
}

/// # Safety
/// As for [`make::copy`].
unsafe fn copy(params: &SolidCopy) -> Result<Operation> {
    // SAFETY: the caller's promise.
    unsafe { make::copy(params.read()?.without_arrays(&context()?.arrays, RowUnit::Bytes)?) }
}

/// # Safety
/// As for [`AnyParams::operation`].
unsafe fn any(params: &mut DriverParams) -> Result<Operation> {
    // SAFETY: the caller's promise.
    unsafe {
        require(params.kernel.reserved == [0; 3])?;
        match NodeKind::from_code(params.kind)? {
            NodeKind::Kernel => kernel(&params.kernel.params),
            NodeKind::Memcpy => {
                require(params.copy.params.flags == [0; 2]).and(copy(&params.copy.params.copy))
            }
            NodeKind::BatchMemOp => params.batch.params.operation(),
            _ => params.shared.operation(),
        }
    }
}

node_entry_points! {
    cuGraphAddNode, cuGraphNodeSetParams, cuGraphExecNodeSetParams:
        |params: Option<&mut DriverParams>| any(given(params)?);
    cuGraphAddKernelNode, cuGraphKernelNodeSetParams, cuGraphExecKernelNodeSetParams:
        |params: Option<&KernelParams>| make::kernel(given(params)?);
    cuGraphAddKernelNode_v2, cuGraphKernelNodeSetParams_v2, cuGraphExecKernelNodeSetParams_v2:
        |params: Option<&LongKernelParams>| kernel(given(params)?);
    cuGraphAddMemcpyNode, cuGraphMemcpyNodeSetParams, cuGraphExecMemcpyNodeSetParams:
        |params: Option<&SolidCopy>| copy(given(params)?);
    cuGraphAddMemsetNode, cuGraphMemsetNodeSetParams, cuGraphExecMemsetNodeSetParams:
        |params: Option<&FillParams>| make::fill(given(params)?);
    cuGraphAddHostNode, cuGraphHostNodeSetParams, cuGraphExecHostNodeSetParams:
        |params: Option<&HostParams>| make::host(given(params)?);
    cuGraphAddBatchMemOpNode, cuGraphBatchMemOpNodeSetParams, cuGraphExecBatchMemOpNodeSetParams:
        |params: Option<&BatchParams>| given(params)?.operation();
    cuGraphAddEventRecordNode, cuGraphEventRecordNodeSetEvent, cuGraphExecEventRecordNodeSetEvent:
        |event: EventId| make::record(event);
    cuGraphAddEventWaitNode, cuGraphEventWaitNodeSetEvent, cuGraphExecEventWaitNodeSetEvent:
        |event: EventId| make::wait(event);
}

entry_points!(
    unsafe fn cuGraphAddNode_v2(
        node: Out<NodeId>,
        graph: GraphId,
        after: *const NodeId,
        edges: *const EdgeData,
        count: usize,
        params: Option<&mut DriverParams>,
    ) -> Result {
        // SAFETY: the caller vouches for the lists and for the node's parameters.
        unsafe {
            check_edge_data(edges, count)?;
            cuGraphAddNode(node, graph, after, count, params)
        }
    }

    fn cuGraphKernelNodeGetParams(node: NodeId, params: Out<KernelParams>) -> Result {
        params.put(kernel_params(node)?)
    }

    fn cuGraphKernelNodeGetParams_v2(node: NodeId, params: Out<LongKernelParams>) -> Result {
        let start = kernel_params(node)?;
        params.put(LongKernelParams { start, kernel: start.kernel, context: ContextId::default() })
    }

    fn cuGraphBatchMemOpNodeGetParams(node: NodeId, params: Out<BatchParams>) -> Result {
        params.put(read(node, |command| match command {
            Command::Words(batch) => Some(BatchParams::of(batch)),
            _ => None,
        })?)
    }

    fn cuGraphMemcpyNodeGetParams(node: NodeId, params: Out<SolidCopy>) -> Result {
        let in_bytes = copy_params(node)?.without_arrays(&context()?.arrays, RowUnit::Elements)?;
        params.put(SolidCopy::describing(in_bytes))
    }
);

same_as! {
    cuGraphAddEmptyNode = cudaGraphAddEmptyNode(
        node: Out<NodeId>, graph: GraphId, after: *const NodeId, count: usize);
    cuGraphAddChildGraphNode = cudaGraphAddChildGraphNode(
        node: Out<NodeId>, graph: GraphId, after: *const NodeId, count: usize, child: GraphId);
    cuGraphAddMemAllocNode = cudaGraphAddMemAllocNode(
        node: Out<NodeId>, graph: GraphId, after: *const NodeId, count: usize,
        params: Option<&mut AllocationParams>);
    cuGraphAddMemFreeNode = cudaGraphAddMemFreeNode(
        node: Out<NodeId>, graph: GraphId, after: *const NodeId, count: usize, pointer: Address);
    cuGraphExecChildGraphNodeSetParams =
        cudaGraphExecChildGraphNodeSetParams(exec: ExecId, node: NodeId, child: GraphId);

    cuGraphMemsetNodeGetParams =
        cudaGraphMemsetNodeGetParams(node: NodeId, params: Out<FillParams>);
    cuGraphHostNodeGetParams = cudaGraphHostNodeGetParams(node: NodeId, params: Out<HostCall>);
    cuGraphEventRecordNodeGetEvent =
        cudaGraphEventRecordNodeGetEvent(node: NodeId, event: Out<EventId>);
    cuGraphEventWaitNodeGetEvent =
        cudaGraphEventWaitNodeGetEvent(node: NodeId, event: Out<EventId>);
    cuGraphMemAllocNodeGetParams =
        cudaGraphMemAllocNodeGetParams(node: NodeId, params: Out<AllocationParams>);
    cuGraphMemFreeNodeGetParams =
        cudaGraphMemFreeNodeGetParams(node: NodeId, pointer: Out<Address>);
    cuGraphChildGraphNodeGetGraph =
        cudaGraphChildGraphNodeGetGraph(node: NodeId, graph: Out<GraphId>);

    cuGraphKernelNodeGetAttribute =
        cudaGraphKernelNodeGetAttribute(node: NodeId, id: u32, value: *mut c_void);
    cuGraphKernelNodeSetAttribute =
        cudaGraphKernelNodeSetAttribute(node: NodeId, id: u32, value: *const c_void);
    cuGraphKernelNodeCopyAttributes = cudaGraphKernelNodeCopyAttributes(to: NodeId, from: NodeId);
}
