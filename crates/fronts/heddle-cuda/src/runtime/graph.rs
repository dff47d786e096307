//! A graph's structure.

use std::ffi::c_char;
use std::ptr::{null, null_mut};

use heddle_cuda_core::{Error, GraphId, NodeId, Result, require};

use super::status::finish;
use crate::boundary::{Out, entry_points, given, list, path};
use crate::process::context;

/// A `cudaGraphEdgeData`. That of an ordinary edge is all zeros.
pub type EdgeData = [u8; 8];

/// The room in the caller's arrays, and afterwards how much of it is used.
pub type Count<'a> = Option<&'a mut usize>;

/// # Safety
/// Unless it is null, `edges` must point to this many.
pub unsafe fn check_edge_data(edges: *const EdgeData, count: usize) -> Result {
    // SAFETY: the caller's promise.
    if edges.is_null() || unsafe { list(edges, count) }?.as_flattened().iter().all(|&b| b == 0) {
        return Ok(());
    }
    Err(Error::unsupported("programmatic dependencies"))
}

/// Fills the room in an array with `values` and then with zeros.
///
/// # Safety
/// Unless it is null, `array` must have that much room.
unsafe fn fill<T: Default>(array: *mut T, room: usize, mut values: impl Iterator<Item = T>) {
    for index in 0..if array.is_null() { 0 } else { room } {
        // SAFETY: the caller's promise.
        unsafe { array.add(index).write(values.next().unwrap_or_default()) };
    }
}

/// Without an array, this only counts.
///
/// # Safety
/// Unless they are null, the arrays must have the room that `count` says.
unsafe fn report(
    found: &[NodeId],
    nodes: *mut NodeId,
    edges: *mut EdgeData,
    count: Count,
) -> Result {
    let count = given(count)?;
    // SAFETY: the caller's promise.
    unsafe {
        fill(nodes, *count, found.iter().copied());
        fill(edges, *count, std::iter::empty());
    }
    *count = if nodes.is_null() { found.len() } else { found.len().min(*count) };
    Ok(())
}

/// # Safety
/// Each array that is not null must have this many.
unsafe fn pairs(
    from: *const NodeId,
    to: *const NodeId,
    edges: *const EdgeData,
    count: usize,
) -> Result<Vec<(NodeId, NodeId)>> {
    // SAFETY: the caller's promise.
    let (from, to) =
        unsafe { (check_edge_data(edges, count).and(list(from, count))?, list(to, count)?) };
    Ok(from.iter().copied().zip(to.iter().copied()).collect())
}

entry_points!(
    fn cudaGraphCreate(graph: Out<GraphId>, flags: u32) -> Result {
        require(flags == 0)?;
        graph.put_with(|| Ok(context()?.graphs().create()))
    }

    fn cudaGraphClone(clone: Out<GraphId>, original: GraphId) -> Result {
        clone.put_with(|| context()?.graphs().clone_graph(original))
    }

    fn cudaGraphDestroy(graph: GraphId) -> Result {
        context()?.graphs().destroy(graph)
    }

    fn cudaGraphDestroyNode(node: NodeId) -> Result {
        context()?.graphs().destroy_node(node)
    }

    fn cudaGraphNodeFindInClone(node: Out<NodeId>, original: NodeId, clone: GraphId) -> Result {
        node.put(context()?.graphs().find_in_clone(original, clone)?)
    }

    fn cudaGraphNodeGetType(node: NodeId, kind: Out<u32>) -> Result {
        kind.put(context()?.graphs().operation(node)?.kind() as u32)
    }

    unsafe fn cudaGraphGetNodes(graph: GraphId, nodes: *mut NodeId, count: Count) -> Result {
        // SAFETY: the caller gives this much room.
        unsafe { report(&context()?.graphs().nodes(graph)?, nodes, null_mut(), count) }
    }

    unsafe fn cudaGraphGetRootNodes(graph: GraphId, nodes: *mut NodeId, count: Count) -> Result {
        // SAFETY: the caller gives this much room.
        unsafe { report(&context()?.graphs().roots(graph)?, nodes, null_mut(), count) }
    }

    unsafe fn cudaGraphGetEdges(
        graph: GraphId,
        from: *mut NodeId,
        to: *mut NodeId,
        count: Count,
    ) -> Result {
        // SAFETY: the caller gives this much room.
        unsafe { cudaGraphGetEdges_v2(graph, from, to, null_mut(), count) }
    }

    unsafe fn cudaGraphGetEdges_v2(
        graph: GraphId,
        from: *mut NodeId,
        to: *mut NodeId,
        edges: *mut EdgeData,
        count: Count,
    ) -> Result {
        let (starts, ends): (Vec<_>, Vec<_>) =
            context()?.graphs().edges(graph)?.into_iter().unzip();
        require(from.is_null() == to.is_null())?;
        // SAFETY: the caller gives this much room.
        unsafe {
            fill(to, *given(count.as_deref())?, ends.into_iter());
            report(&starts, from, edges, count)
        }
    }

    unsafe fn cudaGraphNodeGetDependencies(
        node: NodeId,
        nodes: *mut NodeId,
        count: Count,
    ) -> Result {
        // SAFETY: the caller gives this much room.
        unsafe { cudaGraphNodeGetDependencies_v2(node, nodes, null_mut(), count) }
    }

    unsafe fn cudaGraphNodeGetDependencies_v2(
        node: NodeId,
        nodes: *mut NodeId,
        edges: *mut EdgeData,
        count: Count,
    ) -> Result {
        // SAFETY: the caller gives this much room.
        unsafe { report(&context()?.graphs().dependencies(node)?, nodes, edges, count) }
    }

    unsafe fn cudaGraphNodeGetDependentNodes(
        node: NodeId,
        nodes: *mut NodeId,
        count: Count,
    ) -> Result {
        // SAFETY: the caller gives this much room.
        unsafe { cudaGraphNodeGetDependentNodes_v2(node, nodes, null_mut(), count) }
    }

    unsafe fn cudaGraphNodeGetDependentNodes_v2(
        node: NodeId,
        nodes: *mut NodeId,
        edges: *mut EdgeData,
        count: Count,
    ) -> Result {
        // SAFETY: the caller gives this much room.
        unsafe { report(&context()?.graphs().dependents(node)?, nodes, edges, count) }
    }

    unsafe fn cudaGraphAddDependencies(
        graph: GraphId,
        from: *const NodeId,
        to: *const NodeId,
        count: usize,
    ) -> Result {
        // SAFETY: the caller gives this many.
        unsafe { cudaGraphAddDependencies_v2(graph, from, to, null(), count) }
    }

    unsafe fn cudaGraphAddDependencies_v2(
        graph: GraphId,
        from: *const NodeId,
        to: *const NodeId,
        edges: *const EdgeData,
        count: usize,
    ) -> Result {
        // SAFETY: the caller gives this many.
        context()?.graphs().add_edges(graph, &unsafe { pairs(from, to, edges, count) }?)
    }

    unsafe fn cudaGraphRemoveDependencies(
        graph: GraphId,
        from: *const NodeId,
        to: *const NodeId,
        count: usize,
    ) -> Result {
        // SAFETY: the caller gives this many.
        unsafe { cudaGraphRemoveDependencies_v2(graph, from, to, null(), count) }
    }

    unsafe fn cudaGraphRemoveDependencies_v2(
        graph: GraphId,
        from: *const NodeId,
        to: *const NodeId,
        edges: *const EdgeData,
        count: usize,
    ) -> Result {
        // SAFETY: the caller gives this many.
        context()?.graphs().remove_edges(graph, &unsafe { pairs(from, to, edges, count) }?)
    }

    /// Any flag shows the parameters of all nodes.
    unsafe fn cudaGraphDebugDotPrint(graph: GraphId, file: *const c_char, flags: u32) -> Result {
        // SAFETY: the caller gives a C string.
        let file = unsafe { path(file) }?;
        let text = context()?.graphs().to_dot(graph, flags != 0)?;
        std::fs::write(file, text).map_err(|error| Error::OPERATING_SYSTEM.because(error))
    }
);
