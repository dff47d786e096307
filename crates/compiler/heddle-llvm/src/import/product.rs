//! Imports a warp's matrix product.

use heddle_ir::{self as ir, Meeting, Op, Product, WarpOp};

use super::body::FunctionImport;
use super::parts::Values;
use super::program::Reason;
use crate::raw::Value;

impl FunctionImport<'_> {
    /// The call has vectors of the greatest length, and gives an operation for each sum in use.
    pub fn product(&mut self, call: Value) -> Result<Values, Reason> {
        let args = call.args();
        let product = (args[0].as_int().zip(args[1].as_int()))
            .and_then(|numbers| Product::from_numbers(numbers.into()))
            .ok_or("the layouts of a warp's product must be constants that fit each other")?;
        let mut operands = vec![self.b.int(ir::Type::I32, -1)];
        for (&vector, count) in args[2..].iter().zip(product.elements()) {
            operands.extend(&self.get(vector)?[..count]);
        }
        let ty = self.b.ty(operands[1]);
        let sums = (0..Product::MOST_SUMS as u8).map(|sum| {
            if usize::from(sum) >= product.sums() {
                return self.b.function.undef(ty);
            }
            self.b.push(Op::Warp(WarpOp::Product(product, sum), Meeting::Named), ty, &operands)
        });
        Ok(sums.collect())
    }
}
