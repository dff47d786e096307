//! What happens before what, by vector clocks, for `Interpreter::pedantic`.
//!
//! Barriers and warps that synchronize order their members. So does a release that an acquire
//! reads, where a fence makes the relaxed accesses after it release and those before it acquire.

use std::rc::Rc;

use heddle_ir::Ordering;

/// A stretch of one work-item's run, between two times at which it told others of its past.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Stamp {
    /// Counts the work-items of the whole launch.
    item: u32,
    epoch: u32,
}

/// For each work-item, the last epoch that is known to be past.
#[derive(Clone, Default)]
pub struct Clock(Option<Rc<Vec<u32>>>);

impl Clock {
    fn epochs(&self) -> &[u32] {
        self.0.as_ref().map_or(&[], |epochs| epochs)
    }

    fn epochs_mut(&mut self, length: usize) -> &mut [u32] {
        let epochs = Rc::make_mut(self.0.get_or_insert_default());
        epochs.resize(epochs.len().max(length), 0);
        epochs
    }

    fn covers(&self, other: &Clock) -> bool {
        let (own, other) = (self.epochs(), other.epochs());
        std::ptr::eq(own, other)
            || own.len() >= other.len() && own.iter().zip(other).all(|(a, b)| a >= b)
    }

    pub fn join(&mut self, other: &Clock) {
        if other.covers(self) {
            *self = other.clone();
        } else if !self.covers(other) {
            let other = other.epochs();
            let pairs = self.epochs_mut(other.len()).iter_mut().zip(other);
            pairs.for_each(|(own, &other)| *own = other.max(*own));
        }
    }
}

/// What one work-item knows of the past of the others.
pub struct View {
    pub now: Stamp,
    past: Clock,
    /// Its past at its last fence that released.
    fenced: Clock,
    /// What it has read by relaxed accesses, and will know after a fence that acquires.
    glimpsed: Clock,
}

fn acquires(ordering: Ordering) -> bool {
    !matches!(ordering, Ordering::Relaxed | Ordering::Release)
}

fn releases(ordering: Ordering) -> bool {
    !matches!(ordering, Ordering::Relaxed | Ordering::Acquire)
}

impl View {
    pub fn new(item: u32) -> View {
        let [past, fenced, glimpsed] = Default::default();
        View { now: Stamp { item, epoch: 1 }, past, fenced, glimpsed }
    }

    pub fn follows(&self, earlier: &Stamp) -> bool {
        let known = self.past.epochs().get(earlier.item as usize);
        earlier.item == self.now.item || known.is_some_and(|&known| known >= earlier.epoch)
    }

    /// Adds all of its past to `clock`.
    pub fn tell(&mut self, clock: &mut Clock) {
        clock.join(&self.past);
        let item = self.now.item as usize;
        clock.epochs_mut(item + 1)[item] = self.now.epoch;
        self.now.epoch += 1;
    }

    pub fn learn(&mut self, clock: &Clock) {
        self.past.join(clock);
    }

    pub fn fence(&mut self, ordering: Ordering) {
        if acquires(ordering) {
            self.past.join(&std::mem::take(&mut self.glimpsed));
        }
        if releases(ordering) {
            let mut fenced = Clock::default();
            self.tell(&mut fenced);
            self.fenced = fenced;
        }
    }

    /// Reads a place whose writers left `published`.
    pub fn read(&mut self, ordering: Ordering, published: &Clock) {
        if acquires(ordering) {
            self.past.join(published);
        } else {
            self.glimpsed.join(published);
        }
    }

    pub fn write(&mut self, ordering: Ordering, published: &mut Clock) {
        if releases(ordering) {
            self.tell(published);
        } else {
            published.join(&self.fenced);
        }
    }
}
