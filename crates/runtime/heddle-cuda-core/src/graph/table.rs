//! The graphs that the program builds and edits.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Weak};

use super::node::{Node, Operation};
use crate::address::Address;
use crate::command::Command;
use crate::error::{Error, Result, require};
use crate::graph_memory::GraphBlock;
use crate::handle::{GraphId, NodeId, ObjectId};
use crate::launch::Launch;
use crate::user_object::{References, UserObjects};

/// Who may destroy a graph.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Holder {
    #[default]
    Program,
    ParentNode,
    Capture,
}

#[derive(Default)]
pub(super) struct Graph {
    /// In the order in which they were added.
    pub nodes: BTreeMap<NodeId, Node>,
    pub objects: References,
    /// Alive while an executable graph has this one's allocation and free nodes.
    pub memory_user: Weak<()>,
    pub holder: Holder,
}

impl Graph {
    pub fn has_memory_nodes(&self) -> bool {
        self.nodes.values().any(|node| node.operation.kind().is_of_memory())
    }

    /// How often a block is allocated, and the nodes that free it.
    pub fn uses_of(&self, block: &Arc<GraphBlock>) -> (usize, Vec<NodeId>) {
        let (mut allocations, mut frees) = (0, Vec::new());
        for (id, node) in &self.nodes {
            match &node.operation {
                Operation::Command(Command::Allocate(own)) if Arc::ptr_eq(own, block) => {
                    allocations += 1
                }
                Operation::Command(Command::Free(own)) if Arc::ptr_eq(own, block) => {
                    frees.push(*id)
                }
                _ => {}
            }
        }
        (allocations, frees)
    }

    /// CUDA allows no copy of a graph with memory nodes, and no removal from one.
    pub(super) fn refuse_memory_nodes(&self) -> Result {
        Error::NOT_SUPPORTED.unless(!self.has_memory_nodes())
    }
}

#[derive(Default)]
pub struct Graphs {
    graphs: BTreeMap<GraphId, Graph>,
    graph_of_node: BTreeMap<NodeId, GraphId>,
    pub user_objects: UserObjects,
}

impl Graphs {
    pub fn create(&mut self) -> GraphId {
        let id = GraphId::fresh();
        self.graphs.insert(id, Graph::default());
        id
    }

    pub fn destroy(&mut self, graph: GraphId) -> Result {
        match self.graph(graph)?.holder {
            Holder::Program => self.discard(graph),
            Holder::ParentNode => return Err(Error::INVALID_VALUE),
            Holder::Capture => return Err(Error::ILLEGAL_STATE),
        }
        Ok(())
    }

    pub fn clone_graph(&mut self, original: GraphId) -> Result<GraphId> {
        let source = self.graph(original)?;
        source.refuse_memory_nodes()?;
        let objects = source.objects.clone();
        let nodes = source.nodes.iter().map(|(id, n)| (*id, n.operation.clone(), n.after.clone()));
        let nodes: Vec<_> = nodes.collect();
        let clones: BTreeMap<_, _> = nodes.iter().map(|(id, ..)| (*id, NodeId::fresh())).collect();

        let clone = self.create();
        self.graph_mut(clone)?.objects = objects;
        for (id, operation, after) in nodes {
            let after = after.iter().map(|earlier| clones[earlier]).collect();
            let mut node = Node::new(self.adopt(operation)?, after);
            node.original = Some(id);
            self.insert(clone, clones[&id], node)?;
        }
        Ok(clone)
    }

    pub fn find_in_clone(&self, original: NodeId, clone: GraphId) -> Result<NodeId> {
        self.node(original)?;
        let found =
            self.graph(clone)?.nodes.iter().find(|(_, node)| node.original == Some(original));
        found.map(|(id, _)| *id).ok_or(Error::INVALID_VALUE)
    }

    pub fn add(
        &mut self,
        graph: GraphId,
        after: &[NodeId],
        operation: Operation,
    ) -> Result<NodeId> {
        self.check_dependencies(graph, after)?;
        let target = self.graph(graph)?;
        if operation.kind().is_of_memory() {
            Error::NOT_SUPPORTED.unless(target.holder != Holder::ParentNode)?;
        }
        if let Operation::Command(Command::Free(block)) = &operation {
            // A graph frees each of its own allocations once, and one of another graph once.
            let (allocations, frees) = target.uses_of(block);
            require(frees.len() < allocations.max(1))?;
        }
        let (id, node) = (NodeId::fresh(), Node::new(self.adopt(operation)?, after.to_vec()));
        self.insert(graph, id, node).map(|()| id)
    }

    pub fn destroy_node(&mut self, id: NodeId) -> Result {
        let graph = self.graph_mut(self.graph_of(id)?)?;
        graph.refuse_memory_nodes()?;
        // A capture's streams may still depend on it.
        Error::ILLEGAL_STATE.unless(graph.holder != Holder::Capture)?;
        graph.nodes.values_mut().for_each(|node| node.after.retain(|earlier| *earlier != id));
        let node = graph.nodes.remove(&id).ok_or(Error::INVALID_VALUE)?;
        self.discard_node(id, node);
        Ok(())
    }

    pub fn operation(&self, node: NodeId) -> Result<&Operation> {
        Ok(&self.node(node)?.operation)
    }

    /// Gives a node new parameters of its own kind. A kernel keeps its attributes.
    pub fn set_operation(&mut self, node: NodeId, mut new: Operation) -> Result {
        let old = self.operation(node)?;
        require(old.kind() == new.kind() && !new.kind().is_of_memory())?;
        if let (
            Operation::Command(Command::Launch(old)),
            Operation::Command(Command::Launch(new)),
        ) = (old, &mut new)
        {
            new.keep_attributes_of(old)?;
        }
        let new = self.adopt(new)?;
        if let Operation::Child(old) = std::mem::replace(&mut self.node_mut(node)?.operation, new) {
            self.discard(old);
        }
        Ok(())
    }

    pub fn launch_mut(&mut self, node: NodeId) -> Result<&mut Launch> {
        match &mut self.node_mut(node)?.operation {
            Operation::Command(Command::Launch(launch)) => Ok(launch),
            // A program has no handle to a library's kernel.
            Operation::Command(Command::Routine(_)) => Err(Error::INVALID_DEVICE_FUNCTION),
            _ => Err(Error::INVALID_VALUE),
        }
    }

    /// The address of an array with the address of each argument of a kernel node.
    pub fn show_arguments(&mut self, node: NodeId) -> Result<Address> {
        self.node_mut(node)?.show_arguments()
    }

    pub fn nodes(&self, graph: GraphId) -> Result<Vec<NodeId>> {
        Ok(self.graph(graph)?.nodes.keys().copied().collect())
    }

    /// With `moves`, the references are taken from the program's own.
    pub fn retain_object(
        &mut self,
        graph: GraphId,
        id: ObjectId,
        count: u32,
        moves: bool,
    ) -> Result {
        self.graph(graph)?;
        let object = self.user_objects.find(id)?;
        if moves {
            self.user_objects.release(id, count)?;
        }
        self.graph_mut(graph)?.objects.add(id, object, count)
    }

    pub fn release_object(&mut self, graph: GraphId, id: ObjectId, count: u32) -> Result {
        self.graph_mut(graph)?.objects.release(id, count)
    }

    /// Checks that these are different nodes of the graph.
    pub(crate) fn check_dependencies(&self, graph: GraphId, after: &[NodeId]) -> Result {
        let nodes = &self.graph(graph)?.nodes;
        let mut seen = BTreeSet::new();
        require(after.iter().all(|node| nodes.contains_key(node) && seen.insert(node)))
    }

    pub(crate) fn hand_over(&mut self, graph: GraphId, from: Holder, to: Holder) -> Result {
        let holder = &mut self.graph_mut(graph)?.holder;
        require(*holder == from).map(|()| *holder = to)
    }

    pub(crate) fn discard(&mut self, graph: GraphId) {
        let nodes = self.graphs.remove(&graph).into_iter().flat_map(|graph| graph.nodes);
        nodes.for_each(|(id, node)| self.discard_node(id, node));
    }

    pub(super) fn graph(&self, id: GraphId) -> Result<&Graph> {
        self.graphs.get(&id).ok_or(Error::INVALID_VALUE)
    }

    pub(super) fn graph_mut(&mut self, id: GraphId) -> Result<&mut Graph> {
        self.graphs.get_mut(&id).ok_or(Error::INVALID_VALUE)
    }

    pub(super) fn graph_of(&self, node: NodeId) -> Result<GraphId> {
        self.graph_of_node.get(&node).copied().ok_or(Error::INVALID_VALUE)
    }

    pub(super) fn node(&self, id: NodeId) -> Result<&Node> {
        self.graph(self.graph_of(id)?)?.nodes.get(&id).ok_or(Error::INVALID_VALUE)
    }

    pub(super) fn node_mut(&mut self, id: NodeId) -> Result<&mut Node> {
        self.graph_mut(self.graph_of(id)?)?.nodes.get_mut(&id).ok_or(Error::INVALID_VALUE)
    }

    fn insert(&mut self, graph: GraphId, id: NodeId, node: Node) -> Result {
        self.graph_mut(graph)?.nodes.insert(id, node);
        self.graph_of_node.insert(id, graph);
        Ok(())
    }

    /// Replaces a child graph by a clone, which the node will own.
    fn adopt(&mut self, operation: Operation) -> Result<Operation> {
        let Operation::Child(given) = operation else { return Ok(operation) };
        let child = self.clone_graph(given)?;
        self.hand_over(child, Holder::Program, Holder::ParentNode)?;
        Ok(Operation::Child(child))
    }

    fn discard_node(&mut self, id: NodeId, node: Node) {
        self.graph_of_node.remove(&id);
        if let Operation::Child(child) = node.operation {
            self.discard(child);
        }
    }
}
