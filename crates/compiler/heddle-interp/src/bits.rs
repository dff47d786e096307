//! How the interpreter holds a value.

/// The bits of one lane, zero-extended.
pub type Bits = u128;

pub fn from_bytes(bytes: &[u8]) -> Bits {
    bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | Bits::from(byte))
}
