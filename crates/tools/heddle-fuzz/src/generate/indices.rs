//! Integers made from ids: the stuff of addresses, guards and loop bounds.

use heddle_ir::BinaryOp::*;
use heddle_ir::{BinaryOp, CastOp, Flags, IntCmp, Query, Type};

use super::{Agreement, Feature, Generator};
use crate::tree::Expr;

/// Stands for any bound at which arithmetic may wrap.
pub const UNBOUNDED: i64 = 1 << 30;

/// The place among the kernel's parameters of one that is at most `LARGEST_STRIDE`.
const STRIDE: usize = 5;
pub const LARGEST_STRIDE: u64 = 4;

/// An `i32` or `i64`, and a limit on its magnitude.
pub struct Index {
    pub expr: Expr,
    pub bound: i64,
}

impl Generator {
    pub(super) fn index_type(&mut self) -> Type {
        if self.one_in(4) { Type::I64 } else { Type::I32 }
    }

    pub(super) fn extension(&mut self) -> CastOp {
        if self.one_in(3) { CastOp::ZExt } else { CastOp::SExt }
    }

    /// Arithmetic whose result is within `bound`, often with the promise that it does not wrap.
    pub(super) fn bounded(&mut self, a: Expr, op: BinaryOp, b: Expr, bound: i64) -> Index {
        let promises = bound < UNBOUNDED && matches!(op, Add | Sub | Mul) && !self.one_in(3);
        let flags = if promises { Flags::NO_SIGNED_WRAP } else { Flags::empty() };
        Index { expr: a.binary(op, b).with_flags(flags), bound: bound.min(UNBOUNDED) }
    }

    pub(super) fn exact(&mut self, a: Expr, op: BinaryOp, b: Expr) -> Expr {
        self.bounded(a, op, b, 0).expr
    }

    pub(super) fn index(&mut self, ty: Type, level: Agreement, depth: u32) -> Index {
        if depth == 0 || self.one_in(6) {
            return self.plain_index(ty, level);
        }
        let a = self.index(ty, level, depth - 1);
        let constant = |value| Expr::int(ty, value);
        match self.rng.u32(0..16) {
            0..=5 => {
                let other_level = self.any_level().min(level);
                let (op, b) = (self.pick(&[Add, Add, Sub]), self.index(ty, other_level, depth - 1));
                let (first, second) =
                    if self.one_in(2) { (a.expr, b.expr) } else { (b.expr, a.expr) };
                self.bounded(first, op, second, a.bound + b.bound)
            }
            6 | 7 => {
                let factor =
                    self.pick(&[-2i64, -1, 2, 2, 3, 4, 5, 8, self.grid.local_size[0] as i64]);
                self.bounded(a.expr, Mul, constant(factor), a.bound * factor.abs())
            }
            8 if self.in_kernel && self.one_in(2) => {
                let stride = Expr::from(self.kernel_params[STRIDE]).resize(CastOp::SExt, ty);
                self.bounded(a.expr, Mul, stride, a.bound * LARGEST_STRIDE as i64)
            }
            8 => {
                let b = self.plain_index(ty, Agreement::Group);
                self.bounded(a.expr, Mul, b.expr, a.bound * b.bound)
            }
            9 => {
                let amount = self.rng.i64(1..4);
                let op = self.pick(&[Shl, AShr]);
                self.bounded(a.expr, op, constant(amount), a.bound << amount)
            }
            10 | 11 => {
                let (op, mask) = (
                    self.pick(&[And, Xor, Xor, Or]),
                    self.pick(&[1, 2, 3, 7, 8, 15, 16, 31, -4, -16]),
                );
                self.bounded(a.expr, op, constant(mask), 2 * a.bound + 32)
            }
            12 => {
                let (op, b) =
                    (self.pick(&[SMin, SMax, UMin]), self.index(ty, Agreement::Group, depth - 1));
                self.bounded(a.expr, op, b.expr, a.bound.max(b.bound))
            }
            // No stride is guessed for this, though it seldom changes between neighbours.
            13 if a.bound < 1 << 12 && self.one_in(3) => {
                let size = self.plain_index(ty, Agreement::Group).expr.binary_imm(And, 255);
                let square = a.expr.clone().binary(Mul, a.expr.clone());
                let rows = square.binary(UDiv, size.binary_imm(Add, 1).binary_imm(Mul, 64));
                let within = if self.one_in(3) { constant(0) } else { a.expr };
                self.bounded(rows, Add, within, a.bound + a.bound * a.bound / 64)
            }
            13 => {
                let (op, divisor) = (self.pick(&[SDiv, SRem, URem, UDiv]), self.divisor(ty));
                let bound = if op == UDiv { UNBOUNDED } else { a.bound.max(divisor.bound) };
                self.bounded(a.expr, op, divisor.expr, bound)
            }
            14 if self.has(Feature::Wrapping) => self.wrapped(a),
            14 => {
                let (condition, b) = (self.guard(level), self.index(ty, level, depth - 1));
                Index { expr: Expr::select(condition, a.expr, b.expr), bound: a.bound.max(b.bound) }
            }
            _ => {
                let narrow = self.index(Type::I32, level, depth - 1);
                let extension = self.extension();
                let is_kept = extension == CastOp::SExt || ty == Type::I32;
                let bound = if is_kept { narrow.bound } else { UNBOUNDED };
                Index { expr: narrow.expr.resize(extension, ty), bound }
            }
        }
    }

    /// Moves an index to where a narrower type wraps around, and passes it through that type.
    fn wrapped(&mut self, index: Index) -> Index {
        let ty = index.expr.ty();
        let narrow = self.pick(&[Type::I8, Type::I8, Type::I16, Type::I32]);
        let edge = (1 << (narrow.bits() - self.rng.u32(0..2))) - self.rng.i64(0..40);
        let moved = match self.one_in(2) {
            true => index.expr.binary_imm(Add, edge).resize(CastOp::SExt, narrow),
            false => index.expr.resize(CastOp::SExt, narrow).binary_imm(Add, edge),
        };
        let extension = self.pick(&[CastOp::ZExt, CastOp::SExt]);
        Index { expr: moved.resize(extension, ty), bound: UNBOUNDED.min(1 << narrow.bits()) }
    }

    pub(super) fn divisor(&mut self, ty: Type) -> Index {
        if self.one_in(2) {
            return self.plain_index(ty, Agreement::Group);
        }
        let value = self.pick(&[2, 3, 4, 7, 8, 16, 20, 32, 64]);
        Index { expr: Expr::int(ty, value), bound: value }
    }

    /// An id, a size, a variable or a constant, most often of exactly this level.
    fn plain_index(&mut self, ty: Type, level: Agreement) -> Index {
        let level = if self.one_in(8) { Agreement::Group } else { level };
        let known = self.pick_known(|known| known.bound.is_some() && known.level <= level);
        if let Some(known) =
            known.filter(|known| self.one_in(if known.level == level { 2 } else { 8 }))
        {
            let expr = Expr::from(known.variable).resize(CastOp::SExt, ty);
            return Index { expr, bound: known.bound.unwrap_or(UNBOUNDED) };
        }
        let d = self.rng.u64(..self.grid.dimensions).min(self.rng.u64(..=self.grid.dimensions));
        let (grid, at, d) = (self.grid, d as usize, d as u8);
        let sees_groups = self.has(Feature::GroupQueries);
        let (query, bound) = match (level, self.rng.u32(0..8)) {
            (Agreement::Warp, 0..6) if self.uses_warps() => {
                let warp = self.local_linear_id(ty).binary_imm(UDiv, self.warp_size.into());
                return Index { expr: warp, bound: self.group_size() / 8 };
            }
            (Agreement::Item, 0) if sees_groups => {
                return Index { expr: self.local_linear_id(ty), bound: self.group_size() };
            }
            (Agreement::Item, 1..5) if sees_groups => (Query::LocalId(d), grid.local_size[at]),
            (Agreement::Item, _) => {
                (Query::GlobalId(d), grid.global_offset[at] + grid.global_size[at])
            }
            (_, 0 | 1) if sees_groups => (Query::GroupId(d), grid.group_count()[at]),
            (_, 2) if sees_groups => (Query::LocalSize(d), grid.local_size[at]),
            (_, 3) if sees_groups => (Query::GroupCount(d), grid.group_count()[at]),
            (_, 4) => (Query::GlobalSize(d), grid.global_size[at]),
            _ => {
                let near_width = self.rng.i64(0..=grid.local_size[at] as i64);
                let value = self.pick(&[0, 1, 1, 2, 3, 4, 8, 16, -1, near_width, near_width]);
                return Index { expr: Expr::int(ty, value), bound: value.abs() };
            }
        };
        Index { expr: Expr::query(query, ty), bound: UNBOUNDED.min(bound as i64) }
    }

    /// A test of an id against a bound, as kernels guard their work.
    pub(super) fn guard(&mut self, level: Agreement) -> Expr {
        use IntCmp::*;
        let (ty, depth) = (self.index_type(), self.pick(&[0, 0, 1, 2]));
        let id = self.index(ty, level, depth).expr;
        let limit = if self.one_in(6) {
            Expr::int(ty, 0)
        } else {
            self.index(ty, Agreement::Group, depth / 2).expr
        };
        let test = self.pick(&[SLt, SLt, ULt, ULt, SLe, ULe, SGe, UGe, SGt, UGt, Eq, Ne]);
        if self.one_in(5) { limit.compare(test.swapped(), id) } else { id.compare(test, limit) }
    }

    pub(super) fn group_size(&self) -> i64 {
        self.grid.local_size.iter().product::<u64>() as i64
    }

    pub(super) fn groups(&self) -> i64 {
        self.grid.group_count().iter().product::<u64>() as i64
    }

    pub(super) fn work_items(&self) -> i64 {
        self.grid.global_size.iter().product::<u64>() as i64
    }

    /// Numbers the points of a box, along the axes in the order given, slowest first.
    fn linear(&mut self, axes: &[u8], point: impl Fn(u8) -> (Expr, Expr)) -> Expr {
        let mut number = point(axes[0]).0;
        for &axis in &axes[1..] {
            let (id, extent) = point(axis);
            let scaled = self.exact(number, Mul, extent);
            number = self.exact(scaled, Add, id);
        }
        number
    }

    fn axes(&self) -> Vec<u8> {
        (0..self.grid.dimensions as u8).rev().collect()
    }

    pub(super) fn local_linear_id(&mut self, ty: Type) -> Expr {
        if self.one_in(3) {
            return Expr::query(Query::LocalLinearId, ty);
        }
        let (sizes, is_constant) =
            (self.grid.local_size, !self.has(Feature::PartialGroups) && self.one_in(2));
        self.linear(&self.axes(), |d| {
            let size = match is_constant {
                true => Expr::int(ty, sizes[usize::from(d)] as i64),
                false => Expr::query(Query::LocalSize(d), ty),
            };
            (Expr::query(Query::LocalId(d), ty), size)
        })
    }

    pub(super) fn group_linear_id(&mut self, ty: Type) -> Expr {
        let point = |d| (Expr::query(Query::GroupId(d), ty), Expr::query(Query::GroupCount(d), ty));
        self.linear(&self.axes(), point)
    }

    /// A number below `work_items` that no other work-item has.
    pub(super) fn global_linear_id(&mut self, ty: Type) -> Expr {
        let mut axes = self.axes();
        if self.has(Feature::Strides) && self.one_in(4) {
            axes.reverse();
        }
        let offsets = self.grid.global_offset;
        self.linear(&axes, |d| {
            let mut id = Expr::query(Query::GlobalId(d), ty);
            if offsets[usize::from(d)] != 0 {
                id = id.binary(Sub, Expr::query(Query::GlobalOffset(d), ty));
            }
            (id, Expr::query(Query::GlobalSize(d), ty))
        })
    }

    /// The product of a size over all dimensions.
    pub(super) fn volume(&self, size: fn(u8) -> Query, ty: Type) -> Expr {
        let first = Expr::query(size(0), ty);
        (1..self.grid.dimensions as u8)
            .fold(first, |all, d| all.binary(Mul, Expr::query(size(d), ty)))
    }

    /// Maps the numbers below `count` one to one onto themselves.
    pub(super) fn permuted(&mut self, number: Expr, count: i64) -> Expr {
        let ty = number.ty();
        match self.rng.u32(0..6) {
            _ if !self.has(Feature::Strides) => number,
            0 => self.exact(Expr::int(ty, count - 1), Sub, number),
            1 => number.binary_imm(Xor, self.rng.i64(0..1 << count.trailing_zeros())),
            2 => number
                .binary_imm(Add, self.rng.i64(0..count))
                .binary_imm(self.pick(&[URem, SRem]), count),
            _ => number,
        }
    }
}
