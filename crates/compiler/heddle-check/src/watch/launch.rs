//! What all threads of one launch share, and how findings are put into words.

use std::sync::{Arc, Mutex};

use heddle_ir::EntityRef;
use heddle_ir::abi::Grid;
use rustc_hash::FxHashSet;

use super::order::Releases;
use super::shadow::Shadow;
use super::{SiteId, Who};
use crate::arrays::Arrays;
use crate::session::{self, LogLine};
use crate::sites::{KernelFacts, Site, Sites};
use crate::{Finding, FindingKind, Side, lock};

/// The checker's state for one launch.
pub struct Watch {
    pub(super) sites: Arc<Sites>,
    kernel: usize,
    pub(super) grid: Grid,
    /// See `LocalSize::Given`.
    pub(super) local_sizes: Vec<u64>,
    pub(super) arrays: Arrays,
    /// If present, lets one thread run at a time. That is quicker than fighting over `shared`.
    pub(super) turn: Option<Mutex<()>>,
    pub(super) shared: Mutex<Shared>,
    reported: Mutex<FxHashSet<(FindingKind, SiteId, Option<SiteId>)>>,
}

#[derive(Default)]
pub(super) struct Shared {
    pub(super) global_memory: Shadow,
    pub(super) releases: Releases,
}

impl Watch {
    /// `local_sizes` gives the size of the launch's dynamic local memory, followed by that of each
    /// argument in local memory.
    pub fn new(
        sites: Arc<Sites>,
        kernel: usize,
        grid: Grid,
        local_sizes: Vec<u64>,
        groups_may_wait: bool,
    ) -> Arc<Watch> {
        let facts = &sites.kernels[kernel];
        facts
            .was_launched
            .call_once(|| session::record(&LogLine::Checked { kernel: facts.name.clone() }));
        let (shared, reported) = Default::default();
        let turn = (!groups_may_wait).then(Mutex::default);
        Arc::new(Watch {
            sites,
            kernel,
            grid,
            local_sizes,
            arrays: Arrays::now(),
            turn,
            shared,
            reported,
        })
    }

    pub(super) fn kernel(&self) -> &KernelFacts {
        &self.sites.kernels[self.kernel]
    }

    pub(super) fn site(&self, site: SiteId) -> &Site {
        &self.sites.all[site as usize]
    }

    pub(super) fn full_group(&self) -> u32 {
        self.grid.local_size.iter().product::<u64>() as u32
    }

    /// The size of a group, which is smaller at the end of a range that it does not divide.
    pub(super) fn group_size(&self, id: [u64; 3]) -> [u64; 3] {
        let Grid { local_size, global_size, .. } = self.grid;
        std::array::from_fn(|d| local_size[d].min(global_size[d] - id[d] * local_size[d]))
    }

    /// Reports what one work-item did, and perhaps another, unless those sites have been reported.
    pub(super) fn report(
        &self,
        kind: FindingKind,
        this: (Who, SiteId),
        other: Option<(Who, SiteId)>,
        message: impl FnOnce() -> String,
    ) {
        if lock(&self.reported).insert((kind, this.1, other.map(|(_, site)| site))) {
            let sides =
                [this].into_iter().chain(other).map(|(who, site)| self.side(who, site)).collect();
            let kernel = self.kernel().name.clone();
            session::record(&LogLine::Found(Finding { kind, kernel, message: message(), sides }));
        }
    }

    fn side(&self, who: Who, site: SiteId) -> Side {
        let group_id = point_in(self.grid.group_count(), who / self.full_group());
        let local_id = point_in(self.group_size(group_id), who % self.full_group());
        let site = self.site(site);
        let used = ..=self.grid.global_size.iter().rposition(|&size| size > 1).unwrap_or(0);
        let file = site.location.map(|at| self.sites.files[at.file.index()].clone());
        let (line, column) = site.location.map_or((0, 0), |at| (at.line, at.column));
        Side {
            action: site.action().to_owned(),
            local_id: local_id[used].to_vec(),
            group_id: group_id[used].to_vec(),
            source: file.as_ref().and_then(|file| session::source_line(file, line)),
            file,
            line,
            column,
        }
    }
}

/// The point of a box that has this number, counting along x first.
fn point_in([width, height, _]: [u64; 3], number: u32) -> [u64; 3] {
    let number = u64::from(number);
    [number % width, number / width % height, number / width / height]
}
