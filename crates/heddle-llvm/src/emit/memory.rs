//! Emits addresses and accesses.

use heddle_ir::{self as ir, Access, AtomicOp, Op, Ordering, Space};
use llvm_sys::LLVMAtomicOrdering::{self, *};

use super::body::{Body, Fault};
use crate::pairs::{self, ATOMICS, ORDERINGS};
use crate::raw::{Opcode, Place, Value};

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

    /// Regroups the addresses of a gather or scatter as one scalar base plus the vector indices,
    /// which is the form that the instructions take.
    fn addresses(&self, mut pointer: ir::Value) -> Result<Value, Fault> {
        let mut steps = Vec::new();
        while let Op::Offset(scale) = self.source[pointer].op
            && self.source[pointer].ty.is_vector()
        {
            steps.push((self.shared(self.source[pointer].args[1])?, scale));
            pointer = self.source[pointer].args[0];
        }
        steps.reverse();
        steps.sort_by_key(|(index, _)| index.ty().is_vector());
        let step = |pointer, (index, scale)| self.offset(pointer, index, scale);
        Ok(steps.into_iter().fold(self.shared(pointer)?, step))
    }

    /// A scalar, if all lanes plainly hold the same.
    fn shared(&self, value: ir::Value) -> Result<Value, Fault> {
        match self.source[value].op {
            Op::Splat => self.get(self.source[value].args[0]),
            Op::Const(_) => Ok(self.slice(self.get(value)?, 0, 1)),
            _ => self.get(value),
        }
    }

    pub fn load(
        &self,
        inst: &ir::Inst,
        access: Access,
        mask: Option<Value>,
    ) -> Result<Value, Fault> {
        let (b, ty, pointer) = (&self.b, self.ty(inst.ty), self.get(inst.args[0])?);
        let lanes = inst.ty.lanes;
        let whole = || {
            let load = b.load(ty, pointer);
            self.describe(load, access, for_reading(access));
            if access.space == Space::Constant && access.is_plain() {
                load.set_metadata("invariant.load", b.context.node(&[]));
            }
            load
        };
        let (name, pointer) = match mask {
            _ if pointer.ty().is_vector() => {
                ("llvm.masked.gather", self.splat(self.addresses(inst.args[0])?, lanes))
            }
            Some(mask) if mask.ty().is_vector() => ("llvm.masked.load", pointer),
            Some(mask) => return Ok(self.either(mask, whole, || ty.zero())),
            None => return Ok(whole()),
        };
        let args = [pointer, self.full_mask(mask, lanes), ty.zero()];
        Ok(self.masked(access, 0, || b.intrinsic(name, &[ty, pointer.ty()], &args)))
    }

    pub fn store(
        &self,
        inst: &ir::Inst,
        access: Access,
        value: Value,
        mask: Option<Value>,
    ) -> Result<Value, Fault> {
        let (b, pointer) = (&self.b, self.get(inst.args[0])?);
        let lanes = value.ty().lanes().max(pointer.ty().lanes());
        let whole = || {
            let store = b.store(value, pointer);
            self.describe(store, access, for_writing(access));
            store
        };
        let (name, pointer) = match mask {
            _ if pointer.ty().is_vector() => {
                ("llvm.masked.scatter", self.splat(self.addresses(inst.args[0])?, lanes))
            }
            Some(mask) if mask.ty().is_vector() => ("llvm.masked.store", pointer),
            Some(mask) => return Ok(self.either(mask, whole, || value)),
            None => return Ok(whole()),
        };
        let args = [self.splat(value, lanes), pointer, self.full_mask(mask, lanes)];
        Ok(self.masked(access, 1, || b.intrinsic(name, &[args[0].ty(), pointer.ty()], &args)))
    }

    fn full_mask(&self, mask: Option<Value>, lanes: u32) -> Value {
        self.splat(mask.unwrap_or(self.b.context.int(1).all_ones()), lanes)
    }

    fn describe(&self, instruction: Value, access: Access, ordering: LLVMAtomicOrdering) {
        instruction.set_align(access.align.max(1));
        instruction.set_volatile(access.volatile);
        if access.ordering.is_some() {
            instruction.set_ordering(ordering);
        }
    }

    /// A masked access cannot be volatile, but a fence pins it down as well.
    fn masked(&self, access: Access, pointer: usize, call: impl FnOnce() -> Value) -> Value {
        let pin = || (!access.is_plain()).then(|| self.fence(Ordering::Relaxed));
        pin();
        let call = call();
        pin();
        call.add_number_attribute(Place::param(pointer), "align", access.align.max(1).into());
        call
    }

    pub fn atomic(
        &self,
        op: AtomicOp,
        access: Access,
        pointer: Value,
        operand: Value,
    ) -> Option<Value> {
        let op = pairs::theirs(ATOMICS, &op)?;
        let update = self.b.atomic(op, pointer, operand, ordering(access.ordering));
        update.set_volatile(access.volatile);
        Some(update)
    }

    pub fn compare_exchange(&self, access: Access, args: [Value; 3]) -> Value {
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
