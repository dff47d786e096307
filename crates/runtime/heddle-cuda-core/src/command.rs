//! What a stream runs and a graph holds.

use std::cell::Cell;
use std::sync::Arc;

use heddle_runtime::Work;

use crate::address::Address;
use crate::allocation::Allocations;
use crate::copy::MemoryCopy;
use crate::error::{Error, Result};
use crate::event::Event;
use crate::fill::MemoryFill;
use crate::graph_memory::GraphBlock;
use crate::health::Health;
use crate::launch::Launch;
use crate::routine::Routine;
use crate::turn::Turn;
use crate::word_operation::WordOperation;

#[derive(Clone)]
pub enum Command {
    Empty,
    Launch(Launch),
    Routine(Routine),
    Copy(MemoryCopy),
    Fill(MemoryFill),
    Host(HostCall),
    Words(Arc<[WordOperation]>),
    Record(Arc<Event>),
    Wait(Arc<Event>),
    /// These two occur only in graphs, whose launch accounts for them.
    Allocate(Arc<GraphBlock>),
    Free(Arc<GraphBlock>),
}

/// A function of the program's, and its argument.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct HostCall {
    pub function: extern "C" fn(Address),
    pub data: Address,
}

thread_local! {
    static IN_CALLBACK: Cell<bool> = const { Cell::new(false) };
}

/// The work of calling the program's own code.
pub(crate) fn callback(function: impl FnOnce() + Send + 'static) -> Work {
    Work::callback(|| {
        IN_CALLBACK.set(true);
        function();
        IN_CALLBACK.set(false);
    })
}

/// A stream's callback may not use the device: it might wait for itself.
pub fn refuse_in_callback() -> Result {
    Error::NOT_PERMITTED.unless(!IN_CALLBACK.get())
}

impl Command {
    pub(crate) fn submit(&self, turn: Turn, table: &Allocations, health: &Arc<Health>) -> Result {
        match self {
            Command::Launch(launch) => health.watch(launch.submit(turn, health.fate())?),
            Command::Routine(routine) => health.watch(turn.submit(routine.work(health.fate()))),
            Command::Copy(copy) => _ = turn.submit(copy.work(table)?),
            Command::Fill(fill) => _ = turn.submit(fill.work(table)?),
            &Command::Host(HostCall { function, data }) => {
                let health = Arc::clone(health);
                turn.submit(callback(move || {
                    if health.examine().is_ok() {
                        function(data);
                    }
                }));
            }
            Command::Words(batch) => {
                let queue = turn.into_queue();
                batch.iter().try_for_each(|operation| operation.submit(&queue, table, health))?;
            }
            Command::Record(event) => event.record(turn),
            Command::Wait(event) => _ = turn.after(event.point()).into_queue(),
            Command::Empty | Command::Allocate(_) | Command::Free(_) => _ = turn.into_queue(),
        }
        Ok(())
    }
}
