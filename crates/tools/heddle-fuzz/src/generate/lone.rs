//! Code that is written for CPUs: a group of one work-item, which loops over local records.

use heddle_ir::BinaryOp::*;
use heddle_ir::{CastOp, Flags, IntCmp, Op, Space, TernaryOp, Type};

use super::values::{digest, float, without_nan};
use super::{Agreement, Generator, IN};
use crate::tree::{Expr, Stmt, Variable};

const RECORDS: i64 = 40;
/// How far ahead of its own a trip may reach.
const REACH: i64 = 3;

/// What the statements of one loop work on.
struct Walk {
    records: Expr,
    fields: i64,
    ty: Type,
    counter: Variable,
    /// Loses a bit on each trip.
    bits: Variable,
    sums: [Variable; 2],
    /// A row of the output that is this work-item's own.
    row: Expr,
}

impl Walk {
    fn field(&self, record: Expr, field: i64) -> Expr {
        let scale = self.fields * i64::from(self.ty.bytes());
        let index = record.resize(CastOp::SExt, Type::I64);
        let start = Expr::apply(Op::Offset(scale), Type::PTR, [self.records.clone(), index]);
        start.with_flags(Flags::IN_BOUNDS).element(self.ty, Expr::int(Type::I64, field))
    }

    fn input(&self, distance: i64) -> Expr {
        let place = Expr::from(IN).element(Type::I32, self.counter.into());
        let word = place.element(Type::I32, Expr::int(Type::I64, distance)).load(Type::I32);
        match self.ty.is_float() {
            true => word
                .binary_imm(And, 255)
                .cast(CastOp::SignedToFloat, self.ty)
                .binary(FMul, float(self.ty, 0.013)),
            false => word.resize(CastOp::SExt, self.ty),
        }
    }
}

impl Generator {
    pub(super) fn lone_loop(&mut self) -> Option<Vec<Stmt>> {
        if self.grid.local_size != [1; 3] || !self.in_kernel || self.loop_depth > 1 {
            return None;
        }
        let ty = self.pick(&[Type::F32, Type::F32, Type::F64, Type::I32, Type::I32, Type::I64]);
        let (fields, length) = (self.pick(&[1, 2, 3, 4, 9]), RECORDS + REACH);
        let row_start = self.global_linear_id(Type::I32).binary_imm(Mul, length);
        let walk = Walk {
            records: self.new_object(Space::Local, ty, length * fields),
            row: self.reserve_output(ty, length * self.work_items()).element(ty, row_start),
            counter: self.temporary(Type::I32),
            bits: self.temporary(Type::I32),
            sums: [self.temporary(ty), self.temporary(ty)],
            fields,
            ty,
        };
        let (counter, int) = (walk.counter, |value: i64| Expr::int(Type::I32, value));
        let fill = (0..fields).map(|it| walk.field(counter.into(), it).store(walk.input(7 * it)));
        let mut all = self.simple_loop(counter, [0, length, 1].map(int), fill.collect());

        all.push(Stmt::Assign(walk.bits, self.value(Type::I32, Agreement::Item, 0)));
        let mut body: Vec<Stmt> =
            (0..self.rng.u32(1..5)).map(|_| self.lone_statement(&walk, 2)).collect();
        body.push(Stmt::Assign(walk.bits, Expr::from(walk.bits).binary_imm(LShr, 1)));
        let end = self
            .value(Type::I32, Agreement::Item, 0)
            .binary_imm(And, 31)
            .binary_imm(Add, RECORDS - 31);
        let (start, step) = (int(self.rng.i64(0..3)), int(self.pick(&[1, 1, 1, 2])));
        all.extend(self.simple_loop(counter, [start, end, step], body));

        let last_field = walk.field(counter.into(), fields - 1).load(ty);
        let read_back = vec![self.absorb(last_field)];
        all.extend(self.simple_loop(counter, [0, length, 1].map(int), read_back));
        all.extend(walk.sums.map(|sum| self.absorb(sum.into())));
        Some(all)
    }

    /// Mostly a place of this trip's own, and sometimes one that a later trip comes to.
    fn lone_place(&mut self, walk: &Walk) -> Expr {
        let ahead = if self.one_in(5) { self.rng.i64(1..=REACH) } else { 0 };
        let field = if self.one_in(2) { walk.fields - 1 } else { self.rng.i64(0..walk.fields) };
        match self.one_in(5) {
            true => {
                walk.row.clone().element(walk.ty, Expr::from(walk.counter).binary_imm(Add, ahead))
            }
            false => walk.field(walk.counter.into(), ahead * walk.fields + field),
        }
    }

    fn lone_term(&mut self, walk: &Walk) -> Expr {
        let (own, other) = (self.lone_place(walk).load(walk.ty), walk.input(self.rng.i64(0..50)));
        own.binary(
            if walk.ty.is_float() { self.pick(&[FMul, FSub]) } else { self.pick(&[Mul, Xor]) },
            other,
        )
    }

    fn lone_statement(&mut self, walk: &Walk, depth: u32) -> Stmt {
        let (sum, term) = (self.pick(&walk.sums), self.lone_term(walk));
        let tested = if self.one_in(3) { walk.bits.into() } else { digest(self.lone_term(walk)) };
        let condition = tested.binary_imm(And, self.pick(&[1, 6])).compare_imm(IntCmp::Ne, 0);
        let updated = match self.rng.u32(0..3) {
            0 if walk.ty.is_float() => Expr::apply(
                Op::Ternary(TernaryOp::Fma),
                walk.ty,
                [term.clone(), walk.input(3), sum.into()],
            ),
            _ if walk.ty.is_float() => {
                Expr::from(sum).binary(self.pick(&[FAdd, FSub]), term.clone())
            }
            _ => Expr::from(sum).binary(self.pick(&[Add, Add, Sub, Xor, SMin, UMax]), term.clone()),
        };
        match self.rng.u32(0..12) {
            0..3 if depth > 0 => {
                let arms = [self.rng.u32(1..3), self.rng.u32(0..2)];
                let [yes, no] = arms.map(|count| {
                    (0..count).map(|_| self.lone_statement(walk, depth - 1)).collect()
                });
                Stmt::If(condition, yes, no)
            }
            0..5 => self.lone_place(walk).store(without_nan(term)),
            5 => Stmt::Assign(sum, Expr::select(condition, updated, sum.into())),
            // A sum that is looked at on the way cannot wait until a gang's trips are over.
            6 if self.one_in(3) => self.lone_place(walk).store(without_nan(sum.into())),
            _ => Stmt::Assign(sum, updated),
        }
    }
}
