//! State spaces, which all share one range of addresses.
//!
//! PTX computes with addresses as integers. Where one is used, a *marker* makes a pointer of it: a
//! call that the clean-up replaces, once it has traced the integer to its origin.

use heddle_ir::Primitive;

use crate::Result;
use crate::emit::{Emitter, Value};
use crate::syntax::Modifier::*;
use crate::syntax::{Instruction, Opcode, Operand, Storage, Type};

/// The clean-up takes a marked address to lie about this close to an access.
const NEAR: u64 = 1 << 22;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Space {
    Generic,
    Global,
    Shared,
    Local,
    Constant,
    Param,
}

impl Space {
    /// Each cluster has one block, so `.shared::cluster` is the block's own shared memory.
    pub fn take(i: &mut Instruction) -> Space {
        if i.take_any(&[Shared, SharedCta, SharedCluster]).is_some() {
            return Space::Shared;
        }
        if i.take_any(&[Param, ParamEntry, ParamFunc]).is_some() {
            return Space::Param;
        }
        let others = [(Global, Space::Global), (Local, Space::Local), (Const, Space::Constant)];
        i.take_from(&others).unwrap_or(Space::Generic)
    }

    /// Whether the pointer lies in this space. No range of addresses is set aside for parameters.
    fn holds(self, e: &mut Emitter, pointer: &Value) -> Value {
        match self {
            Space::Generic => Value::constant(Type::PRED, 1),
            Space::Param => Value::constant(Type::PRED, 0),
            Space::Shared => e.ask(Primitive::IsLocal, &[pointer]),
            Space::Local => e.ask(Primitive::IsPrivate, &[pointer]),
            Space::Constant => e.pure(Type::PRED, "llvm.nvvm.isspacep.const", &[pointer]),
            Space::Global => {
                let others = [Space::Shared, Space::Local, Space::Constant];
                others.iter().fold(Space::Generic.holds(e, pointer), |rest, other| {
                    let is_there = other.holds(e, pointer);
                    e.select(&is_there, &Value::constant(Type::PRED, 0), &rest)
                })
            }
        }
    }

    /// The pointer that an operand in brackets names.
    pub fn address(self, e: &mut Emitter, i: &Instruction, operand: &Operand) -> Result<Value> {
        let &Operand::Address(ref name, mut offset) = operand else { return Err(i.misfit()) };
        let mut base = match name.is_empty() {
            // No variable lies at a place in shared memory that a program could know.
            true if self == Space::Shared => return Err(operand.misplaced()),
            true => Value::constant(Type::U64, std::mem::take(&mut offset)),
            false => e.address_of(name).map_or_else(|| e.read_name(name), Ok)?,
        };
        if base.ty != Type::POINTER && offset.unsigned_abs() >= NEAR {
            let bits = e.reinterpret(&base, Type::unsigned(base.ty.bits));
            base = e.with("add", &bits, std::mem::take(&mut offset));
        }
        let start = if e.is_object(name) { base } else { self.pointer(e, i, &base, "accessed")? };
        Ok(moved(e, &start, offset))
    }

    fn pointer(
        self,
        e: &mut Emitter,
        i: &Instruction,
        address: &Value,
        marker: &str,
    ) -> Result<Value> {
        if self == Space::Shared {
            let low_bits = e.reinterpret(address, Type::U32);
            return Ok(shared_pointer(e, &low_bits));
        }
        if address.ty == Type::POINTER {
            return Ok(address.clone());
        }
        let objects = match self {
            Space::Local => e.short_objects(Storage::Local),
            Space::Constant => e.short_objects(Storage::Constant),
            Space::Param => e.short_objects(Storage::Param),
            _ => Vec::new(),
        };
        if address.ty.bits != 64 && objects.is_empty() {
            return Err(i.misfit());
        }
        let bits = e.reinterpret(address, Type::unsigned(address.ty.bits));
        let bits = e.reinterpret(&bits, Type::U64);
        let whole = mark(e, marker, &bits);
        Ok(objects.iter().fold(whole, |otherwise, object| complete(e, &bits, object, &otherwise)))
    }
}

/// Turns each `array[index]` into an address, which `mov` and `cvta` take as a value.
pub fn resolve_elements(e: &Emitter, i: &mut Instruction) -> Result {
    let is_value = matches!(i.opcode, Opcode::Mov | Opcode::Cvta);
    for operand in &mut i.operands {
        let Operand::Element(name, index) = &*operand else { continue };
        let step = e.object(name).ok_or_else(|| operand.misplaced())?.element_bytes;
        let make = if is_value { Operand::Moved } else { Operand::Address };
        *operand = make(name.clone(), index.wrapping_mul(step.into()));
    }
    Ok(())
}

fn mark(e: &mut Emitter, marker: &str, address: &Value) -> Value {
    e.pure(Type::POINTER, &format!("__heddle_pointer.{marker}"), &[address])
}

/// PTX keeps an address of shared memory in 32 bits. Those are the low bits of the real address.
pub fn shared_pointer(e: &mut Emitter, low_bits: &Value) -> Value {
    mark(e, "shared", low_bits)
}

/// An address of local or constant memory, or of a parameter, may be cut to 32 bits too. If
/// `address` is such a one, and lies in the object of this size, it points into that.
fn complete(
    e: &mut Emitter,
    address: &Value,
    (object, bytes): &(Value, u64),
    otherwise: &Value,
) -> Value {
    let [low, start] = [address, object].map(|whole| e.reinterpret(whole, Type::U32));
    let distance = e.binary("sub", &low, &start);
    let distance = e.reinterpret(&distance, Type::U64);
    let is_short = e.compare_with("ule", address, u32::MAX);
    let is_inside = e.compare_with("ule", &distance, *bytes);
    let fits = e.binary("and", &is_short, &is_inside);
    let inside = e.value(Type::POINTER, format_args!("getelementptr i8, {object}, {distance}"));
    e.select(&fits, &inside, otherwise)
}

pub fn moved(e: &mut Emitter, pointer: &Value, bytes: i64) -> Value {
    if bytes == 0 {
        return pointer.clone();
    }
    e.value(Type::POINTER, format_args!("getelementptr i8, {pointer}, i64 {bytes}"))
}

/// `cvta`. A generic address serves in every space.
pub fn convert(e: &mut Emitter, i: &mut Instruction) -> Result {
    let (ty, [d, a]) = (i.take_type(|ty| ty == Type::U64)?, i.operands()?);
    let from = match Space::take(i) {
        Space::Generic => return Err(i.unsupported()),
        _ if i.take(To) => Space::Generic,
        space => space,
    };
    let pointer = match &a {
        Operand::Name(name) if e.is_object(name) => e.read_register(name, Type::POINTER)?,
        Operand::Name(name) => {
            let address = e.read_name(name)?;
            from.pointer(e, i, &address, "any")?
        }
        _ => {
            let address = e.read(&a, ty)?;
            from.pointer(e, i, &address, "any")?
        }
    };
    e.write(&d, &pointer)
}

/// `isspacep`.
pub fn test_space(e: &mut Emitter, i: &mut Instruction) -> Result {
    let [d, a] = i.operands()?;
    let pointer = e.read(&a, Type::POINTER)?;
    let result = match Space::take(i) {
        Space::Generic => return Err(i.unsupported()),
        space => space.holds(e, &pointer),
    };
    e.write(&d, &result)
}
