//! Finds the object that an access is meant for, and whether it stays inside.
//!
//! The object is that of the base pointer. An index that leaps from one array into another is
//! therefore caught too.

use std::ops::Range;

use heddle_ir::Space;

use super::{SiteId, Watch};
use crate::FindingKind;
use crate::allocations;
use crate::arrays::Arrays;
use crate::sites::{AccessSite, Base};

/// How many allocations are remembered.
const RECENT: usize = 8;

/// An access that a work-item is about to make.
pub struct AccessRequest {
    pub item: u32,
    pub site: SiteId,
    /// The pointer from which the address was computed.
    pub base: u64,
    pub range: Range<u64>,
    /// The bits that a store writes.
    pub stored: u64,
}

pub struct Bounds {
    workspace: Range<u64>,
    /// The group's objects in local memory, each with its index in `Sites::local_objects`.
    pub locals: Vec<(Range<u64>, usize)>,
    arrays: Arrays,
    /// The objects that were found lately: declared arrays, and allocations that hold none. Valid
    /// until `allocations::generation` moves on from `generation`.
    recent: Vec<Range<u64>>,
    generation: u64,
}

pub enum Owner {
    Private(Range<u64>),
    Local(Range<u64>, usize),
    Global(Range<u64>),
}

pub enum Breach {
    Outside(Owner),
    Freed(Owner),
    Nowhere,
}

#[inline(always)]
fn stack_position() -> u64 {
    let marker = 0u8;
    std::hint::black_box(&raw const marker) as u64
}

fn holds(object: &Range<u64>, access: &Range<u64>) -> bool {
    object.start <= access.start && access.end <= object.end
}

impl Bounds {
    pub fn new(workspace: Range<u64>, arrays: Arrays) -> Bounds {
        Bounds { workspace, locals: Vec::new(), arrays, recent: Vec::new(), generation: 0 }
    }

    /// Whether an address is in local or private memory.
    pub fn is_within_group(&self, address: u64, stack_top: u64) -> bool {
        self.workspace.contains(&address) || (stack_position()..stack_top).contains(&address)
    }

    pub fn judge(
        &mut self,
        request: &AccessRequest,
        site: AccessSite,
        stack_top: u64,
    ) -> Result<Owner, Breach> {
        let (base, access) = (request.base, &request.range);
        let within = |owner: Owner| {
            if holds(owner.range(), access) { Ok(owner) } else { Err(Breach::Outside(owner)) }
        };
        if let Base::Private(size) = site.base {
            return within(Owner::Private(base..base + size));
        }
        // A base that was computed elsewhere may be the end of one object and the start of the next.
        let reach = u64::from(site.base == Base::Unknown);
        let has_base = |object: &Range<u64>| {
            object.start == base || (object.start..object.end + reach).contains(&base)
        };
        let fits = |object: &Range<u64>| has_base(object) && holds(object, access);

        if self.workspace.contains(&base) {
            let local = |test: &dyn Fn(&Range<u64>) -> bool| {
                let (range, object) = self.locals.iter().find(|(range, _)| test(range))?;
                Some(Owner::Local(range.clone(), *object))
            };
            let meant = |range: &Range<u64>| {
                if reach == 0 { has_base(range) } else { range.contains(&base) }
            };
            return match local(&fits)
                .or_else(|| local(&meant))
                .or_else(|| local(&|range| holds(range, access)))
            {
                Some(owner) => within(owner),
                None if site.space == Space::Local || !holds(&self.workspace, access) => {
                    Err(Breach::Nowhere)
                }
                None => Ok(Owner::Private(access.clone())),
            };
        }

        let generation = allocations::generation();
        if std::mem::replace(&mut self.generation, generation) != generation {
            self.recent.clear();
        }
        if let Some(range) = self.recent.iter().find(|range| fits(range)) {
            return Ok(Owner::Global(range.clone()));
        }
        let array = self.arrays.find(fits);
        if let Some(array) = array.or_else(|| self.arrays.find(|array| array.contains(&base))) {
            self.remember(&array);
            return within(Owner::Global(array));
        }
        if holds(&(stack_position()..stack_top), access) {
            return Ok(Owner::Private(access.clone()));
        }
        let found = allocations::find(base, fits)
            .or_else(|| allocations::find(access.start, |range| holds(range, access)));
        let allocation = found.ok_or(Breach::Nowhere)?;
        if !allocation.is_live {
            return Err(Breach::Freed(Owner::Global(allocation.range)));
        }
        if self.arrays.find(|array| allocation.range.contains(&array.start)).is_none() {
            self.remember(&allocation.range);
        }
        within(Owner::Global(allocation.range))
    }

    fn remember(&mut self, range: &Range<u64>) {
        if !self.recent.contains(range) {
            self.recent.truncate(RECENT - 1);
            self.recent.insert(0, range.clone());
        }
    }
}

impl Owner {
    fn range(&self) -> &Range<u64> {
        let (Owner::Private(range) | Owner::Local(range, _) | Owner::Global(range)) = self;
        range
    }

    /// Such as "4 bytes at offset 64 of `tile` (64 bytes of local memory)".
    pub fn describe(&self, access: &Range<u64>, watch: &Watch) -> String {
        let (object, space) = match self {
            Owner::Private(_) => ("a variable", "private"),
            Owner::Local(_, object) => (&*watch.sites.local_objects[*object].description, "local"),
            Owner::Global(_) => ("an allocation", "global"),
        };
        let Range { start, end } = self.range();
        let offset = access.start.wrapping_sub(*start) as i64;
        format!(
            "{} at offset {offset} of {object} ({} of {space} memory)",
            bytes(access.end - access.start),
            bytes(end - start)
        )
    }
}

fn bytes(count: u64) -> String {
    format!("{count} byte{}", if count == 1 { "" } else { "s" })
}

impl Breach {
    pub fn kind(&self) -> FindingKind {
        if matches!(self, Breach::Freed(_)) {
            FindingKind::UseAfterFree
        } else {
            FindingKind::OutOfRange
        }
    }

    pub fn describe(&self, request: &AccessRequest, watch: &Watch) -> String {
        let Range { start, end } = request.range;
        match self {
            Breach::Outside(owner) | Breach::Freed(owner) => owner.describe(&request.range, watch),
            Breach::Nowhere => {
                format!("{} at {start:#x}, which is in no allocation", bytes(end - start))
            }
        }
    }
}
