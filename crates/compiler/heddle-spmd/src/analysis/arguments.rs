//! Traces a value of a kernel's own function to its place among the argument bytes.

use heddle_ir::{Function, Kernel, Op, ParamKind, Value};

use crate::ArgumentField;

/// The bytes that hold this very value, which no launch changes while it runs.
pub fn argument_field(function: &Function, kernel: &Kernel, value: Value) -> Option<ArgumentField> {
    let inst = &function[value];
    let (param, kind, within) = match inst.op {
        Op::Load(access) if access.is_plain() => {
            let (base, offset) = constant_offset(function, inst.args[0])?;
            (base, ParamKind::Bytes, offset)
        }
        Op::Param => (value, ParamKind::Scalar, 0),
        _ => return None,
    };
    let param = kernel.params.get(function.params().iter().position(|&it| it == param)?)?;
    let size = inst.ty.bytes();
    let field = ArgumentField { offset: param.offset.checked_add(within)?, size: size as u8 };
    (param.kind == kind && within <= param.size.checked_sub(size)?).then_some(field)
}

/// A pointer as a base and a distance from it that is not negative.
pub fn constant_offset(function: &Function, mut pointer: Value) -> Option<(Value, u32)> {
    let mut total = 0i64;
    loop {
        let (base, offset) = function.split_offset(pointer);
        if base == pointer {
            return Some((base, total.try_into().ok()?));
        }
        (pointer, total) = (base, total.checked_add(offset)?);
    }
}
