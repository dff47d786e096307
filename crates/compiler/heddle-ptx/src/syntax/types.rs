//! PTX's scalar types.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Untyped bits and predicates too.
    Unsigned,
    Signed,
    Float,
    /// bfloat16, which is kept as its bits.
    Brain,
    /// Two 16-bit floats in a word.
    HalfPair,
    BrainPair,
    /// `tf32`: a float whose last 13 bits are zero.
    Tensor,
    /// Two floats of 8 bits, with so many of those in the exponent.
    BytePair(u32),
    Pointer,
}

/// Displays as LLVM's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    pub kind: Kind,
    pub bits: u32,
}

impl Type {
    pub const PRED: Type = Type::unsigned(1);
    pub const U16: Type = Type::unsigned(16);
    pub const S32: Type = Type { kind: Kind::Signed, bits: 32 };
    pub const F16: Type = Type { kind: Kind::Float, bits: 16 };
    pub const BF16: Type = Type { kind: Kind::Brain, bits: 16 };
    pub const F64: Type = Type { kind: Kind::Float, bits: 64 };
    pub const U32: Type = Type::unsigned(32);
    pub const U64: Type = Type::unsigned(64);
    pub const F32: Type = Type { kind: Kind::Float, bits: 32 };
    pub const POINTER: Type = Type { kind: Kind::Pointer, bits: 64 };

    pub const fn unsigned(bits: u32) -> Type {
        Type { kind: Kind::Unsigned, bits }
    }

    pub fn from_ptx(name: &str) -> Option<Type> {
        let (letters, digits) = name.split_at(name.find(char::is_numeric).unwrap_or(name.len()));
        let kind = match (letters, digits) {
            ("pred", "") => return Some(Type::PRED),
            ("f", "16x2") => return Some(Type { kind: Kind::HalfPair, bits: 32 }),
            ("bf", "16x2") => return Some(Type { kind: Kind::BrainPair, bits: 32 }),
            ("e", "4m3x2") => return Some(Type { kind: Kind::BytePair(4), bits: 16 }),
            ("e", "5m2x2") => return Some(Type { kind: Kind::BytePair(5), bits: 16 }),
            ("tf", "32") => Kind::Tensor,
            ("u", "2" | "4") => Kind::Unsigned,
            ("b" | "u", "8" | "16" | "32" | "64") | ("b", "128") => Kind::Unsigned,
            ("s", "2" | "4" | "8" | "16" | "32" | "64") => Kind::Signed,
            ("f", "16" | "32" | "64") => Kind::Float,
            ("bf", "16") => Kind::Brain,
            _ => return None,
        };
        Some(Type { kind, bits: digits.parse().ok()? })
    }

    pub fn from_llvm(name: &str) -> Option<Type> {
        match name {
            "ptr" => Some(Type::POINTER),
            "i1" => Some(Type::PRED),
            "half" => Type::from_ptx("f16"),
            "float" => Type::from_ptx("f32"),
            "double" => Type::from_ptx("f64"),
            _ => Type::from_ptx(&format!("b{}", name.strip_prefix('i')?)),
        }
    }

    /// Integers are taken as unsigned. `VOID` has no type here.
    pub fn from_ir(ty: heddle_ir::Type) -> Option<Type> {
        match ty {
            heddle_ir::Type::VOID => None,
            heddle_ir::Type::PTR => Some(Type::POINTER),
            _ if ty.is_float() => Some(Type { kind: Kind::Float, bits: ty.bits() }),
            _ => Some(Type::unsigned(ty.bits())),
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self.lane().kind, Kind::Float | Kind::Brain)
    }

    /// Whether it is a 16-bit float, or a pair of them.
    pub fn is_narrow_float(self) -> bool {
        self.is_float() && self.lane().bits == 16
    }

    pub fn is_integer(self) -> bool {
        matches!(self.kind, Kind::Unsigned | Kind::Signed)
    }

    /// The type of each half of a pair. Any other type is its own lane.
    pub fn lane(self) -> Type {
        match self.kind {
            Kind::HalfPair => Type::F16,
            Kind::BrainPair => Type::BF16,
            _ => self,
        }
    }

    pub fn lanes(self) -> u32 {
        self.bits / self.lane().bits
    }

    pub fn bytes(self) -> u32 {
        self.bits.div_ceil(8)
    }

    /// Whether the two are one type to LLVM.
    pub fn is_spelled_like(self, other: Type) -> bool {
        let is_own = |ty: Type| matches!(ty.kind, Kind::Float | Kind::Pointer);
        self == other || self.bits == other.bits && !is_own(self) && !is_own(other)
    }

    pub fn is_signed(self) -> bool {
        self.kind == Kind::Signed
    }

    pub fn with_bits(self, bits: u32) -> Type {
        Type { bits, ..self }
    }

    /// How LLVM's names for signed and unsigned operations start.
    pub fn sign(self) -> char {
        if self.is_signed() { 's' } else { 'u' }
    }

    /// The type as part of an intrinsic's name.
    pub fn suffix(self) -> String {
        format!("{}{}", if self.kind == Kind::Float { 'f' } else { 'i' }, self.bits)
    }

    /// The least and the greatest value of an integer type.
    pub fn range(self) -> (i128, i128) {
        let most = i128::MAX >> (128 - self.bits);
        if self.is_signed() { (!most, most) } else { (0, most << 1 | 1) }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match (self.kind, self.bits) {
            (Kind::Pointer, _) => formatter.write_str("ptr"),
            (Kind::Float, 16) => formatter.write_str("half"),
            (Kind::Float, 32) => formatter.write_str("float"),
            (Kind::Float, _) => formatter.write_str("double"),
            (_, bits) => write!(formatter, "i{bits}"),
        }
    }
}
