//! Emits gathers, scatters and masked accesses.
//!
//! Where the CPU has no instruction for one, LLVM would branch for each lane. Here the lanes that
//! are off use spare bytes of the stack instead, which costs no mispredictions and no blocks.

use heddle_ir::{self as ir, Access, CastOp, Op, Ordering, Space};
use llvm_sys::LLVMIntPredicate::{LLVMIntNE, LLVMIntULE};

use super::body::{Body, Fault, SPARE_BYTES};
use crate::raw::Opcode::*;
use crate::raw::{AttributeSite, Type, Value};

/// Every page is a multiple of this.
const PAGE: u64 = 4096;
/// Storing this many lanes one by one costs no more than a mispredicted branch.
const FEW_LANES: u32 = 8;

/// The addresses `base + index * scale`, with one base for all lanes.
struct Indexed {
    base: Value,
    index: Value,
    signed: bool,
    scale: i64,
}

impl Body<'_> {
    fn lane_bytes(&self, ty: Type) -> u64 {
        self.b.module.layout().size(ty.scalar())
    }

    pub fn masked_load(&self, ty: Type, pointer: Value, mask: Value, access: Access) -> Value {
        if mask.is_constant() || self.has_masked_moves(ty) {
            // `instcombine` would merge the load into a later `select`, even past a store.
            let args = [pointer, mask, ty.zero()];
            return self.b.freeze(self.call_masked("llvm.masked.load", ty, &args, access));
        }
        let by_lane = || self.gather_from(ty, self.consecutive(ty, pointer), mask, access);
        let size = self.lane_bytes(ty) * u64::from(ty.lanes());
        if !access.is_plain() || size > SPARE_BYTES {
            return by_lane();
        }
        // A page that one lane may read is safe for all.
        let b = &self.b;
        let start = b.select(self.any(mask), pointer, self.spare);
        let place = b.binary_imm(LLVMAnd, self.reinterpret(start, b.context.int(64)), PAGE - 1);
        let fits = b.compare(LLVMIntULE, place, place.ty().int(PAGE - size));
        let whole = || self.plain_load(ty, b.freeze(start), Access::plain(Space::Generic, 1));
        self.either(fits, whole, by_lane)
    }

    pub fn masked_store(&self, value: Value, pointer: Value, mask: Value, access: Access) -> Value {
        let ty = value.ty();
        if mask.is_constant() || self.has_masked_moves(ty) {
            return self.call_masked("llvm.masked.store", ty, &[value, pointer, mask], access);
        }
        let size = self.lane_bytes(ty) * u64::from(ty.lanes());
        let by_lane = || match ty.lanes() > FEW_LANES && size <= SPARE_BYTES && access.is_plain() {
            true => self.store_in_a_loop(value, pointer, mask),
            false => self.scatter_to(value, self.consecutive(ty, pointer), mask, access),
        };
        self.either(self.all(mask), || self.plain_store(value, pointer, access), by_lane)
    }

    /// Visits only the lanes that are on.
    fn store_in_a_loop(&self, value: Value, pointer: Value, mask: Value) -> Value {
        let (b, element) = (&self.b, value.ty().scalar());
        let unaligned = Access::plain(Space::Generic, 1);
        let (set_aside, on) =
            (self.plain_store(value, self.spare, unaligned), self.mask_bits(mask));
        let (before, [after, body, test]) = (b.block(), [(); 3].map(|()| self.add_block()));
        b.jump(test);
        b.append_to(test);
        let left = b.phi(on.ty());
        b.branch(b.compare(LLVMIntNE, left, on.ty().zero()), body, after);
        b.append_to(body);
        let lane = b.apply("llvm.cttz", &[left, b.context.int(1).all_ones()]);
        let one = self.plain_load(element, b.offset(element, self.spare, lane), unaligned);
        self.plain_store(one, b.offset(element, pointer, lane), unaligned);
        left.add_incoming(before, on);
        left.add_incoming(body, b.binary(LLVMAnd, left, b.binary_imm(LLVMSub, left, 1)));
        b.jump(test);
        b.append_to(after);
        set_aside
    }

    fn has_masked_moves(&self, ty: Type) -> bool {
        self.is_among(ty, self.abilities.masked_moves)
    }

    fn is_among(&self, ty: Type, lane_sizes: &[u32]) -> bool {
        lane_sizes.contains(&(self.lane_bytes(ty) as u32))
    }

    fn consecutive(&self, ty: Type, pointer: Value) -> Value {
        let index = |lane: u32| self.b.context.int(64).int(lane.into());
        let lanes: Vec<Value> = (0..ty.lanes()).map(index).collect();
        self.b.offset(ty.scalar(), pointer, Value::vector(&lanes))
    }

    pub fn gather(
        &self,
        ty: Type,
        pointers: ir::Value,
        mask: Value,
        access: Access,
    ) -> Result<Value, Fault> {
        let bytes = self.lane_bytes(ty);
        let within_words = bytes < 4 && u64::from(access.align) >= bytes && access.is_plain();
        Ok(match within_words && !self.abilities.gathers.is_empty() {
            true => self.gather_from_words(ty, pointers, mask, access)?,
            false => self.gather_from(ty, self.addresses(pointers)?, mask, access),
        })
    }

    pub fn scatter(
        &self,
        value: Value,
        pointers: ir::Value,
        mask: Value,
        access: Access,
    ) -> Result<Value, Fault> {
        Ok(self.scatter_to(value, self.addresses(pointers)?, mask, access))
    }

    fn gather_from(&self, ty: Type, pointers: Value, mask: Value, access: Access) -> Value {
        let is_native = self.is_among(ty, self.abilities.gathers);
        let [pointers, mask] =
            if is_native { [pointers, mask] } else { self.divert(pointers, mask) };
        self.call_masked("llvm.masked.gather", ty, &[pointers, mask, ty.zero()], access)
    }

    fn scatter_to(&self, value: Value, pointers: Value, mask: Value, access: Access) -> Value {
        let is_native = self.is_among(value.ty(), self.abilities.scatters);
        let [pointers, mask] =
            if is_native { [pointers, mask] } else { self.divert(pointers, mask) };
        self.call_masked("llvm.masked.scatter", value.ty(), &[value, pointers, mask], access)
    }

    /// Gives pointers that every lane may use, and the mask for them.
    fn divert(&self, pointers: Value, mask: Value) -> [Value; 2] {
        if mask.is_constant() {
            return [pointers, mask];
        }
        let spare = self.splat(self.spare, mask.ty().lanes());
        [self.b.select(mask, pointers, spare), mask.ty().all_ones()]
    }

    /// No instruction gathers bytes, but the aligned word around a byte is on the same page.
    fn gather_from_words(
        &self,
        ty: Type,
        pointers: ir::Value,
        mask: Value,
        access: Access,
    ) -> Result<Value, Fault> {
        let (b, lanes) = (&self.b, ty.lanes());
        let (word, long) = (b.context.int(32), b.context.int(64));
        let Indexed { base, index, signed, scale } = match self.indexed(pointers)? {
            Some(indexed) if matches!(indexed.scale, 1 | 2) => indexed,
            _ => {
                let index = self.reinterpret(self.get(pointers)?, long.vector(lanes));

                let address = b.binary_imm(LLVMAnd, index, !3);
                let words = self.reinterpret(address, b.context.pointer().vector(lanes));
                let byte = b.resize(index, word.vector(lanes), false);
                return Ok(self.pick_from_words(ty, words, byte, mask, access));
            }
        };
        // Words count from the first aligned one past the base. The index is split before the
        // negative skew is added to it, so nothing overflows.
        let (per_word, scale) = (4 / scale as u64, scale as u64);
        let skew = b.binary_imm(LLVMOr, self.reinterpret(base, long), !3);
        let start = self.offset(base, skew, -1);
        let rest = b.binary_imm(LLVMMul, b.binary_imm(LLVMAnd, index, per_word - 1), scale);
        let byte =
            b.binary(LLVMAdd, rest, self.splat(b.resize(skew, rest.ty().scalar(), false), lanes));
        let whole =
            b.binary_imm(if signed { LLVMAShr } else { LLVMLShr }, index, per_word.ilog2().into());
        let index = b.binary(LLVMAdd, whole, b.binary_imm(LLVMAShr, byte, 2));
        let words = b.offset(word, start, b.resize(index, long.vector(lanes), true));
        Ok(self.pick_from_words(ty, words, b.resize(byte, word.vector(lanes), false), mask, access))
    }

    /// The low two bits of `byte` tell where in its word each lane starts.
    fn pick_from_words(
        &self,
        ty: Type,
        words: Value,
        byte: Value,
        mask: Value,
        access: Access,
    ) -> Value {
        let b = &self.b;
        let words = self.gather_from(byte.ty(), words, mask, Access { align: 4, ..access });
        let shift = b.binary_imm(LLVMShl, b.binary_imm(LLVMAnd, byte, 3), 3);
        let narrow = b.context.int(self.lane_bytes(ty) as u32 * 8).vector(ty.lanes());
        b.bitcast(b.resize(b.binary(LLVMLShr, words, shift), narrow, false), ty)
    }

    /// The index has 32 bits where it was extended from no more, and else 64.
    fn indexed(&self, pointers: ir::Value) -> Result<Option<Indexed>, Fault> {
        let source = self.source;
        let (&Op::Offset(scale), &[base, index]) =
            (&source[pointers].op, &source[pointers].args[..])
        else {
            return Ok(None);
        };
        if source[base].ty.is_vector() {
            return Ok(None);
        }
        let (index, signed) = match source[index].op {
            Op::Cast(cast @ (CastOp::SExt | CastOp::ZExt)) => {
                let (narrow, signed) = (source[index].args[0], cast == CastOp::SExt);
                let words = self.b.context.int(32).vector(source[index].ty.lanes);
                let is_small = source[narrow].ty.bits() < 32 || self.is_below(narrow, 1 << 31);
                (self.b.resize(self.get(narrow)?, words, signed), signed || is_small)
            }
            _ => (self.get(index)?, true),
        };
        Ok(Some(Indexed { base: self.get(base)?, index, signed, scale }))
    }

    /// The instructions take signed indices of 32 bits, or half as many of 64. Moving the base by
    /// half their range makes unsigned ones signed.
    fn addresses(&self, pointers: ir::Value) -> Result<Value, Fault> {
        let (b, long) = (&self.b, self.b.context.int(64));
        let Some(Indexed { base, index, signed: false, scale }) = self.indexed(pointers)? else {
            return self.get(pointers);
        };
        // The freeze keeps LLVM from moving the constant back onto the vector.
        let middle = b.freeze(self.offset(base, long.int(1 << 31), scale));
        let index = b.binary_imm(LLVMXor, index, 1 << 31);
        Ok(self.offset(middle, b.resize(index, long.vector(index.ty().lanes()), true), scale))
    }

    /// The intrinsics cannot be volatile. Fences pin one down as well, and hiding its data keeps
    /// each lane in one piece.
    fn call_masked(&self, name: &str, ty: Type, args: &[Value], access: Access) -> Value {
        let stores = name.ends_with("store") || name.ends_with("scatter");
        let pointer = usize::from(stores);
        let call = |args: &[Value]| {
            let call = self.b.intrinsic(name, &[ty, args[pointer].ty()], args);
            let align = self.lane_bytes(ty).min(access.align.max(1).into());
            call.add_number_attribute(AttributeSite::param(pointer), "align", align);
            call
        };
        if access.is_plain() {
            return call(args);
        }
        self.fence(Ordering::Relaxed);
        let result = match stores {
            true => call(&[&[self.hide(args[0])], &args[1..]].concat()),
            false => self.hide(call(args)),
        };
        self.fence(Ordering::Relaxed);
        result
    }

    /// The same vector, at no cost. LLVM cannot see through it, and so cannot split an access
    /// into the halves from which each lane is made, or in which it is used.
    pub fn hide(&self, vector: Value) -> Value {
        let (ty, context) = (vector.ty(), self.b.context);
        let floats = match self.lane_bytes(ty) {
            1 if ty.scalar() == context.int(8) && ty.lanes().is_multiple_of(4) => {
                context.float().with_lanes(ty.lanes() / 4)
            }
            2 if ty.lanes().is_multiple_of(2) => context.float().with_lanes(ty.lanes() / 2),
            4 => context.float().vector(ty.lanes()),
            8 => context.double().vector(ty.lanes()),
            _ => return vector,
        };
        let hidden = self.b.apply("llvm.arithmetic.fence", &[self.reinterpret(vector, floats)]);
        self.reinterpret(hidden, ty)
    }
}
