//! A coroutine that runs chunks of one launch's groups, and can stop in the middle of a group.

use std::mem::{self, ManuallyDrop};
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use corosensei::stack::{DefaultStack, Stack};
use corosensei::{Coroutine, Yielder};

use crate::crash::{self, Recovery};
use crate::groups::Groups;
use crate::turn::{Stop, Turn};
use crate::workspace::Workspace;
use crate::{Fault, HostContext, Memory, instruction_fetch};

pub(crate) struct Fiber {
    /// The parts of the next [`Turn`].
    pub chunk: Range<u64>,
    pub reserved: Option<u64>,
    pub slice: u32,
    /// Boxed, since a fiber is moved at every switch.
    body: ManuallyDrop<Box<Body>>,
}

struct Body {
    coroutine: Coroutine<Turn, Stop, (), DefaultStack>,
    memory: Memory,
    /// The coroutine points to it.
    recovery: Rc<Recovery>,
    observer: Option<heddle_check::Observer>,
    _groups: Arc<Groups>,
}

// SAFETY: a stopped fiber's stack holds only generated code, `serve` and the host functions that
// yield. None of them has a lock, or uses anything of its thread's.
unsafe impl Send for Fiber {}

impl Fiber {
    pub fn new(groups: &Arc<Groups>) -> Result<Fiber, Fault> {
        let Workspace { stack, memory } = Workspace::take(groups.block_size())?;
        let (block, borrowed) = (memory.as_ptr(), &**groups);
        let observer = groups.observer(block, stack.base().get() as u64);
        let recovery = Rc::new(Recovery::new(&stack));
        let lent = Rc::as_ptr(&recovery);
        // SAFETY: the fiber keeps the groups, the recovery and the block, which is large enough.
        let coroutine = unsafe {
            Coroutine::with_stack_unchecked(stack, move |yielder, turn| {
                serve(borrowed, block, &*lent, yielder, turn)
            })
        };
        let body =
            Box::new(Body { coroutine, memory, recovery, observer, _groups: groups.clone() });
        Ok(Fiber { chunk: 0..0, reserved: None, slice: 1, body: ManuallyDrop::new(body) })
    }

    pub fn run(&mut self) -> Stop {
        // It may have switched to tuned code on another thread.
        instruction_fetch::synchronize();
        let turn =
            Turn { chunk: mem::take(&mut self.chunk), reserved: self.reserved, slice: self.slice };
        let Body { coroutine, recovery, observer, .. } = &mut **self.body;
        let resume = || coroutine.resume(turn).as_yield().expect("a fiber never returns");
        let Some(observer) = observer else { return crash::watching(recovery, resume) };
        let stop = observer.during(resume);
        if let Stop::Ended { .. } = stop {
            observer.end_group();
        }
        stop
    }
}

/// A fiber's life. Nothing on its stack may need to be dropped.
///
/// # Safety
/// As for [`Groups::run_in`].
unsafe fn serve(
    groups: &Groups,
    block: *mut u8,
    recovery: &Recovery,
    yielder: &Yielder<Turn, Stop>,
    first: Turn,
) {
    let context = HostContext::new(&groups.shared, recovery, Some(yielder));
    let mut first = Some(first);
    let mut claim = || {
        let ended = || yielder.suspend(Stop::Ended { has_yielded: context.end_chunk() });
        let turn = first.take().unwrap_or_else(ended);
        context.begin_turn(&turn);
        Some(turn.chunk)
    };
    // SAFETY: the caller's promise.
    unsafe { groups.run_in(block, &context, &mut claim) };
}

impl Drop for Fiber {
    /// Abandons the group that it may be in. Generated code cannot be unwound.
    fn drop(&mut self) {
        // SAFETY: `self.body` is not used again.
        let Body { mut coroutine, memory, .. } = *unsafe { ManuallyDrop::take(&mut self.body) };
        // SAFETY: nothing on its stack needs to be dropped.
        unsafe { coroutine.force_reset() };
        Workspace { stack: coroutine.into_stack(), memory }.put_back();
    }
}
