//! The generators and distributions of `curand_kernel.h`, as `engine.cpp` offers them to the host.

#[repr(u32)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Engine {
    Xorwow,
    Mrg32k3a,
    Philox,
}

#[repr(u32)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Bits,
    Uniform,
    Normal,
    LogNormal,
    Poisson,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Distribution {
    pub kind: Family,
    /// Whether a value has 64 bits. That of `Bits` must be the generator's, and `Poisson` has 32.
    pub is_wide: bool,
    pub mean: f64,
    pub deviation: f64,
}

impl Distribution {
    pub fn value_bytes(&self) -> usize {
        if self.is_wide { 8 } else { 4 }
    }

    /// Whether a pseudorandom generator makes two values at once.
    pub fn comes_in_pairs(&self) -> bool {
        matches!(self.kind, Family::Normal | Family::LogNormal)
    }

    /// Roughly, on one core.
    pub fn value_ns(&self) -> u64 {
        match self.kind {
            Family::Bits | Family::Uniform => 2,
            Family::Normal | Family::LogNormal => 10,
            Family::Poisson => 30,
        }
    }
}

/// The state of any engine.
#[repr(C, align(16))]
#[derive(Clone, Copy, Default)]
pub struct Lane([u64; 8]);

unsafe extern "C" {
    /// Starts `count` lanes, at least one, on consecutive subsequences.
    pub fn heddle_rand_start(
        engine: Engine,
        seed: u64,
        subsequence: u64,
        offset: u64,
        lanes: *mut Lane,
        count: usize,
    );

    /// Draws value `i` of `count` from lane `(first + i) / run`. `run` is a power of two.
    pub fn heddle_rand_draw(
        engine: Engine,
        from: &Distribution,
        lanes: *mut Lane,
        run: usize,
        first: usize,
        count: usize,
        output: *mut u8,
    );

    /// Draws one coordinate of `count` points, from `point` on. A generator that is not wide takes
    /// the upper halves of the vectors and of `scramble`.
    pub fn heddle_rand_sobol(
        is_wide: bool,
        from: &Distribution,
        vectors: &[u64; 64],
        scramble: u64,
        point: u64,
        count: usize,
        output: *mut u8,
    );
}
