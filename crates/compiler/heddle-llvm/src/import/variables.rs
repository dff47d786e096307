//! Imports variables with their initial values.

use heddle_ir::{Global, GlobalData, Relocation, Space, abi};

use super::program::{ModuleImport, Reason};
use crate::Error;
use crate::raw::{DataLayout, ModuleRef, Opcode, Value, ValueKind};

pub fn import(program: &mut ModuleImport, module: ModuleRef) -> Result<(), Error> {
    // One that is missing is an error only where it is used.
    let exists = |&found: &Value| !found.is_declaration() || space(found) == Space::Local;
    let variables: Vec<Value> = module.variables().filter(exists).collect();
    program.globals = variables.iter().copied().zip((0..).map(Global::from_u32)).collect();
    for variable in variables {
        let data = describe(program, variable).map_err(|why| {
            Error::at(variable.position(), format!("variable '{}': {why}", variable.source_name()))
        })?;
        program.module.globals.push(data);
    }
    Ok(())
}

/// A variable that the host may change is `Global`, so that no pass trusts its initial value.
pub fn space(variable: Value) -> Space {
    match variable.ty().address_space() {
        3 => Space::Local,
        _ if variable.is_read_only() => Space::Constant,
        _ => Space::Global,
    }
}

fn describe(program: &ModuleImport, variable: Value) -> Result<GlobalData, Reason> {
    let (ty, initializer) = (variable.value_type(), variable.initializer());
    let natural_align = if ty.is_sized() { program.layout.align(ty) } else { 1 };
    let mut data = GlobalData {
        name: variable.name(),
        space: space(variable),
        size: initializer.map_or(0, |_| program.layout.size(ty).max(1)),
        align: variable.align().max(natural_align),
        bytes: Vec::new(),
        relocations: Vec::new(),
    };
    if data.align as usize > abi::MEMORY_ALIGN {
        return Err(format!("alignments above {} are not supported", abi::MEMORY_ALIGN));
    }
    if let Some(initializer) = initializer.filter(|_| data.space != Space::Local) {
        write(program, &mut data, 0, initializer)?;
    }
    Ok(data)
}

fn write(
    program: &ModuleImport,
    data: &mut GlobalData,
    at: u64,
    value: Value,
) -> Result<(), Reason> {
    let (ty, layout) = (value.ty(), program.layout);
    if value.is_zero() || value.is_undefined() {
        return Ok(());
    }
    let unsupported = || format!("the initial value {} is not supported", value.text());
    let bytes = if let Some(bytes) = value.as_bytes() {
        bytes
    } else if let Some(count) = ty.member_count() {
        return (0..count).try_for_each(|index| {
            let member = value.member(index).ok_or_else(unsupported)?;
            write(program, data, at + layout.member_offset(ty, index), member)
        });
    } else if let Some(bits) = number(value) {
        bits.to_le_bytes()[..layout.size(ty).min(16) as usize].to_vec()
    } else {
        let (target, addend) = address(layout, value).ok_or_else(unsupported)?;
        if let Some(target) = target {
            let target = *program.globals.get(&target).ok_or_else(|| undefined(target))?;
            data.relocations.push(Relocation { offset: at, target, addend });
            return Ok(());
        }
        addend.to_le_bytes().to_vec()
    };
    data.bytes.resize(at as usize, 0);
    data.bytes.extend(bytes);
    Ok(())
}

pub fn undefined(variable: Value) -> Reason {
    format!("undefined variable '{}'", variable.source_name())
}

/// The bits of a scalar integer or float constant of at most 128 bits.
pub fn number(value: Value) -> Option<u128> {
    match value.kind() {
        ValueKind::LLVMConstantIntValueKind if value.ty().is_int() => match value.as_int() {
            Some(bits) => Some(bits.into()),
            // The C API reads no more than 64 bits.
            None => {
                let signed: i128 = value.text().rsplit(' ').next()?.parse().ok()?;
                Some(signed as u128 & u128::MAX >> 128u32.checked_sub(value.ty().int_bits())?)
            }
        },
        ValueKind::LLVMConstantFPValueKind => {
            let bits = super::parts::Part::lane(value.ty()).ok()?.bits;
            number(value.constant_bitcast(value.context().int(bits)))
        }
        _ => None,
    }
}

/// A constant of 64 bits as an offset from a variable, or from zero.
fn address(layout: DataLayout, value: Value) -> Option<(Option<Value>, i64)> {
    use Opcode::*;
    if value.is_variable() {
        return Some((Some(value), 0));
    }
    if let Some(offset) = value.as_signed().or(value.is_zero().then_some(0)) {
        return Some((None, offset));
    }
    let opcode = value.opcode().filter(|_| layout.size(value.ty()) == 8)?;
    let (target, offset) = address(layout, value.operand(0))?;
    let moved = match opcode {
        LLVMAddrSpaceCast | LLVMIntToPtr | LLVMPtrToInt => 0,
        LLVMAdd => value.operand(1).as_signed()?,
        LLVMGetElementPtr => {
            let (indices, fixed) = layout.decompose(value);
            indices.is_empty().then_some(fixed)?
        }
        _ => return None,
    };
    Some((target, offset.wrapping_add(moved)))
}
