//! When the host waits for a copy or a fill, as "API synchronization behavior" in CUDA's manual says.

use std::sync::atomic::Ordering::Relaxed;

use super::state::Context;
use crate::address::Address;
use crate::allocation::Residence::{Device, Pageable};
use crate::command::Command;
use crate::copy::MemoryCopy;
use crate::error::Result;
use crate::fill::MemoryFill;
use crate::handle::StreamId;
use crate::turn::Turn;

/// Which form of a call was made, and for which stream.
#[derive(Clone, Copy, Debug)]
pub enum Timing {
    /// It waits unless it touches only the device's memory.
    Synchronous(StreamId),
    Asynchronous(StreamId),
}

impl Context {
    pub fn copy(&self, copy: MemoryCopy, timing: Timing) -> Result {
        let command = || copy.residences().map(|_| Command::Copy(copy.clone()));
        let Some((turn, [from, to])) = self.turn_at(timing, command)?.zip(copy.residences()) else {
            return Ok(());
        };
        let waits = match timing {
            Timing::Synchronous(_) => {
                let ends = [copy.params().from, copy.params().to];
                [from, to] != [Device; 2]
                    || ends.iter().any(|end| self.is_synchronous(end.pointer.start))
            }
            Timing::Asynchronous(_) => to == Pageable || from.is_host() && to.is_host(),
        };
        // The caller may use pageable memory again as soon as the call returns.
        if waits || from == Pageable && turn.pending().next().is_none() {
            return self.health.wait([turn.submit(copy.work(&self.allocations)?)]);
        }
        turn.submit(match from {
            Pageable => copy.staged_work(&self.allocations)?,
            _ => copy.work(&self.allocations)?,
        });
        Ok(())
    }

    pub fn fill(&self, fill: MemoryFill, timing: Timing) -> Result {
        let target = fill.residence(&self.allocations)?;
        let command = || target.map(|_| Command::Fill(fill.clone()));
        let Some((turn, target)) = self.turn_at(timing, command)?.zip(target) else {
            return Ok(());
        };
        let end = turn.submit(fill.work(&self.allocations)?);
        match timing {
            Timing::Synchronous(_)
                if target != Device || self.is_synchronous(fill.params().start) =>
            {
                self.health.wait([end])
            }
            _ => Ok(()),
        }
    }

    fn is_synchronous(&self, address: Address) -> bool {
        self.allocations.find(address).is_some_and(|it| it.has_synchronous_copies.load(Relaxed))
    }

    /// Only the asynchronous forms can be captured.
    fn turn_at(
        &self,
        timing: Timing,
        command: impl FnOnce() -> Option<Command>,
    ) -> Result<Option<Turn>> {
        match timing {
            Timing::Synchronous(stream) => self.turn(stream).map(Some),
            Timing::Asynchronous(stream) => self.capture_or_turn(stream, || Ok(command())),
        }
    }
}
