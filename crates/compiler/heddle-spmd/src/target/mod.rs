//! The machines that code is made for, as far as the passes care.
//!
//! A target only steers decisions: what is planned for any target gives right results on any CPU.

mod costs;
mod level;

use std::fmt;

pub(crate) use costs::Costs;
pub use level::{Abilities, Level};

/// Whose cores to expect, since the same instructions differ in cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Vendor {
    Intel,
    Amd,
    /// Any maker of Arm's cores.
    Arm,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    pub level: Level,
    pub vendor: Vendor,
    /// The bits in a vector register. 32 asks for width 1.
    pub vector_bits: u32,
    /// Whether to interleave gangs, make fast copies and keep regions scalar by their cost.
    /// Without it every region runs one gang of exactly the register's width at a time.
    pub tune: bool,
}

impl Target {
    pub const SSE2_INTEL: Target = Target::new(Level::Sse2, Vendor::Intel);
    pub const SSE2_AMD: Target = Target::new(Level::Sse2, Vendor::Amd);
    pub const AVX2_INTEL: Target = Target::new(Level::Avx2, Vendor::Intel);
    pub const AVX2_AMD: Target = Target::new(Level::Avx2, Vendor::Amd);
    pub const AVX512_INTEL: Target = Target::new(Level::Avx512, Vendor::Intel);
    pub const AVX512_AMD: Target = Target::new(Level::Avx512, Vendor::Amd);
    pub const NEON: Target = Target::new(Level::Neon, Vendor::Arm);
    /// Width 1, with which a debugger steps through one work-item at a time.
    pub const SCALAR: Target = Target { vector_bits: 32, tune: false, ..Target::SSE2_INTEL };

    /// Every target that users get.
    pub const ALL: [Target; 8] = [
        Target::SCALAR,
        Target::SSE2_INTEL,
        Target::SSE2_AMD,
        Target::AVX2_INTEL,
        Target::AVX2_AMD,
        Target::AVX512_INTEL,
        Target::AVX512_AMD,
        Target::NEON,
    ];

    pub const fn new(level: Level, vendor: Vendor) -> Target {
        Target { level, vendor, vector_bits: level.abilities().vector_bits, tune: true }
    }

    /// The 32-bit lanes in a vector register.
    pub fn lanes(self) -> u32 {
        (self.vector_bits / 32).max(1)
    }

    pub(crate) fn abilities(self) -> &'static Abilities {
        self.level.abilities()
    }

    /// Whether storing some lanes of this size costs about as much as storing all. AMD's cores run
    /// AVX2's masked stores from microcode.
    pub(crate) fn has_quick_masked_stores(self, element_bytes: u32) -> bool {
        let narrowest = self.abilities().masked_moves.first();
        narrowest.is_some_and(|&bytes| bytes <= element_bytes)
            && (self.level, self.vendor) != (Level::Avx2, Vendor::Amd)
    }

    pub(crate) fn costs(self) -> &'static Costs {
        match (self.level, self.vendor) {
            (Level::Avx2 | Level::Avx512, Vendor::Intel) => &costs::QUICK_GATHERS,
            (Level::Neon, _) => &costs::ARM,
            _ => &costs::SLOW_GATHERS,
        }
    }
}

impl fmt::Display for Vendor {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Vendor::Intel => "intel",
            Vendor::Amd => "amd",
            Vendor::Arm => "arm",
        })
    }
}

/// Such as `avx2-amd`, or `scalar` for width 1.
impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.lanes() == 1 {
            f.write_str("scalar")
        } else {
            write!(f, "{}-{}", self.level, self.vendor)
        }
    }
}
