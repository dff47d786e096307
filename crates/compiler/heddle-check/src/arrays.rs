//! The arrays that a client has declared: pieces of its own pool, or memory of the host's.
//!
//! A client frees an array as soon as it has submitted the last launch on it. So each launch keeps
//! the arrays as they were at its submission.

use std::ops::Range;
use std::sync::{Arc, LazyLock, Mutex};

use crate::lock;

static DECLARED: LazyLock<Mutex<Arrays>> = LazyLock::new(Mutex::default);

pub fn add(range: Range<u64>) {
    Arc::make_mut(&mut lock(&DECLARED).0).push(range);
}

pub fn remove(range: &Range<u64>) {
    let mut declared = lock(&DECLARED);
    if let Some(index) = declared.0.iter().rposition(|array| array == range) {
        Arc::make_mut(&mut declared.0).swap_remove(index);
    }
}

/// They may overlap, as views of one array do.
#[derive(Clone, Default)]
pub(crate) struct Arrays(Arc<Vec<Range<u64>>>);

impl Arrays {
    pub fn now() -> Arrays {
        lock(&DECLARED).clone()
    }

    pub fn find(&self, test: impl Fn(&Range<u64>) -> bool) -> Option<Range<u64>> {
        self.0.iter().find(|array| test(array)).cloned()
    }
}
