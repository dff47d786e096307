//! What the emitter must know of a level, beyond its abilities.

use heddle_spmd::{Level, Vendor};

use crate::raw::{Architecture, Builder, Value};

#[derive(Debug)]
pub struct Instructions {
    pub level: Level,
    pub architecture: Architecture,
    /// LLVM's name for a CPU with just these instructions.
    pub generic: &'static str,
    /// LLVM's features by which a host is known to have them.
    pub required: &'static str,
    /// Those that every function gets, unless the host is known to lack them.
    pub assumed: &'static str,
    /// Whether code may use this feature if the host has it.
    pub may_use: fn(&str) -> bool,
    /// The models that LLVM tunes for when only a vendor is named. The first vendor is the usual.
    pub typical: &'static [(Vendor, &'static str)],
    /// The names of the models that reach this level and no higher.
    pub models: &'static str,
    /// The suffixes of SLEEF's variants, by the bits of their vectors, in ascending order.
    pub math_variants: &'static [(u32, &'static str)],
    /// Estimates `1 / sqrt(x)` to 14 bits, for one register of floats.
    pub estimate_reciprocal_root: Option<fn(&Builder, Value) -> Value>,
    /// `x * 2^exponent` for one register of floats or doubles, with one rounding.
    pub scale: Option<fn(&Builder, [Value; 2]) -> Value>,
    /// Whether minima and maxima have instructions that ignore a quiet NaN, but not a signalling one.
    pub has_number_extremes: bool,
    pub permutes: Option<Permutes>,
}

/// The instructions that pick 32-bit lanes from a table by a vector of indices.
#[derive(Clone, Copy, Debug)]
pub struct Permutes {
    /// The lanes of a register, and the most registers in one table, from the narrowest on.
    pub shapes: &'static [(u32, u32)],
    /// Takes a table of a power of two of registers, and ignores the indices' high bits.
    pub look_up: fn(&Builder, &[Value], Value) -> Value,
}

impl PartialEq for Instructions {
    fn eq(&self, other: &Instructions) -> bool {
        self.level == other.level
    }
}

impl Eq for Instructions {}
