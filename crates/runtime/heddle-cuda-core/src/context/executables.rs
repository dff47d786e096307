//! Keeping and launching executable graphs.

use std::sync::{Arc, Mutex};

use heddle_runtime::lock;

use super::state::Context;
use crate::error::{Error, Result};
use crate::graph::Executable;
use crate::handle::{ExecId, GraphId, StreamId};

impl Context {
    pub fn instantiate(&self, graph: GraphId, flags: u64) -> Result<ExecId> {
        let executable = Executable::new(&mut self.graphs(), graph, flags)?;
        let id = ExecId::fresh();
        lock(&self.executables).insert(id, Arc::new(Mutex::new(executable)));
        Ok(id)
    }

    /// Its launches go on.
    pub fn destroy_executable(&self, id: ExecId) -> Result {
        lock(&self.executables).remove(&id).map(drop).ok_or(Error::INVALID_VALUE)
    }

    pub fn with_executable<T>(
        &self,
        id: ExecId,
        body: impl FnOnce(&mut Executable) -> Result<T>,
    ) -> Result<T> {
        let executable = lock(&self.executables).get(&id).cloned().ok_or(Error::INVALID_VALUE)?;
        body(&mut lock(&executable))
    }

    pub fn launch_graph(&self, id: ExecId, stream: StreamId) -> Result {
        self.with_executable(id, |executable| {
            let turn = self.turn(stream)?;
            executable.launch(turn, &self.graph_memory, |turn, command| self.submit(turn, command))
        })
    }
}
