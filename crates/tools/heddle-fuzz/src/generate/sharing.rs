//! Data that the work-items of a group pass to each other across barriers.

use heddle_ir::BinaryOp::*;
use heddle_ir::{IntCmp, Query, Type};

use super::state::{Array, Rule};
use super::{Agreement, Feature, Generator};
use crate::tree::{Expr, Stmt};

impl Generator {
    /// Makes the shared arrays, and gives the statements that fill them.
    pub(super) fn shared_arrays(&mut self) -> Vec<Stmt> {
        let mut body = Vec::new();
        let mut arrays = Vec::new();
        let count = if self.has(Feature::Barriers) { self.rng.u32(1..3) } else { 0 };
        for _ in 0..count {
            let (ty, index_type) = (self.value_type(), self.index_type());
            let owner = self.local_linear_id(index_type);
            let cells = self.deal_cells(owner, self.group_size());
            let (count, length) = (cells.count, cells.count * self.group_size());
            let array = Array {
                base: self.group_memory(ty, length),
                ty,
                length,
                rule: Rule::Shared(cells),
            };
            if count > 2 || self.has(Feature::PartialGroups) {
                self.fill_together(&array, &mut body);
            } else {
                for cell in 0..count {
                    let place = self.own_cell(&array, Some(cell));
                    body.push(self.store_to(place, ty));
                }
            }
            arrays.push(array);
        }
        if self.has(Feature::Warps) && self.one_in(2) {
            let length = (self.group_size() as u64).next_multiple_of(self.warp_size.into()) as i64;
            let base = self.local_array(Type::I32, length);
            let array = Array { base, ty: Type::I32, length, rule: Rule::WarpShared };
            self.fill_together(&array, &mut body);
            arrays.push(array);
        }
        if !arrays.is_empty() {
            body.push(Stmt::barrier());
        }
        self.arrays.extend(arrays);
        body
    }

    /// Local memory, or now and then the group's own part of the output.
    fn group_memory(&mut self, ty: Type, length: i64) -> Expr {
        if !self.one_in(4) {
            return self.local_array(ty, length);
        }
        let start = self.group_linear_id(Type::I32).binary_imm(Mul, length);
        self.reserve_output(ty, self.groups() * length).element(ty, start)
    }

    pub(super) fn fill_together(&mut self, array: &Array, body: &mut Vec<Stmt>) {
        let counter = self.temporary(Type::I32);
        let place = self.address(array, counter.into());
        let fill = vec![self.store_to(place, array.ty)];
        let step = self.volume(Query::LocalSize, Type::I32);
        let range = [self.local_linear_id(Type::I32), Expr::int(Type::I32, array.length), step];
        body.extend(self.simple_loop(counter, range, fill));
    }

    pub(super) fn lone_barrier(&mut self) -> Option<Vec<Stmt>> {
        (self.in_kernel && self.control == Agreement::Group).then(|| vec![self.any_barrier()])
    }

    fn array_to_open(&mut self) -> Option<usize> {
        let may_open = self.control == Agreement::Group && self.open_array.is_none();
        self.pick_array(|_, rule| may_open && matches!(rule, Rule::Shared(_)))
    }

    /// Opens an array between two barriers, for its owners or for one work-item to write.
    pub(super) fn exchange(&mut self) -> Option<Vec<Stmt>> {
        let index = self.array_to_open()?;
        let array = self.arrays[index].clone();
        // A jump out would miss the second barrier.
        let exits = std::mem::take(&mut self.exits);
        self.open_array = Some(index);
        let mut body = vec![Stmt::barrier()];
        if self.one_in(3) {
            let leader = self.pick(&[0, 0, self.group_size() - 1, self.group_size() / 2]);
            let is_leader = self.local_linear_id(Type::I32).compare_imm(IntCmp::Eq, leader);
            let place = self.any_cell(&array, Agreement::Group);
            body.push(Stmt::when(is_leader, vec![self.store_to(place, array.ty)]));
        } else {
            body.extend(self.store()?);
            if self.statements_left > 0 && self.one_in(2) {
                body.extend(self.block(Agreement::Group));
            }
        }
        (self.open_array, self.exits) = (None, exits);
        let level = self.any_level();
        let seen = self.any_cell(&array, level).load(array.ty);
        body.extend([self.any_barrier(), self.absorb(seen)]);
        Some(body)
    }

    /// `for (s = ...; s > 0; s /= 2) { if (id < s) a[id] += a[id + s]; barrier }`.
    pub(super) fn tree_reduction(&mut self) -> Option<Vec<Stmt>> {
        let index = self.array_to_open()?;
        let array = self.arrays[index].clone();
        let (ty, span, end) = (array.ty, self.temporary(Type::I32), self.fresh_id());
        let id = self.local_linear_id(Type::I32);
        let partner = self.exact(id.clone(), Add, span.into());
        let (own, other) = (self.address(&array, id.clone()), self.address(&array, partner));
        let sum =
            own.clone().load(ty).binary(if ty.is_float() { FAdd } else { Add }, other.load(ty));
        let test = self.pick(&[IntCmp::SLt, IntCmp::ULt]);
        let round = vec![
            Stmt::when(
                id.compare(test, span.into()),
                vec![own.store(super::values::without_nan(sum))],
            ),
            Stmt::barrier(),
            Stmt::Assign(span, Expr::from(span).binary_imm(LShr, 1)),
            Stmt::when(Expr::from(span).compare_imm(IntCmp::Eq, 0), vec![Stmt::Goto(end)]),
        ];
        Some(vec![
            Stmt::barrier(),
            Stmt::Assign(span, Expr::int(Type::I32, self.group_size() / 2)),
            Stmt::Loop(round),
            Stmt::Label(end),
            self.absorb(array.base.load(ty)),
        ])
    }
}
