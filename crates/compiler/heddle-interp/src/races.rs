//! Finds races between accesses that start at the same address, for `Interpreter::pedantic`.

use heddle_ir::{Access, Op, Ordering};

use crate::Error;
use crate::history::Accesses;
use crate::order::{Clock, Stamp};
use crate::thread::Thread;

impl Thread<'_> {
    /// Records the access that the thread is about to make.
    pub fn check_for_race(&mut self, op: &Op, access: Access) -> Result<(), Error> {
        let address = self.operand(0) as u64;
        if self.slots().any(|slot| slot.range.contains(&address)) {
            return Ok(());
        }
        let (Some(item), Some(view)) = (&self.item, &mut self.view) else { return Ok(()) };
        let mut history = item.group.history_of(address).borrow_mut();
        let past = history.0.entry(address).or_default();
        let (reads, writes) = (!matches!(op, Op::Store(_)), !matches!(op, Op::Load(_)));
        let is_relaxed = access.volatile && item.group.shared.kernel.language.volatile_is_atomic();
        let ordering = access.ordering.or(is_relaxed.then_some(Ordering::Relaxed));
        if let Some(ordering) = ordering.filter(|_| reads) {
            view.read(ordering, &past.published);
        }

        let follows = |stamps: &[Stamp]| stamps.iter().all(|stamp| view.follows(stamp));
        let mut is_ordered = follows(past.write.as_slice()) && (!writes || follows(&past.reads));
        if ordering.is_none() {
            is_ordered &= follows(&past.atomic_writes) && (!writes || follows(&past.atomic_reads));
        }
        if !is_ordered {
            return Err(Error::Race(address));
        }

        match (ordering, writes) {
            (None, false) => past.reads.push(view.now),
            (None, true) => *past = Accesses { write: Some(view.now), ..Accesses::default() },
            (Some(_), false) => past.atomic_reads.push(view.now),
            (Some(ordering), true) => {
                past.atomic_writes.push(view.now);
                if !reads {
                    past.published = Clock::default();
                }
                view.write(ordering, &mut past.published);
            }
        }
        Ok(())
    }
}
