//! Masks of active lanes, and the small branches that depend on them.

use heddle_ir::{Args, BinaryOp, Edge, Flags, IntCmp, Op, Terminator, Type, Value, Var};

use super::Vectorizer;
use super::gang::Segment;

#[derive(Clone, Debug)]
pub struct Mask {
    pub parts: Args,
    /// Whether some lane is known to be on.
    pub nonempty: bool,
}

impl Vectorizer<'_, '_> {
    pub(super) fn mask_type(&self) -> Type {
        Type::I1.with_lanes(self.gang.width())
    }

    pub(super) fn full_mask(&mut self) -> Mask {
        let on = self.b.int(self.mask_type(), 1);
        Mask { parts: Args::from_elem(on, self.gang.parts()), nonempty: true }
    }

    pub(super) fn is_true(&self, condition: Value) -> bool {
        self.b.function.bits_of(condition) == Some(1)
    }

    pub(super) fn is_full(&self, mask: &Mask) -> bool {
        mask.parts.iter().all(|&part| self.is_true(part))
    }

    /// The lanes of `mask` for which a condition of the region has this outcome.
    pub(super) fn restrict(&mut self, mask: &Mask, condition: Value, holds: bool) -> Mask {
        let parts = mask.parts.iter().enumerate().map(|(part, &active)| {
            let condition = self.part(condition, part);
            let taken = if holds { condition } else { self.b.not(condition) };
            self.b.binary(BinaryOp::And, active, taken)
        });
        Mask { parts: parts.collect(), nonempty: false }
    }

    pub(super) fn segment_mask(&mut self, mask: &Mask, segment: Segment) -> Value {
        let (part, first) = self.gang.locate(segment);
        self.slice(mask.parts[part], first, self.gang.row_width)
    }

    pub(super) fn mask_bits(&mut self, vector: Value) -> Value {
        self.b.push(Op::MaskBits, Type::I64, &[vector])
    }

    pub(super) fn combine(&mut self, op: BinaryOp, values: &[Value]) -> Value {
        if let [only] = values {
            return *only;
        }
        let (low, high) = values.split_at(values.len() / 2);
        let (low, high) = (self.combine(op, low), self.combine(op, high));
        self.b.binary(op, low, high)
    }

    pub(super) fn any_of(&mut self, vectors: &[Value]) -> Value {
        let merged = self.combine(BinaryOp::Or, vectors);
        if !self.b.ty(merged).is_vector() {
            return merged;
        }
        let bits = self.mask_bits(merged);
        self.b.compare_imm(IntCmp::Ne, bits, 0)
    }

    pub(super) fn any(&mut self, mask: &Mask) -> Value {
        if mask.nonempty { self.b.bool(true) } else { self.any_of(&mask.parts) }
    }

    pub(super) fn any_in_row(&mut self, mask: &Mask, row: u32) -> Value {
        if self.gang.rows() == 1 {
            return self.any(mask);
        }
        let columns = (0..self.gang.extent()[0]).step_by(self.gang.row_width as usize);
        let segments: Args = columns.map(|x| self.segment_mask(mask, Segment { x, row })).collect();
        self.any_of(&segments)
    }

    /// Emits code that only runs if a scalar condition holds.
    pub(super) fn when(&mut self, condition: Value, body: impl FnOnce(&mut Self)) {
        if self.is_true(condition) {
            return body(self);
        }
        let after = self.b.function.add_block();
        self.b.continue_if(condition, after);
        body(self);
        self.b.continue_in(after);
    }

    /// A variable for a result of `when`. Setting it first keeps it from being live further back.
    pub(super) fn unset_variable(&mut self, ty: Type) -> Var {
        let (var, nothing) = (self.b.function.vars.push(ty), self.b.function.undef(ty));
        self.b.set(var, nothing);
        var
    }

    pub(super) fn mark_likely(&mut self, condition: Value) {
        if self.b.function.bits_of(condition).is_none() {
            self.b.function[condition].flags |= Flags::LIKELY;
        }
    }

    /// Emits two ways to the same values; `body` is told which. The first is the likely one.
    pub(super) fn either(
        &mut self,
        condition: Value,
        mut body: impl FnMut(&mut Self, bool) -> Vec<Value>,
    ) -> Vec<Value> {
        if let Some(holds) = self.b.function.bits_of(condition) {
            return body(self, holds != 0);
        }
        self.mark_likely(condition);
        let [likely, unlikely, after] = [(); 3].map(|()| self.b.function.add_block());
        self.b.branch(condition, likely, unlikely);
        let mut types = Vec::new();
        for (block, holds) in [(likely, true), (unlikely, false)] {
            self.b.block = block;
            let results = body(self, holds);
            types = results.iter().map(|&result| self.b.ty(result)).collect();
            self.b.terminate(Terminator::Jump(Edge::new(after, &results)));
        }
        self.b.block = after;
        types.into_iter().map(|ty| self.b.function.add_param(after, ty)).collect()
    }
}
