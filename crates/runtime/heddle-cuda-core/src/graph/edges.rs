//! The order among a graph's nodes.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::node::Operation;
use super::table::Graphs;
use crate::command::Command;
use crate::error::{Result, require};
use crate::graph_memory::GraphBlock;
use crate::handle::{GraphId, NodeId};

impl Graphs {
    pub fn roots(&self, graph: GraphId) -> Result<Vec<NodeId>> {
        let roots = self.graph(graph)?.nodes.iter().filter(|(_, node)| node.after.is_empty());
        Ok(roots.map(|(id, _)| *id).collect())
    }

    /// Each is from the node that runs first.
    pub fn edges(&self, graph: GraphId) -> Result<Vec<(NodeId, NodeId)>> {
        let nodes = self.graph(graph)?.nodes.iter();
        Ok(nodes.flat_map(|(to, node)| node.after.iter().map(|from| (*from, *to))).collect())
    }

    pub fn dependencies(&self, node: NodeId) -> Result<Vec<NodeId>> {
        Ok(self.node(node)?.after.clone())
    }

    pub fn dependents(&self, node: NodeId) -> Result<Vec<NodeId>> {
        let edges = self.edges(self.graph_of(node)?)?.into_iter();
        Ok(edges.filter(|(from, _)| *from == node).map(|(_, to)| to).collect())
    }

    /// A circle shows only when the graph is instantiated.
    pub fn add_edges(&mut self, graph: GraphId, edges: &[(NodeId, NodeId)]) -> Result {
        self.check_edges(graph, edges, false)?;
        edges.iter().try_for_each(|&(from, to)| self.node_mut(to).map(|to| to.after.push(from)))
    }

    pub fn remove_edges(&mut self, graph: GraphId, edges: &[(NodeId, NodeId)]) -> Result {
        self.graph(graph)?.refuse_memory_nodes()?;
        self.check_edges(graph, edges, true)?;
        for &(from, to) in edges {
            self.node_mut(to)?.after.retain(|earlier| *earlier != from);
        }
        Ok(())
    }

    /// These nodes and all that they depend on.
    pub(crate) fn ancestors(&self, nodes: &[NodeId]) -> BTreeSet<NodeId> {
        let (mut found, mut open) = (BTreeSet::new(), nodes.to_vec());
        while let Some(id) = open.pop() {
            if found.insert(id) {
                open.extend(self.node(id).into_iter().flat_map(|node| &node.after));
            }
        }
        found
    }

    /// Checks that the edges all differ, and that the graph has each or has none.
    fn check_edges(&self, graph: GraphId, edges: &[(NodeId, NodeId)], exist: bool) -> Result {
        self.graph(graph)?;
        let mut seen = BTreeSet::new();
        edges.iter().try_for_each(|&(from, to)| {
            self.check_dependencies(graph, &[from, to])?;
            require(self.node(to)?.after.contains(&from) == exist && seen.insert((from, to)))
        })
    }

    /// A block of this size that the graph has allocated, and has freed again before `after`.
    pub(crate) fn spare_block(
        &self,
        id: GraphId,
        after: &[NodeId],
        size: usize,
    ) -> Option<Arc<GraphBlock>> {
        let (graph, earlier) = (self.graph(id).ok()?, self.ancestors(after));
        let mut seen = BTreeSet::new();
        graph.nodes.values().find_map(|node| {
            let Operation::Command(Command::Allocate(block)) = &node.operation else { return None };
            if block.size() != size || !seen.insert(block.start()) {
                return None;
            }
            let (allocations, frees) = graph.uses_of(block);
            let is_spare =
                frees.len() == allocations && frees.iter().all(|free| earlier.contains(free));
            is_spare.then(|| Arc::clone(block))
        })
    }
}
