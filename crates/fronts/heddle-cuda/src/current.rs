//! Each thread's stack of current contexts, and the start and the end of what a context owns.

use std::cell::RefCell;
use std::mem::ManuallyDrop;
use std::sync::atomic::Ordering::Relaxed;

use heddle_cuda_core::{ContextId, Error, MemoryKind, Result};
use heddle_runtime::lock;
use smallvec::SmallVec;

use crate::contexts::Owned;
use crate::process::{PROCESS, context_to_wait_in};

type Stack = SmallVec<[ContextId; 8]>;

thread_local! {
    /// It outlasts the thread's destructors, which may use the device.
    static STACK: ManuallyDrop<RefCell<Stack>> = ManuallyDrop::default();
}

pub fn with_stack<T>(body: impl FnOnce(&mut Stack) -> T) -> T {
    STACK.with(|stack| body(&mut stack.borrow_mut()))
}

pub fn top() -> Option<ContextId> {
    with_stack(|stack| stack.last().copied())
}

/// Replaces the top of the stack, if there is one.
pub fn set(id: ContextId) {
    with_stack(|stack| {
        stack.pop();
        stack.push(id);
    });
}

/// For a call that works on the thread's current context.
pub fn get() -> Result<ContextId> {
    let id = top().ok_or(Error::DEVICE_UNINITIALIZED)?;
    Error::CONTEXT_IS_DESTROYED.unless(check(id).is_ok()).map(|()| id)
}

/// Checks a handle that the program passes.
pub fn check(id: ContextId) -> Result {
    let exists = id == ContextId::PRIMARY || lock(&PROCESS.contexts).exists(id);
    Error::DEVICE_UNINITIALIZED.unless(exists)
}

/// The runtime API holds the primary context from its first use of that on.
pub fn set_primary_for_runtime() {
    set(ContextId::PRIMARY);
    // A store at every call would make threads fight for the cache line.
    if !PROCESS.runtime_was_called.load(Relaxed) {
        PROCESS.runtime_was_called.store(true, Relaxed);
    }
}

pub fn primary_is_active() -> bool {
    PROCESS.runtime_was_called.load(Relaxed) || lock(&PROCESS.contexts).retains > 0
}

/// Gives something new to the current context.
pub fn adopt<T: Copy>(kind: fn(T) -> Owned, new: T) -> T {
    lock(&PROCESS.contexts).set_owner(kind(new), top().unwrap_or(ContextId::PRIMARY));
    new
}

/// Takes something from its context as the program destroys it, unless that fails.
pub fn release(resource: Owned, destroy: impl FnOnce() -> Result) -> Result {
    // This comes first, since another thread may get an address as soon as it is free.
    let owner = lock(&PROCESS.contexts).take_owner(resource);
    destroy().inspect_err(|_| {
        if let Some(owner) = owner {
            lock(&PROCESS.contexts).set_owner(resource, owner);
        }
    })
}

/// Ends a created context with all that it owns.
pub fn destroy(id: ContextId) -> Result {
    let context = context_to_wait_in()?;
    let owned = lock(&PROCESS.contexts).destroy(id)?;
    _ = context.synchronize();
    let is_of_a_context = |kind| {
        matches!(
            kind,
            MemoryKind::Device
                | MemoryKind::Managed
                | MemoryKind::Pinned(_)
                | MemoryKind::Registered(_)
        )
    };
    for resource in owned {
        // What the program has freed already is refused here.
        _ = match resource {
            Owned::Memory(start) => context.free(start, is_of_a_context),
            Owned::Array(array) => context.free_array(array),
            Owned::Mipmap(mipmap) => context.free_mipmap(mipmap),
            Owned::Stream(stream) => context.destroy_stream(stream),
            Owned::Event(event) => context.destroy_event(event),
        };
    }
    lock(&PROCESS.modules).unload_those_of(id);
    if primary_is_active() { Ok(()) } else { reset_primary() }
}

/// Resets the primary context. What all contexts share, such as memory, a kernel's failure and the
/// variables of libraries, is reset only if no created context exists.
pub fn reset_primary() -> Result {
    let context = context_to_wait_in()?;
    if lock(&PROCESS.contexts).any_is_created() {
        _ = context.synchronize();
    } else {
        context.reset();
        // SAFETY: the reset has waited for all work, and CUDA allows no new work during one.
        unsafe { lock(&PROCESS.modules).reset_libraries() };
    }
    lock(&PROCESS.registry).reset();
    lock(&PROCESS.modules).unload_those_of(ContextId::PRIMARY);
    Ok(())
}
