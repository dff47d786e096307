//! Decides how a row of lanes reaches memory.

use heddle_ir::{Access, Block, Op, Ordering, Space, Value};
use smallvec::{SmallVec, smallvec};

use super::{Analyzed, Guess};

/// The longest stride, in elements, that is still read as whole vectors.
const LONGEST_RUN: i64 = 16;
/// A run reads at most this many elements for each one that it uses.
const SPARSEST_RUN: i64 = 4;
/// How many of the latest clusters can still grow.
const REACH: usize = 16;

/// Loads, or stores, of one size at constant offsets from one pointer, such as the components of
/// a `float4`. They are made together: loads at the first, stores at the last.
pub struct Cluster {
    pub root: Value,
    /// Each access with its offset from the root, in the order of the block.
    pub members: SmallVec<[(Value, i64); 4]>,
    pub element_bytes: i64,
    pub is_store: bool,
    /// How the first member accesses memory.
    first: Access,
    pub pattern: Pattern,
    /// Set if the pattern only holds where a test at run time says so.
    pub guess: Option<Guess>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    /// All lanes of a row name one address.
    Single,
    /// The lanes are this many elements apart: a small positive number, or minus one.
    Run(i64),
    /// A gather or a scatter.
    Scattered,
}

impl Cluster {
    /// The access at which all are made.
    pub fn anchor(&self) -> Value {
        self.members[if self.is_store { self.members.len() - 1 } else { 0 }].0
    }

    pub fn lowest_offset(&self) -> i64 {
        self.members.iter().map(|&(_, offset)| offset).min().unwrap_or(0)
    }

    /// Which element each member uses, counted from the lowest.
    pub fn places(&self) -> Vec<u32> {
        let lowest = self.lowest_offset();
        self.members
            .iter()
            .map(|&(_, offset)| ((offset - lowest) / self.element_bytes) as u32)
            .collect()
    }

    /// The elements from the first member to the last, if one access for each lane should take
    /// them where the lanes are scattered. Loads may read over gaps.
    pub fn block_length(&self) -> Option<u32> {
        let (length, used) = (self.places().into_iter().max()? + 1, self.members.len() as u32);
        (used > 1 && length <= if self.is_store { used } else { 2 * used }).then_some(length)
    }

    /// Whether the lanes are scattered, but the rows under a lane are neighbours in memory.
    pub fn walks_columns(&self, code: &Analyzed) -> bool {
        let is_lone = self.pattern == Pattern::Scattered && self.members.len() == 1;
        is_lone && self.element_bytes <= 8 && code.shape(self.root).y() == Some(self.element_bytes)
    }

    /// Whether an access may touch bytes that a member does, for the same work-item.
    fn conflicts(&self, other: Candidate) -> bool {
        let overlaps = |&(_, offset): &(Value, i64)| {
            (1 - other.bytes..self.element_bytes).contains(&other.offset.wrapping_sub(offset))
        };
        match other.root == self.root {
            true => self.members.iter().any(overlaps),
            false => self.first.space.may_meet(other.access.space),
        }
    }

    fn admits(&self, Candidate { root, offset, bytes, is_store, access }: Candidate) -> bool {
        let elements = match self.pattern {
            Pattern::Run(elements) => elements.max(1),
            Pattern::Scattered if bytes <= 8 => LONGEST_RUN,
            _ => return false,
        };
        let fits = |&(_, other): &(Value, i64)| {
            let distance = offset.abs_diff(other);
            distance != 0 && distance < (elements * bytes) as u64 && distance as i64 % bytes == 0
        };
        root == self.root
            && (bytes, is_store) == (self.element_bytes, self.is_store)
            && (access.space, access.volatile) == (self.first.space, self.first.volatile)
            && self.members.iter().all(fits)
            && (!self.first.volatile || self.continues_volatile_vector(offset))
    }

    /// Volatile accesses go together only as the elements of one aligned vector, in order. Two
    /// lanes' vectors are then the same or apart, so no lane can tell. Another thread could tell
    /// the order of stores, so those must be in the group's own memory.
    fn continues_volatile_vector(&self, offset: i64) -> bool {
        let distance = offset - self.members[0].1;
        distance == self.members.len() as i64 * self.element_bytes
            && distance + self.element_bytes <= self.first.align.into()
            && (!self.is_store || matches!(self.first.space, Space::Local | Space::Private))
    }
}

/// A load or a store that is looking for a cluster.
#[derive(Clone, Copy)]
struct Candidate {
    root: Value,
    offset: i64,
    bytes: i64,
    is_store: bool,
    access: Access,
}

/// A cluster while its block is read.
struct Growing {
    cluster: Cluster,
    /// The places in the block of its first and last members.
    span: [usize; 2],
    /// Whether nothing has come since that its members must not cross.
    is_open: bool,
}

/// The cluster that an access joins, among the latest. Joining moves a load up to the cluster's
/// first member, and the cluster's stores down to a store.
fn cluster_for(all: &[Growing], new: Candidate) -> Option<usize> {
    let reach = if new.access.volatile { 1 } else { REACH };
    let mut recent = all.iter().enumerate().rev().take(reach);
    let (index, own) = recent.find(|(_, it)| it.is_open && it.cluster.admits(new))?;
    // A cluster within reach of `own` may have grown since that began.
    let mut crossed =
        all[index.saturating_sub(REACH)..].iter().filter(|it| it.span[1] > own.span[0]);
    (new.is_store || !crossed.any(|it| it.cluster.is_store && it.cluster.conflicts(new)))
        .then_some(index)
}

/// The access as its lanes can make it together, unless it is no load or store, or is atomic. A
/// volatile load is made whole and each time, which is all that a relaxed order asks.
pub fn in_vectors(op: &Op) -> Option<Access> {
    match *op {
        Op::Load(access) | Op::Store(access) if access.ordering.is_none() => Some(access),
        Op::Load(access) if access.volatile && access.ordering == Some(Ordering::Relaxed) => {
            Some(Access { ordering: None, ..access })
        }
        _ => None,
    }
}

/// Groups the accesses of a block that are made `in_vectors`, for rows of `width` lanes.
pub fn clusters(code: &Analyzed, block: Block, width: u32) -> Vec<Cluster> {
    let function = code.function;
    let mut all: Vec<Growing> = Vec::new();
    for (place, &value) in function[block].insts.iter().enumerate() {
        let inst = &function[value];
        let (access, ty) = match (in_vectors(&inst.op), &inst.op) {
            (Some(access), Op::Load(_)) => (access, inst.ty),
            (Some(access), _) => (access, function[inst.args[1]].ty),
            (None, op) => {
                if op.has_effect() && *op != Op::Prefetch {
                    all.iter_mut().rev().take(REACH).for_each(|it| it.is_open = false);
                }
                continue;
            }
        };
        let (root, offset) = function.split_offset(inst.args[0]);
        let (bytes, is_store) = (i64::from(ty.bytes()), matches!(inst.op, Op::Store(_)));
        let new = Candidate { root, offset, bytes, is_store, access };
        let joined = cluster_for(&all, new);
        for (index, other) in all.iter_mut().enumerate().rev().take(REACH) {
            if Some(index) == joined {
                other.cluster.members.push((value, offset));
                other.span[1] = place;
            } else if access.volatile
                || other.cluster.first.volatile
                || other.cluster.is_store && other.cluster.conflicts(new)
            {
                other.is_open = false;
            }
        }
        if joined.is_none() {
            let (pattern, guess) = pattern_of(code, root, bytes, width);
            let members = smallvec![(value, offset)];
            let cluster = Cluster {
                root,
                members,
                element_bytes: bytes,
                is_store,
                first: access,
                pattern,
                guess,
            };
            all.push(Growing { cluster, span: [place; 2], is_open: true });
        }
    }
    let mut all: Vec<Cluster> = all.into_iter().map(|it| it.cluster).collect();
    for cluster in &mut all {
        if let Pattern::Run(elements) = cluster.pattern
            && elements > SPARSEST_RUN * cluster.members.len() as i64
        {
            (cluster.pattern, cluster.guess) = (Pattern::Scattered, None);
        }
    }
    all
}

fn pattern_of(code: &Analyzed, root: Value, bytes: i64, width: u32) -> (Pattern, Option<Guess>) {
    let by_stride = |stride: i64| match stride / bytes {
        _ if stride == 0 => Pattern::Single,
        elements @ (-1 | 1..=LONGEST_RUN) if stride % bytes == 0 && bytes <= 8 => {
            Pattern::Run(elements)
        }
        _ => Pattern::Scattered,
    };
    if width == 1 {
        return (Pattern::Single, None);
    }
    if let Some(stride) = code.shape(root).x() {
        return (by_stride(stride), None);
    }
    match Guess::of(code, root, width).map(|guess| (by_stride(guess.result().stride), guess)) {
        None | Some((Pattern::Scattered, _)) => (Pattern::Scattered, None),
        Some((pattern, guess)) => (pattern, Some(guess)),
    }
}
