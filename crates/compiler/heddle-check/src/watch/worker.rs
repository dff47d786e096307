//! Follows the groups that run in one workspace, one after another.

use std::ops::Range;
use std::sync::Arc;

use heddle_ir::Arrival;

use super::bounds::{AccessRequest, Bounds, Owner};
use super::meetings::Meetings;
use super::numbered::NumberedBarriers;
use super::order::{Order, Releases};
use super::shadow::{CellHistory, Shadow, Stamp, Use};
use super::sightings::Sightings;
use super::unset::{Origin, Unset};
use super::{SiteId, Watch, Who};
use crate::sites::{AccessSite, LocalSize, Manner, PASSING_PLACES, Role};
use crate::{FindingKind, lock};

pub struct Worker {
    pub watch: Arc<Watch>,
    /// Private objects of called functions lie on the stack below this.
    pub stack_top: u64,
    pub order: Order,
    pub unset: Unset,
    bounds: Bounds,
    meetings: Meetings,
    numbered: NumberedBarriers,
    sightings: Sightings,
    local_memory: Shadow,
}

impl Worker {
    pub fn new(watch: Arc<Watch>, workspace: Range<u64>) -> Worker {
        Worker {
            stack_top: 0,
            order: Order::new(0, 0, watch.full_group(), watch.kernel().warp_size),
            bounds: Bounds::new(workspace, watch.arrays.clone()),
            meetings: Meetings::new(0, 0, &watch),
            numbered: NumberedBarriers::new(0, watch.kernel().warp_size),
            unset: Unset::default(),
            sightings: Sightings::default(),
            local_memory: Shadow::default(),
            watch,
        }
    }

    pub fn begin_group(&mut self, id: [u64; 3]) {
        self.end_group();
        let [width, height, _] = self.watch.grid.group_count();
        let number = (id[2] * height + id[1]) * width + id[0];
        let first = (number as Who).wrapping_mul(self.watch.full_group());
        let size = self.watch.group_size(id).iter().product::<u64>() as u32;
        let warp_size = self.watch.kernel().warp_size;
        self.order = Order::new(first, size, self.watch.full_group(), warp_size);
        self.meetings = Meetings::new(first, size, &self.watch);
        self.numbered = NumberedBarriers::new(size, warp_size);
        (self.unset, self.sightings) = Default::default();
        self.bounds.locals.clear();
        self.local_memory.clear();
    }

    pub fn end_group(&mut self) {
        self.meetings.end(&self.watch);
    }

    pub fn add_local(&mut self, address: u64, object: usize) {
        let size = match self.watch.sites.local_objects[object].size {
            LocalSize::Fixed(size) => size,
            LocalSize::Given(index) => self.watch.local_sizes[index],
        };
        self.bounds.locals.push((address..address + size, object));
    }

    pub fn arrive(&mut self, item: u32, site: SiteId, members: u32) {
        self.meetings.arrive(item, site, members, &self.watch);
    }

    pub fn depart(&mut self, item: u32) {
        self.meetings.depart(item, &self.watch, &mut self.order);
    }

    pub fn arrive_at_number(&mut self, item: u32, site: SiteId, number: u32, count: u32) {
        let Role::NumberedBarrier(Arrival { waits, .. }) = self.watch.site(site).role else {
            return;
        };
        if self.is_for_whole_group(site, count) {
            self.arrive(item, site, 0);
        }
        self.meetings.note_progress(item, site);
        self.numbered.arrive(item, number, count, waits, &mut self.order);
    }

    pub fn depart_from_number(&mut self, item: u32, site: SiteId, count: u32) {
        if self.is_for_whole_group(site, count) {
            self.depart(item);
        }
    }

    fn is_for_whole_group(&self, site: SiteId, count: u32) -> bool {
        count == 0 && self.watch.site(site).is_group_barrier()
    }

    pub fn exit(&mut self, item: u32) {
        self.numbered.exit(item, &mut self.order);
    }

    fn stamp(&self, item: u32, site: SiteId) -> Stamp {
        Stamp { who: self.order.who(item), site, time: self.order.now() }
    }

    /// Finds the object that an access is in. If it leaves the object, that is reported.
    fn owner(&mut self, request: &AccessRequest, site: AccessSite) -> Option<Owner> {
        let (watch, this) = (&*self.watch, (self.order.who(request.item), request.site));
        self.meetings.note_progress(request.item, request.site);
        if request.range.is_empty() {
            return Some(Owner::Private(request.range.clone()));
        }
        let judged = self.bounds.judge(request, site, self.stack_top);
        judged
            .map_err(|breach| {
                watch.report(breach.kind(), this, None, || breach.describe(request, watch))
            })
            .ok()
    }

    /// Checks a read as a whole. Those of its parts that are used follow as accesses.
    pub fn read(&mut self, request: &AccessRequest, must_have_a_value: bool) {
        let Role::Access(site) = self.watch.site(request.site).role else { return };
        if let Some(owner @ Owner::Local(..)) = self.owner(request, site)
            && must_have_a_value
            && !request.range.clone().any(|address| self.local_memory.is_written(address))
        {
            let this = (self.order.who(request.item), request.site);
            let place = || owner.describe(&request.range, &self.watch);
            self.watch.report(FindingKind::UninitializedRead, this, None, place);
        }
    }

    /// Checks and records an access. One that must not be made gives its site back.
    pub fn access(&mut self, request: &AccessRequest) -> Result<(), AccessSite> {
        self.access_named(request, None)
    }

    /// `name` describes the place of a race, such as a texel, in place of bytes and offsets.
    pub fn access_named(
        &mut self,
        request: &AccessRequest,
        name: Option<&dyn Fn() -> String>,
    ) -> Result<(), AccessSite> {
        let Role::Access(site) = self.watch.site(request.site).role else { return Ok(()) };
        let owner = self.owner(request, site).ok_or(site)?;
        if site.writes && !matches!(owner, Owner::Global(_)) {
            if site.manner == Manner::Update {
                self.unset.report_within(request.range.clone(), false, &self.watch);
            }
            self.unset.clear(request.range.clone());
        }
        if matches!(owner, Owner::Private(_)) {
            return Ok(());
        }

        let is_local = matches!(owner, Owner::Local(..));
        let CellHistory { rival, was_unwritten } = self.record(request, site, is_local);
        let (watch, this) = (&*self.watch, (self.order.who(request.item), request.site));
        let place = || owner.describe(&request.range, watch);
        if let Some(rival) = rival {
            watch.report(
                FindingKind::DataRace,
                this,
                Some((rival.who, rival.site)),
                name.unwrap_or(&place),
            );
        }
        let reads = site.manner == Manner::Update || !site.writes;
        if reads && was_unwritten && is_local && site.may_be_unset {
            for range in self.local_memory.unwritten(request.range.clone()) {
                self.unset.note_read(this, range.clone(), || owner.describe(&range, watch));
            }
        } else if reads && was_unwritten && is_local {
            watch.report(FindingKind::UninitializedRead, this, None, place);
        }
        Ok(())
    }

    fn record(&mut self, request: &AccessRequest, site: AccessSite, is_local: bool) -> CellHistory {
        let (watch, item, place) = (&*self.watch, request.item, request.range.start);
        let stamp = self.stamp(item, request.site);
        let mut shared = if is_local { None } else { Some(lock(&watch.shared)) };
        let (memory, releases) = match shared.as_deref_mut() {
            Some(shared) => (&mut shared.global_memory, Some(&shared.releases)),
            None => (&mut self.local_memory, None),
        };
        if site.is_tested {
            self.sightings.record(place, stamp, atomic_writes(memory, place, watch).collect());
        }
        let in_group = |earlier: &Stamp| self.order.precedes_in_group(earlier, item);
        let released = |earlier: &Stamp, all: &Releases| self.order.precedes(earlier, item, all);
        let is_plain = !use_at(watch, request.site).is_atomic;
        let is_before = |earlier: &Stamp| {
            if site.is_read_only() && use_at(watch, earlier.site).writes {
                return false;
            }
            in_group(earlier)
                || match releases {
                    Some(releases) => released(earlier, releases),
                    None => released(earlier, &lock(&watch.shared).releases),
                }
                || is_plain && self.sightings.of(place, earlier).any(in_group)
        };
        let use_at = |site| use_at(watch, site);
        memory.record(request.range.clone(), stamp, request.stored, use_at, is_before)
    }

    /// Follows an atomic read whose result is tested. Other groups may have written since its hook.
    pub fn sight(&mut self, item: u32, site: SiteId, place: u64) {
        let (watch, read) = (&*self.watch, self.stamp(item, site));
        let group = |stamp: &Stamp| stamp.who / watch.full_group();
        let shared = lock(&watch.shared);
        let writes = atomic_writes(&shared.global_memory, place, watch);
        let writes = writes.filter(|write| group(write) != group(&read)).collect();
        self.sightings.extend(place, read, writes);
    }

    fn is_within_group(&self, address: u64) -> bool {
        address >= PASSING_PLACES || self.bounds.is_within_group(address, self.stack_top)
    }

    pub fn store_unset(&mut self, range: Range<u64>, bits: u32, origin: Origin, is_copy: bool) {
        if self.is_within_group(range.start) {
            self.unset.store(range, bits, origin);
        } else if bits != 0 {
            self.unset.report(origin, is_copy, &self.watch);
        }
    }

    pub fn copy_unset(&mut self, to: u64, from: Range<u64>) {
        // A copy that was refused may have any size.
        if !self.bounds.is_within_group(from.start, self.stack_top)
            || !self.bounds.is_within_group(from.end.wrapping_sub(1), self.stack_top)
        {
            return;
        }
        if self.is_within_group(to) {
            self.unset.copy(to, from);
        } else {
            self.unset.report_within(from, true, &self.watch);
        }
    }
}

fn atomic_writes(memory: &Shadow, place: u64, watch: &Watch) -> impl Iterator<Item = Stamp> {
    let is_atomic_write =
        |stamp: &Stamp| matches!(use_at(watch, stamp.site), Use { writes: true, is_atomic: true });
    memory.stamps(place).filter(is_atomic_write)
}

fn use_at(watch: &Watch, site: SiteId) -> Use {
    let Role::Access(AccessSite { writes, manner, .. }) = watch.site(site).role else {
        return Use::default();
    };
    let is_atomic = match manner {
        Manner::Atomic | Manner::Update => true,
        Manner::Volatile => watch.kernel().language.volatile_is_atomic(),
        Manner::Plain => false,
    };
    Use { writes, is_atomic }
}
