//! The plain counted loops of linear algebra and of stencils, which have passes of their own.

use heddle_ir::BinaryOp::*;
use heddle_ir::{Flags, IntCmp, Type};

use super::state::{Array, Rule};
use super::values::without_nan;
use super::{Agreement, Generator, IN};
use crate::tree::{Expr, Stmt};

impl Generator {
    /// `in[row * width + k * step]`, where `row` differs between work-items.
    fn row_element(&mut self, ty: Type, counter: Expr) -> Expr {
        let index_type = counter.ty();
        let row = match self.rng.u32(0..3) {
            0 => self.index(index_type, Agreement::Item, 1).expr.binary_imm(And, 63),
            1 => self.index(index_type, Agreement::Group, 0).expr.binary_imm(And, 63),
            _ => self.global_linear_id(index_type),
        };
        let widest = (1900 / self.work_items().max(64)).min(20);
        let [width, step] = [self.rng.i64(1..=widest), self.pick(&[1, 1, 1, 2, 5])];
        let start = self.exact(row, Mul, Expr::int(index_type, width));
        let along = self.exact(counter, Mul, Expr::int(index_type, step));
        let index = self.exact(start, Add, along);
        Expr::from(IN).element(ty, index).with_flags(Flags::IN_BOUNDS).load(ty)
    }

    /// `for (k = 0; k < n; k++) sum += a[...]`, with the sum in a variable or in memory.
    pub(super) fn running_sum(&mut self) -> Option<Vec<Stmt>> {
        let counter_type = self.index_type();
        let counter = self.temporary(counter_type);
        let (mut limit, mut trips) = (20, self.index(counter_type, Agreement::Group, 1).expr);
        let body = if self.one_in(3) {
            let ty = self.value_type();
            let term = self.row_element(ty, counter.into());
            self.absorb(term)
        } else {
            let index = self.pick_array(|_, rule| matches!(rule, Rule::Owned(_)))?;
            let array = self.arrays[index].clone();
            let (ty, place) = (array.ty, self.own_cell(&array, None));
            let term = match &array {
                // The sum may be one of the cells that are added to it.
                Array { rule: Rule::Owned(cells), .. } if cells.count > 1 && self.one_in(2) => {
                    limit = cells.count;
                    let distance =
                        self.exact(counter.into(), Mul, Expr::int(counter_type, cells.step));
                    self.own_cell(&array, Some(0)).element(ty, distance).load(ty)
                }
                _ => self.row_element(ty, counter.into()),
            };
            add_to(place, term)
        };
        trips = trips.binary_imm(Add, self.rng.i64(0..limit)).binary_imm(SMin, limit);
        let [zero, one] = [0, 1].map(|value| Expr::int(counter_type, value));
        (self.loop_depth < 2).then(|| self.simple_loop(counter, [zero, trips, one], vec![body]))
    }

    /// A loop that updates some fields of a record, not all of them on every trip.
    pub(super) fn record_sums(&mut self) -> Option<Vec<Stmt>> {
        let index = self.pick_array(|_, rule| matches!(rule, Rule::Owned(_)))?;
        let (array, counter) = (self.arrays[index].clone(), self.temporary(Type::I32));
        let (Rule::Owned(cells), ty) = (&array.rule, array.ty) else { return None };
        let (record, mut body) = (self.own_cell(&array, Some(0)), Vec::new());
        for _ in 0..self.rng.u32(1..4) {
            let distance = Expr::int(Type::I64, self.rng.i64(0..cells.count) * cells.step);
            let place = record.clone().element(ty, distance);
            let term = match self.one_in(2) {
                true => self.row_element(ty, counter.into()),
                false => self.value(ty, Agreement::Item, 1),
            };
            let update = add_to(place.clone(), term);
            if self.one_in(3) {
                let is_odd = Expr::from(counter).binary_imm(And, 1).compare_imm(IntCmp::Ne, 0);
                let condition = self.condition(Agreement::Item).binary(Xor, is_odd);
                body.extend([self.absorb(place.load(ty)), Stmt::when(condition, vec![update])]);
            } else {
                body.push(update);
            }
        }
        let level = self.any_level();
        let trips = self.index(Type::I32, level, 1).expr.binary_imm(And, 7);
        let [zero, step] = [0, self.rng.i64(1..4)].map(|value| Expr::int(Type::I32, value));
        (self.loop_depth < 2).then(|| self.simple_loop(counter, [zero, trips, step], body))
    }

    /// `row[k] += ...` along a row of the work-item's own, perhaps with the cell before as the term.
    pub(super) fn row_update(&mut self) -> Option<Vec<Stmt>> {
        let is_long =
            |rule: &Rule| matches!(rule, Rule::Owned(cells) if cells.step == 1 && cells.count > 8);
        let index = self.pick_array(|_, rule| is_long(rule))?;
        let (array, counter) = (self.arrays[index].clone(), self.temporary(Type::I32));
        let (Rule::Owned(cells), ty) = (&array.rule, array.ty) else { return None };
        let mut cell = |number: i64, index: Expr| {
            self.own_cell(&array, Some(number)).element(ty, index).with_flags(Flags::IN_BOUNDS)
        };
        let (place, before) = (cell(1, counter.into()), cell(0, counter.into()));
        let term =
            if self.one_in(3) { before.load(ty) } else { self.row_element(ty, counter.into()) };
        let body = vec![add_to(place.clone(), term), self.absorb(place.load(ty))];
        let trips = self
            .index(Type::I32, Agreement::Group, 1)
            .expr
            .binary_imm(And, 7)
            .binary_imm(Add, cells.count - 8);
        let [zero, one] = [0, 1].map(|value| Expr::int(Type::I32, value));
        (self.loop_depth < 2).then(|| self.simple_loop(counter, [zero, trips, one], body))
    }

    /// Walks down the planes of the input from a neighbour that a choice keeps within an edge.
    pub(super) fn edge_walk(&mut self) -> Option<Vec<Stmt>> {
        let (place, counter) = (self.temporary(Type::I32), self.temporary(Type::I32));
        let id = self.global_linear_id(Type::I32).binary_imm(Add, 1);
        let is_inside =
            id.clone().compare_imm(self.pick(&[IntCmp::Ne, IntCmp::SLt]), self.rng.i64(1..40));
        let edge = match self.rng.u32(0..3) {
            0 => id.clone(),
            1 => Expr::int(Type::I32, 1000).binary(Sub, id.clone().binary_imm(SMin, 1000)),
            _ => id.clone().binary_imm(Mul, 2),
        };
        let start = Expr::select(is_inside, id.binary_imm(Add, self.pick(&[-1, 1])), edge);
        let seen = Expr::from(IN).element(Type::I32, place.into()).with_flags(Flags::IN_BOUNDS);
        let step = Expr::from(place).binary_imm(Add, self.rng.i64(1..70));
        let body = vec![self.absorb(seen.load(Type::I32)), Stmt::Assign(place, step)];
        let trips = self.index(Type::I32, Agreement::Group, 1).expr.binary_imm(And, 3);
        let [zero, one] = [0, 1].map(|value| Expr::int(Type::I32, value));
        let mut walk = vec![Stmt::Assign(place, start)];
        walk.extend(self.simple_loop(counter, [zero, trips, one], body));
        (self.loop_depth < 2 && self.work_items() < 1900).then_some(walk)
    }
}

fn add_to(place: Expr, term: Expr) -> Stmt {
    let ty = term.ty();
    let sum = place.clone().load(ty).binary(if ty.is_float() { FAdd } else { Add }, term);
    place.store(without_nan(sum))
}
