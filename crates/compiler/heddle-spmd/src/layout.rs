//! Arranges a group's work-items in the box that its loops walk.
//!
//! The box has constant extents, padded so that vectors tile it. Lanes run along its first axis.
//! A position in the padding, or past the edge of a smaller group, does not *exist*.

use heddle_ir::{BinaryOp, Builder, CastOp, Function, IntCmp, Kernel, Op, Query, Type, Value};

use crate::analysis::{Scope, orientation};
use crate::{Facts, GroupSize, Target};

/// With small ids, every global size and offset is below this.
pub const SMALL_ID_LIMIT: u64 = 1 << 29;

/// Lanes only run along the second dimension if it is at least this long.
pub const LEAST_TRANSPOSED_ROW: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Numbering {
    /// Each axis is the dimension that is listed for it.
    Dimensions([u8; 3]),
    /// The box is read row by row as linear local ids.
    Linear,
}

#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub extent: [u32; 3],
    numbering: Numbering,
    facts: Facts,
}

/// Whether an operation relies on a warp's lanes running together.
pub fn needs_warp(op: &Op, kernel: &Kernel) -> bool {
    matches!(op, Op::Warp(..))
        || (kernel.language.volatile_is_in_step() && op.access().is_some_and(|a| a.volatile))
}

/// The most work-items that one call runs.
fn call_size(group_size: GroupSize) -> [u32; 3] {
    match group_size {
        GroupSize::Exact(size) | GroupSize::AtMost(size) | GroupSize::Tile(size) => size,
        GroupSize::Merged { size, count } => [size * count, 1, 1],
    }
}

impl Layout {
    pub fn new(function: &Function, kernel: &Kernel, facts: Facts, target: Target) -> Layout {
        let size = call_size(facts.group_size);
        let (items, lanes) = (size.iter().product::<u32>(), target.lanes());
        let padded = |[x, y, z]: [u32; 3]| {
            let width = lanes.min(x.next_power_of_two());
            let rows = (lanes / width).min(y.next_power_of_two());
            [x.next_multiple_of(width), y.next_multiple_of(rows), z]
        };
        let mut dimensions = [0u8, 1, 2];
        if size[1] >= LEAST_TRANSPOSED_ROW && orientation(function).is_transposed {
            dimensions.swap(0, 1);
        }
        dimensions.sort_by_key(|&dimension| size[usize::from(dimension)] == 1);
        let by_dimension = padded(dimensions.map(|dimension| size[usize::from(dimension)]));

        let insts = function.insts();
        let rows_are_warps = insts.iter().any(|&inst| needs_warp(&function[inst].op, kernel));
        let is_exact = matches!(facts.group_size, GroupSize::Exact(_));
        let wasteful =
            by_dimension[0] < lanes.min(4) || by_dimension.iter().product::<u32>() * 2 > items * 3;
        let (extent, numbering) = if rows_are_warps {
            ([kernel.warp_size, items.div_ceil(kernel.warp_size), 1], Numbering::Linear)
        } else if is_exact && wasteful {
            (padded([items, 1, 1]), Numbering::Linear)
        } else if is_exact
            && size[0] == items
            && let Some(row) = implied_row(function, &insts, items)
        {
            (padded([row, items / row, 1]), Numbering::Linear)
        } else {
            (by_dimension, Numbering::Dimensions(dimensions))
        };
        Layout { extent, numbering, facts }
    }

    pub fn scope(&self) -> Scope {
        Scope::group(self.extent)
    }

    pub fn volume(&self) -> u32 {
        self.extent.iter().product()
    }

    fn capacity(&self, dimension: u8) -> u32 {
        call_size(self.facts.group_size)[usize::from(dimension)]
    }

    fn position(&self, b: &mut Builder, axis: u8) -> Value {
        match self.extent[usize::from(axis)] {
            1 => b.int(Type::I64, 0),
            extent => b.query(Query::Position(axis, extent as u16)),
        }
    }

    /// The work-item's index in the box, row by row.
    pub fn item_index(&self, b: &mut Builder) -> Value {
        let positions = [0, 1, 2].map(|axis| self.position(b, axis));
        let extents = self.extent.map(|extent| b.int(Type::I64, extent.into()));
        linearize(b, positions, extents)
    }

    fn item_count(&self, b: &mut Builder) -> Value {
        let [x, y, z] = [0, 1, 2].map(|dimension| self.local_size(b, dimension));
        let plane = b.binary(BinaryOp::Mul, x, y);
        b.binary(BinaryOp::Mul, plane, z)
    }

    /// An `i32` with a bit for each lane of the work-item's warp that exists. In a kernel with warp
    /// operations, each row of the box is a warp.
    pub fn lanes_of_warp(&self, b: &mut Builder) -> Value {
        let (warp, warp_size) = (self.position(b, 1), i64::from(self.extent[0]));
        let (count, start) = (self.item_count(b), b.binary_imm(BinaryOp::Mul, warp, warp_size));
        let rest = b.binary(BinaryOp::Sub, count, start);
        let (one, lanes) = (b.int(Type::I64, 1), b.binary_imm(BinaryOp::UMin, rest, warp_size));
        let past = b.binary(BinaryOp::Shl, one, lanes);
        let bits = b.binary_imm(BinaryOp::Sub, past, 1);
        b.cast(CastOp::Trunc, bits, Type::I32)
    }

    /// Whether a work-item stands at this position.
    pub fn exists(&self, b: &mut Builder) -> Value {
        let mut limits = Vec::new();
        if self.numbering == Numbering::Linear {
            limits.push((self.item_index(b), self.item_count(b)));
        }
        for dimension in (0..3).filter(|&dimension| self.capacity(dimension) > 1) {
            if let GroupSize::Tile(_) = self.facts.group_size {
                let (start, id) = (self.group_start(b, dimension), self.local_id(b, dimension));
                let end = self.small(b, Query::GlobalSize(dimension), SMALL_ID_LIMIT);
                limits.push((b.binary(BinaryOp::Add, start, id), end));
            } else if self.numbering != Numbering::Linear {
                limits.push((self.local_id(b, dimension), self.local_size(b, dimension)));
            }
        }
        limits.into_iter().fold(b.bool(true), |all, (id, limit)| {
            let inside = b.compare(IntCmp::ULt, id, limit);
            b.binary(BinaryOp::And, all, inside)
        })
    }

    /// A query in terms of positions, with all that the facts say about it.
    pub fn answer(&self, b: &mut Builder, query: Query) -> Option<Value> {
        if let GroupSize::Merged { size, count } = self.facts.group_size {
            let (place, size) = (self.local_id(b, 0), b.int(Type::I64, size.into()));
            match query {
                Query::LocalId(0) | Query::LocalLinearId => {
                    return Some(b.binary(BinaryOp::URem, place, size));
                }
                Query::LocalSize(0) | Query::EnqueuedLocalSize(0) => return Some(size),
                Query::GroupId(0) => {
                    let call = self.group_id(b, 0);
                    let first = b.binary_imm(BinaryOp::Mul, call, count.into());
                    let within = b.binary(BinaryOp::UDiv, place, size);
                    return Some(b.binary(BinaryOp::Add, first, within));
                }
                _ => {}
            }
        }
        Some(match query {
            Query::LocalId(dimension) => self.local_id(b, dimension),
            Query::LocalLinearId if self.numbering == Numbering::Linear => self.item_index(b),
            Query::LocalLinearId => {
                let ids = [0, 1, 2].map(|dimension| self.local_id(b, dimension));
                let sizes = [0, 1, 2].map(|dimension| self.local_size(b, dimension));
                linearize(b, ids, sizes)
            }
            Query::GlobalId(dimension) => {
                let (start, offset) = (self.group_start(b, dimension), self.offset(b, dimension));
                let (start, id) =
                    (b.binary(BinaryOp::Add, start, offset), self.local_id(b, dimension));
                b.binary(BinaryOp::Add, start, id)
            }
            Query::GroupId(dimension) => self.group_id(b, dimension),
            Query::LocalSize(dimension) => self.local_size(b, dimension),
            Query::EnqueuedLocalSize(dimension) if self.is_constant() => {
                self.local_size(b, dimension)
            }
            Query::GlobalOffset(dimension) => self.offset(b, dimension),
            Query::GlobalSize(_) | Query::GroupCount(_) => self.small(b, query, SMALL_ID_LIMIT),
            _ => return None,
        })
    }

    fn is_constant(&self) -> bool {
        !matches!(self.facts.group_size, GroupSize::AtMost(_))
    }

    /// A query that is below a power of two if ids are small. The mask tells later passes so.
    fn small(&self, b: &mut Builder, query: Query, limit: u64) -> Value {
        let value = b.query(query);
        if self.facts.small_ids {
            b.binary_imm(BinaryOp::And, value, limit as i64 - 1)
        } else {
            value
        }
    }

    fn offset(&self, b: &mut Builder, dimension: u8) -> Value {
        match self.facts.no_offset {
            true => b.int(Type::I64, 0),
            false => self.small(b, Query::GlobalOffset(dimension), SMALL_ID_LIMIT),
        }
    }

    fn group_id(&self, b: &mut Builder, dimension: u8) -> Value {
        let least_size = if self.is_constant() { self.capacity(dimension) } else { 1 };
        self.small(b, Query::GroupId(dimension), SMALL_ID_LIMIT >> least_size.ilog2())
    }

    /// The global id of the group's first work-item, less the offset.
    fn group_start(&self, b: &mut Builder, dimension: u8) -> Value {
        let group = self.group_id(b, dimension);
        if self.is_constant() {
            return b.binary_imm(BinaryOp::Mul, group, self.capacity(dimension).into());
        }
        let size = b.query(Query::EnqueuedLocalSize(dimension));
        let start = b.binary(BinaryOp::Mul, group, size);
        let mask = if self.facts.small_ids { SMALL_ID_LIMIT as i64 - 1 } else { -1 };
        b.binary_imm(BinaryOp::And, start, mask)
    }

    fn local_size(&self, b: &mut Builder, dimension: u8) -> Value {
        let capacity = i64::from(self.capacity(dimension));
        if self.is_constant() || capacity == 1 {
            return b.int(Type::I64, capacity);
        }
        let size = b.query(Query::LocalSize(dimension));
        b.binary_imm(BinaryOp::UMin, size, capacity)
    }

    fn local_id(&self, b: &mut Builder, dimension: u8) -> Value {
        if self.capacity(dimension) == 1 {
            return b.int(Type::I64, 0);
        }
        if let Numbering::Dimensions(dimensions) = self.numbering {
            let axis = dimensions.iter().position(|&listed| listed == dimension).unwrap_or(0);
            return self.position(b, axis as u8);
        }
        let rest = (0..dimension).fold(self.item_index(b), |rest, lower| {
            let size = self.local_size(b, lower);
            b.binary(BinaryOp::UDiv, rest, size)
        });
        if (dimension + 1..3).all(|higher| self.capacity(higher) == 1) {
            return rest;
        }
        let size = self.local_size(b, dimension);
        b.binary(BinaryOp::URem, rest, size)
    }
}

fn linearize(b: &mut Builder, [x, y, z]: [Value; 3], [width, height, _]: [Value; 3]) -> Value {
    let planes = b.binary(BinaryOp::Mul, z, height);
    let row = b.binary(BinaryOp::Add, planes, y);
    let rows = b.binary(BinaryOp::Mul, row, width);
    b.binary(BinaryOp::Add, rows, x)
}

/// The length of the rows into which a kernel divides its one-dimensional id, as in `id % 16`.
fn implied_row(function: &Function, insts: &[Value], items: u32) -> Option<u32> {
    let is_id = |mut value: Value| {
        while let Op::Cast(_) = function[value].op {
            value = function[value].args[0];
        }
        function[value].op == Op::Query(Query::LocalId(0))
    };
    let rows = insts.iter().filter_map(|&value| {
        let (Op::Binary(op), &[id, by]) = (&function[value].op, function[value].args.as_slice())
        else {
            return None;
        };
        let by = u32::try_from(function.bits_of(by).filter(|_| is_id(id))?).ok()?;
        match op {
            BinaryOp::URem | BinaryOp::SRem => Some(by),
            BinaryOp::And => by.checked_add(1),
            _ => None,
        }
    });
    rows.filter(|&row| {
        row.is_power_of_two() && (8..items).contains(&row) && items.is_multiple_of(row)
    })
    .min()
}
