//! Gives a signal that is not a kernel's what it would have got without Heddle's handler.

use std::ffi::{c_int, c_void};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::{mem, ptr};

use libc::{
    SA_NODEFER, SA_ONSTACK, SA_RESETHAND, SA_RESTART, SA_SIGINFO, SIG_DFL, SIG_IGN, SIG_SETMASK,
    sigaction, siginfo_t, sigset_t, ucontext_t,
};

use super::cpu::{self, SignalFrame};

type HandlerFn = unsafe extern "C" fn(c_int, *mut siginfo_t, *mut c_void);

/// What the host had arranged for a signal.
pub struct HostAction {
    signal: c_int,
    action: sigaction,
    /// Whether a handler that asked to run only once has done so.
    is_spent: AtomicBool,
}

impl HostAction {
    pub fn current(signal: c_int) -> HostAction {
        HostAction { signal, action: action_for(signal), is_spent: AtomicBool::new(false) }
    }

    /// # Safety
    /// `own` must be fit to handle the signal from now on.
    pub unsafe fn replace(&self, own: HandlerFn) {
        let sa_flags = SA_SIGINFO | SA_ONSTACK | self.action.sa_flags & SA_RESTART;
        let mut action = sigaction { sa_sigaction: own as usize, sa_flags, ..self.action };
        // SAFETY: the caller's promise.
        unsafe {
            libc::sigfillset(&mut action.sa_mask);
            sigaction(self.signal, &action, ptr::null_mut());
        }
    }

    /// # Safety
    /// The caller must be the handler `own`, pass on its arguments, and hold nothing.
    pub unsafe fn take(&self, own: HandlerFn, info: *mut siginfo_t, context: *mut ucontext_t) {
        // SAFETY: the caller's promise.
        let was_sent = unsafe { (*info).si_code } <= 0;
        let runs_once = self.action.sa_flags & SA_RESETHAND != 0;
        match self.action.sa_sigaction {
            SIG_IGN if was_sent => {}
            SIG_DFL | SIG_IGN => self.end_process(was_sent),
            _ if runs_once && self.is_spent.swap(true, Relaxed) => self.end_process(was_sent),
            // SAFETY: the caller's promise.
            _ => unsafe { self.run_handler(own, info, context) },
        }
    }

    /// Takes effect once the handler returns. A fault happens again then, so a core dump shows it.
    fn end_process(&self, was_sent: bool) {
        // SAFETY: this is what the host asked for.
        unsafe {
            libc::signal(self.signal, SIG_DFL);
            if was_sent {
                libc::raise(self.signal);
            }
        }
    }

    /// # Safety
    /// As for [`HostAction::take`].
    unsafe fn run_handler(&self, own: HandlerFn, info: *mut siginfo_t, context: *mut ucontext_t) {
        let sigaction { sa_sigaction: handler, sa_flags, .. } = self.action;
        // SAFETY: the host's handler gets the arguments, the mask and the stack that it asked for.
        unsafe {
            let mask = self.mask_within(&(*context).uc_sigmask);
            // A later handler that has called `own` expects it to return.
            if sa_flags & SA_ONSTACK == 0
                && has_changed_stacks(&*context)
                && action_for(self.signal).sa_sigaction == own as usize
            {
                let frame = SignalFrame::on_interrupted_stack(info, context);
                libc::pthread_sigmask(SIG_SETMASK, &mask, ptr::null_mut());
                frame.enter(handler, self.signal);
            }
            let mut before = mem::zeroed();
            libc::pthread_sigmask(SIG_SETMASK, &mask, &mut before);
            if sa_flags & SA_SIGINFO != 0 {
                mem::transmute::<usize, HandlerFn>(handler)(self.signal, info, context.cast());
            } else {
                mem::transmute::<usize, unsafe extern "C" fn(c_int)>(handler)(self.signal);
            }
            libc::pthread_sigmask(SIG_SETMASK, &before, ptr::null_mut());
        }
    }

    /// The signals that are blocked in the host's handler, given those of the interrupted code.
    fn mask_within(&self, interrupted: &sigset_t) -> sigset_t {
        let mut mask = self.action.sa_mask;
        let defers = self.action.sa_flags & SA_NODEFER == 0;
        for signal in 1..=libc::SIGRTMAX() {
            // SAFETY: both sets are initialized as far as the last signal.
            unsafe {
                if libc::sigismember(interrupted, signal) == 1 || defers && signal == self.signal {
                    libc::sigaddset(&mut mask, signal);
                }
            }
        }
        mask
    }
}

/// Whether this very signal took the thread to its alternate stack.
fn has_changed_stacks(context: &ucontext_t) -> bool {
    let start = context.uc_stack.ss_sp.addr();
    let alternate = start..start + context.uc_stack.ss_size;
    alternate.contains(&ptr::from_ref(context).addr())
        && !alternate.contains(&cpu::stack_pointer(context))
}

fn action_for(signal: c_int) -> sigaction {
    // SAFETY: zeros are a valid `sigaction`, and the call changes nothing else.
    unsafe {
        let mut action = mem::zeroed();
        sigaction(signal, ptr::null(), &mut action);
        action
    }
}
