//! What a group needs to run: a large stack and group memory.

use std::cell::Cell;
use std::sync::Mutex;

use corosensei::stack::DefaultStack;
use heddle_ir::abi::MEMORY_ALIGN;

use crate::{Fault, MAX_RESIDENT_GROUPS, Memory};

/// Kernels get a stack of their own because they also run on the host's threads, whose stacks may
/// be small. Only the pages that are used take memory.
const STACK_BYTES: usize = 64 << 20;
/// The most group memory that a thread keeps between launches, and that `COMMON` does.
const KEPT_BYTES: usize = 16 << 20;

pub(crate) struct Workspace {
    pub stack: DefaultStack,
    /// Aligned to `MEMORY_ALIGN`.
    pub memory: Memory,
}

thread_local! {
    static OWN: Cell<Option<Workspace>> = const { Cell::new(None) };
}

/// Those that were left by launches with more resident groups than threads. Nobody waits for this
/// lock, so a fork may leave it held.
static COMMON: Mutex<Vec<Workspace>> = Mutex::new(Vec::new());

// SAFETY: the pages of a stack that is not in use belong to no thread.
unsafe impl Send for Workspace {}

impl Workspace {
    /// One with at least `size` bytes of group memory.
    pub fn take(size: usize) -> Result<Workspace, Fault> {
        let allocate = || Memory::aligned(size, MEMORY_ALIGN).ok_or(Fault::OutOfMemory);
        // A thread that is exiting has none of its own.
        let own = OWN.try_with(Cell::take).ok().flatten();
        match own.or_else(|| COMMON.try_lock().ok()?.pop()) {
            Some(spare) if spare.memory.size() >= size => Ok(spare),
            Some(Workspace { stack, .. }) => Ok(Workspace { stack, memory: allocate()? }),
            None => {
                let stack = DefaultStack::new(STACK_BYTES).map_err(|_| Fault::OutOfMemory)?;
                Ok(Workspace { stack, memory: allocate()? })
            }
        }
    }

    pub fn put_back(self) {
        if self.memory.size() > KEPT_BYTES {
            return;
        }
        if let Ok(Some(displaced)) = OWN.try_with(|own| own.replace(Some(self)))
            && displaced.memory.size() <= KEPT_BYTES / MAX_RESIDENT_GROUPS as usize
            && let Ok(mut common) = COMMON.try_lock()
            && common.len() < MAX_RESIDENT_GROUPS as usize
        {
            common.push(displaced);
        }
    }
}
