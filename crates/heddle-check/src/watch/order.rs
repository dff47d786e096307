//! Tells whether one access happens before another.
//!
//! Each group has a clock, which ticks at barriers, warp barriers and fences. Within a group,
//! order is a matter of comparing times. Between any two work-items it may also come from a
//! *release* (a fence, then an atomic write) that the other has *acquired* (by an atomic read of
//! the same place). Releases are numbered, and a work-item remembers only the highest number that
//! it has seen of each place. A counter that every group passes through thus costs no more than
//! one lock.

use std::num::NonZeroU32;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::shadow::Stamp;
use super::{Watch, Who};

/// For each place, how many of its releases have been acquired. Copies share their storage.
#[derive(Clone, Default)]
struct Acquired(Option<Arc<FxHashMap<u64, u32>>>);

impl Acquired {
    fn count(&self, place: u64) -> u32 {
        self.0.as_ref().and_then(|counts| counts.get(&place)).copied().unwrap_or(0)
    }

    fn raise(&mut self, place: u64, count: u32) {
        if self.count(place) < count {
            Arc::make_mut(self.0.get_or_insert_default()).insert(place, count);
        }
    }

    fn join(&mut self, other: &Acquired) {
        match (&self.0, &other.0) {
            (None, _) => *self = other.clone(),
            (Some(own), Some(theirs)) if !Arc::ptr_eq(own, theirs) => {
                theirs.iter().for_each(|(&place, &count)| self.raise(place, count));
            }
            _ => {}
        }
    }
}

/// Covers the accesses before `time`, for whoever has acquired `number` releases of `place`.
#[derive(Clone, Copy)]
struct Release {
    place: u64,
    number: u32,
    time: u32,
}

/// All releases of a launch.
#[derive(Default)]
pub struct Releases {
    /// What an atomic read of each place acquires.
    by_place: FxHashMap<u64, Acquired>,
    by_item: FxHashMap<Who, Vec<Release>>,
    /// Those that cover a whole group, by its first work-item.
    by_group: FxHashMap<Who, Vec<Release>>,
}

#[derive(Clone, Default)]
struct Item {
    /// The time of its latest fence, or zero.
    fenced_at: u32,
    acquired: Acquired,
    /// The place of its latest release, while it has nothing new to release there.
    released_to: Option<u64>,
    /// For each lane of its warp, the time before which that lane's accesses are known to it.
    lanes: Option<Arc<[u32; 32]>>,
}

/// The order within the running group.
pub struct Order {
    first: Who,
    full_group: u32,
    warp_size: u32,
    clock: NonZeroU32,
    last_barrier: u32,
    /// The time of the latest barrier that followed a fence, or zero.
    fenced_barrier: u32,
    items: Vec<Item>,
}

impl Order {
    pub fn new(first: Who, size: u32, watch: &Watch) -> Order {
        Order {
            first,
            full_group: watch.full_group(),
            warp_size: watch.kernel().warp_size,
            clock: NonZeroU32::MIN,
            last_barrier: 0,
            fenced_barrier: 0,
            items: vec![Item::default(); size as usize],
        }
    }

    pub fn who(&self, item: u32) -> Who {
        self.first.wrapping_add(item)
    }

    pub fn now(&self) -> NonZeroU32 {
        self.clock
    }

    fn tick(&mut self) -> u32 {
        self.clock = self.clock.saturating_add(1);
        self.clock.get()
    }

    /// The order that needs no releases.
    pub fn precedes_in_group(&self, earlier: &Stamp, item: u32) -> bool {
        let (other, time) = (earlier.who.wrapping_sub(self.first), earlier.time.get());
        let by_warp_barrier = || {
            let lanes = self.items[item as usize].lanes.as_ref();
            lanes.is_some_and(|lanes| {
                other ^ item < self.warp_size && time < lanes[(other % self.warp_size) as usize]
            })
        };
        other < self.full_group && (other == item || time < self.last_barrier || by_warp_barrier())
    }

    pub fn precedes(&self, earlier: &Stamp, item: u32, releases: &Releases) -> bool {
        let acquired = &self.items[item as usize].acquired;
        let any_covers = |list: Option<&Vec<Release>>| {
            let covers = |release: &Release| {
                earlier.time.get() < release.time && release.number <= acquired.count(release.place)
            };
            list.is_some_and(|list| list.iter().rev().any(covers))
        };
        self.precedes_in_group(earlier, item)
            || acquired.0.is_some()
                && (any_covers(releases.by_item.get(&earlier.who))
                    || any_covers(
                        releases.by_group.get(&(earlier.who - earlier.who % self.full_group)),
                    ))
    }

    pub fn barrier(&mut self) {
        self.last_barrier = self.tick();
        let mut all = Acquired::default();
        for item in &self.items {
            all.join(&item.acquired);
            if item.fenced_at > 0 {
                self.fenced_barrier = self.last_barrier;
            }
        }
        for item in &mut self.items {
            (item.acquired, item.released_to, item.lanes) = (all.clone(), None, None);
        }
    }

    /// Orders the work-items of one warp that `party` lists.
    pub fn warp_barrier(&mut self, party: impl Iterator<Item = u32> + Clone) {
        let now = self.tick();
        let (mut lanes, mut acquired) = ([0; 32], Acquired::default());
        for member in party.clone() {
            let item = &self.items[member as usize];
            let known = item.lanes.iter().flat_map(|known| known.iter());
            lanes.iter_mut().zip(known).for_each(|(time, &known)| *time = known.max(*time));
            lanes[(member % self.warp_size) as usize] = now;
            acquired.join(&item.acquired);
        }
        let lanes = Some(Arc::new(lanes));
        for member in party {
            let item = &mut self.items[member as usize];
            (item.acquired, item.released_to, item.lanes) = (acquired.clone(), None, lanes.clone());
        }
    }

    pub fn fence(&mut self, item: u32) {
        let now = self.tick();
        let item = &mut self.items[item as usize];
        (item.fenced_at, item.released_to) = (now, None);
    }

    pub fn release(&mut self, item: u32, place: u64, releases: &mut Releases) {
        let (who, warp_start) = (self.who(item), self.who(item - item % self.warp_size));
        let item = &mut self.items[item as usize];
        if item.fenced_at == 0 && self.fenced_barrier == 0
            || item.released_to.replace(place) == Some(place)
        {
            return;
        }
        let known_there = releases.by_place.entry(place).or_default();
        known_there.join(&item.acquired);
        let number = known_there.count(place) + 1;
        known_there.raise(place, number);

        let until = |time| Release { place, number, time };
        releases.by_item.entry(who).or_default().push(until(item.fenced_at));
        for (mate, &time) in (warp_start..).zip(item.lanes.iter().flat_map(|lanes| lanes.iter())) {
            releases.by_item.entry(mate).or_default().extend((time > 0).then(|| until(time)));
        }
        if self.last_barrier > 0 {
            releases.by_group.entry(self.first).or_default().push(until(self.last_barrier));
        }
    }

    pub fn acquire(&mut self, item: u32, place: u64, releases: &Releases) {
        let item = &mut self.items[item as usize];
        let has_news = |known: &&Acquired| item.acquired.count(place) < known.count(place);
        if let Some(known_there) = releases.by_place.get(&place).filter(has_news) {
            item.acquired.join(known_there);
        }
    }
}
