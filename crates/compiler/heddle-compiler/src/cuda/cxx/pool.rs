//! The snapshots that a process keeps.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::command::Command;
use super::probes::Probes;
use super::snapshot::{Snapshot, Step};
use crate::cache::Key;

/// A snapshot that has read CCCL takes some 50 MB.
const MOST_SNAPSHOTS: usize = 12;

/// The one that was used last comes last.
static KEPT: Mutex<Vec<(Key, Arc<Paused>)>> = Mutex::new(Vec::new());

/// A snapshot, with what came of all that it has read.
pub struct Paused {
    pub snapshot: Snapshot,
    pub log: String,
    /// Absent if it must serve only once.
    pub probes: Option<Probes>,
}

/// Names the snapshot that has read `prefix`.
pub fn key_of(command: &Command, prefix: &[u8]) -> Key {
    Key::of(("prefix", command, prefix))
}

/// Gives a snapshot only if the files that it has read are as they were.
pub fn find(key: Key) -> Option<Arc<Paused>> {
    let paused = {
        let mut kept = lock();
        let index = kept.iter().position(|(other, _)| *other == key)?;
        kept[index..].rotate_left(1);
        Arc::clone(&kept.last()?.1)
    };
    paused.probes.as_ref()?.still_hold().then_some(paused)
}

/// Makes a new snapshot that has read `prefix`.
pub fn make(command: &Command, prefix: &[u8]) -> io::Result<Arc<Paused>> {
    let key = Key::of(("built in", command));
    let read_on = |root: Arc<Paused>| Ok((root.snapshot.read_on(prefix)?, root));
    let (step, root) = retrying(find(key).map(read_on), || {
        let Step { snapshot, log, probes, .. } = Snapshot::start(command)?;
        read_on(keep(key, Paused { snapshot, log, probes }))
    })?;
    let probes = root.probes.as_ref().zip(step.probes).map(|(first, then)| first.joined(then));
    let paused = Paused { snapshot: step.snapshot, log: root.log.clone() + &step.log, probes };
    Ok(keep(key_of(command, prefix), paused))
}

/// A kept snapshot's answer, or else what `fresh` gives: the snapshot may have ended while idle.
/// Work that ran out of time is not tried again.
pub fn retrying<T>(
    answer: Option<io::Result<T>>,
    fresh: impl FnOnce() -> io::Result<T>,
) -> io::Result<T> {
    match answer {
        Some(Err(error)) if error.kind() != io::ErrorKind::TimedOut => fresh(),
        Some(answer) => answer,
        None => fresh(),
    }
}

fn keep(key: Key, paused: Paused) -> Arc<Paused> {
    let paused = Arc::new(paused);
    let mut kept = lock();
    kept.retain(|(other, _)| *other != key);
    if paused.probes.is_some() {
        kept.push((key, Arc::clone(&paused)));
    }
    if kept.len() > MOST_SNAPSHOTS {
        kept.remove(0);
    }
    paused
}

/// A fork never inherits this lock: only the compiler's jobs take it, and a fork waits for those.
fn lock() -> MutexGuard<'static, Vec<(Key, Arc<Paused>)>> {
    KEPT.lock().unwrap_or_else(PoisonError::into_inner)
}
