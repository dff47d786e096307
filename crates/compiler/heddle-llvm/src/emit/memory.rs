//! Emits addresses and accesses.
//!
//! Programs pass messages by volatile and relaxed accesses without a fence, and a GPU mostly lets
//! them. So on a weakly ordered CPU each such load acquires and each such store releases, as all
//! do on the other CPUs.

use heddle_ir::{self as ir, Access, AtomicOp, Ordering, Space};
use llvm_sys::LLVMAtomicOrdering::{self, *};

use super::body::{Body, Fault};
use crate::pairs::{self, ATOMICS, ORDERINGS};
use crate::raw::{Opcode, Type, Value};

fn ordering(ordering: Option<Ordering>) -> LLVMAtomicOrdering {
    ordering.and_then(|it| pairs::theirs(ORDERINGS, &it)).unwrap_or(LLVMAtomicOrderingMonotonic)
}

/// A load cannot release.
fn for_reading(access: Access) -> LLVMAtomicOrdering {
    match access.ordering {
        Some(Ordering::Release) => LLVMAtomicOrderingMonotonic,
        Some(Ordering::AcquireRelease) => LLVMAtomicOrderingAcquire,
        other => ordering(other),
    }
}

fn for_writing(access: Access) -> LLVMAtomicOrdering {
    match access.ordering {
        Some(Ordering::Acquire) => LLVMAtomicOrderingMonotonic,
        Some(Ordering::AcquireRelease) => LLVMAtomicOrderingRelease,
        other => ordering(other),
    }
}

impl Body<'_> {
    pub fn offset(&self, pointer: Value, index: Value, scale: i64) -> Value {
        let (b, byte) = (&self.b, self.b.context.int(8));
        match scale {
            2..=0xffff_ffff => b.offset(byte.array(scale as u64), pointer, index),
            1 => b.offset(byte, pointer, index),
            _ => b.offset(byte, pointer, b.binary_imm(Opcode::LLVMMul, index, scale as u64)),
        }
    }

    pub fn load(
        &self,
        inst: &ir::Inst,
        access: Access,
        mask: Option<Value>,
    ) -> Result<Value, Fault> {
        let (ty, pointer) = (self.ty(inst.ty), self.get(inst.args[0])?);
        let loaded = match mask {
            _ if pointer.ty().is_vector() => {
                self.gather(ty, inst.args[0], self.full_mask(mask, ty.lanes()), access)?
            }
            Some(mask) if mask.ty().is_vector() => self.masked_load(ty, pointer, mask, access),
            Some(mask) => self.either(mask, || self.plain_load(ty, pointer, access), || ty.zero()),
            None => self.plain_load(ty, pointer, access),
        };
        self.keep_in_order(access, Ordering::Acquire);
        Ok(loaded)
    }

    pub fn store(
        &self,
        inst: &ir::Inst,
        access: Access,
        value: Value,
        mask: Option<Value>,
    ) -> Result<Value, Fault> {
        let pointer = self.get(inst.args[0])?;
        self.keep_in_order(access, Ordering::Release);
        Ok(match mask {
            _ if pointer.ty().is_vector() => {
                self.scatter(value, inst.args[0], self.full_mask(mask, value.ty().lanes()), access)?
            }
            Some(mask) if mask.ty().is_vector() => self.masked_store(value, pointer, mask, access),
            Some(mask) => self.either(mask, || self.plain_store(value, pointer, access), || value),
            // LLVM would turn a blend with the old contents back into a masked store.
            None if self.blends_in_place(inst) => {
                self.plain_store(self.hide(value), pointer, access)
            }
            None => self.plain_store(value, pointer, access),
        })
    }

    /// Whether another thread could see this access out of its order.
    fn may_be_reordered(&self, access: Access) -> bool {
        self.abilities.is_weakly_ordered
            && !access.is_plain()
            && matches!(access.space, Space::Global | Space::Generic)
    }

    fn keep_in_order(&self, access: Access, fence: Ordering) {
        if self.may_be_reordered(access) {
            self.fence(fence);
        }
    }

    /// The access of an atomic update, which both loads and stores.
    fn in_order(&self, access: Access) -> Access {
        let access = Access { ordering: access.ordering.or(Some(Ordering::Relaxed)), ..access };
        match self.may_be_reordered(access) && access.ordering != Some(Ordering::Sequential) {
            true => Access { ordering: Some(Ordering::AcquireRelease), ..access },
            false => access,
        }
    }

    fn blends_in_place(&self, store: &ir::Inst) -> bool {
        let stored = &self.source[store.args[1]];
        let is_old = |&arm: &ir::Value| {
            matches!(self.source[arm].op, ir::Op::Load(_))
                && self.source[arm].args[0] == store.args[0]
        };
        !self.abilities.has_mask_registers
            && !self.abilities.masked_moves.is_empty()
            && stored.ty.is_vector()
            && stored.op == ir::Op::Select
            && stored.args[1..].iter().any(is_old)
    }

    pub fn plain_load(&self, ty: Type, pointer: Value, access: Access) -> Value {
        let load = self.b.load(ty, pointer);
        self.describe(load, ty, access, for_reading(access));
        if access.space == Space::Constant && access.is_plain() {
            load.set_metadata("invariant.load", self.b.context.node(&[]));
        }
        load
    }

    pub fn plain_store(&self, value: Value, pointer: Value, access: Access) -> Value {
        let store = self.b.store(value, pointer);
        self.describe(store, value.ty(), access, for_writing(access));
        store
    }

    fn full_mask(&self, mask: Option<Value>, lanes: u32) -> Value {
        self.splat(mask.unwrap_or(self.b.context.int(1).all_ones()), lanes)
    }

    fn describe(&self, instruction: Value, ty: Type, access: Access, ordering: LLVMAtomicOrdering) {
        instruction.set_align(access.align.max(1));
        instruction.set_volatile(access.volatile);
        // LLVM splits a volatile integer that is wider than a register, but never an atomic one.
        let is_wide = ty == self.b.context.int(Access::WIDEST_WHOLE * 8);
        let could_tear = is_wide
            && access.align >= Access::WIDEST_WHOLE
            && matches!(access.space, Space::Global | Space::Generic);
        if access.ordering.is_some() || access.volatile && could_tear {
            instruction.set_ordering(ordering);
        }
    }

    pub fn atomic(
        &self,
        op: AtomicOp,
        access: Access,
        pointer: Value,
        operand: Value,
    ) -> Option<Value> {
        let op = pairs::theirs(ATOMICS, &op)?;
        let update = self.b.atomic(op, pointer, operand, ordering(self.in_order(access).ordering));
        update.set_volatile(access.volatile);
        Some(update)
    }

    pub fn compare_exchange(&self, access: Access, args: [Value; 3]) -> Value {
        let access = self.in_order(access);
        let exchange =
            self.b.compare_exchange(args, [ordering(access.ordering), for_reading(access)]);
        exchange.set_volatile(access.volatile);
        self.b.member(exchange, 0)
    }

    pub fn fence(&self, order: Ordering) -> Value {
        match order {
            Ordering::Relaxed => self.b.fence(LLVMAtomicOrderingSequentiallyConsistent, true),
            _ => self.b.fence(ordering(Some(order)), false),
        }
    }

    pub fn prefetch(&self, pointer: Value) -> Value {
        let [to_read, into_all_caches, as_data] = [0, 3, 1].map(|n| self.b.context.int(32).int(n));
        self.b
            .apply("llvm.prefetch", &[self.slice(pointer, 0, 1), to_read, into_all_caches, as_data])
    }

    /// `from` is a pointer for a copy, and a byte for a fill.
    pub fn copy_or_fill(&self, to: Value, from: Value, size: Value) -> Value {
        let args = [to, from, size, self.b.context.int(1).zero()];
        match from.ty().is_pointer() {
            true => self.b.intrinsic("llvm.memmove", &[to.ty(), from.ty(), size.ty()], &args),
            false => self.b.intrinsic("llvm.memset", &[to.ty(), size.ty()], &args),
        }
    }
}
