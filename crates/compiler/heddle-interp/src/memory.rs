//! Loads, stores and atomics, at the host's own addresses.

use std::ops::Range;

use heddle_ir::{Access, AtomicOp, Flags, Type};

use crate::arithmetic::{binary, wrap};
use crate::bits::from_bytes;
use crate::thread::Thread;
use crate::{Bits, Error};

impl Thread<'_> {
    /// Whether one object holds both addresses, as far as the interpreter was told what
    /// exists. An object's end counts as part of it.
    pub fn may_share_object(&self, a: u64, b: u64) -> bool {
        let holds = |range: &Range<u64>| range.start <= a.min(b) && a.max(b) <= range.end;
        let Some(ranges) = &self.interpreter.accessible else { return true };
        let of_group = self.item.iter().flat_map(|item| item.group.objects());
        ranges.iter().any(holds) || of_group.chain(self.slots()).any(|object| holds(&object.range))
    }

    pub fn reach(
        &self,
        pointer: Bits,
        size: u64,
        align: u32,
        writes: bool,
    ) -> Result<*mut u8, Error> {
        let address = pointer as u64;
        if !self.may_share_object(address, address.saturating_add(size)) {
            return Err(Error::OutOfBounds { address, size });
        }
        if let Some(aliases) = &self.aliases {
            aliases.record(pointer, size, writes)?;
        }
        if !address.is_multiple_of(align.into()) {
            return Err(Error::Misaligned { address, align });
        }
        Ok(address as *mut u8)
    }

    pub fn load(&self, ty: Type, address: Bits, align: u32) -> Result<Bits, Error> {
        let from = self.reach(address, ty.bytes().into(), align, false)?;
        // SAFETY: the caller of `Interpreter::run` or `call` vouches for what `reach` lets pass.
        let bytes = unsafe { std::slice::from_raw_parts(from, ty.bytes() as usize) };
        Ok(wrap(ty, from_bytes(bytes)))
    }

    pub fn store(&self, ty: Type, address: Bits, align: u32, bits: Bits) -> Result<(), Error> {
        let to = self.reach(address, ty.bytes().into(), align, true)?;
        // SAFETY: as in `load`.
        unsafe { to.copy_from(bits.to_le_bytes().as_ptr(), ty.bytes() as usize) };
        Ok(())
    }

    /// Replaces a value in memory, and gives the old one.
    pub fn update(
        &self,
        ty: Type,
        address: Bits,
        access: Access,
        change: impl FnOnce(Bits) -> Bits,
    ) -> Result<Bits, Error> {
        let old = self.load(ty, address, access.align)?;
        self.store(ty, address, access.align, change(old))?;
        Ok(old)
    }

    pub fn copy(&self, to: Bits, from: Bits, size: u64) -> Result<(), Error> {
        if size > 0 {
            let (to, from) = (self.reach(to, size, 1, true)?, self.reach(from, size, 1, false)?);
            // SAFETY: as in `load`.
            unsafe { to.copy_from(from, size as usize) };
        }
        Ok(())
    }

    pub fn fill(&self, to: Bits, byte: u8, size: u64) -> Result<(), Error> {
        if size > 0 {
            let to = self.reach(to, size, 1, true)?;
            // SAFETY: as in `load`.
            unsafe { to.write_bytes(byte, size as usize) };
        }
        Ok(())
    }
}

/// The value that an atomic operation leaves.
pub fn apply_atomic(op: AtomicOp, ty: Type, old: Bits, operand: Bits) -> Bits {
    match op {
        AtomicOp::Exchange => operand,
        AtomicOp::Apply(op) => binary(op, Flags::empty(), ty, old, operand).unwrap_or(old),
        AtomicOp::WrappingIncrement if old >= operand => 0,
        AtomicOp::WrappingIncrement => old + 1,
        AtomicOp::WrappingDecrement if old == 0 || old > operand => operand,
        AtomicOp::WrappingDecrement => old - 1,
    }
}
