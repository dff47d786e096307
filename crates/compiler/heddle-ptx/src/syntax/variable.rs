//! Registers, parameters and variables.

use super::types::Type;
use crate::Error;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Linkage {
    #[default]
    Internal,
    Visible,
    /// `.weak` or `.common`
    Weak,
    Extern,
}

/// The state space of a declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Register,
    /// A register that one `asm` statement leaves for another.
    LastingRegister,
    Param,
    Local,
    Shared,
    Global,
    Constant,
}

impl Storage {
    pub const SPELLINGS: [(&str, Storage); 6] = [
        (".reg", Storage::Register),
        (".param", Storage::Param),
        (".local", Storage::Local),
        (".shared", Storage::Shared),
        (".global", Storage::Global),
        (".const", Storage::Constant),
    ];

    pub fn is_register(self) -> bool {
        matches!(self, Storage::Register | Storage::LastingRegister)
    }

    /// Whether a variable outlives the call of a function that declares it.
    pub fn is_static(self) -> bool {
        matches!(self, Storage::Shared | Storage::Global | Storage::Constant)
    }
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub line: u32,
    pub name: String,
    /// `name<count>` stands for so many variables, whose names end in a number.
    pub count: Option<u32>,
    pub linkage: Linkage,
    pub storage: Storage,
    pub ty: Type,
    /// The length of its vectors, or 1.
    pub length: u32,
    /// All the elements of an array. Zero if an extent is left open.
    pub elements: Option<u64>,
    pub align: u64,
    /// Whether `.ptr` says that a kernel's parameter is an address.
    pub is_pointer: bool,
    pub is_managed: bool,
    /// Whether it is a `.texref` or a `.surfref`, which holds a handle.
    pub is_reference: bool,
    /// By rising offset in bytes. What is left out is zero.
    pub contents: Vec<(u64, Datum)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Datum {
    Bytes(Vec<u8>),
    /// Eight bytes: the address of a variable or function, and a distance from it.
    Address(String, i64),
}

impl Variable {
    /// The parser has seen to it that this does not overflow.
    pub fn bytes(&self) -> u64 {
        u64::from(self.ty.bytes() * self.length) * self.elements.unwrap_or(1)
    }

    pub fn is_scalar(&self) -> bool {
        self.length == 1 && self.elements.is_none()
    }

    pub fn fault(&self, fault: &'static str) -> Error {
        Error::Declaration { name: self.name.clone(), fault }
    }

    /// The variables and functions whose addresses it starts with.
    pub fn names_mut(&mut self) -> impl Iterator<Item = &mut String> {
        self.contents.iter_mut().filter_map(|(_, datum)| match datum {
            Datum::Address(name, _) => Some(name),
            Datum::Bytes(_) => None,
        })
    }
}
