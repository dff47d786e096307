//! Adding nodes to a graph, changing them there or in an executable graph, and reading them.

use std::ffi::c_void;
use std::ptr::null;

use heddle_cuda_core::{
    Address, Command, CopyParams, Direction, Error, EventId, ExecId, FillParams, FunctionId,
    GraphId, HostCall, NodeId, Operation, Result,
};
use heddle_runtime::lock;

use super::graph::{EdgeData, check_edge_data};
use super::node_params::{self as make, AllocationParams, AnyParams, HostParams, KernelParams};
use super::status::finish;
use super::symbol::{from_symbol, to_symbol};
use crate::attribute;
use crate::boundary::{Out, entry_points, given, list};
use crate::process::{PROCESS, context};

/// # Safety
/// There must be `count` nodes in `after`.
pub unsafe fn add(
    node: Out<NodeId>,
    graph: GraphId,
    (after, count): (*const NodeId, usize),
    operation: Operation,
) -> Result {
    // SAFETY: the caller's promise. The new node's handle may go into that list.
    let after = unsafe { list(after, count) }?.to_vec();
    node.put_with(|| context()?.graphs().add(graph, &after, operation))
}

pub fn set_in_executable(exec: ExecId, node: NodeId, operation: Operation) -> Result {
    let context = context()?;
    context.with_executable(exec, |exec| exec.set_operation(&context.graphs(), node, &operation))
}

/// What `read` finds in a node, which must be of a kind that it knows.
pub fn read<T>(node: NodeId, read: impl FnOnce(&Command) -> Option<T>) -> Result<T> {
    match context()?.graphs().operation(node)? {
        Operation::Command(command) => given(read(command)),
        Operation::Child(_) => Err(Error::INVALID_VALUE),
    }
}

/// Its kernel is the function's handle.
pub fn kernel_params(node: NodeId) -> Result<KernelParams> {
    let launch = context()?.graphs().launch_mut(node)?.clone();
    let (shape, kernel) = (launch.shape(), launch.function().id.0);
    let arguments = context()?.graphs().show_arguments(node)? as _;
    let (grid, block, shared) = (shape.grid, shape.block, shape.shared as u32);
    Ok(KernelParams { kernel, grid, block, shared, arguments, extra: null() })
}

pub fn copy_params(node: NodeId) -> Result<CopyParams> {
    read(node, |command| match command {
        Command::Copy(copy) => Some(copy.params()),
        _ => None,
    })
}

/// The three entry points of a kind of node, which take the same parameters: to add one, to change
/// one, and to change one in an executable graph.
macro_rules! node_entry_points {
    ($($add:ident, $set:ident, $set_in_exec:ident: |$($name:ident: $ty:ty),*| $make:expr;)*) => {$(
        entry_points!(
            unsafe fn $add(
                node: Out<NodeId>,
                graph: GraphId,
                after: *const NodeId,
                count: usize,
                $($name: $ty),*
            ) -> Result {
                // SAFETY: the caller vouches for the list and for the node's parameters.
                unsafe { add(node, graph, (after, count), $make?) }
            }

            #[allow(unused_unsafe)]
            unsafe fn $set(node: NodeId, $($name: $ty),*) -> Result {
                // SAFETY: the caller vouches for the node's parameters.
                let operation = unsafe { $make }?;
                context()?.graphs().set_operation(node, operation)
            }

            #[allow(unused_unsafe)]
            unsafe fn $set_in_exec(exec: ExecId, node: NodeId, $($name: $ty),*) -> Result {
                // SAFETY: the caller vouches for the node's parameters.
                set_in_executable(exec, node, unsafe { $make }?)
            }
        );
    )*};
}

pub(crate) use node_entry_points;

node_entry_points! {
    cudaGraphAddNode, cudaGraphNodeSetParams, cudaGraphExecNodeSetParams:
        |params: Option<&mut AnyParams>| given(params)?.operation();
    cudaGraphAddKernelNode, cudaGraphKernelNodeSetParams, cudaGraphExecKernelNodeSetParams:
        |params: Option<&KernelParams>| make::kernel(given(params)?);
    cudaGraphAddMemcpyNode, cudaGraphMemcpyNodeSetParams, cudaGraphExecMemcpyNodeSetParams:
        |params: Option<&CopyParams>| make::copy(*given(params)?);
    cudaGraphAddMemcpyNode1D, cudaGraphMemcpyNodeSetParams1D, cudaGraphExecMemcpyNodeSetParams1D:
        |to: Address, from: Address, size: usize, kind: Direction|
        make::copy(CopyParams::linear(to, from, size, kind));
    cudaGraphAddMemcpyNodeToSymbol, cudaGraphMemcpyNodeSetParamsToSymbol,
    cudaGraphExecMemcpyNodeSetParamsToSymbol:
        |symbol: Address, from: Address, size: usize, offset: usize, kind: Direction|
        make::copy(to_symbol(symbol, from, size, offset, kind)?);
    cudaGraphAddMemcpyNodeFromSymbol, cudaGraphMemcpyNodeSetParamsFromSymbol,
    cudaGraphExecMemcpyNodeSetParamsFromSymbol:
        |to: Address, symbol: Address, size: usize, offset: usize, kind: Direction|
        make::copy(from_symbol(to, symbol, size, offset, kind)?);
    cudaGraphAddMemsetNode, cudaGraphMemsetNodeSetParams, cudaGraphExecMemsetNodeSetParams:
        |params: Option<&FillParams>| make::fill(given(params)?);
    cudaGraphAddHostNode, cudaGraphHostNodeSetParams, cudaGraphExecHostNodeSetParams:
        |params: Option<&HostParams>| make::host(given(params)?);
    cudaGraphAddEventRecordNode, cudaGraphEventRecordNodeSetEvent,
    cudaGraphExecEventRecordNodeSetEvent:
        |event: EventId| make::record(event);
    cudaGraphAddEventWaitNode, cudaGraphEventWaitNodeSetEvent, cudaGraphExecEventWaitNodeSetEvent:
        |event: EventId| make::wait(event);
}

entry_points!(
    unsafe fn cudaGraphAddNode_v2(
        node: Out<NodeId>,
        graph: GraphId,
        after: *const NodeId,
        edges: *const EdgeData,
        count: usize,
        params: Option<&mut AnyParams>,
    ) -> Result {
        // SAFETY: the caller vouches for the lists and for the node's parameters.
        unsafe {
            check_edge_data(edges, count)?;
            cudaGraphAddNode(node, graph, after, count, params)
        }
    }

    unsafe fn cudaGraphAddEmptyNode(
        node: Out<NodeId>,
        graph: GraphId,
        after: *const NodeId,
        count: usize,
    ) -> Result {
        // SAFETY: the caller gives this many.
        unsafe { add(node, graph, (after, count), Command::Empty.into()) }
    }

    unsafe fn cudaGraphAddChildGraphNode(
        node: Out<NodeId>,
        graph: GraphId,
        after: *const NodeId,
        count: usize,
        child: GraphId,
    ) -> Result {
        // SAFETY: the caller gives this many.
        unsafe { add(node, graph, (after, count), Operation::Child(child)) }
    }

    unsafe fn cudaGraphAddMemAllocNode(
        node: Out<NodeId>,
        graph: GraphId,
        after: *const NodeId,
        count: usize,
        params: Option<&mut AllocationParams>,
    ) -> Result {
        // SAFETY: the caller vouches for the list and for the node's parameters.
        unsafe { add(node, graph, (after, count), given(params)?.operation()?) }
    }

    unsafe fn cudaGraphAddMemFreeNode(
        node: Out<NodeId>,
        graph: GraphId,
        after: *const NodeId,
        count: usize,
        pointer: Address,
    ) -> Result {
        // SAFETY: the caller gives this many.
        unsafe { add(node, graph, (after, count), make::free(pointer)?) }
    }

    fn cudaGraphExecChildGraphNodeSetParams(exec: ExecId, node: NodeId, child: GraphId) -> Result {
        set_in_executable(exec, node, Operation::Child(child))
    }

    fn cudaGraphKernelNodeGetParams(node: NodeId, params: Out<KernelParams>) -> Result {
        let found = kernel_params(node)?;
        let stub = lock(&PROCESS.registry).stub_of(FunctionId(found.kernel));
        params.put(KernelParams { kernel: stub.unwrap_or(found.kernel), ..found })
    }

    fn cudaGraphMemcpyNodeGetParams(node: NodeId, params: Out<CopyParams>) -> Result {
        params.put(copy_params(node)?)
    }

    fn cudaGraphMemsetNodeGetParams(node: NodeId, params: Out<FillParams>) -> Result {
        params.put(read(node, |command| match command {
            Command::Fill(fill) => Some(fill.params()),
            _ => None,
        })?)
    }

    fn cudaGraphHostNodeGetParams(node: NodeId, params: Out<HostCall>) -> Result {
        params.put(read(node, |command| match command {
            Command::Host(call) => Some(*call),
            _ => None,
        })?)
    }

    fn cudaGraphEventRecordNodeGetEvent(node: NodeId, event: Out<EventId>) -> Result {
        event.put(read(node, |command| match command {
            Command::Record(event) => Some(event.id),
            _ => None,
        })?)
    }

    fn cudaGraphEventWaitNodeGetEvent(node: NodeId, event: Out<EventId>) -> Result {
        event.put(read(node, |command| match command {
            Command::Wait(event) => Some(event.id),
            _ => None,
        })?)
    }

    fn cudaGraphMemAllocNodeGetParams(node: NodeId, params: Out<AllocationParams>) -> Result {
        params.put(read(node, |command| match command {
            Command::Allocate(block) => Some(AllocationParams::of(block.start(), block.size())),
            _ => None,
        })?)
    }

    fn cudaGraphMemFreeNodeGetParams(node: NodeId, pointer: Out<Address>) -> Result {
        pointer.put(read(node, |command| match command {
            Command::Free(block) => Some(block.start()),
            _ => None,
        })?)
    }

    fn cudaGraphChildGraphNodeGetGraph(node: NodeId, graph: Out<GraphId>) -> Result {
        match context()?.graphs().operation(node)? {
            Operation::Child(child) => graph.put(*child),
            Operation::Command(_) => Err(Error::INVALID_VALUE),
        }
    }

    unsafe fn cudaGraphKernelNodeGetAttribute(node: NodeId, id: u32, value: *mut c_void) -> Result {
        // SAFETY: the caller gives room for any attribute.
        unsafe { attribute::get(context()?.graphs().launch_mut(node)?, id, value) }
    }

    unsafe fn cudaGraphKernelNodeSetAttribute(
        node: NodeId,
        id: u32,
        value: *const c_void,
    ) -> Result {
        // SAFETY: the caller gives the value that the attribute names.
        unsafe { attribute::set(context()?.graphs().launch_mut(node)?, id, value) }
    }

    fn cudaGraphKernelNodeCopyAttributes(to: NodeId, from: NodeId) -> Result {
        let mut graphs = context()?.graphs();
        let model = graphs.launch_mut(from)?.clone();
        graphs.launch_mut(to)?.keep_attributes_of(&model)
    }
);
