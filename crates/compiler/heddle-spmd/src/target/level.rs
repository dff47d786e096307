//! The sets of vector instructions that Heddle tells apart, and what each can do.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Level {
    Sse2,
    Avx2,
    Avx512,
    Neon,
}

/// What the passes and the emitter may ask of a level. Sizes of lanes are in bytes.
pub struct Abilities {
    pub vector_bits: u32,
    pub vector_registers: u32,
    /// Whether masks have registers of their own, and so take up no vector register.
    pub has_mask_registers: bool,
    /// The lanes that one instruction loads or stores under a mask.
    pub masked_moves: &'static [u32],
    pub gathers: &'static [u32],
    pub scatters: &'static [u32],
    /// Whether one instruction picks any lanes from two whole registers that are wider than 128 bits.
    pub permutes_wide_pairs: bool,
    /// Whether it multiplies and adds with one rounding.
    pub fuses: bool,
    /// Whether another core may see a thread's loads, or its stores, out of their order.
    pub is_weakly_ordered: bool,
}

const SSE2: Abilities = Abilities {
    vector_bits: 128,
    vector_registers: 16,
    has_mask_registers: false,
    masked_moves: &[],
    gathers: &[],
    scatters: &[],
    permutes_wide_pairs: false,
    fuses: false,
    is_weakly_ordered: false,
};

const AVX2: Abilities =
    Abilities { vector_bits: 256, masked_moves: &[4, 8], gathers: &[4, 8], fuses: true, ..SSE2 };

const AVX512: Abilities = Abilities {
    vector_bits: 512,
    vector_registers: 32,
    has_mask_registers: true,
    masked_moves: &[1, 2, 4, 8],
    scatters: &[4, 8],
    permutes_wide_pairs: true,
    ..AVX2
};

const NEON: Abilities =
    Abilities { vector_registers: 32, fuses: true, is_weakly_ordered: true, ..SSE2 };

impl Level {
    pub const ALL: [Level; 4] = [Level::Sse2, Level::Avx2, Level::Avx512, Level::Neon];

    pub const fn abilities(self) -> &'static Abilities {
        match self {
            Level::Sse2 => &SSE2,
            Level::Avx2 => &AVX2,
            Level::Avx512 => &AVX512,
            Level::Neon => &NEON,
        }
    }

    /// Whether a CPU of this level runs the other's instructions.
    pub fn covers(self, other: Level) -> bool {
        use Level::*;
        self == other || matches!((self, other), (Avx2 | Avx512, Sse2) | (Avx512, Avx2))
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Level::Sse2 => "sse2",
            Level::Avx2 => "avx2",
            Level::Avx512 => "avx512",
            Level::Neon => "neon",
        })
    }
}
