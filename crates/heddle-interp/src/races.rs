//! Finds races between accesses that start at the same address, for `Interpreter::pedantic`.

use std::ops::Range;

use heddle_ir::{Access, Op};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::Error;
use crate::execute::Thread;

/// Who made an access, and when.
#[derive(Clone, Copy)]
struct Stamp {
    group: [u64; 3],
    warp: u64,
    item: u64,
    barriers: u32,
    warp_syncs: u32,
}

impl Stamp {
    fn precedes(&self, later: &Stamp) -> bool {
        self.group == later.group
            && (self.item == later.item
                || self.barriers < later.barriers
                || self.warp == later.warp && self.warp_syncs < later.warp_syncs)
    }
}

/// The last plain write to an address, and what came after it.
#[derive(Default)]
struct Accesses {
    write: Option<Stamp>,
    reads: SmallVec<[Stamp; 1]>,
    atomics: Vec<Stamp>,
}

#[derive(Default)]
pub struct History(FxHashMap<u64, Accesses>);

impl History {
    pub fn forget(&mut self, range: &Range<u64>) {
        self.0.retain(|address, _| !range.contains(address));
    }
}

impl Thread<'_> {
    /// Records the access that the thread is about to make.
    pub fn check_for_race(&self, op: &Op, access: Access) -> Result<(), Error> {
        let Some(item) = self.item.filter(|_| self.interpreter.pedantic) else { return Ok(()) };
        let address = self.operand(0) as u64;
        if self.slots().any(|slot| slot.range.contains(&address)) {
            return Ok(());
        }
        let now = Stamp {
            group: item.group.id,
            warp: item.linear_id / u64::from(item.group.kernel.warp_size),
            item: item.linear_id,
            barriers: self.barriers_passed,
            warp_syncs: self.warp_syncs_passed,
        };
        let all_precede = |stamps: &[Stamp]| stamps.iter().all(|stamp| stamp.precedes(&now));
        let mut history = item.group.history.borrow_mut();
        let past = history.0.entry(address).or_default();
        let mut ordered = all_precede(past.write.as_slice());
        if access.ordering.is_some() {
            ordered &= all_precede(&past.reads);
            past.atomics.push(now);
        } else if matches!(op, Op::Load(_)) {
            ordered &= all_precede(&past.atomics);
            past.reads.push(now);
        } else {
            ordered &= all_precede(&past.reads) && all_precede(&past.atomics);
            *past = Accesses { write: Some(now), ..Accesses::default() };
        }
        if ordered { Ok(()) } else { Err(Error::Race(address)) }
    }
}
