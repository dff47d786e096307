//! Runs what has no vector form once for each active lane, in lane order.

use heddle_ir::{
    Access, Args, BinaryOp, Builder, CastOp, Edge, IntCmp, Op, SlotData, Space, Terminator, Type,
    UnaryOp, Value,
};

use super::Vectorizer;
use super::mask::Mask;
use super::remarks::remark_on;
use crate::edit::{load_value, store_value};

/// Builds the scalar operation for one lane from that lane's operands.
pub type Operation<'a> = &'a dyn Fn(&mut Builder, &[Value]) -> Value;

/// Lanes wait in a temporary on the stack, where a loop can index them.
const TEMPORARY: Access = Access::plain(Space::Private, 1);

/// How the loop over lanes gets an operand.
enum Operand {
    Shared(Value),
    Stored(Value, Type),
    /// An instruction of the region, applied to operands of its own.
    Computed(Value, Vec<Operand>),
}

impl Vectorizer<'_, '_> {
    pub(super) fn lane_by_lane(&mut self, value: Value, mask: &Mask) {
        let inst = &self.code.function[value];
        self.each_lane(value, mask, &|b, args| b.push(inst.op.clone(), inst.ty, args));
    }

    pub(super) fn each_lane(&mut self, value: Value, mask: &Mask, operation: Operation) {
        if self.gang.width() > 1 {
            self.remarks.push(remark_on(self.code, value, "one lane at a time", None));
        }
        let parts = (0..self.gang.parts()).filter_map(|part| match self.gang.width() {
            1 => self.only_lane(value, mask.parts[part], part, operation),
            _ => self.lanes_of_part(value, mask.parts[part], part, operation),
        });
        let parts: Args = parts.collect();
        if !parts.is_empty() {
            self.define_parts(value, parts);
        }
    }

    fn only_lane(
        &mut self,
        value: Value,
        active: Value,
        part: usize,
        operation: Operation,
    ) -> Option<Value> {
        let inst = &self.code.function[value];
        let args: Args = inst.args.iter().map(|&arg| self.part(arg, part)).collect();
        let result = (self.code.uses(value) > 0).then(|| self.unset_variable(inst.ty));
        self.when(active, |this| {
            let scalar = operation(this.b, &args);
            result.inspect(|&var| this.b.set(var, scalar));
        });
        result.map(|var| self.b.get(var))
    }

    fn lanes_of_part(
        &mut self,
        value: Value,
        active: Value,
        part: usize,
        operation: Operation,
    ) -> Option<Value> {
        let (function, width) = (self.code.function, self.gang.width());
        let inst = &function[value];
        let results = (self.code.uses(value) > 0).then(|| self.temporary(inst.ty));
        let any = self.any_of(&[active]);
        self.when(any, |this| {
            let operands: Vec<Operand> =
                inst.args.iter().map(|&arg| this.operand(arg, part)).collect();
            // In tuned code, a short update is not worth a trip of its own.
            let is_local = inst.op.access().is_some_and(|access| access.space == Space::Local);
            let is_short = is_local && this.surroundings.target.tune;
            let unrolled = if is_short { 8 } else { 1 };
            // Volatile loads keep LLVM from extracting the operands from vectors, which costs more.
            let fit_words = inst.args.iter().all(|&arg| function[arg].ty.bits() <= 64);
            let fetch = Access { volatile: is_short && fit_words, ..TEMPORARY };
            this.repeat_for_lanes(active, unrolled.min(width), |this, lane| {
                let args: Args =
                    operands.iter().map(|operand| this.in_lane(operand, lane, fetch)).collect();
                let result = operation(this.b, &args);
                if let Some(results) = results {
                    let address = this.b.offset(results, lane, inst.ty.bytes().into());
                    this.store_lanes(address, result);
                }
            });
        });
        results.map(|results| self.load_lanes(results, inst.ty.with_lanes(width)))
    }

    /// Prepares an operand for the loop. An address is put together in there, from its narrow index.
    fn operand(&mut self, value: Value, part: usize) -> Operand {
        let inst = &self.code.function[value];
        if let Some(scalar) = self.shared_by_part(value, part) {
            return Operand::Shared(scalar);
        }
        let is_light = match inst.op {
            Op::Offset(_) => self.code.shape(inst.args[0]).is_uniform(),
            Op::Cast(cast) => matches!(cast, CastOp::SExt | CastOp::ZExt),
            _ => false,
        };
        if is_light {
            return Operand::Computed(
                value,
                inst.args.iter().map(|&arg| self.operand(arg, part)).collect(),
            );
        }
        let (vector, temporary) = (self.part(value, part), self.temporary(inst.ty));
        self.store_lanes(temporary, vector);
        Operand::Stored(temporary, inst.ty)
    }

    fn in_lane(&mut self, operand: &Operand, lane: Value, fetch: Access) -> Value {
        match *operand {
            Operand::Shared(scalar) => scalar,
            Operand::Stored(temporary, ty) => {
                let address = self.b.offset(temporary, lane, ty.bytes().into());
                load_value(self.b, ty, address, fetch)
            }
            Operand::Computed(value, ref operands) => {
                let args: Args =
                    operands.iter().map(|operand| self.in_lane(operand, lane, fetch)).collect();
                self.b.push(
                    self.code.function[value].op.clone(),
                    self.code.function[value].ty,
                    &args,
                )
            }
        }
    }

    /// A loop over the lanes of a mask that is not empty. If all are on, a trip takes `unrolled`.
    fn repeat_for_lanes(&mut self, active: Value, unrolled: u32, body: impl Fn(&mut Self, Value)) {
        let counted = self.is_true(active);
        let start = if counted { self.b.int(Type::I64, 0) } else { self.mask_bits(active) };
        let [header, after] = [(); 2].map(|()| self.b.function.add_block());
        let state = self.b.function.add_param(header, Type::I64);
        self.b.jump(header, &[start]);
        self.b.block = header;
        let (next, end) = if counted {
            for step in 0..unrolled {
                let lane = self.moved(state, step.into());
                body(self, lane);
            }
            (self.moved(state, unrolled.into()), self.gang.width().into())
        } else {
            let lane = self.b.unary(UnaryOp::TrailingZeros, state);
            body(self, lane);
            let below = self.moved(state, -1);
            (self.b.binary(BinaryOp::And, state, below), 0)
        };
        let more = self.b.compare_imm(IntCmp::Ne, next, end);
        self.b.terminate(Terminator::Branch(
            more,
            [Edge::new(header, &[next]), Edge::new(after, &[])],
        ));
        self.b.block = after;
    }

    fn temporary(&mut self, element: Type) -> Value {
        let size = element.bytes() * self.gang.width();
        let slot = self.b.function.slots.push(SlotData { size: size.into(), align: size.min(64) });
        self.b.push(Op::SlotAddr(slot), Type::PTR, &[])
    }

    fn store_lanes(&mut self, address: Value, value: Value) {
        store_value(self.b, address, value, TEMPORARY);
    }

    fn load_lanes(&mut self, address: Value, ty: Type) -> Value {
        load_value(self.b, ty, address, TEMPORARY)
    }
}
