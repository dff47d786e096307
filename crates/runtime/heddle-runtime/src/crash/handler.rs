//! The handler for `SIGSEGV` and `SIGBUS`, and what each thread needs for it.

use std::ffi::{c_int, c_void};
use std::sync::OnceLock;
use std::{mem, ptr};

use corosensei::stack::{DefaultStack, Stack};
use libc::{SIGBUS, SIGSEGV, siginfo_t, stack_t, ucontext_t};

use super::chain::HostAction;
use super::recovery::Recovery;

/// The host's own handlers may come to run on it. Only the pages that are used take memory.
const SIGNAL_STACK_BYTES: usize = 1 << 20;

struct Handler {
    /// Holds each thread's [`Recovery`]. The first use of a Rust thread-local in a shared library
    /// may allocate, which a signal handler must not.
    key: libc::pthread_key_t,
    host_actions: [HostAction; 2],
}

static HANDLER: OnceLock<Option<Handler>> = OnceLock::new();

thread_local! {
    static SIGNAL_STACK: Option<SignalStack> = SignalStack::install_if_missing();
}

/// From now on, a kernel that faults fails its launch with [`crate::Fault::Crashed`]. Every other
/// `SIGSEGV` and `SIGBUS` gets the action that it has now. Further calls do nothing.
pub fn catch_crashes() {
    static INSTALLED: std::sync::Once = std::sync::Once::new();
    INSTALLED.call_once(|| {
        let mut key = 0;
        // SAFETY: `key` is a valid place for the result.
        let has_key = unsafe { libc::pthread_key_create(&mut key, None) } == 0;
        let make = || Handler { key, host_actions: [SIGSEGV, SIGBUS].map(HostAction::current) };
        if let Some(handler) = HANDLER.get_or_init(|| has_key.then(make)) {
            // SAFETY: the handler has its state now, and Heddle's libraries are never unloaded.
            handler.host_actions.iter().for_each(|action| unsafe { action.replace(on_signal) });
        }
    });
}

/// Lets the handler find `recovery` while `body` starts or resumes groups on its stack.
pub(crate) fn watching<T>(recovery: &Recovery, body: impl FnOnce() -> T) -> T {
    struct Watched(libc::pthread_key_t);
    impl Drop for Watched {
        fn drop(&mut self) {
            // SAFETY: the key is never deleted.
            unsafe { libc::pthread_setspecific(self.0, ptr::null()) };
        }
    }
    let Some(Some(handler)) = HANDLER.get() else { return body() };
    // A thread that is exiting goes without.
    _ = SIGNAL_STACK.try_with(|_| ());
    let _watched = Watched(handler.key);
    // SAFETY: the key is never deleted, and is cleared before the borrow ends.
    unsafe { libc::pthread_setspecific(handler.key, ptr::from_ref(recovery).cast()) };
    body()
}

unsafe extern "C" fn on_signal(signal: c_int, info: *mut siginfo_t, context: *mut c_void) {
    let Some(Some(handler)) = HANDLER.get() else { return };
    let context = context.cast::<ucontext_t>();
    // SAFETY: `watching` keeps the key valid, and the rest is what a handler is given.
    unsafe {
        let recovery = libc::pthread_getspecific(handler.key).cast::<Recovery>().as_ref();
        let in_kernel = recovery.filter(|recovery| recovery.is_in_kernel());
        if !in_kernel.is_some_and(|recovery| recover(recovery, &*info, &mut *context)) {
            let action = &handler.host_actions[usize::from(signal == SIGBUS)];
            action.take(on_signal, info, context);
        }
    }
}

/// Deals with a signal that came while a kernel ran, and says whether it was the kernel's.
fn recover(recovery: &Recovery, info: &siginfo_t, context: &mut ucontext_t) -> bool {
    match info.si_code {
        // A later handler, such as Python's, has put this one back and raised the signal again.
        // Once it returns, the kernel repeats its fault.
        // SAFETY: a signal with this code names its sender.
        libc::SI_TKILL => unsafe { info.si_pid() == libc::getpid() },
        ..=0 => false,
        libc::SI_KERNEL => recovery.divert(context, None),
        // SAFETY: any other code is that of a fault, which has an address.
        _ => recovery.divert(context, Some(unsafe { info.si_addr() }.addr())),
    }
}

/// Where the handler runs when a kernel has used up its own stack.
struct SignalStack(DefaultStack);

impl SignalStack {
    fn install_if_missing() -> Option<SignalStack> {
        if current_signal_stack().ss_flags & libc::SS_DISABLE == 0 {
            return None;
        }
        let stack = SignalStack(DefaultStack::new(SIGNAL_STACK_BYTES).ok()?);
        let described = stack_t { ss_sp: stack.start(), ss_flags: 0, ss_size: SIGNAL_STACK_BYTES };
        // SAFETY: the stack is withdrawn before it is freed.
        unsafe { libc::sigaltstack(&described, ptr::null_mut()) };
        Some(stack)
    }

    fn start(&self) -> *mut c_void {
        (self.0.base().get() - SIGNAL_STACK_BYTES) as *mut c_void
    }
}

impl Drop for SignalStack {
    fn drop(&mut self) {
        if current_signal_stack().ss_sp == self.start() {
            let none = stack_t { ss_sp: ptr::null_mut(), ss_flags: libc::SS_DISABLE, ss_size: 0 };
            // SAFETY: it only makes later handlers run on the thread's own stack.
            unsafe { libc::sigaltstack(&none, ptr::null_mut()) };
        }
    }
}

fn current_signal_stack() -> stack_t {
    // SAFETY: zeros are a valid `stack_t`, and the call changes nothing else.
    unsafe {
        let mut current = mem::zeroed();
        libc::sigaltstack(ptr::null(), &mut current);
        current
    }
}
