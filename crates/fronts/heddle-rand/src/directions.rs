//! The direction vectors of Sobol's sequence, from the numbers of Joe and Kuo ("Constructing Sobol
//! sequences with better two-dimensional projections", 2008).

pub const DIMENSIONS: usize = 20_000;

/// `tables/pack_directions.py` gives the format, and `LICENSE-JOE-KUO` the terms.
static PACKED: &[u8] = include_bytes!("../tables/joe-kuo.bin");

/// Binary fractions. Their upper halves serve generators of 32 bits.
pub struct Dimension {
    pub vectors: [u64; 64],
    /// Is added to every coordinate, without carries.
    pub shift: u64,
}

/// Scrambling multiplies each vector by a random polynomial, and shifts at random. That is
/// I-binomial scrambling (Tezuka and Faure, 2003), which keeps the points evenly spread.
pub fn all(is_scrambled: bool) -> impl Iterator<Item = Dimension> {
    let mut packed = Bits { position: 0 };
    (0..DIMENSIONS).map(move |index| {
        let (factor, shift) = if is_scrambled { scrambling(index) } else { (ONE, 0) };
        let vectors = match index {
            0 => std::array::from_fn(|bit| factor >> bit),
            _ => next_vectors(&mut packed, factor),
        };
        Dimension { vectors, shift }
    })
}

/// The polynomial 1. Shifting right multiplies by x.
const ONE: u64 = 1 << 63;

/// A dimension's factor and shift.
pub fn scrambling(index: usize) -> (u64, u64) {
    (ONE | split_mix(2 * index as u64 + 1), split_mix(2 * index as u64 + 2))
}

/// An output of Steele, Lea and Flood's SplitMix64.
fn split_mix(count: u64) -> u64 {
    let mut word = count.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ word >> 31
}

/// The recurrence commutes with the factor, so only the initial vectors are multiplied.
fn next_vectors(packed: &mut Bits, factor: u64) -> [u64; 64] {
    let degree = packed.take(5) as usize;
    let inner = packed.take(degree - 1);
    let mut vectors = [0; 64];
    for (k, vector) in vectors[..degree].iter_mut().enumerate() {
        let odd = packed.take(k) << 1 | 1;
        *vector = ones(odd).fold(0, |sum, bit| sum ^ factor >> (k - bit));
    }
    for k in degree..64 {
        let earlier = &vectors[k - degree..k];
        let ends = earlier[0] ^ earlier[0] >> degree;
        vectors[k] = ones(inner).fold(ends, |sum, bit| sum ^ earlier[bit + 1]);
    }
    vectors
}

/// The places of the bits that are set.
fn ones(mut word: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (word != 0).then_some(word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        place
    })
}

struct Bits {
    position: usize,
}

impl Bits {
    /// At most 25.
    fn take(&mut self, count: usize) -> u32 {
        let bytes = PACKED[self.position / 8..].iter().take(4);
        let word = bytes.rev().fold(0, |word, &byte| word << 8 | u32::from(byte));
        let field = word >> (self.position % 8) & ((1 << count) - 1);
        self.position += count;
        field
    }
}
