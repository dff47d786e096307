//! Arrays, and the loads and stores that need no work-item to wait for another.

use heddle_ir::BinaryOp::*;
use heddle_ir::{CastOp, Flags, IntCmp, Op, Space, Type};

use super::state::{Array, Cells, Rule};
use super::values::without_nan;
use super::{Agreement, Feature, Generator, IN, OUT};
use crate::case::INPUT_WORDS;
use crate::tree::{Expr, Object, Stmt};

const RECORD_LENGTHS: [i64; 15] = [1, 1, 2, 2, 2, 3, 4, 4, 5, 6, 7, 8, 10, 15, 16];

impl Generator {
    /// A part of the output that nothing else uses.
    pub(super) fn reserve_output(&mut self, ty: Type, length: i64) -> Expr {
        let start = self.output_bytes;
        self.output_bytes += (length as u64 * u64::from(ty.bytes())).next_multiple_of(8);
        if start == 0 {
            OUT.into()
        } else {
            Expr::from(OUT).element(Type::I8, Expr::int(Type::I64, start as i64))
        }
    }

    pub(super) fn new_object(&mut self, space: Space, ty: Type, length: i64) -> Expr {
        self.objects.push(Object { space, ty, length: length as u64 });
        Expr::Object(self.objects.len() - 1, space)
    }

    /// A variable in local memory, or a part of the dynamic local memory.
    pub(super) fn local_array(&mut self, ty: Type, length: i64) -> Expr {
        let Some(dynamic) = self.dynamic_local.clone().filter(|_| !self.one_in(3)) else {
            return self.new_object(Space::Local, ty, length);
        };
        let start = self.dynamic_local_bytes;
        self.dynamic_local_bytes += (length as u64 * u64::from(ty.bytes())).next_multiple_of(8);
        dynamic.element(Type::I8, Expr::int(Type::I64, start as i64))
    }

    /// Deals out records or planes to `owners` work-items, of which this is number `owner`.
    pub(super) fn deal_cells(&mut self, owner: Expr, owners: i64) -> Cells {
        let owner = self.permuted(owner, owners);
        let count = if self.has(Feature::Strides) { self.pick(&RECORD_LENGTHS) } else { 1 };
        if count == 1 || self.one_in(4) {
            return Cells { first: owner, count, step: owners };
        }
        let size = Expr::int(owner.ty(), count);
        Cells { first: self.exact(owner, Mul, size), count, step: 1 }
    }

    /// The first output holds words, and takes the summary.
    pub(super) fn add_output(&mut self) {
        let ty = if self.arrays.is_empty() { Type::I32 } else { self.value_type() };
        let index_type = self.index_type();
        let owner = self.global_linear_id(index_type);
        let cells = self.deal_cells(owner, self.work_items());
        let length = cells.count * self.work_items();
        let base = self.reserve_output(ty, length);
        self.arrays.push(Array { base, ty, length, rule: Rule::Owned(cells) });
    }

    pub(super) fn store_summary(&mut self) -> Stmt {
        let place = self.own_cell(&self.arrays[0].clone(), Some(0));
        place.clone().store(self.summary().binary(Xor, place.load(Type::I32)))
    }

    pub(super) fn add_private_array(&mut self, ty: Type, length: i64, body: &mut Vec<Stmt>) {
        let base = self.new_object(Space::Private, ty, length);
        if self.one_in(5) {
            body.push(self.fill_at_once(base.clone(), length * i64::from(ty.bytes())));
        } else if length > 4 {
            let (counter, level) = (self.temporary(Type::I32), self.any_level());
            let value = self.value(ty, level, 0);
            let fill = vec![base.clone().element(ty, counter.into()).store(value)];
            let [start, end, step] = [0, length, 1].map(|value| Expr::int(Type::I32, value));
            body.extend(self.simple_loop(counter, [start, end, step], fill));
        } else {
            for index in 0..length {
                let (place, level) =
                    (base.clone().element(ty, Expr::int(Type::I64, index)), self.any_level());
                body.push(place.store(self.value(ty, level, 0)));
            }
        }
        self.arrays.push(Array { base, ty, length, rule: Rule::Private });
    }

    /// Copies from the input, or sets every byte to one that makes no NaN.
    fn fill_at_once(&mut self, base: Expr, bytes: i64) -> Stmt {
        let level = self.any_level();
        let number = self.index(Type::I32, level, 0).expr.binary_imm(And, 63);
        let (op, source) = match self.one_in(2) {
            true => (Op::MemFill, number.resize(CastOp::ZExt, Type::I8)),
            false => (Op::MemCopy, Expr::from(IN).element(Type::I64, number)),
        };
        Stmt::Do(Expr::apply(op, Type::VOID, [base, source, Expr::int(Type::I64, bytes)]))
    }

    fn input(&self, ty: Type) -> Array {
        let length = INPUT_WORDS as i64 * 4 / i64::from(ty.bytes());
        Array { base: IN.into(), ty, length, rule: Rule::ReadOnly }
    }

    pub(super) fn pick_array(&mut self, suits: impl Fn(usize, &Rule) -> bool) -> Option<usize> {
        let suitable =
            (0..self.arrays.len()).filter(|&index| suits(index, &self.arrays[index].rule));
        self.rng.choice(suitable.collect::<Vec<_>>())
    }

    /// The address of an element, by an index that is not negative.
    pub(super) fn address(&mut self, array: &Array, index: Expr) -> Expr {
        let index = index.resize(self.extension(), Type::I64);
        let flags = if self.one_in(5) { Flags::empty() } else { Flags::IN_BOUNDS };
        array.base.clone().element(array.ty, index).with_flags(flags)
    }

    /// Brings any index below `length`, in one of the ways that kernels do.
    pub(super) fn confine(&mut self, index: Expr, length: i64) -> Expr {
        match self.rng.u32(0..5) {
            0 => index.binary_imm(SMax, 0).binary_imm(SMin, length - 1),
            1 => index.binary_imm(UMin, length - 1),
            2 => index.binary_imm(URem, length),
            3 => {
                let (fits, zero) =
                    (index.clone().compare_imm(IntCmp::ULt, length), Expr::int(index.ty(), 0));
                Expr::select(fits, index, zero)
            }
            _ => index.binary_imm(And, (1 << length.ilog2()) - 1),
        }
    }

    pub(super) fn any_cell(&mut self, array: &Array, level: Agreement) -> Expr {
        let (ty, depth) = (self.index_type(), self.rng.u32(0..3));
        let index = self.index(ty, level, depth);
        // Clusters of loads reach a few elements further.
        if index.bound + 8 < array.length / 2 && !self.one_in(4) {
            let middle = self.address(array, Expr::int(Type::I64, array.length / 2));
            return middle.element(array.ty, index.expr).with_flags(Flags::IN_BOUNDS);
        }
        let known = self.pick_known(|known| known.level <= level && known.variable.ty.is_int());
        let index = match known.filter(|_| self.one_in(5)) {
            Some(known) => Expr::from(known.variable).resize(CastOp::ZExt, ty),
            None => index.expr,
        };
        let index = self.confine(index, array.length);
        self.address(array, index)
    }

    /// A cell that only this work-item writes: the one numbered, or any.
    pub(super) fn own_cell(&mut self, array: &Array, number: Option<i64>) -> Expr {
        let (Rule::Owned(cells) | Rule::Shared(cells)) = &array.rule else {
            let level = self.any_level();
            return self.any_cell(array, level);
        };
        let ty = cells.first.ty();
        let distance = if number.is_none() && cells.count > 1 && self.one_in(4) {
            let level = self.any_level();
            let any = self.index(ty, level, 1).expr;
            self.confine(any, cells.count).binary_imm(Mul, cells.step)
        } else {
            Expr::int(ty, number.unwrap_or(self.rng.i64(0..cells.count)) * cells.step)
        };
        if distance == Expr::int(ty, 0) {
            self.address(array, cells.first.clone())
        } else if self.one_in(2) {
            self.address(array, cells.first.clone()).element(array.ty, distance)
        } else {
            let index = self.exact(cells.first.clone(), Add, distance);
            self.address(array, index)
        }
    }

    /// Reads an array, which need not hold the type that is wished for.
    pub(super) fn load(&mut self, wished: Type, level: Agreement) -> Expr {
        let open = self.open_array;
        let readable = |index, rule: &Rule| match rule {
            Rule::Shared(_) if open != Some(index) => true,
            Rule::Private | Rule::Owned(_) | Rule::Shared(_) => level == Agreement::Item,
            _ => false,
        };
        let chosen = self.pick_array(readable).filter(|_| self.one_in(2));
        let array = chosen.map_or(self.input(wished), |index| self.arrays[index].clone());
        let keeps_to_own =
            matches!(array.rule, Rule::Owned(_)) || chosen.is_some() && chosen == open;
        let mut place =
            if keeps_to_own { self.own_cell(&array, None) } else { self.any_cell(&array, level) };
        if !keeps_to_own && self.one_in(12) {
            place = Expr::select(self.guard(level), place, self.any_cell(&array, level));
        }
        place.load(array.ty)
    }

    pub(super) fn store_to(&mut self, place: Expr, ty: Type) -> Stmt {
        let level = if self.one_in(6) { Agreement::Group } else { Agreement::Item };
        place.store(without_nan(self.value(ty, level, 1)))
    }

    /// Writes one cell, or some fields of a record.
    pub(super) fn store(&mut self) -> Option<Vec<Stmt>> {
        let open = self.open_array.filter(|_| !self.one_in(3));
        let chosen =
            open.or(self.pick_array(|_, rule| matches!(rule, Rule::Private | Rule::Owned(_))));
        let array = self.arrays[chosen?].clone();
        let mut fields = vec![None];
        if let Rule::Owned(cells) | Rule::Shared(cells) = &array.rule
            && self.one_in(2)
        {
            fields = (0..cells.count).filter(|_| !self.one_in(8)).map(Some).collect();
        }
        if fields.len() > 1 && self.one_in(3) {
            return Some(self.copy_fields(&array, fields.into_iter().flatten().collect()));
        }
        let store = |field| {
            let place = self.own_cell(&array, field);
            self.store_to(place, array.ty)
        };
        Some(fields.into_iter().map(store).collect())
    }

    /// Loads and stores by turns, from a record of the input or from the same one.
    fn copy_fields(&mut self, array: &Array, fields: Vec<i64>) -> Vec<Stmt> {
        let (input, index_type) = (self.input(array.ty), self.index_type());
        let count = fields[fields.len() - 1] + 1;
        let start = self.index(index_type, Agreement::Item, 1).expr.binary_imm(Mul, count);
        let start = self.confine(start, input.length - count);
        let (record, own_share) = (self.address(&input, start), self.pick(&[1, 4, 1000]));
        let copy = |&field: &i64| {
            let source = match self.one_in(own_share) {
                true => {
                    let other = self.pick(&fields);
                    self.own_cell(array, Some(other))
                }
                false => record.clone().element(array.ty, Expr::int(Type::I64, field)),
            };
            self.own_cell(array, Some(field)).store(without_nan(source.load(array.ty)))
        };
        fields.iter().map(copy).collect()
    }

    /// Reads neighbouring elements under a test of their index, near either end of the input,
    /// where a lane that is off would fault.
    pub(super) fn guarded_loads(&mut self) -> Option<Vec<Stmt>> {
        let (ty, index_type) = (self.value_type(), self.index_type());
        let (array, count) = (self.input(ty), self.pick(&[1, 1, 1, 2, 2, 3, 4, 6, 16]));
        let mut start = self.index(index_type, Agreement::Item, 1).expr;
        if count > 1 && self.has(Feature::Strides) {
            start = start.binary_imm(Mul, count + self.rng.i64(0..2));
        }
        let shift = self.pick(&[0, array.length]) - self.rng.i64(0..40);
        let (index, last) = (self.temporary(index_type), array.length - count);
        let read = Expr::from(index);
        let inside = match self.one_in(2) {
            true => read.clone().compare_imm(IntCmp::ULe, last),
            false => read
                .clone()
                .compare_imm(IntCmp::SGe, 0)
                .binary(And, read.clone().compare_imm(IntCmp::SLe, last)),
        };
        // Kernels often confine an index that a test has already let through.
        let read = if self.one_in(3) { self.confine(read, last + 1) } else { read };
        let first = self.address(&array, read);
        let load =
            |field| self.absorb(first.clone().element(ty, Expr::int(Type::I64, field)).load(ty));
        let loads = (0..count).map(load).collect();
        Some(vec![Stmt::Assign(index, start.binary_imm(Add, shift)), Stmt::when(inside, loads)])
    }

    /// Walks a pointer along the input.
    pub(super) fn pointer_walk(&mut self) -> Option<Vec<Stmt>> {
        let (ty, level) = (self.value_type(), self.any_level());
        let (pointer, counter) = (self.temporary(Type::PTR), self.temporary(Type::I32));
        let start = self.index(Type::I32, level, 1).expr.binary_imm(And, 255);
        let step = Expr::int(Type::I64, self.pick(&[1, 2, 16, 33]));
        let advance = Stmt::Assign(pointer, Expr::from(pointer).element(ty, step));
        let body = vec![self.absorb(Expr::from(pointer).load(ty)), advance];
        let trips_level = self.any_level();
        let range = [
            Expr::int(Type::I32, 0),
            self.trip_count(Type::I32, trips_level),
            Expr::int(Type::I32, 1),
        ];
        let mut walk = vec![Stmt::Assign(pointer, Expr::from(IN).element(ty, start))];
        walk.extend(self.simple_loop(counter, range, body));
        walk.push(self.absorb(Expr::from(pointer).load(ty)));
        Some(walk)
    }
}
