//! Matrix products of a warp, in any layout.

use heddle_ir::{Factor, IntCmp, Meeting, PlaceBit, Product, Type, WarpOp};

use super::values::float;
use super::warps::everyone;
use super::{Agreement, Feature, Generator};
use crate::Dialect;
use crate::tree::{Expr, Stmt, Variable};

impl Generator {
    /// The lanes come to it together, or from two arms. It counts only in a warp that has them all.
    pub(super) fn product(&mut self) -> Option<Vec<Stmt>> {
        if self.dialect != Dialect::Ir || self.warp_size as usize != Product::LANES {
            return None;
        }
        let (warp, product) = (self.whole_warp()?, self.layouts());
        let ty = self.pick(&[Type::F32, Type::F32, Type::F64]);
        let sums: Vec<Variable> = (0..product.sums()).map(|_| self.temporary(ty)).collect();
        let mut body = self.multiply(product, &sums);
        if self.has(Feature::NamedLanes) && self.one_in(2) {
            body = vec![Stmt::If(
                self.condition(Agreement::Item),
                body,
                self.multiply(product, &sums),
            )];
        }
        let present = self.temporary(Type::I32);
        let ballot = warp.apply(WarpOp::Ballot, Type::I32, &[Expr::int(Type::I1, 1)]);
        body.push(Stmt::Assign(present, ballot));
        for sum in sums {
            let is_whole = Expr::from(present).compare_imm(IntCmp::Eq, -1);
            body.push(self.absorb(Expr::select(is_whole, sum.into(), float(ty, 0.0))));
        }
        Some(body)
    }

    fn multiply(&mut self, product: Product, sums: &[Variable]) -> Vec<Stmt> {
        let ty = sums[0].ty;
        let count = product.elements().iter().sum();
        let elements: Vec<Variable> = (0..count).map(|_| self.temporary(ty)).collect();
        let mut body: Vec<Stmt> = elements
            .iter()
            .map(|&it| Stmt::Assign(it, self.value(ty, Agreement::Item, 0)))
            .collect();
        let operands: Vec<Expr> = elements.into_iter().map(Expr::from).collect();
        body.extend((0..).zip(sums).map(|(index, &sum)| {
            let op = WarpOp::Product(product, index);
            Stmt::Assign(sum, everyone(Meeting::Named).apply(op, ty, &operands))
        }));
        body
    }

    /// Gives each bit of the sum's place to either factor or to both, and shuffles them.
    fn layouts(&mut self) -> Product {
        loop {
            let terms: Vec<PlaceBit> = (0..self.rng.u8(0..5)).map(PlaceBit::Term).collect();
            let mut factors = [terms.clone(), terms];
            for bit in (0..self.rng.u8(5..9)).map(PlaceBit::Sum) {
                let owners = self.pick(&[[true, false], [false, true], [true, true]]);
                let each = factors.iter_mut().zip(owners).filter(|&(_, has_it)| has_it);
                each.for_each(|(bits, _)| bits.push(bit));
            }
            let [first, second] = factors.map(|mut bits| {
                self.rng.shuffle(&mut bits);
                Factor::new(&bits)
            });
            if let Some(product) = first.zip(second).and_then(|both| Product::new(both.into())) {
                return product;
            }
        }
    }
}
