//! A graph that can be launched.

use std::sync::{Arc, Mutex};

use heddle_runtime::{Event, Work, lock};

use super::node::{NodeKind, Operation};
use super::plan::{Action, Plan, Step};
use super::table::{Graphs, Holder};
use super::update::{Refusal, UpdateFailure};
use crate::command::Command;
use crate::error::{Error, Result, require};
use crate::graph_memory::GraphMemory;
use crate::handle::{GraphId, NodeId};
use crate::turn::Turn;

pub struct Executable {
    plan: Plan,
    /// The `cudaGraphInstantiateFlags`.
    pub flags: u64,
    /// The end of its latest launch, which the next waits for.
    last_launch: Option<Event>,
    /// While this lives, no other executable graph may have the source graph's memory nodes.
    memory_claim: Arc<()>,
}

impl Executable {
    /// A launch first frees what the one before has left allocated.
    pub const AUTO_FREE: u64 = 1;

    pub fn new(graphs: &mut Graphs, graph: GraphId, flags: u64) -> Result<Executable> {
        let (plan, memory_claim) = (plan_for(graphs, graph, None)?, Arc::new(()));
        graphs.graph_mut(graph)?.memory_user = Arc::downgrade(&memory_claim);
        Ok(Executable { plan, flags, last_launch: None, memory_claim })
    }

    /// Takes the parameters of a graph of the same shape, or changes nothing.
    pub fn update(
        &mut self,
        graphs: &mut Graphs,
        graph: GraphId,
    ) -> std::result::Result<(), UpdateFailure> {
        let new = plan_for(graphs, graph, Some(&self.memory_claim)).or(Err(Refusal::Error))?;
        self.plan.check_update(&new)?;
        self.plan.update(new);
        self.memory_claim = Arc::new(());
        let source = graphs.graph_mut(graph).or(Err(Refusal::Error))?;
        source.memory_user = Arc::downgrade(&self.memory_claim);
        Ok(())
    }

    /// Gives one node new parameters. A kernel keeps its attributes.
    pub fn set_operation(&mut self, graphs: &Graphs, node: NodeId, new: &Operation) -> Result {
        require(!new.kind().is_of_memory())?;
        let mut new = Action::of(new, graphs)?;
        let old = &mut self.plan.step_mut(node).ok_or(Error::INVALID_VALUE)?.action;
        if let (Action::Command(old), Action::Command(new)) = (&*old, &mut new) {
            match (old, new) {
                (Command::Launch(old), Command::Launch(new)) => new.keep_attributes_of(old)?,
                (Command::Copy(old), Command::Copy(new)) => {
                    require(old.is_linear() && new.is_linear())?;
                }
                _ => {}
            }
        }
        require(old.check_update(&new).is_ok())?;
        old.update(new);
        Ok(())
    }

    /// The switch of a kernel, a copy or a fill. A node that is off only passes its order on.
    pub fn is_enabled(&mut self, node: NodeId) -> Result<&mut bool> {
        let has_switch = |step: &&mut Step| {
            matches!(step.action.kind(), NodeKind::Kernel | NodeKind::Memcpy | NodeKind::Memset)
        };
        let step = self.plan.step_mut(node).filter(has_switch).ok_or(Error::INVALID_VALUE)?;
        Ok(&mut step.is_enabled)
    }

    pub(crate) fn launch(
        &mut self,
        turn: Turn,
        memory: &Mutex<GraphMemory>,
        submit: impl Fn(Turn, &Command) -> Result,
    ) -> Result {
        let changes = self.plan.memory_changes();
        lock(memory).apply(&changes, self.flags & Self::AUTO_FREE != 0)?;
        let queue = turn.after(self.last_launch.take()).into_queue();
        let result = self.plan.run(&queue, &submit);
        let end = Work::none().keeping((changes, self.plan.all_objects()));
        self.last_launch = Some(queue.submit(end, &[]));
        result
    }
}

/// Memory nodes can be in only one executable graph at a time, which may be that of `own_claim`.
fn plan_for(graphs: &Graphs, id: GraphId, own_claim: Option<&Arc<()>>) -> Result<Plan> {
    let graph = graphs.graph(id)?;
    Error::ILLEGAL_STATE.unless(graph.holder != Holder::Capture)?;
    let is_foreign = |claim: Arc<()>| !own_claim.is_some_and(|own| Arc::ptr_eq(own, &claim));
    let is_taken = graph.memory_user.upgrade().is_some_and(is_foreign) && graph.has_memory_nodes();
    Error::NOT_SUPPORTED.unless(!is_taken)?;
    Plan::of(id, graphs)
}
