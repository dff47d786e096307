//! Sorts the accesses of an inner loop by the pointers that they go through.

use heddle_ir::{Access, Op, Space, Type, Value};

use super::InnerLoop;

/// The plain accesses of a loop at constant offsets from one pointer.
pub struct Stream {
    pub root: Value,
    pub members: Vec<Member>,
    pub space: Space,
}

#[derive(Clone, Copy)]
pub struct Member {
    pub inst: Value,
    pub offset: i64,
    pub ty: Type,
    pub access: Access,
    pub is_store: bool,
    pub is_on_every_trip: bool,
}

impl Member {
    pub fn end(self) -> i64 {
        self.offset.saturating_add(self.ty.bytes().into())
    }
}

impl Stream {
    /// Nothing if the loop has any effect but those of plain accesses, or deals with other lanes.
    pub fn all(inner: &InnerLoop) -> Option<Vec<Stream>> {
        let (function, mut streams) = (inner.function, Vec::<Stream>::new());
        for &block in &inner.data.blocks {
            for &inst in &function[block].insts {
                let (access, ty) = match function[inst].op {
                    Op::Load(access) if access.is_plain() => (access, function[inst].ty),
                    Op::Store(access) if access.is_plain() => {
                        (access, function[function[inst].args[1]].ty)
                    }
                    ref op if op.is_pure() || matches!(op, Op::Prefetch | Op::Surely) => continue,
                    _ => return None,
                };
                let (root, offset) = function.split_offset(function[inst].args[0]);
                let (is_store, is_on_every_trip) =
                    (function[inst].op.has_effect(), inner.runs_on_every_trip(block));
                let member = Member { inst, offset, ty, access, is_store, is_on_every_trip };
                match streams.iter_mut().find(|it| it.root == root && it.space == access.space) {
                    Some(stream) => stream.members.push(member),
                    None => {
                        streams.push(Stream { root, members: vec![member], space: access.space })
                    }
                }
            }
        }
        Some(streams)
    }

    pub fn stores(&self) -> bool {
        self.members.iter().any(|member| member.is_store)
    }

    /// The first offset that is accessed, and the one past the last.
    pub fn span(&self) -> [i64; 2] {
        let start = self.members.iter().map(|member| member.offset).min();
        [start, self.members.iter().map(|member| member.end()).max()].map(|it| it.unwrap_or(0))
    }

    /// Whether the two could touch the same bytes, going by their spaces alone.
    pub fn may_meet(&self, other: &Stream) -> bool {
        self.space.may_meet(other.space)
    }

    /// The pairs that could meet, of which one stores.
    pub fn rivals(streams: &[Stream]) -> Vec<[&Stream; 2]> {
        let numbered = streams.iter().enumerate();
        let pairs = numbered.flat_map(|(index, a)| streams[..index].iter().map(move |b| [a, b]));
        pairs.filter(|[a, b]| (a.stores() || b.stores()) && a.may_meet(b)).collect()
    }

    /// Whether all that it touches lies between its spans on the first and on the last trip.
    pub fn is_bounded(&self, inner: &InnerLoop) -> bool {
        inner.is_invariant(self.root)
            || (inner.counter.is_some()
                && inner.moves_steadily(self.root)
                && self.members.iter().any(|member| member.is_on_every_trip))
    }
}
