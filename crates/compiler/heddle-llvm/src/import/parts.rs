//! Splits types into scalars.

use heddle_ir as ir;
use smallvec::SmallVec;

use super::program::Reason;
use crate::raw::{DataLayout, Type, TypeKind};

/// The scalars that stand for one LLVM value.
pub type Values = SmallVec<[ir::Value; 4]>;

#[derive(Clone, Copy)]
pub struct Part {
    pub ty: ir::Type,
    /// Fewer than the type has, for an integer of an odd width.
    pub bits: u32,
    /// Where it lies when the whole is in memory.
    pub offset: u64,
}

impl Part {
    pub fn int(bits: u32) -> Result<Part, Reason> {
        let held_in = if bits == 1 { 1 } else { bits.next_power_of_two().max(8) };
        let ty = ir::Type::int(held_in)
            .ok_or_else(|| format!("integers of {bits} bits are not supported"))?;
        Ok(Part { ty, bits, offset: 0 })
    }

    /// Of a scalar type, or of one lane of a vector.
    pub fn lane(ty: Type) -> Result<Part, Reason> {
        let ty = match ty.scalar().kind() {
            TypeKind::LLVMIntegerTypeKind => return Part::int(ty.scalar().int_bits()),
            TypeKind::LLVMHalfTypeKind => ir::Type::F16,
            TypeKind::LLVMFloatTypeKind => ir::Type::F32,
            TypeKind::LLVMDoubleTypeKind => ir::Type::F64,
            // OpenCL's events and the like are opaque handles.
            TypeKind::LLVMPointerTypeKind | TypeKind::LLVMTargetExtTypeKind => ir::Type::PTR,
            _ => return Err(format!("the type {} is not supported", ty.text())),
        };
        Ok(Part { ty, bits: ty.bits(), offset: 0 })
    }

    pub fn is_odd(self) -> bool {
        self.bits != self.ty.bits()
    }
}

pub fn parts(layout: DataLayout, ty: Type) -> Result<SmallVec<[Part; 4]>, Reason> {
    let Some(count) = ty.member_count() else {
        return Ok(if ty.is_void() {
            SmallVec::new()
        } else {
            smallvec::smallvec![Part::lane(ty)?]
        });
    };
    let mut all = SmallVec::new();
    for index in 0..count {
        let start = layout.member_offset(ty, index);
        let inner = parts(layout, ty.member(index))?;
        all.extend(inner.into_iter().map(|part| Part { offset: start + part.offset, ..part }));
    }
    Ok(all)
}

/// The index of the first part of the member that a path of indices names.
pub fn first_part(layout: DataLayout, mut ty: Type, path: &[u32]) -> Result<usize, Reason> {
    let mut first = 0;
    for &index in path {
        for before in 0..index {
            first += parts(layout, ty.member(before.into()))?.len();
        }
        ty = ty.member(index.into());
    }
    Ok(first)
}
