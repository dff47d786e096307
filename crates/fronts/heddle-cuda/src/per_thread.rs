//! Whether the call that a thread is in takes the null stream for the thread's own.

use std::cell::Cell;

thread_local! {
    static IS_CHOSEN: Cell<bool> = const { Cell::new(false) };
}

/// Gives what held before.
pub fn choose(is_chosen: bool) -> bool {
    IS_CHOSEN.replace(is_chosen)
}

pub fn is_chosen() -> bool {
    IS_CHOSEN.get()
}
