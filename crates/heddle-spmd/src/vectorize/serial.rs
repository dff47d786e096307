//! Runs what has no vector form once for each active lane, in lane order.

use heddle_ir::{
    Access, Args, BinaryOp, Builder, Edge, IntCmp, Op, SlotData, Space, Terminator, Type, UnaryOp,
    Value,
};

use super::Vectorizer;
use super::mask::Mask;

/// Builds the scalar operation for one lane from that lane's operands.
pub type Operation<'a> = &'a dyn Fn(&mut Builder, &[Value]) -> Value;

/// Lanes wait in a temporary on the stack, where a loop can index them.
const TEMPORARY: Access = Access::plain(Space::Private, 1);

impl Vectorizer<'_, '_> {
    pub(super) fn lane_by_lane(&mut self, value: Value, mask: &Mask) {
        let inst = &self.code.function[value];
        self.each_lane(value, mask, &|b, args| b.push(inst.op.clone(), inst.ty, args));
    }

    pub(super) fn each_lane(&mut self, value: Value, mask: &Mask, operation: Operation) {
        if self.gang.width() > 1 {
            self.note(value, "one lane at a time", None);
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
        let result = self.used.contains(value).then(|| self.b.function.vars.push(inst.ty));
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
        let results = self.used.contains(value).then(|| self.temporary(inst.ty));
        let any = self.any_of(&[active]);
        self.when(any, |this| {
            let operands = inst.args.iter().map(|&arg| {
                this.shared_by_part(arg, part).ok_or_else(|| {
                    let (vector, temporary) =
                        (this.part(arg, part), this.temporary(function[arg].ty));
                    this.store_lanes(temporary, vector);
                    (temporary, function[arg].ty)
                })
            });
            let operands: Vec<Result<Value, (Value, Type)>> = operands.collect();
            this.repeat_for_lanes(active, |this, lane| {
                let args = operands.iter().map(|operand| {
                    operand.unwrap_or_else(|(temporary, ty)| {
                        let address = this.b.offset(temporary, lane, ty.bytes().into());
                        this.load_lanes(address, ty)
                    })
                });
                let args: Args = args.collect();
                let result = operation(this.b, &args);
                if let Some(results) = results {
                    let address = this.b.offset(results, lane, inst.ty.bytes().into());
                    this.store_lanes(address, result);
                }
            });
        });
        results.map(|results| self.load_lanes(results, inst.ty.with_lanes(width)))
    }

    /// A loop over the lanes of a mask that is not empty.
    fn repeat_for_lanes(&mut self, active: Value, body: impl FnOnce(&mut Self, Value)) {
        let counted = self.is_true(active);
        let start = if counted { self.b.int(Type::I64, 0) } else { self.mask_bits(active) };
        let [header, after] = [(); 2].map(|()| self.b.function.add_block());
        let state = self.b.function.add_param(header, Type::I64);
        self.b.jump(header, &[start]);
        self.b.block = header;
        let lane = if counted { state } else { self.b.unary(UnaryOp::TrailingZeros, state) };
        body(self, lane);
        let (next, end) = if counted {
            (self.moved(state, 1), self.gang.width().into())
        } else {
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
        crate::edit::store_value(self.b, address, value, TEMPORARY);
    }

    fn load_lanes(&mut self, address: Value, ty: Type) -> Value {
        crate::edit::load_value(self.b, ty, address, TEMPORARY)
    }
}
