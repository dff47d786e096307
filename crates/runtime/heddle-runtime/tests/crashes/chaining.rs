use std::ffi::{c_int, c_void};
use std::hint::black_box;
use std::os::unix::process::ExitStatusExt;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::{mem, ptr};

use heddle_runtime::{Crash, catch_crashes};
use libc::{SA_NODEFER, SA_ONSTACK, SA_RESETHAND, SA_SIGINFO, SIGSEGV, SIGUSR1, SIGUSR2};

use crate::{dies_of, load, passes, poke, statuses_of};

/// Has `handler` run with `SIGUSR1` blocked, and gives the action that it replaces.
fn install(handler: usize, flags: c_int) -> libc::sigaction {
    // SAFETY: zeros are a valid action, and each caller's handler suits its flags.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        (action.sa_sigaction, action.sa_flags) = (handler, flags);
        libc::sigaddset(&mut action.sa_mask, SIGUSR1);
        let mut before = mem::zeroed();
        assert_eq!(libc::sigaction(SIGSEGV, &action, &mut before), 0);
        before
    }
}

/// Writes to a new page that allows no access.
fn fault() {
    let kind = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
    // SAFETY: a handler makes the page writable, or the process ends.
    unsafe {
        let page = libc::mmap(ptr::null_mut(), 1, libc::PROT_NONE, kind, -1, 0);
        page.cast::<u8>().write_volatile(1);
    }
}

/// What the latest call of `mend` found, as bits.
static SEEN: AtomicU32 = AtomicU32::new(0);

extern "C" fn mend(_: c_int, info: &libc::siginfo_t, _: *mut c_void) {
    // SAFETY: the places are valid, and the address is that of a page from `fault`.
    unsafe {
        let (mut mask, mut stack) = (mem::zeroed(), mem::zeroed());
        libc::pthread_sigmask(0, ptr::null(), &mut mask);
        libc::sigaltstack(ptr::null(), &mut stack);
        let blocked = [SIGSEGV, SIGUSR1, SIGUSR2].map(|signal| libc::sigismember(&mask, signal));
        let seen = blocked.into_iter().fold(stack.ss_flags & libc::SS_ONSTACK, |a, b| a << 1 | b);
        SEEN.store(seen as u32, Relaxed);
        libc::mprotect(info.si_addr(), 1, libc::PROT_WRITE);
    }
}

#[test]
fn the_hosts_handler_runs_with_the_mask_and_stack_that_it_had() {
    let cases = [(0, 0b0110), (SA_NODEFER, 0b0010), (SA_ONSTACK, 0b1110)];
    let statuses = statuses_of(&cases, |&(flags, expected)| {
        install(mend as *const () as usize, SA_SIGINFO | flags);
        let observe = || {
            let kept = black_box(1.5f64).sqrt();
            fault();
            assert_eq!((SEEN.swap(0, Relaxed), kept), (expected, 1.5f64.sqrt()));
        };
        observe();
        catch_crashes();
        observe();
        assert_eq!(poke(&load(), 8), Some(Crash::Access(8)));
        observe();
    });
    assert!(statuses.iter().all(|status| status.success()), "{statuses:?}");
}

#[test]
fn a_handler_for_one_signal_gets_only_one() {
    let statuses = statuses_of(&[1, 2], |&faults| {
        install(mend as *const () as usize, SA_SIGINFO | SA_RESETHAND);
        catch_crashes();
        fault();
        assert_eq!(poke(&load(), 8), Some(Crash::Access(8)));
        (1..faults).for_each(|_| fault());
    });
    assert_eq!((statuses[0].code(), statuses[1].signal()), (Some(0), Some(SIGSEGV)));
}

#[test]
fn without_a_handler_only_an_ignored_signal_that_was_sent_is_survived() {
    let cases = [libc::SIG_DFL, libc::SIG_IGN].map(|action| [(action, false), (action, true)]);
    let statuses = statuses_of(cases.as_flattened(), |&(action, is_sent)| {
        install(action, 0);
        catch_crashes();
        // SAFETY: the signal is ignored, or the process ends.
        if is_sent { _ = unsafe { libc::raise(SIGSEGV) } } else { fault() }
    });
    let signals: Vec<_> = statuses.iter().map(|status| status.signal()).collect();
    assert_eq!(signals, [Some(SIGSEGV), Some(SIGSEGV), Some(SIGSEGV), None]);
    assert!(statuses[3].success());
}

#[test]
fn rust_still_reports_its_own_stack_overflow() {
    fn descend(depth: u64) -> u64 {
        if black_box(true) { black_box(descend(depth + 1)) } else { depth }
    }
    dies_of(libc::SIGABRT, || {
        catch_crashes();
        descend(0);
    });
}

#[test]
fn a_later_handler_may_pass_a_kernels_fault_on_by_raising_it_again() {
    static BEFORE: OnceLock<libc::sigaction> = OnceLock::new();
    extern "C" fn pass_on(signal: c_int) {
        // SAFETY: it puts back an action that was there.
        unsafe {
            libc::sigaction(signal, BEFORE.get().unwrap(), ptr::null_mut());
            libc::raise(signal);
        }
    }
    passes(|| {
        install(libc::SIG_DFL, 0);
        catch_crashes();
        BEFORE.get_or_init(|| install(pass_on as *const () as usize, SA_NODEFER));
        assert_eq!(poke(&load(), 8), Some(Crash::Access(8)));
    });
}
