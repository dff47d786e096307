//! Values and names, as LLVM spells them.

use std::fmt::{self, Display};

use crate::syntax::{Kind, Type};

/// Displays with its type, as LLVM wants a first operand.
#[derive(Clone, Debug)]
pub struct Value {
    pub ty: Type,
    pub name: String,
}

impl Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {}", self.ty, self.name)
    }
}

impl Value {
    pub fn word(value: impl Into<i128>) -> Value {
        Value::constant(Type::U32, value)
    }

    /// An integer or a float, as `ty` says.
    pub fn constant(ty: Type, value: impl Into<i128>) -> Value {
        let (value, unused) = (value.into(), 128 - ty.bits);
        match ty.kind {
            // LLVM takes only numbers that the type holds exactly.
            Kind::Float if ty.bits == 32 => {
                Value { ty, name: format!("{}.0", value as f32 as i128) }
            }
            Kind::Float => Value { ty, name: format!("{value}.0") },
            _ => Value { ty, name: (value << unused >> unused).to_string() },
        }
    }
}

/// What stands for the bytes between LLVM's quotes.
pub fn escaped(bytes: impl AsRef<[u8]>) -> String {
    let mut text = String::new();
    for &byte in bytes.as_ref() {
        if byte.is_ascii_graphic() && !b"\"\\".contains(&byte) {
            text.push(byte.into());
        } else {
            text += &format!("\\{byte:02X}");
        }
    }
    text
}

/// The name of a function or a variable.
pub fn symbol(name: &str) -> String {
    format!("@\"{}\"", escaped(name))
}
