//! LLVM's type for each of Heddle's.

use heddle_ir::{self as ir, Scalar};

use crate::raw::{ContextRef, Type};

pub fn llvm_type(context: ContextRef, ty: ir::Type) -> Type {
    let scalar = match ty.scalar {
        Scalar::Void => return context.void(),
        Scalar::F16 => context.half(),
        Scalar::F32 => context.float(),
        Scalar::F64 => context.double(),
        Scalar::Ptr => context.pointer(),
        _ => context.int(ty.bits()),
    };
    scalar.with_lanes(ty.lanes)
}
