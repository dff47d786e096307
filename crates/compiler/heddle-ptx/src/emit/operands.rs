//! Reads and writes operands.

use super::special::special_register;
use super::state::Emitter;
use super::value::Value;
use crate::syntax::Modifier::{V2, V4, V8};
use crate::syntax::{COMPONENTS, Instruction, Kind, Operand, Type};
use crate::{Error, Result};

/// Takes the length of the instruction's vectors, which is 1 if it has none.
pub fn take_length(i: &mut Instruction) -> usize {
    i.take_from(&[(V2, 2), (V4, 4), (V8, 8)]).unwrap_or(1)
}

/// The registers or numbers that make up a vector operand, which may be a special register.
pub fn elements(i: &Instruction, operand: Operand, length: usize) -> Result<Vec<Operand>> {
    let elements = match operand {
        Operand::Vector(elements) => elements,
        Operand::Name(name) if length > 1 => {
            let component = |part| Operand::Name(format!("{name}.{part}"));
            COMPONENTS.iter().take(length).map(component).collect()
        }
        single => vec![single],
    };
    if elements.len() == length { Ok(elements) } else { Err(i.misfit()) }
}

impl Emitter {
    /// What a register or a reference holds, or the address of a variable or function.
    pub fn read_name(&mut self, name: &str) -> Result<Value> {
        if let Some(reference) = self.object(name).filter(|object| object.is_reference) {
            return Ok(self.value(Type::U64, format!("load i64, {}", reference.address)));
        }
        let found = self.load_register(name).or_else(|| self.address_of(name));
        found.or_else(|| special_register(self, name)).ok_or_else(|| Error::Name(name.into()))
    }

    pub fn read_register(&mut self, name: &str, ty: Type) -> Result<Value> {
        let held = self.read_name(name)?;
        Ok(self.reinterpret(&held, ty))
    }

    pub fn read(&mut self, operand: &Operand, ty: Type) -> Result<Value> {
        let number = match (operand, ty.bits) {
            (Operand::Name(name), _) => return self.read_register(name, ty),
            (Operand::Not(name), _) => {
                let predicate = self.read_register(name, Type::PRED)?;
                self.with("xor", &predicate, 1)
            }
            (Operand::Moved(name, bytes), _) => {
                let start = self.read_register(name, Type::U64)?;
                self.with("add", &start, *bytes)
            }
            _ if ty.kind == Kind::Pointer => return Err(operand.misplaced()),
            (&Operand::Integer(value), 1) => Value::constant(ty, value != 0),
            (&Operand::Integer(value), _) if !ty.is_narrow_float() => Value::constant(ty, value),
            (&Operand::Integer(bits), _) => Value::constant(Type::unsigned(ty.bits), bits),
            (_, width) => match operand.float_bits(width).filter(|_| !ty.is_narrow_float()) {
                Some(bits) => Value::constant(Type::unsigned(width), bits),
                None => return Err(operand.misplaced()),
            },
        };
        Ok(self.reinterpret(&number, ty))
    }

    pub fn read_all(&mut self, operands: &[Operand], ty: Type) -> Result<Vec<Value>> {
        operands.iter().map(|operand| self.read(operand, ty)).collect()
    }

    pub fn write(&mut self, operand: &Operand, value: &Value) -> Result {
        let Operand::Name(name) = operand else { return Err(operand.misplaced()) };
        self.write_register(name, value)
    }

    /// Writes a destination that may also name a predicate.
    pub fn write_pair(&mut self, operand: &Operand, value: &Value, predicate: &Value) -> Result {
        let Operand::Pair(first, second) = operand else { return self.write(operand, value) };
        self.write_register(first, value)?;
        self.write_register(second, predicate)
    }

    /// Gives each destination its part of `whole`, from the lowest.
    pub fn write_parts(&mut self, parts: &[Operand], whole: &Value, part: Type) -> Result {
        parts.iter().zip(0..).try_for_each(|(operand, index)| {
            let piece = self.unpack(whole, part, index);
            self.write(operand, &piece)
        })
    }
}
