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

use super::Who;
use super::shadow::Stamp;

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

/// For each work-item of the group, the time before which its accesses are known.
type Times = Arc<[u32]>;

fn raise_all(times: &mut [u32], others: &[u32]) {
    times.iter_mut().zip(others).for_each(|(time, &other)| *time = other.max(*time));
}

#[derive(Clone, Default)]
struct ItemOrder {
    /// The time of its latest fence since it last waited for others, or zero.
    fenced_at: u32,
    /// Whether it has made a fence, or has waited for a work-item that has.
    follows_fence: bool,
    acquired: Acquired,
    /// The place of its latest release, while it has nothing new to release there.
    released_to: Option<u64>,
    /// For each lane of its warp, the time before which that lane's accesses are known to it.
    lanes: Option<Arc<[u32; 32]>>,
    /// What it knows through numbered barriers.
    group: Option<Times>,
}

/// All that came before some work-items arrived at a numbered barrier.
#[derive(Default)]
pub struct Past {
    /// As in `Times`, or empty.
    times: Vec<u32>,
    acquired: Acquired,
    follows_fence: bool,
    /// The latest `ItemOrder::group` that was taken in. Neighbours mostly share theirs.
    included: Option<Times>,
}

impl Past {
    pub fn join(&mut self, other: &Past) {
        self.times.resize(self.times.len().max(other.times.len()), 0);
        raise_all(&mut self.times, &other.times);
        self.acquired.join(&other.acquired);
        self.follows_fence |= other.follows_fence;
    }
}

/// The order within the running group.
pub struct Order {
    first: Who,
    full_group: u32,
    warp_size: u32,
    clock: NonZeroU32,
    last_barrier: u32,
    items: Vec<ItemOrder>,
}

impl Order {
    pub fn new(first: Who, size: u32, full_group: u32, warp_size: u32) -> Order {
        Order {
            first,
            full_group,
            warp_size,
            clock: NonZeroU32::MIN,
            last_barrier: 0,
            items: vec![ItemOrder::default(); size as usize],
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

    /// Whether program order or a barrier of any kind puts `earlier` first.
    pub fn precedes_in_group(&self, earlier: &Stamp, item: u32) -> bool {
        let (other, time) = (earlier.who.wrapping_sub(self.first), earlier.time.get());
        let by_warp_barrier = || {
            let lanes = self.items[item as usize].lanes.as_ref();
            lanes.is_some_and(|lanes| {
                other ^ item < self.warp_size && time < lanes[(other % self.warp_size) as usize]
            })
        };
        let by_numbered_barrier = || {
            let times = self.items[item as usize].group.as_ref();
            times.and_then(|times| times.get(other as usize)).is_some_and(|&known| time < known)
        };
        other < self.full_group
            && (other == item
                || time < self.last_barrier
                || by_warp_barrier()
                || by_numbered_barrier())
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
        let mut all = ItemOrder::default();
        for item in &self.items {
            all.acquired.join(&item.acquired);
            all.follows_fence |= item.follows_fence;
        }
        self.items.fill(all);
    }

    /// Orders the work-items of one warp that `party` lists.
    pub fn warp_barrier(&mut self, party: &[u32]) {
        let now = self.tick();
        let (mut lanes, mut all) = ([0; 32], ItemOrder::default());
        for &member in party {
            let item = &self.items[member as usize];
            if let Some(known) = &item.lanes {
                raise_all(&mut lanes, &known[..]);
            }
            lanes[(member % self.warp_size) as usize] = now;
            all.acquired.join(&item.acquired);
            all.follows_fence |= item.follows_fence;
            match (&mut all.group, &item.group) {
                (None, theirs) => all.group = theirs.clone(),
                (Some(own), Some(theirs)) if !Arc::ptr_eq(own, theirs) => {
                    raise_all(Arc::make_mut(own), theirs);
                }
                _ => {}
            }
        }
        all.lanes = Some(Arc::new(lanes));
        party.iter().for_each(|&member| self.items[member as usize] = all.clone());
    }

    /// A shuffle or a vote does not order the lanes' own accesses, but it can tell them all that one
    /// has seen a release.
    pub fn share_acquired(&mut self, party: &[u32]) {
        let mut all = Acquired::default();
        party.iter().for_each(|&member| all.join(&self.items[member as usize].acquired));
        party.iter().for_each(|&member| self.items[member as usize].acquired = all.clone());
    }

    /// Adds all that the work-item has done and learnt.
    pub fn contribute(&mut self, index: u32, past: &mut Past) {
        let now = self.tick();
        let item = &self.items[index as usize];
        past.times.resize(self.items.len(), 0);
        if let Some(lanes) = &item.lanes {
            let warp_start = index - index % self.warp_size;
            raise_all(&mut past.times[warp_start as usize..], &lanes[..]);
        }
        if let Some(times) = &item.group
            && !past.included.as_ref().is_some_and(|included| Arc::ptr_eq(included, times))
        {
            raise_all(&mut past.times, times);
            past.included = Some(times.clone());
        }
        past.times[index as usize] = now;
        past.acquired.join(&item.acquired);
        past.follows_fence |= item.follows_fence;
    }

    /// Puts work-items that have contributed to a past after all of it.
    pub fn follow(&mut self, party: &[u32], past: Past) {
        let Past { times, acquired, follows_fence, .. } = past;
        let all = ItemOrder {
            acquired,
            follows_fence,
            group: Some(times.into()),
            ..ItemOrder::default()
        };
        party.iter().for_each(|&member| self.items[member as usize] = all.clone());
    }

    pub fn fence(&mut self, item: u32) {
        let now = self.tick();
        let item = &mut self.items[item as usize];
        (item.fenced_at, item.follows_fence, item.released_to) = (now, true, None);
    }

    pub fn release(&mut self, item: u32, place: u64, releases: &mut Releases) {
        let (who, warp_start) = (self.who(item), self.who(item - item % self.warp_size));
        let item = &mut self.items[item as usize];
        if !item.follows_fence || item.released_to.replace(place) == Some(place) {
            return;
        }
        let known_there = releases.by_place.entry(place).or_default();
        known_there.join(&item.acquired);
        let number = known_there.count(place) + 1;
        known_there.raise(place, number);

        let until = |time| Release { place, number, time };
        releases.by_item.entry(who).or_default().push(until(item.fenced_at));
        let in_warp = (warp_start..).zip(item.lanes.iter().flat_map(|lanes| lanes.iter()));
        let in_group = (self.first..).zip(item.group.iter().flat_map(|times| times.iter()));
        for (mate, &time) in in_warp.chain(in_group).filter(|&(_, &time)| time > 0) {
            releases.by_item.entry(mate).or_default().push(until(time));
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
