//! The thread that runs the host program's callbacks, one at a time and in order.
//!
//! A callback may block, or take a lock that a waiting host thread holds, so it runs neither on a
//! worker nor on that thread.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, Thread};
use std::time::Duration;

use crate::fault::guarded;
use crate::{lock, process};

static MAILBOX: Mutex<Mailbox> = Mutex::new(Mailbox {
    calls: VecDeque::new(),
    thread: None,
    is_paused: false,
    is_calling: false,
    current_on_loss: None,
});
static POSTED: Condvar = Condvar::new();
/// Is notified when a call returns during a pause.
static RETURNED: Condvar = Condvar::new();

pub(crate) struct Mailbox {
    calls: VecDeque<Call>,
    thread: Option<Thread>,
    is_paused: bool,
    is_calling: bool,
    current_on_loss: Option<Function>,
}

type Function = Box<dyn FnOnce() + Send>;

struct Call {
    function: Function,
    on_loss: Option<Function>,
}

impl Mailbox {
    /// Starts the thread if there are calls and no thread. After a failure the next post tries again.
    fn staff(&mut self) {
        if self.thread.is_none() && !self.calls.is_empty() {
            self.thread = process::spawn("heddle-callback".into(), serve).ok();
        }
        POSTED.notify_one();
    }

    fn is_served_here(&self) -> bool {
        self.thread.as_ref().is_some_and(|own| own.id() == thread::current().id())
    }

    /// Forgets the thread that a child process does not have, unless a callback made the fork.
    /// Returns the `on_loss` of the call that the thread was in the middle of.
    pub fn forget_thread(&mut self) -> Option<Function> {
        if self.is_served_here() {
            return None;
        }
        (self.thread, self.is_calling) = (None, false);
        self.current_on_loss.take()
    }

    pub fn resume(&mut self) {
        self.is_paused = false;
        self.staff();
    }
}

/// A child that is forked while `function` runs never sees it return, and calls `on_loss` instead.
pub(crate) fn post(on_loss: Option<Function>, function: impl FnOnce() + Send + 'static) {
    let mut mailbox = lock(&MAILBOX);
    mailbox.calls.push_back(Call { function: Box::new(function), on_loss });
    mailbox.staff();
}

/// Starts no further call, and waits at most `limit_ns` for the one that runs.
pub(crate) fn pause(limit_ns: u64) {
    let mut mailbox = lock(&MAILBOX);
    mailbox.is_paused = true;
    if !mailbox.is_served_here() {
        drop(
            RETURNED.wait_timeout_while(mailbox, Duration::from_nanos(limit_ns), |m| m.is_calling),
        );
    }
}

pub(crate) fn hold() -> MutexGuard<'static, Mailbox> {
    lock(&MAILBOX)
}

fn serve() {
    loop {
        let waited = POSTED.wait_while(lock(&MAILBOX), |m| m.is_paused || m.calls.is_empty());
        let mut mailbox = waited.unwrap_or_else(PoisonError::into_inner);
        let Some(Call { function, on_loss }) = mailbox.calls.pop_front() else { continue };
        (mailbox.is_calling, mailbox.current_on_loss) = (true, on_loss);
        drop(mailbox);
        _ = guarded(|| {
            function();
            Ok(())
        });
        let mut mailbox = lock(&MAILBOX);
        let on_loss = mailbox.current_on_loss.take();
        mailbox.is_calling = false;
        if mailbox.is_paused {
            RETURNED.notify_all();
        }
        drop(mailbox);
        drop(on_loss);
    }
}
