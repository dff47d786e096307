//! Instructions and their operands.

use std::fmt;

use super::types::Type;
use super::words::{Modifier, Opcode};
use crate::{Error, Result};

/// How the elements of a vector register are named.
pub const COMPONENTS: [&str; 4] = ["x", "y", "z", "w"];

#[derive(Clone, Debug, PartialEq)]
pub enum Operand {
    Name(String),
    /// `!predicate`
    Not(String),
    /// `-register`
    Negated(String),
    /// `variable+bytes`
    Moved(String, i64),
    /// `array[index]`, which stands for an address.
    Element(String, i64),
    Integer(i64),
    /// The bits of an `0f` literal.
    Single(u32),
    Double(f64),
    Vector(Vec<Operand>),
    /// `value|predicate`
    Pair(String, String),
    /// `[name+bytes]`. An absolute address has an empty name.
    Address(String, i64),
    /// `[texture, coordinates]`
    Texel(String, Vec<Operand>),
    /// The results or the arguments of a call.
    List(Vec<Operand>),
}

impl Operand {
    /// Visits each name in it.
    pub fn each_name(&mut self, visit: &mut impl FnMut(&mut String)) {
        use Operand::*;
        match self {
            Integer(_) | Single(_) | Double(_) => {}
            Name(name) | Not(name) | Negated(name) => visit(name),
            Moved(name, _) | Element(name, _) | Address(name, _) => visit(name),
            Pair(first, second) => [first, second].into_iter().for_each(visit),
            Vector(parts) | List(parts) => parts.iter_mut().for_each(|part| part.each_name(visit)),
            Texel(name, parts) => {
                visit(name);
                parts.iter_mut().for_each(|part| part.each_name(visit));
            }
        }
    }

    /// The bits of a floating-point literal as a float of this width.
    pub fn float_bits(&self, width: u32) -> Option<u64> {
        match (self, width) {
            (&Operand::Single(bits), 32) => Some(bits.into()),
            (&Operand::Single(bits), 64) => Some(f64::from(f32::from_bits(bits)).to_bits()),
            (&Operand::Double(value), 32) => Some((value as f32).to_bits().into()),
            (&Operand::Double(value), 64) => Some(value.to_bits()),
            _ => None,
        }
    }

    pub fn misplaced(&self) -> Error {
        Error::Misplaced(self.to_string())
    }
}

impl fmt::Display for Operand {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let list = |all: &[Operand]| Vec::from_iter(all.iter().map(Self::to_string)).join(", ");
        match self {
            Operand::Name(name) => f.write_str(name),
            Operand::Not(name) => write!(f, "!{name}"),
            Operand::Negated(name) => write!(f, "-{name}"),
            Operand::Moved(name, bytes) => write!(f, "{name}{bytes:+}"),
            Operand::Element(name, index) => write!(f, "{name}[{index}]"),
            Operand::Integer(value) => write!(f, "{value}"),
            Operand::Single(bits) => write!(f, "0f{bits:08X}"),
            Operand::Double(value) => write!(f, "0d{:016X}", value.to_bits()),
            Operand::Vector(parts) => write!(f, "{{{}}}", list(parts)),
            Operand::Pair(first, second) => write!(f, "{first}|{second}"),
            Operand::Address(name, 0) => write!(f, "[{name}]"),
            Operand::Address(name, bytes) => write!(f, "[{name}{bytes:+}]"),
            Operand::Texel(name, parts) => write!(f, "[{name}, {{{}}}]", list(parts)),
            Operand::List(parts) => write!(f, "({})", list(parts)),
        }
    }
}

/// Its lowering takes the modifiers and types that it knows. One that is left over is an error.
#[derive(Clone)]
pub struct Instruction {
    /// As it was written.
    pub name: String,
    pub opcode: Opcode,
    modifiers: Vec<Modifier>,
    pub types: Vec<Type>,
    pub operands: Vec<Operand>,
}

impl Instruction {
    /// One without operands, from a name such as `add.sat.s32`.
    pub fn named(name: String) -> Result<Instruction> {
        let unsupported = || Error::Instruction(name.clone());
        let mut words = name.split('.');
        let opcode = words.next().and_then(Opcode::parse).ok_or_else(unsupported)?;
        let (mut modifiers, mut types) = (Vec::new(), Vec::new());
        for word in words {
            match Type::from_ptx(word) {
                Some(ty) => types.push(ty),
                None => modifiers.push(Modifier::parse(word).ok_or_else(unsupported)?),
            }
        }
        Ok(Instruction { name, opcode, modifiers, types, operands: Vec::new() })
    }

    pub fn unsupported(&self) -> Error {
        Error::Instruction(self.name.clone())
    }

    pub fn misfit(&self) -> Error {
        Error::Operands(self.name.clone())
    }

    /// Whether one of these modifiers has yet to be taken.
    pub fn has_any(&self, choices: &[Modifier]) -> bool {
        self.modifiers.iter().any(|modifier| choices.contains(modifier))
    }

    pub fn take(&mut self, modifier: Modifier) -> bool {
        self.modifiers.extract_if(.., |present| *present == modifier).next().is_some()
    }

    pub fn take_any(&mut self, choices: &[Modifier]) -> Option<Modifier> {
        choices.iter().copied().find(|&choice| self.take(choice))
    }

    pub fn take_one(&mut self, choices: &[Modifier]) -> Result<Modifier> {
        self.take_any(choices).ok_or_else(|| self.unsupported())
    }

    /// Takes whichever of the choices is written first.
    pub fn take_first(&mut self, choices: &[Modifier]) -> Result<Modifier> {
        let first = self.modifiers.iter().position(|modifier| choices.contains(modifier));
        first.map(|index| self.modifiers.remove(index)).ok_or_else(|| self.unsupported())
    }

    /// Takes one of the table's modifiers, and gives what it stands for.
    pub fn take_from<T: Copy>(&mut self, table: &[(Modifier, T)]) -> Option<T> {
        table.iter().find(|(modifier, _)| self.take(*modifier)).map(|&(_, meaning)| meaning)
    }

    pub fn last_type(&self) -> Option<Type> {
        self.types.last().copied()
    }

    /// Takes the first type, which must be one that `fits` and have at most 64 bits.
    pub fn take_type(&mut self, fits: impl FnOnce(Type) -> bool) -> Result<Type> {
        self.take_moved_type(|ty| ty.bits <= 64 && fits(ty))
    }

    /// The same for an instruction that only moves bits, of which there may be 128.
    pub fn take_moved_type(&mut self, fits: impl FnOnce(Type) -> bool) -> Result<Type> {
        self.take_any_type(|ty| (ty.bits >= 8 || ty == Type::PRED) && fits(ty))
    }

    /// The same for any width.
    pub fn take_any_type(&mut self, fits: impl FnOnce(Type) -> bool) -> Result<Type> {
        match self.types.first() {
            Some(&ty) if fits(ty) => Ok(self.types.remove(0)),
            _ => Err(self.unsupported()),
        }
    }

    pub fn take_integer_type(&mut self) -> Result<Type> {
        self.take_type(|ty| ty.is_integer() && ty.bits >= 16)
    }

    pub fn take_word_type(&mut self) -> Result<Type> {
        self.take_type(|ty| ty.is_integer() && ty.bits == 32)
    }

    pub fn operands<const N: usize>(&self) -> Result<[Operand; N]> {
        self.operands.clone().try_into().map_err(|_| self.misfit())
    }

    /// The destination, and exactly `count` sources.
    pub fn split(&self, count: usize) -> Result<(Operand, Vec<Operand>)> {
        match self.operands.split_first() {
            Some((first, rest)) if rest.len() == count => Ok((first.clone(), rest.to_vec())),
            _ => Err(self.misfit()),
        }
    }

    pub fn check_all_taken(&self) -> Result {
        let is_done = self.modifiers.is_empty() && self.types.is_empty();
        if is_done { Ok(()) } else { Err(self.unsupported()) }
    }
}
