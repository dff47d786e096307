//! A copy of a graph in an order that can be run, and how it is run.

use std::collections::{BTreeMap, BTreeSet};

use heddle_runtime::{Event, Queue, QueueOptions};

use super::node::{NodeKind, Operation};
use super::table::Graphs;
use crate::command::Command;
use crate::error::{Result, require};
use crate::graph_memory::Change;
use crate::handle::{GraphId, NodeId};
use crate::turn::Turn;
use crate::user_object::References;

pub(super) struct Plan {
    /// Each comes after those that it depends on.
    pub steps: Vec<Step>,
    pub objects: References,
}

pub(super) struct Step {
    /// The node that it was first made from.
    pub node: NodeId,
    /// The steps that it depends on, in ascending order.
    pub after: Vec<usize>,
    pub action: Action,
    pub is_enabled: bool,
}

pub(super) enum Action {
    Command(Command),
    Child(Plan),
}

impl Action {
    pub fn of(operation: &Operation, graphs: &Graphs) -> Result<Action> {
        Ok(match operation {
            Operation::Command(command) => Action::Command(command.clone()),
            Operation::Child(child) => Action::Child(Plan::of(*child, graphs)?),
        })
    }

    pub fn kind(&self) -> NodeKind {
        match self {
            Action::Command(command) => NodeKind::of(command),
            Action::Child(_) => NodeKind::Graph,
        }
    }
}

/// A queue that runs a path through the graph.
struct Track {
    queue: Queue,
    last_step: usize,
}

impl Plan {
    /// Of the nodes that are ready, the oldest comes first. So graphs that were built alike get
    /// plans that match. Fails if the graph has a circle.
    pub fn of(id: GraphId, graphs: &Graphs) -> Result<Plan> {
        let graph = graphs.graph(id)?;
        let mut dependents = BTreeMap::<_, Vec<_>>::new();
        for (from, to) in graphs.edges(id)? {
            dependents.entry(from).or_default().push(to);
        }
        let mut awaited: BTreeMap<_, _> =
            graph.nodes.iter().map(|(id, node)| (*id, node.after.len())).collect();
        let mut ready = BTreeSet::from_iter(graphs.roots(id)?);
        let (mut steps, mut step_of) = (Vec::new(), BTreeMap::new());
        while let Some(node) = ready.pop_first() {
            let source = &graph.nodes[&node];
            let mut after: Vec<usize> = source.after.iter().map(|node| step_of[node]).collect();
            after.sort_unstable();
            step_of.insert(node, steps.len());
            let action = Action::of(&source.operation, graphs)?;
            steps.push(Step { node, after, action, is_enabled: true });
            for later in dependents.remove(&node).unwrap_or_default() {
                if *awaited.entry(later).and_modify(|count| *count -= 1).or_default() == 0 {
                    ready.insert(later);
                }
            }
        }
        require(steps.len() == graph.nodes.len())?;
        Ok(Plan { steps, objects: graph.objects.clone() })
    }

    /// Also looks in the child graphs.
    pub fn step_mut(&mut self, node: NodeId) -> Option<&mut Step> {
        self.steps.iter_mut().find_map(|step| {
            if step.node == node {
                return Some(step);
            }
            if let Action::Child(child) = &mut step.action { child.step_mut(node) } else { None }
        })
    }

    pub fn memory_changes(&self) -> Vec<Change> {
        let change = |step: &Step| match &step.action {
            Action::Command(Command::Allocate(block)) => Some(Change::Allocate(block.clone())),
            Action::Command(Command::Free(block)) => Some(Change::Free(block.clone())),
            _ => None,
        };
        self.steps.iter().filter_map(change).collect()
    }

    /// The user objects of this graph and of its children.
    pub fn all_objects(&self) -> Vec<References> {
        let mut all = vec![self.objects.clone()];
        for step in &self.steps {
            if let Action::Child(child) = &step.action {
                all.extend(child.all_objects());
            }
        }
        all
    }

    /// Submits every step, so that the whole acts as one command of `main`.
    ///
    /// A step continues the track of one that it depends on, if that has not been continued yet.
    /// So a chain runs in `main` alone, and branches run side by side.
    pub fn run(&self, main: &Queue, submit: &impl Fn(Turn, &Command) -> Result) -> Result {
        let start = main.last();
        let mut tracks = vec![Track { queue: main.clone(), last_step: 0 }];
        // The track of each step so far, and its end unless that has passed.
        let mut placed: Vec<(usize, Option<Event>)> = Vec::with_capacity(self.steps.len());
        let result = self.steps.iter().enumerate().try_for_each(|(index, step)| {
            let is_last = |&&earlier: &&usize| tracks[placed[earlier].0].last_step == earlier;
            let (track, start) = match step.after.iter().find(is_last) {
                Some(&earlier) => (placed[earlier].0, None),
                None if index == 0 => (0, None),
                None => {
                    let queue = Queue::new(QueueOptions::default());
                    tracks.push(Track { queue, last_step: index });
                    (tracks.len() - 1, start.clone())
                }
            };
            tracks[track].last_step = index;
            let queue = &tracks[track].queue;
            let others = step.after.iter().map(|&earlier| &placed[earlier]);
            let ends = others.filter(|other| other.0 != track).filter_map(|other| other.1.clone());
            let turn = Turn::next_in(queue).after(start).after(ends);
            match &step.action {
                Action::Command(command) if step.is_enabled => submit(turn, command)?,
                Action::Command(_) => submit(turn, &Command::Empty)?,
                Action::Child(child) => child.run(&turn.into_queue(), submit)?,
            }
            placed.push((track, queue.last()));
            Ok(())
        });
        Turn::next_in(main).after(tracks[1..].iter().filter_map(|t| t.queue.last())).into_queue();
        result
    }
}
