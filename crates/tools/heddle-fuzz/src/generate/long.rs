//! Loops and expressions that are long enough to pass the limits within the compiler.

use heddle_ir::BinaryOp::*;
use heddle_ir::{Flags, IntCmp, Query, Type};

use super::signals::{fetch_add, nth, word};
use super::{Agreement, Generator, IN};
use crate::tree::{Expr, Stmt};

impl Generator {
    /// Limits tend to be powers of two.
    fn near_a_limit(&mut self, limits: &[i64]) -> i64 {
        self.pick(limits) + self.rng.i64(-3..4)
    }

    /// A loop that ends by what an atomic gives, and waits for nobody. A few go round many times.
    pub(super) fn long_loop(&mut self) -> Option<Vec<Stmt>> {
        if self.loop_depth > 0 {
            return None;
        }
        let is_warp_wide = self.in_kernel && self.control <= Agreement::Warp && self.one_in(4);
        let (goes_far, limits): (_, &[i64]) = match is_warp_wide {
            true => {
                (self.warp().compare_imm(IntCmp::Eq, self.rng.i64(0..self.warps())), &[34, 66, 130])
            }
            false => (self.is_among_few(), &[32, 64, 128, 256, 300, 1030]),
        };
        let is_chosen =
            self.group_linear_id(Type::I32).compare_imm(IntCmp::Eq, self.rng.i64(0..self.groups()));
        let many = word(self.near_a_limit(limits));
        let trips = Expr::select(goes_far.binary(And, is_chosen), many, word(self.rng.i64(1..4)));

        let [limit, old] = [(); 2].map(|()| self.temporary(Type::I32));
        let (counter, end) = (self.item_words(1), self.fresh_id());
        let mut trip =
            vec![Stmt::Assign(old, fetch_add(counter, word(1))), self.absorb(old.into())];
        if is_warp_wide {
            trip.extend(self.whole_warp_shuffle()?);
        } else if self.one_in(2) {
            trip.extend(self.store().filter(|stores| stores.len() == 1).unwrap_or_default());
        }
        let is_done = Expr::from(old).compare(IntCmp::UGe, limit.into());
        trip.push(Stmt::when(is_done, vec![Stmt::Goto(end)]));
        let body = vec![Stmt::Assign(limit, trips), Stmt::Loop(trip), Stmt::Label(end)];
        Some([body, self.aftermath()].concat())
    }

    /// A loop in which the group reads many rows of a tile on each trip, and a barrier after it.
    pub(super) fn tile_loop(&mut self) -> Option<Vec<Stmt>> {
        let barrier = self.lone_barrier().filter(|_| self.group_size() <= 1024)?;
        let (counter, sum) = (self.temporary(Type::I32), self.temporary(Type::I32));
        let first =
            Expr::from(counter).binary_imm(Mul, 200).binary(Add, self.local_linear_id(Type::I32));
        let tile = Expr::from(IN).element(Type::I32, first).with_flags(Flags::IN_BOUNDS);
        let rows = (0..self.near_a_limit(&[8, 16])).map(|row| nth(&tile, 32 * row).load(Type::I32));
        let mut trip =
            vec![Stmt::Assign(sum, rows.fold(sum.into(), |a: Expr, b| a.binary(Add, b)))];
        if self.uses_warps() {
            trip.extend(self.whole_warp_shuffle()?);
        }
        let trips = self.index(Type::I32, Agreement::Group, 1).expr.binary_imm(And, 3);
        let walk = self.simple_loop(counter, [word(0), trips, word(1)], trip);
        Some(
            [vec![Stmt::Assign(sum, word(0))], walk, vec![self.absorb(sum.into())], barrier]
                .concat(),
        )
    }

    /// A row number that takes many operations to compute, and loads from its last few stages.
    pub(super) fn long_address(&mut self) -> Option<Vec<Stmt>> {
        let (row, uses) = (self.temporary(Type::I32), self.rng.i64(8..24));
        let seed = match self.rng.u32(0..10) {
            0 => self.index(Type::I32, Agreement::Item, 1).expr,
            1 => self.value(Type::I32, Agreement::Group, 0),
            _ => {
                let slowest = self.grid.dimensions as u8 - 1;
                let id = Expr::query(Query::LocalId(slowest), Type::I32);
                Expr::from(IN).element(Type::I32, id).load(Type::I32)
            }
        };
        let mut column = Expr::query(Query::GlobalId(0), Type::I32);
        if self.grid.global_offset[0] != 0 {
            column = column.binary(Sub, Expr::query(Query::GlobalOffset(0), Type::I32));
        }

        let mut body = vec![Stmt::Assign(row, seed)];
        // The rest of an address takes a few operations too.
        let length = self.near_a_limit(&[32, 64, 64, 64, 128]) - self.rng.i64(8..20);
        let is_flagged = !self.one_in(6);
        let other = Expr::from(self.kernel_params[3]);
        for left in (0..length).rev() {
            let (op, operand) = match left % 3 {
                0 => (Mul, row.into()),
                1 => (self.pick(&[Add, Sub]), other.clone()),
                _ => (Xor, other.clone()),
            };
            body.push(Stmt::Assign(row, Expr::from(row).binary(op, operand)));
            if left < uses {
                let index = Expr::from(row).binary_imm(And, 2047).binary(Add, column.clone());
                let place =
                    Expr::from(IN).element(Type::I32, index.binary_imm(Add, self.rng.i64(0..9)));
                let flags = if is_flagged { Flags::IN_BOUNDS } else { Flags::empty() };
                body.push(self.absorb(place.with_flags(flags).load(Type::I32)));
            }
        }
        Some(body)
    }
}
