//! The types of values.

use serde::{Deserialize, Serialize};

/// The type of one lane. Integers carry no sign; pointers are 64 bits wide in every space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Scalar {
    Void,
    I1,
    I8,
    I16,
    I32,
    I64,
    I128,
    F16,
    F32,
    F64,
    Ptr,
}

/// A scalar, or a vector of two or more lanes. Only group functions hold vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Type {
    pub scalar: Scalar,
    pub lanes: u32,
}

impl Type {
    pub const VOID: Type = Type::of(Scalar::Void);
    pub const I1: Type = Type::of(Scalar::I1);
    pub const I8: Type = Type::of(Scalar::I8);
    pub const I16: Type = Type::of(Scalar::I16);
    pub const I32: Type = Type::of(Scalar::I32);
    pub const I64: Type = Type::of(Scalar::I64);
    pub const I128: Type = Type::of(Scalar::I128);
    pub const F16: Type = Type::of(Scalar::F16);
    pub const F32: Type = Type::of(Scalar::F32);
    pub const F64: Type = Type::of(Scalar::F64);
    pub const PTR: Type = Type::of(Scalar::Ptr);

    pub const fn of(scalar: Scalar) -> Type {
        Type { scalar, lanes: 1 }
    }

    /// The integer type of exactly this many bits.
    pub fn int(bits: u32) -> Option<Type> {
        [Type::I1, Type::I8, Type::I16, Type::I32, Type::I64, Type::I128]
            .into_iter()
            .find(|ty| ty.bits() == bits)
    }

    pub const fn with_lanes(self, lanes: u32) -> Type {
        Type { scalar: self.scalar, lanes }
    }

    pub const fn element(self) -> Type {
        self.with_lanes(1)
    }

    /// The bits in one lane.
    pub const fn bits(self) -> u32 {
        match self.scalar {
            Scalar::Void => 0,
            Scalar::I1 => 1,
            Scalar::I8 => 8,
            Scalar::I16 | Scalar::F16 => 16,
            Scalar::I32 | Scalar::F32 => 32,
            Scalar::I64 | Scalar::F64 | Scalar::Ptr => 64,
            Scalar::I128 => 128,
        }
    }

    /// The bytes that one lane takes in memory.
    pub const fn bytes(self) -> u32 {
        self.bits().div_ceil(8)
    }

    pub const fn is_vector(self) -> bool {
        self.lanes > 1
    }

    pub const fn is_float(self) -> bool {
        matches!(self.scalar, Scalar::F16 | Scalar::F32 | Scalar::F64)
    }

    pub const fn is_int(self) -> bool {
        !self.is_float() && !matches!(self.scalar, Scalar::Void | Scalar::Ptr)
    }

    /// Drops the bits that do not fit one lane.
    pub const fn wrap(self, bits: u64) -> u64 {
        if self.bits() >= 64 { bits } else { bits & ((1 << self.bits()) - 1) }
    }

    /// Reads the bits of one lane as a signed number.
    pub const fn signed(self, bits: u64) -> i64 {
        let unused = 64u32.saturating_sub(self.bits()) % 64;
        (bits << unused) as i64 >> unused
    }
}

/// The types that a function takes and gives.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    pub result: Type,
    pub params: Vec<Type>,
}
