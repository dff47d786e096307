//! Stores some lanes of a vector, by other means where masked stores are slow.

use heddle_ir::abi::MEMORY_MARGIN;
use heddle_ir::{Access, BinaryOp, CastOp, IntCmp, Op, Query, Space, Type, Value};

use super::Vectorizer;

impl Vectorizer<'_, '_> {
    pub(super) fn store_partly(
        &mut self,
        address: Value,
        vector: Value,
        mask: Value,
        access: Access,
    ) {
        let (ty, target) = (self.b.ty(vector), self.surroundings.target);
        let masked = |this: &mut Self| {
            this.b.push(Op::Store(access), Type::VOID, &[address, vector, mask]);
        };
        let element_bytes = ty.element().bytes();
        if !target.tune
            || self.is_true(mask)
            || !ty.is_vector()
            || target.has_quick_masked_stores(element_bytes)
        {
            return masked(self);
        }
        // No other thread can tell if the group's own memory gets back what it held.
        let is_own = matches!(access.space, Space::Local | Space::Private) && access.is_plain();
        if is_own && (element_bytes * ty.lanes) as usize <= MEMORY_MARGIN {
            let address = self.near_group_memory(address, element_bytes * ty.lanes);
            let access = Access { align: 1, ..access };
            let old = self.b.load(ty, address, access);
            let blended = self.b.select(mask, vector, old);
            self.b.store(address, blended, access);
        } else if self.b.function[mask].op.is_constant() {
            masked(self);
        } else {
            let bits = self.mask_bits(mask);
            let all = self.b.compare_imm(IntCmp::Eq, bits, (u64::MAX >> (64 - ty.lanes)) as i64);
            self.either(all, |this, all| {
                if all {
                    this.b.store(address, vector, access);
                } else {
                    let any = this.b.compare_imm(IntCmp::Ne, bits, 0);
                    this.when(any, masked);
                }
                Vec::new()
            });
        }
    }

    /// The same address if any of these bytes lie in the group's memory, as they do if a lane is
    /// on. Otherwise it could be anywhere, and is moved into the margin.
    fn near_group_memory(&mut self, address: Value, bytes: u32) -> Value {
        let b = &mut *self.b;
        let [start, dynamic, dynamic_size] =
            [Query::GroupMemory, Query::DynamicLocalMemory, Query::DynamicLocalSize]
                .map(|query| b.query(query));
        let (lowest, highest) =
            (b.offset_imm(start, -i64::from(bytes)), b.offset(dynamic, dynamic_size, 1));
        let [from, to, at] =
            [lowest, highest, address].map(|it| b.cast(CastOp::Bitcast, it, Type::I64));
        let [room, offset] = [to, at].map(|it| b.binary(BinaryOp::Sub, it, from));
        let offset = b.binary(BinaryOp::UMin, offset, room);
        b.offset(lowest, offset, 1)
    }
}
