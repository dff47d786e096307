//! What may change in a graph once it is instantiated.

use super::plan::{Action, Plan};
use crate::command::Command;
use crate::copy::MemoryCopy;
use crate::handle::NodeId;

/// A `cudaGraphExecUpdateResult` that is no success.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    Error = 1,
    TopologyChanged = 2,
    NodeTypeChanged = 3,
    ParametersChanged = 5,
    AttributesChanged = 8,
}

#[derive(Clone, Copy, Debug)]
pub struct UpdateFailure {
    pub refusal: Refusal,
    /// The node of the new graph that does not fit.
    pub node: Option<NodeId>,
    /// The start of an edge to it that does not fit.
    pub from: Option<NodeId>,
}

impl From<Refusal> for UpdateFailure {
    fn from(refusal: Refusal) -> Self {
        UpdateFailure { refusal, node: None, from: None }
    }
}

impl Plan {
    pub fn check_update(&self, new: &Plan) -> Result<(), UpdateFailure> {
        if self.steps.len() != new.steps.len() {
            return Err(Refusal::TopologyChanged.into());
        }
        for (old, step) in self.steps.iter().zip(&new.steps) {
            let node = Some(step.node);
            if old.after != step.after {
                let added = step.after.iter().find(|earlier| !old.after.contains(earlier));
                let from = added.map(|&earlier| new.steps[earlier].node);
                return Err(UpdateFailure { refusal: Refusal::TopologyChanged, node, from });
            }
            let checked = old.action.check_update(&step.action);
            checked.map_err(|failure| UpdateFailure { node: failure.node.or(node), ..failure })?;
        }
        Ok(())
    }

    /// Takes the parameters of a plan that has been checked. The steps keep their nodes, and stay
    /// enabled or not.
    pub fn update(&mut self, new: Plan) {
        self.objects = new.objects;
        for (old, step) in self.steps.iter_mut().zip(new.steps) {
            old.action.update(step.action);
        }
    }
}

impl Action {
    pub fn check_update(&self, new: &Action) -> Result<(), UpdateFailure> {
        match (self, new) {
            _ if self.kind() != new.kind() => Err(Refusal::NodeTypeChanged.into()),
            (Action::Child(old), Action::Child(new)) => old.check_update(new),
            (Action::Command(old), Action::Command(new)) => {
                refusal(old, new).map_or(Ok(()), |refusal| Err(refusal.into()))
            }
            _ => Ok(()),
        }
    }

    pub fn update(&mut self, new: Action) {
        match (self, new) {
            (Action::Child(old), Action::Child(new)) => old.update(new),
            (old, new) => *old = new,
        }
    }
}

fn refusal(old: &Command, new: &Command) -> Option<Refusal> {
    let on_host = |copy: &MemoryCopy| copy.residences().map(|ends| ends.map(|end| end.is_host()));
    match (old, new) {
        (Command::Launch(old), Command::Launch(new)) => {
            (old.is_cooperative() != new.is_cooperative()).then_some(Refusal::AttributesChanged)
        }
        (Command::Copy(old), Command::Copy(new)) => {
            (on_host(old) != on_host(new)).then_some(Refusal::ParametersChanged)
        }
        (Command::Fill(old), Command::Fill(new)) => {
            (!old.may_become(new)).then_some(Refusal::ParametersChanged)
        }
        _ => None,
    }
}
