//! Imports addresses and accesses.

use heddle_ir::{
    self as ir, Access, BinaryOp, CastOp, Flags, IntCmp, Op, Ordering, SlotData, Space, abi,
};
use smallvec::{SmallVec, smallvec};

use super::body::FunctionImport;
use super::parts::{Part, Values};
use super::program::Reason;
use crate::clean::{align_at, words};
use crate::pairs::{self, ATOMICS, ORDERINGS};
use crate::raw::{Opcode, Type, Value};

/// The access to what lies `offset` bytes further on.
fn further(access: Access, offset: u64) -> Access {
    Access { align: align_at(access.align, offset), ..access }
}

/// The integers that an integer of an odd width is stored as, each with its offset.
fn pieces(part: Part) -> impl Iterator<Item = (u64, ir::Type)> {
    words(part.bits.div_ceil(8).into(), 8)
        .filter_map(|(offset, bytes)| Some((offset, ir::Type::int(bytes as u32 * 8)?)))
}

/// The IR has one ordering for success and failure, so it must cover both.
fn exchange_ordering(exchange: Value) -> Option<Ordering> {
    use Ordering::*;
    let success = pairs::ours(ORDERINGS, exchange.success_ordering())?;
    Some(match (success, pairs::ours(ORDERINGS, exchange.failure_ordering())?) {
        (_, Sequential) => Sequential,
        (Relaxed, Acquire) => Acquire,
        (Release, Acquire) => AcquireRelease,
        _ => success,
    })
}

/// The integer in which several lanes of a vector must travel, if other threads could see them
/// torn apart. One thread runs a whole group, so its own memory needs no such care.
fn whole_word(ty: Type, access: Access) -> Option<ir::Type> {
    let is_shared = matches!(access.space, Space::Global | Space::Generic);
    if access.is_plain() || !is_shared || !ty.is_vector() {
        return None;
    }
    let lane = Part::lane(ty).ok().filter(|lane| !lane.is_odd())?;
    // A vector of three owns the room of a fourth lane.
    let bytes = (ty.lanes().next_power_of_two() * lane.ty.bytes()).min(access.align);
    ir::Type::int(bytes.min(Access::WIDEST_WHOLE) * 8).filter(|word| word.bits() > lane.bits)
}

impl FunctionImport<'_> {
    pub fn slot(&mut self, size: u64, align: u32) -> ir::Value {
        let slot = self.b.function.slots.push(SlotData { size, align });
        self.at_entry(Op::SlotAddr(slot))
    }

    pub fn allocate(&mut self, value: Value) -> Result<Values, Reason> {
        let count = value.operand(0).as_int().ok_or("private arrays need a constant size")?;
        if value.align() as usize > abi::MEMORY_ALIGN {
            return Err(format!("alignments above {} are not supported", abi::MEMORY_ALIGN));
        }
        let size = self.program.layout.size(value.allocated_type()).saturating_mul(count);
        Ok(smallvec![self.slot(size, value.align())])
    }

    pub fn address(&mut self, value: Value) -> Result<Values, Reason> {
        let (indices, fixed) = self.program.layout.decompose(value);
        let flags = if value.is_in_bounds() { Flags::IN_BOUNDS } else { Flags::empty() };
        let mut pointer = self.scalar(value.operand(0))?;
        for (index, scale) in indices {
            let narrow = self.scalar(index)?;
            let narrow = self.spread_sign(narrow, Part::lane(index.ty())?);
            let index = self.b.resize(CastOp::SExt, narrow, ir::Type::I64);
            pointer = self.b.push_with(Op::Offset(scale), ir::Type::PTR, &[pointer, index], flags);
        }
        Ok(smallvec![self.offset(pointer, fixed, flags)])
    }

    fn offset(&mut self, pointer: ir::Value, bytes: i64, flags: Flags) -> ir::Value {
        if bytes == 0 {
            return pointer;
        }
        let bytes = self.b.int(ir::Type::I64, bytes);
        self.b.push_with(Op::Offset(1), ir::Type::PTR, &[pointer, bytes], flags)
    }

    fn load_at(&mut self, ty: ir::Type, base: ir::Value, offset: u64, access: Access) -> ir::Value {
        let pointer = self.offset(base, offset as i64, Flags::IN_BOUNDS);
        self.b.load(ty, pointer, further(access, offset))
    }

    fn store_at(&mut self, value: ir::Value, base: ir::Value, offset: u64, access: Access) {
        let pointer = self.offset(base, offset as i64, Flags::IN_BOUNDS);
        self.b.store(pointer, value, further(access, offset));
    }

    fn access(&mut self, instruction: Value, pointer: Value) -> Access {
        let ordering = match instruction.is(Opcode::LLVMAtomicCmpXchg) {
            true => exchange_ordering(instruction),
            false => pairs::ours(ORDERINGS, instruction.ordering()),
        };
        Access {
            space: self.space(pointer),
            align: instruction.align(),
            volatile: instruction.is_volatile(),
            ordering,
        }
    }

    pub fn load(&mut self, value: Value) -> Result<Values, Reason> {
        let access = self.access(value, value.operand(0));
        let pointer = self.scalar(value.operand(0))?;
        self.load_parts(value.ty(), pointer, access)
    }

    pub fn store(&mut self, store: Value) -> Result<Values, Reason> {
        let access = self.access(store, store.operand(1));
        let (values, pointer) = (self.get(store.operand(0))?, self.scalar(store.operand(1))?);
        self.store_parts(store.operand(0).ty(), &values, pointer, access)?;
        Ok(Values::new())
    }

    fn parts_in_memory(&self, ty: Type) -> Result<SmallVec<[Part; 4]>, Reason> {
        match ty.is_vector() && !Part::lane(ty)?.bits.is_multiple_of(8) {
            true => Err(format!("the type {} is not supported in memory", ty.text())),
            false => self.parts(ty),
        }
    }

    pub fn load_parts(
        &mut self,
        ty: Type,
        pointer: ir::Value,
        access: Access,
    ) -> Result<Values, Reason> {
        let parts = self.parts_in_memory(ty)?;
        if let Some(word) = whole_word(ty, access) {
            return self.load_words(&parts, word, pointer, access);
        }
        let mut values = Values::new();
        for part in parts {
            if part.bits >= 8 && !part.is_odd() {
                values.push(self.load_at(part.ty, pointer, part.offset, access));
                continue;
            }
            let mut bits = None;
            for (offset, ty) in pieces(part) {
                let word = self.load_at(ty, pointer, part.offset + offset, access);
                let word = self.moved(word, offset as i64 * 8, part.ty);
                bits = Some(bits.map_or(word, |low| self.b.binary(BinaryOp::Or, low, word)));
            }
            values.extend(bits.map(|bits| self.wrap(bits, part)));
        }
        Ok(values)
    }

    pub fn store_parts(
        &mut self,
        ty: Type,
        values: &[ir::Value],
        pointer: ir::Value,
        access: Access,
    ) -> Result<(), Reason> {
        let parts = self.parts_in_memory(ty)?;
        if let Some(word) = whole_word(ty, access) {
            return self.store_words(values, word, pointer, access);
        }
        for (part, &value) in parts.into_iter().zip(values) {
            if part.bits >= 8 && !part.is_odd() {
                self.store_at(value, pointer, part.offset, access);
                continue;
            }
            for (offset, ty) in pieces(part) {
                let word = self.moved(value, offset as i64 * -8, ty);
                self.store_at(word, pointer, part.offset + offset, access);
            }
        }
        Ok(())
    }

    fn load_words(
        &mut self,
        lanes: &[Part],
        word: ir::Type,
        pointer: ir::Value,
        access: Access,
    ) -> Result<Values, Reason> {
        let (mut values, integer) = (Values::new(), Part::int(lanes[0].bits)?);
        for lanes in lanes.chunks((word.bits() / integer.bits) as usize) {
            let whole = self.load_at(word, pointer, lanes[0].offset, access);
            for (index, lane) in (0..).zip(lanes) {
                let bits = self.moved(whole, -index * i64::from(integer.bits), integer.ty);
                values.push(self.reinterpret(bits, lane.ty));
            }
        }
        Ok(values)
    }

    fn store_words(
        &mut self,
        lanes: &[ir::Value],
        word: ir::Type,
        pointer: ir::Value,
        access: Access,
    ) -> Result<(), Reason> {
        let integer = Part::int(self.b.ty(lanes[0]).bits())?;
        for (number, lanes) in (0..).zip(lanes.chunks((word.bits() / integer.bits) as usize)) {
            let mut whole = self.b.int(word, 0);
            for (index, &lane) in (0..).zip(lanes) {
                let bits = self.reinterpret(lane, integer.ty);
                let placed = self.moved(bits, index * i64::from(integer.bits), word);
                whole = self.b.binary(BinaryOp::Or, whole, placed);
            }
            self.store_at(whole, pointer, number * u64::from(word.bytes()), access);
        }
        Ok(())
    }

    pub fn atomic(&mut self, value: Value) -> Result<Values, Reason> {
        let op = pairs::ours(ATOMICS, value.atomic_operation())
            .ok_or_else(|| format!("this atomic is not supported: {}", value.text().trim()))?;
        let access = self.access(value, value.operand(0));
        let (pointer, operands) = (self.scalar(value.operand(0))?, self.get(value.operand(1))?);
        let parts = self.parts(value.ty())?;
        let update = |(part, operand): (Part, ir::Value)| {
            let pointer = self.offset(pointer, part.offset as i64, Flags::IN_BOUNDS);
            self.b.push(Op::Atomic(op, further(access, part.offset)), part.ty, &[pointer, operand])
        };
        Ok(parts.into_iter().zip(operands).map(update).collect())
    }

    pub fn compare_exchange(&mut self, value: Value) -> Result<Values, Reason> {
        let op = Op::CompareExchange(self.access(value, value.operand(0)));
        let args: Values =
            value.operands().map(|arg| self.scalar(arg)).collect::<Result<_, _>>()?;
        let old = self.b.push(op, self.b.ty(args[1]), &args);
        Ok(smallvec![old, self.b.compare(IntCmp::Eq, old, args[1])])
    }

    pub fn fence(&mut self, fence: Value) -> Values {
        let ordering =
            pairs::ours(ORDERINGS, fence.ordering()).filter(|_| !fence.is_single_thread());
        self.b.push(Op::Fence(ordering.unwrap_or(Ordering::Relaxed)), ir::Type::VOID, &[]);
        Values::new()
    }

    /// `llvm.memcpy` and `llvm.memmove`, or `llvm.memset` as `Op::MemFill`.
    pub fn copy_or_fill(&mut self, call: Value, op: Op) -> Result<Values, Reason> {
        let [to, from, size] = [0, 1, 2].map(|index| self.scalar(call.operand(index)));
        let size = self.b.resize(CastOp::ZExt, size?, ir::Type::I64);
        self.push_call(op, call, &[to?, from?, size])
    }
}
