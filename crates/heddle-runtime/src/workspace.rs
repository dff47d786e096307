//! What a thread needs to run groups: a large stack and group memory.

use std::cell::Cell;

use corosensei::stack::DefaultStack;
use heddle_ir::abi::MEMORY_ALIGN;

use crate::float_mode::in_kernel_mode;
use crate::{Fault, Memory};

/// Kernels get a stack of their own because they also run on the host's threads, whose stacks may
/// be small. Only the pages that are used take memory.
const STACK_BYTES: usize = 64 << 20;
/// A thread keeps at most this much group memory between launches.
const KEPT_BYTES: usize = 16 << 20;

struct Workspace {
    stack: DefaultStack,
    memory: Memory,
}

thread_local! {
    static SPARE: Cell<Option<Box<Workspace>>> = const { Cell::new(None) };
}

/// Calls `body` with `size` bytes of group memory, on the large stack and in the kernels'
/// floating-point mode.
pub(crate) fn with_group_memory(
    size: usize,
    flush_denormals: bool,
    body: impl FnOnce(*mut u8),
) -> Result<(), Fault> {
    let allocate = || Memory::aligned(size, MEMORY_ALIGN).ok_or(Fault::OutOfMemory);
    // The spare one is gone if this thread is exiting.
    let mut workspace = match SPARE.try_with(Cell::take).ok().flatten() {
        Some(workspace) => workspace,
        None => {
            let stack = DefaultStack::new(STACK_BYTES).map_err(|_| Fault::OutOfMemory)?;
            Box::new(Workspace { stack, memory: allocate()? })
        }
    };
    if workspace.memory.size() < size {
        workspace.memory = allocate()?;
    }
    let memory = workspace.memory.as_ptr();
    in_kernel_mode(flush_denormals, || corosensei::on_stack(&mut workspace.stack, || body(memory)));
    if size <= KEPT_BYTES {
        _ = SPARE.try_with(|spare| spare.set(Some(workspace)));
    }
    Ok(())
}
