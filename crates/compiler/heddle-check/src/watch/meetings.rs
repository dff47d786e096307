//! Checks that barriers and warp operations are reached by all whom they wait for.
//!
//! Each work-item *arrives* before the operation and *departs* after it. By the first departure,
//! everybody who will come has arrived, so that is when a meeting is judged.
//!
//! The compiler assumes that work-items agree on the next barrier. If they do not, some may be
//! held back before they arrive, depart without having arrived, or never depart.

use heddle_ir::{Meeting, WarpOp};

use super::order::Order;
use super::{SiteId, Watch, Who};
use crate::FindingKind;
use crate::sites::Role;

#[derive(Clone, Copy, Default)]
struct Attendance {
    /// Where it waits, and for which lanes, until that meeting is judged.
    waiting: Option<(SiteId, u32)>,
    has_arrived: bool,
    latest_site: Option<SiteId>,
    /// A barrier that went ahead without it, and a work-item that was there. Unless it was on its
    /// way to return, that was wrong.
    skipped: Option<(Who, SiteId)>,
    /// The latest warp operation whose mask named it but which it did not join, and
    /// a work-item that was there.
    missed: Option<(u32, SiteId)>,
}

pub struct Meetings {
    first: Who,
    warp_size: u32,
    items: Vec<Attendance>,
    /// The barrier that was judged last, and a work-item that was there.
    latest_barrier: Option<(Who, SiteId)>,
}

impl Meetings {
    pub fn new(first: Who, size: u32, watch: &Watch) -> Meetings {
        Meetings {
            first,
            warp_size: watch.kernel().warp_size,
            items: vec![Attendance::default(); size as usize],
            latest_barrier: None,
        }
    }

    fn who(&self, item: u32) -> Who {
        self.first.wrapping_add(item)
    }

    pub fn note_progress(&mut self, item: u32, site: SiteId) {
        self.items[item as usize].latest_site = Some(site);
    }

    pub fn arrive(&mut self, item: u32, site: SiteId, members: u32, watch: &Watch) {
        self.judge_abandoned(item, Some(site), watch);
        let is_barrier = watch.site(site).is_group_barrier();
        if let Some(skipped) = self.items[item as usize].skipped.take_if(|_| is_barrier) {
            let message = || "part of the group goes on to another barrier instead".to_owned();
            watch.report(
                FindingKind::DivergentBarrier,
                skipped,
                Some((self.who(item), site)),
                message,
            );
        }
        self.note_progress(item, site);
        let item = &mut self.items[item as usize];
        (item.waiting, item.has_arrived) = (Some((site, members)), true);
    }

    pub fn depart(&mut self, item: u32, watch: &Watch, order: &mut Order) {
        let has_arrived = std::mem::take(&mut self.items[item as usize].has_arrived);
        if let Some(barrier) = self.latest_barrier.filter(|_| !has_arrived) {
            watch.report(FindingKind::DivergentBarrier, barrier, None, || {
                "only part of the group reaches it".to_owned()
            });
        }
        let Some((site, members)) = self.items[item as usize].waiting else { return };
        if let Role::Warp { op, meeting, .. } = watch.site(site).role {
            let party = self.judge_warp(item, site, members, (op, meeting), watch);
            if op == WarpOp::Sync {
                order.warp_barrier(&party);
            } else {
                order.share_acquired(&party);
            }
        } else {
            self.judge_barrier(item, site, watch);
            order.barrier();
        }
    }

    fn waits_at(&self, item: u32) -> Option<SiteId> {
        self.items[item as usize].waiting.map(|(site, _)| site)
    }

    fn absent_from(&self, site: SiteId) -> impl Iterator<Item = u32> {
        (0..self.items.len() as u32).filter(move |&item| self.waits_at(item) != Some(site))
    }

    fn report_barrier(&self, item: u32, site: SiteId, other: Option<(Who, SiteId)>, watch: &Watch) {
        watch.report(FindingKind::DivergentBarrier, (self.who(item), site), other, || {
            let size = self.items.len();
            let present = size - self.absent_from(site).count();
            format!("only {present} of the group's {size} work-items reach it")
        });
    }

    fn clear_barriers(&mut self, watch: &Watch) {
        let is_barrier = |&mut (site, _): &mut (SiteId, u32)| watch.site(site).is_group_barrier();
        self.items.iter_mut().for_each(|item| _ = item.waiting.take_if(is_barrier));
    }

    fn judge_barrier(&mut self, item: u32, site: SiteId, watch: &Watch) {
        let elsewhere =
            self.absent_from(site).find_map(|other| Some((self.who(other), self.waits_at(other)?)));
        if elsewhere.is_some()
            || !watch.kernel().language.allows_early_return()
                && self.absent_from(site).next().is_some()
        {
            self.report_barrier(item, site, elsewhere, watch);
        }
        self.latest_barrier = Some((self.who(item), site));
        if watch.kernel().language.allows_early_return() {
            for absent in self.items.iter_mut().filter(|item| item.waiting.is_none()) {
                absent.skipped = self.latest_barrier;
            }
        }
        self.clear_barriers(watch);
    }

    /// Reports a barrier that a work-item still waits at when it reaches `next`, or its end.
    fn judge_abandoned(&mut self, item: u32, next: Option<SiteId>, watch: &Watch) {
        if let Some(site) = self.waits_at(item).filter(|&site| watch.site(site).is_group_barrier())
        {
            let other = self.absent_from(site).next().map(|other| self.who(other)).zip(next);
            self.report_barrier(item, site, other, watch);
            self.clear_barriers(watch);
        }
    }

    /// Gives the work-items that took part.
    fn judge_warp(
        &mut self,
        item: u32,
        site: SiteId,
        members: u32,
        kind: (WarpOp, Meeting),
        watch: &Watch,
    ) -> Vec<u32> {
        let (this, lane) = ((self.who(item), site), item % self.warp_size);
        let is_named = kind.1 == Meeting::Named;
        if is_named && members >> lane & 1 == 0 {
            let message =
                || format!("the mask {members:#010x} leaves out lane {lane}, which uses it");
            watch.report(FindingKind::AbsentLane, this, None, message);
        }
        let joins = |(other_site, other_members): (SiteId, u32)| match watch.site(other_site).role {
            Role::Warp { op, meeting, .. } if is_named => {
                (op, meeting) == kind && other_members == members
            }
            _ => other_site == site,
        };
        let warp = item - lane..(item - lane + self.warp_size).min(self.items.len() as u32);
        let awaited = warp.filter(|other| {
            kind.1 == Meeting::Converged
                || *other == item
                || members >> (other % self.warp_size) & 1 == 1
        });
        let (party, absent): (Vec<u32>, Vec<u32>) =
            awaited.partition(|&other| self.items[other as usize].waiting.is_some_and(joins));
        // An operation among the lanes that happen to run together misses nobody.
        for other in absent.into_iter().filter(|_| kind.1 != Meeting::Active) {
            let waits_at =
                self.items[other as usize].waiting.map(|(site, _)| (self.who(other), site));
            if waits_at.is_some() || !watch.kernel().language.allows_early_return() {
                self.report_absence(other, (item, site), waits_at, watch);
            } else {
                self.items[other as usize].missed = Some((item, site));
            }
        }
        party.iter().for_each(|&member| self.items[member as usize].waiting = None);
        party
    }

    /// A lane that returned before a warp operation is excused. One that went round it, and on to
    /// the code after it, is not.
    pub fn end(&mut self, watch: &Watch) {
        (0..self.items.len() as u32).for_each(|item| self.judge_abandoned(item, None, watch));
        for (index, item) in (0..).zip(std::mem::take(&mut self.items)) {
            if let (Some((witness, site)), Some(latest)) = (item.missed, item.latest_site)
                && let (Role::Warp { beyond, .. }, (function, block)) =
                    (&watch.site(site).role, watch.site(latest).position)
                && function == watch.site(site).position.0
                && beyond.contains(block)
            {
                self.report_absence(index, (witness, site), Some((self.who(index), latest)), watch);
            }
        }
    }

    fn report_absence(
        &self,
        absent: u32,
        (witness, site): (u32, SiteId),
        instead: Option<(Who, SiteId)>,
        watch: &Watch,
    ) {
        let message =
            || format!("lane {} is waited for, but does not come", absent % self.warp_size);
        watch.report(FindingKind::AbsentLane, (self.who(witness), site), instead, message);
    }
}
