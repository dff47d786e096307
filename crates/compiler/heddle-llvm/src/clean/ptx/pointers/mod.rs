//! Recovers pointers from addresses that were computed as integers, as all are in PTX.
//!
//! An *address* is a pointer with numbers added, perhaps chosen or carried round a loop. Computing
//! it as a pointer shows its object, its space and its strides. An address that cannot be followed
//! stays a pointer made from a number, of which nothing is assumed.

mod origins;
mod rebuild;

use super::markers::Marker;
use crate::Error;
use crate::raw::{Builder, ModuleRef, Opcode, Value};
use origins::{Class, Memory, Origins, SHARED_SPACE};
use rebuild::{Rebuilder, moved_in_shared_memory};

/// A variable in dynamic shared memory, which takes no room and lies near all shared variables.
const ANCHOR: &str = "__heddle_shared_anchor";

/// Replaces every marker. Private objects go first, since they may hold other addresses.
pub fn recover(module: ModuleRef, function: Value, simplify: &str) -> Result<(), Error> {
    let pipeline = format!("adce,{simplify}");
    for only_private in [true, false] {
        if recover_in(module, function, only_private) {
            module.run_passes(Some(function), &pipeline, None).map_err(Error::Internal)?;
        }
    }
    Ok(())
}

/// Tells whether anything has changed.
fn recover_in(module: ModuleRef, function: Value, only_private: bool) -> bool {
    let makes_pointer = |value: &Value| {
        let is_cast = || value.is(Opcode::LLVMIntToPtr) && value.operand(0).ty().int_bits() == 64;
        value.ty().is_pointer() && (is_cast() || Marker::of(*value).is_some())
    };
    let conversions: Vec<Value> = function.instructions().filter(makes_pointer).collect();
    let has_private = || function.instructions().any(|it| it.is(Opcode::LLVMAlloca));
    if conversions.is_empty() || only_private && !has_private() {
        return false;
    }
    let (b, origins) = (&Builder::new(module), &Origins::of(function));
    let mut rebuilder = Rebuilder::new(b, origins, function, &conversions);
    let mut replacements = Vec::new();
    for conversion in conversions {
        let address = conversion.operand(0);
        let origin = match origins.class(address) {
            Class::Address(origin) => Some(origin),
            _ => None,
        };
        let is_traced = origin.is_none_or(|origin| origins.stays_in_its_object(origin));
        let is_in = |memory| is_traced && origin.is_some_and(|it| it.memory == memory);
        b.insert_before(conversion);
        let pointer = match Marker::of(conversion) {
            _ if only_private && !is_in(Memory::Private) => continue,
            // A cast of the source may lead anywhere, but not from an argument to a variable.
            None if !is_in(Memory::Passed) => continue,
            Some(Marker::Shared) if is_in(Memory::Shared) => {
                rebuilder.shared_pointer(address, conversion)
            }
            Some(Marker::Shared) => complete_shared(b, address),
            _ if !is_traced => b.cast(Opcode::LLVMIntToPtr, address, conversion.ty()),
            Some(Marker::Accessed) => rebuilder.accessed_pointer(address, conversion),
            _ => rebuilder.pointer(address),
        };
        b.insert_before(conversion);
        // This stands in for the pointer, which may be a conversion that is replaced before it.
        replacements.push((conversion, b.freeze(b.pointer_cast(pointer, conversion.ty()))));
    }
    for &(conversion, stand_in) in &replacements {
        conversion.replace_uses_with(stand_in);
        conversion.erase();
    }
    for &(_, stand_in) in &replacements {
        stand_in.replace_uses_with(stand_in.operand(0));
        stand_in.erase();
    }
    !replacements.is_empty()
}

/// Any variable in shared memory is near enough to supply the upper bits of an address there. If
/// the program has only one, the address even lies in that.
fn complete_shared(b: &Builder, low_bits: Value) -> Value {
    let (module, context) = (b.module, b.context);
    let is_shared = |it: &Value| it.ty().address_space() == SHARED_SPACE && it.name() != ANCHOR;
    let mut all = module.variables().filter(is_shared);
    let only = all.next().filter(|_| all.next().is_none());
    let anchor = only.or(module.variable(ANCHOR));
    let anchor = anchor.unwrap_or_else(|| module.declare_bytes(ANCHOR, SHARED_SPACE));
    let start = b.cast(Opcode::LLVMPtrToInt, anchor, context.int(64));
    let distance = b.binary(Opcode::LLVMSub, low_bits, b.resize(start, low_bits.ty(), false));
    if only.is_some() {
        return moved_in_shared_memory(b, anchor, distance);
    }
    let address = b.binary(Opcode::LLVMAdd, start, b.resize(distance, start.ty(), true));
    b.cast(Opcode::LLVMIntToPtr, address, anchor.ty())
}
