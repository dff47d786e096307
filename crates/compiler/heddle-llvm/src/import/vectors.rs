//! Imports what only rearranges the parts of vectors and aggregates.

use heddle_ir::{self as ir, BinaryOp, CastOp, IntCmp};
use smallvec::smallvec;

use super::body::FunctionImport;
use super::parts::{Part, Values, first_part};
use super::program::Reason;
use crate::raw::Value;

impl FunctionImport<'_> {
    pub fn extract_element(&mut self, value: Value) -> Result<Values, Reason> {
        let (lanes, index) = (self.get(value.operand(0))?, self.scalar(value.operand(1))?);
        if let Some(lane) = self.b.function.bits_of(index) {
            return Ok(smallvec![lanes[lane as usize % lanes.len()]]);
        }
        // Each bit of the index halves the candidates, which takes few tests and few constants.
        let (mut candidates, mut bit) = (lanes, 1);
        while candidates.len() > 1 {
            let masked = self.b.binary_imm(BinaryOp::And, index, bit);
            let is_set = self.b.compare_imm(IntCmp::Ne, masked, 0);
            let choose = |pair: &[ir::Value]| match *pair {
                [low, high] => self.b.select(is_set, high, low),
                _ => pair[0],
            };
            candidates = candidates.chunks(2).map(choose).collect();
            bit *= 2;
        }
        Ok(candidates)
    }

    pub fn insert_element(&mut self, value: Value) -> Result<Values, Reason> {
        let mut lanes = self.get(value.operand(0))?;
        let (new, index) = (self.scalar(value.operand(1))?, self.scalar(value.operand(2))?);
        for (number, lane) in (0..).zip(&mut lanes) {
            match self.b.function.bits_of(index) {
                Some(chosen) if chosen == number => *lane = new,
                Some(_) => {}
                None => {
                    let is_this = self.b.compare_imm(IntCmp::Eq, index, number as i64);
                    *lane = self.b.select(is_this, new, *lane);
                }
            }
        }
        Ok(lanes)
    }

    pub fn shuffle(&mut self, value: Value) -> Result<Values, Reason> {
        let mut lanes = self.get(value.operand(0))?;
        lanes.extend(self.get(value.operand(1))?);
        let undefined = self.b.function.undef(self.b.ty(lanes[0]));
        Ok(value.shuffle_mask().map(|lane| lane.map_or(undefined, |lane| lanes[lane])).collect())
    }

    pub fn extract_member(&mut self, value: Value) -> Result<Values, Reason> {
        let first = first_part(self.program.layout, value.operand(0).ty(), &value.indices())?;
        let count = self.parts(value.ty())?.len();
        Ok(self.get(value.operand(0))?[first..first + count].into())
    }

    pub fn insert_member(&mut self, value: Value) -> Result<Values, Reason> {
        let first = first_part(self.program.layout, value.ty(), &value.indices())?;
        let (mut whole, member) = (self.get(value.operand(0))?, self.get(value.operand(1))?);
        whole[first..first + member.len()].copy_from_slice(&member);
        Ok(whole)
    }

    /// Lane 0 holds the lowest bits.
    pub fn bitcast(&mut self, value: Value) -> Result<Values, Reason> {
        let (from, to) = (Part::lane(value.operand(0).ty())?, Part::lane(value.ty())?);
        let lanes = self.get(value.operand(0))?;
        if from.bits == to.bits {
            return Ok(lanes.into_iter().map(|lane| self.reinterpret(lane, to.ty)).collect());
        }
        let (source, target) = (Part::int(from.bits)?, Part::int(to.bits)?);
        let lanes: Values = lanes.into_iter().map(|l| self.reinterpret(l, source.ty)).collect();
        let mut results = Values::new();
        for start in (0..value.ty().lanes()).map(|lane| lane * to.bits) {
            let mut bits = None;
            for lane in start / from.bits..(start + to.bits).div_ceil(from.bits) {
                let distance = i64::from(lane * from.bits) - i64::from(start);
                let piece = self.moved(lanes[lane as usize], distance, target.ty);
                bits = Some(bits.map_or(piece, |low| self.b.binary(BinaryOp::Or, low, piece)));
            }
            let bits = bits.map(|bits| self.wrap(bits, target));
            results.extend(bits.map(|bits| self.reinterpret(bits, to.ty)));
        }
        Ok(results)
    }

    /// An integer as another type, with its bits moved up or, for a negative distance, down.
    pub fn moved(&mut self, mut bits: ir::Value, distance: i64, to: ir::Type) -> ir::Value {
        if distance < 0 {
            bits = self.b.binary_imm(BinaryOp::LShr, bits, -distance);
        }
        bits = self.b.resize(CastOp::ZExt, bits, to);
        if distance > 0 { self.b.binary_imm(BinaryOp::Shl, bits, distance) } else { bits }
    }
}
