//! The way back out of a group function that has crashed.

use std::cell::Cell;
use std::ffi::c_void;
use std::ops::Range;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, compiler_fence};

use corosensei::stack::Stack;
use libc::ucontext_t;

use super::cpu;
use crate::mapping::PAGE;

/// What a kernel did that ended it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum Crash {
    #[error("accessed the illegal address {0:#x}")]
    Access(usize),
    /// The CPU does not tell which.
    #[error("accessed an address that is misaligned or outside the address space")]
    MalformedAccess,
    #[error("called {0:#x}, which is no function of that type")]
    Call(usize),
    #[error("made calls that were nested too deeply for its stack")]
    StackOverflow,
}

/// Belongs to one stack, and moves with it from thread to thread.
pub(crate) struct Recovery {
    point: Cell<usize>,
    /// Whether the code that runs is a kernel's, and so may be abandoned.
    in_kernel: AtomicBool,
    /// Starts with the guard page.
    stack: Range<usize>,
    crash: Cell<Option<Crash>>,
}

impl Recovery {
    pub fn new(stack: &impl Stack) -> Recovery {
        let stack = stack.limit().get()..stack.base().get();
        Recovery { point: Cell::new(0), in_kernel: false.into(), stack, crash: Cell::new(None) }
    }

    /// Runs `body`, which a crash within [`Recovery::as_kernel`] ends. One point serves all its
    /// groups, since saving the registers takes half as long as the smallest of them.
    ///
    /// # Safety
    /// The caller must be on this recovery's stack. Wherever `body` calls `as_kernel`, it must hold
    /// nothing that needs to be dropped.
    pub unsafe fn run(&self, mut body: &mut dyn FnMut()) -> Result<(), Crash> {
        unsafe extern "C-unwind" fn enter(body: *mut c_void) {
            // SAFETY: `run` passes the address of its argument.
            unsafe { (*body.cast::<&mut dyn FnMut()>())() }
        }
        // SAFETY: `enter` gets what it expects.
        unsafe { cpu::call((&raw mut body).cast(), enter, self.point.as_ptr()) };
        self.in_kernel.store(false, Relaxed);
        self.crash.take().map_or(Ok(()), Err)
    }

    /// Calls a group function.
    ///
    /// # Safety
    /// The caller must be within [`Recovery::run`].
    pub unsafe fn as_kernel(&self, group: impl FnOnce()) {
        self.marked(true, group);
    }

    /// Ends the running group here and now.
    ///
    /// # Safety
    /// The caller must be a host function that the group has called, and hold nothing.
    pub unsafe fn abandon(&self, crash: Crash) -> ! {
        self.crash.set(Some(crash));
        // SAFETY: the group's call is under way, and generated code holds nothing either.
        unsafe { cpu::leave(self.point.get()) }
    }

    /// Runs code that must not be abandoned. A fault in it is not the kernel's.
    pub fn shielded<T>(&self, body: impl FnOnce() -> T) -> T {
        self.marked(false, body)
    }

    fn marked<T>(&self, in_kernel: bool, body: impl FnOnce() -> T) -> T {
        let before = self.is_in_kernel();
        self.in_kernel.store(in_kernel, Relaxed);
        compiler_fence(SeqCst);
        let result = body();
        compiler_fence(SeqCst);
        self.in_kernel.store(before, Relaxed);
        result
    }

    pub(super) fn is_in_kernel(&self) -> bool {
        self.in_kernel.load(Relaxed)
    }

    /// Diverts a thread that has faulted in a kernel. Returns false if it was on another stack, as
    /// in one of the host's signal handlers.
    pub(super) fn divert(&self, context: &mut ucontext_t, address: Option<usize>) -> bool {
        // A frame is made before it is touched, so the stack pointer may have passed the guard.
        let guard = self.stack.start - PAGE..self.stack.start + PAGE;
        if !(guard.start..self.stack.end).contains(&cpu::stack_pointer(context)) {
            return false;
        }
        self.crash.set(Some(match address {
            Some(address) if guard.contains(&address) => Crash::StackOverflow,
            Some(address) => Crash::Access(address),
            None => Crash::MalformedAccess,
        }));
        cpu::leave_after_signal(context, self.point.get());
        true
    }
}
