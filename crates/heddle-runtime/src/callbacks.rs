//! The thread that runs the host program's callbacks, one at a time and in order.
//!
//! A callback may block, or take a lock that a waiting host thread holds, so it runs neither on a
//! worker nor on that thread.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use crate::work::guarded;
use crate::{lock, process};

static MAILBOX: Mutex<Mailbox> = Mutex::new(Mailbox { calls: VecDeque::new(), is_served: false });
static POSTED: Condvar = Condvar::new();

pub(crate) struct Mailbox {
    calls: VecDeque<Box<dyn FnOnce() + Send>>,
    is_served: bool,
}

impl Mailbox {
    /// Starts the thread if there are calls and no thread. After a failure the next post tries again.
    fn staff(&mut self) {
        if !self.is_served && !self.calls.is_empty() {
            self.is_served = process::spawn("heddle-callback".into(), serve).is_ok();
        }
    }

    /// Replaces the thread that a child process does not have.
    pub fn restart(&mut self) {
        self.is_served = false;
        self.staff();
    }
}

pub(crate) fn post(call: impl FnOnce() + Send + 'static) {
    let mut mailbox = lock(&MAILBOX);
    mailbox.calls.push_back(Box::new(call));
    mailbox.staff();
    POSTED.notify_one();
}

pub(crate) fn hold() -> MutexGuard<'static, Mailbox> {
    lock(&MAILBOX)
}

fn serve() {
    loop {
        let waited = POSTED.wait_while(lock(&MAILBOX), |mailbox| mailbox.calls.is_empty());
        let call = waited.unwrap_or_else(PoisonError::into_inner).calls.pop_front();
        _ = guarded(|| {
            call.into_iter().for_each(|call| call());
            Ok(())
        });
    }
}
