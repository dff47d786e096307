//! A warp's matrix product, whose operands are spread over the lanes.
//!
//! Each of the 32 lanes brings some elements of two *factors* and of a *sum*. An element's *place*
//! is its lane, plus 32 times its index there. Each place of the sum receives a number of *terms*,
//! and each term is the product of one place of either factor. A [`Factor`] says which: every bit
//! of its place is one bit of the sum's place, or of the term's number. That covers all of CUDA's
//! layouts without naming a row or a column.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The bits of a place that tell its lane.
const LANE_BITS: usize = 5;
const MOST_SUM_BITS: u8 = 8;
const MOST_TERM_BITS: u8 = 6;
const MOST_FACTOR_BITS: usize = 9;
const FIRST_SUM_DIGIT: u8 = 1;
const FIRST_TERM_DIGIT: u8 = 0xa;

/// Where a bit of a factor's place comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlaceBit {
    Sum(u8),
    Term(u8),
}

/// It is written as a hexadecimal number with a digit for each bit of the place, the lowest last.
/// The digits from 1 to 8 are the sum's bits, and those from `a` to `f` the term's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Factor {
    /// From the lowest, and then zeros.
    digits: [u8; MOST_FACTOR_BITS],
}

/// `sum + first * second`, in `f32` or `f64`. The terms are added in order, each by `Fma`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Product {
    factors: [Factor; 2],
}

impl PlaceBit {
    /// Its value, for one term of one place of the sum.
    pub fn read(self, sum: usize, term: usize) -> usize {
        match self {
            PlaceBit::Sum(bit) => sum >> bit & 1,
            PlaceBit::Term(bit) => term >> bit & 1,
        }
    }
}

impl Factor {
    /// The most elements that a lane brings.
    pub const MOST_ELEMENTS: u32 = 1 << (MOST_FACTOR_BITS - LANE_BITS);

    /// From the lowest bit. Gives nothing if there are too few or too many, or one is there twice.
    pub fn new(bits: &[PlaceBit]) -> Option<Factor> {
        let mut digits = [0; MOST_FACTOR_BITS];
        for (index, &bit) in bits.iter().enumerate() {
            *digits.get_mut(index)? = match bit {
                _ if bits[..index].contains(&bit) => return None,
                PlaceBit::Sum(bit @ ..MOST_SUM_BITS) => FIRST_SUM_DIGIT + bit,
                PlaceBit::Term(bit @ ..MOST_TERM_BITS) => FIRST_TERM_DIGIT + bit,
                _ => return None,
            };
        }
        (bits.len() >= LANE_BITS).then_some(Factor { digits })
    }

    pub fn from_number(number: u64) -> Option<Factor> {
        let digits = (0..=number.checked_ilog(16)?).map(|index| (number >> (4 * index) & 15) as u8);
        Factor::new(&digits.map(bit_of_digit).collect::<Option<Vec<_>>>()?)
    }

    pub fn number(self) -> u64 {
        self.digits.iter().rev().fold(0, |number, &digit| number << 4 | u64::from(digit))
    }

    /// From the lowest.
    pub fn bits(self) -> impl Iterator<Item = PlaceBit> {
        self.digits.into_iter().map_while(bit_of_digit)
    }

    /// How many each lane brings.
    pub fn elements(self) -> usize {
        1 << (self.bits().count() - LANE_BITS)
    }

    /// The place that takes part in one term of one place of the sum.
    pub fn place(self, sum: usize, term: usize) -> usize {
        self.bits().enumerate().map(|(index, bit)| bit.read(sum, term) << index).sum()
    }

    /// The bits of the sum's place and of the term's number that it depends on, as masks.
    fn masks(self) -> (usize, usize) {
        self.bits().fold((0, 0), |(sum, term), bit| match bit {
            PlaceBit::Sum(bit) => (sum | 1 << bit, term),
            PlaceBit::Term(bit) => (sum, term | 1 << bit),
        })
    }
}

fn bit_of_digit(digit: u8) -> Option<PlaceBit> {
    let term = digit.checked_sub(FIRST_TERM_DIGIT).map(PlaceBit::Term);
    term.or(digit.checked_sub(FIRST_SUM_DIGIT).map(PlaceBit::Sum))
}

impl Product {
    pub const LANES: usize = 1 << LANE_BITS;
    pub const MOST_SUMS: u32 = 1 << (MOST_SUM_BITS as usize - LANE_BITS);

    /// Gives nothing unless both factors have each bit of the term, and either has each of the sum.
    pub fn new(factors: [Factor; 2]) -> Option<Product> {
        let (product, [(_, first), (_, second)]) =
            (Product { factors }, factors.map(Factor::masks));
        let has_no_gaps = product.terms().is_power_of_two() && product.places().is_power_of_two();
        (first == second && has_no_gaps && product.places() >= Product::LANES).then_some(product)
    }

    pub fn from_numbers([first, second]: [u64; 2]) -> Option<Product> {
        Product::new([Factor::from_number(first)?, Factor::from_number(second)?])
    }

    pub fn factors(self) -> [Factor; 2] {
        self.factors
    }

    pub fn terms(self) -> usize {
        self.factors[0].masks().1 + 1
    }

    fn places(self) -> usize {
        (self.factors[0].masks().0 | self.factors[1].masks().0) + 1
    }

    /// How many elements of the sum each lane brings, and receives.
    pub fn sums(self) -> usize {
        self.places() / Product::LANES
    }

    /// How many elements a lane brings of the first factor, of the second, and of the sum.
    pub fn elements(self) -> [usize; 3] {
        [self.factors[0].elements(), self.factors[1].elements(), self.sums()]
    }

    /// Splits a lane's operands into the first factor, the second, and the sum.
    pub fn split<T>(self, operands: &[T]) -> [&[T]; 3] {
        let (first, rest) = operands.split_at(self.factors[0].elements());
        let (second, sum) = rest.split_at(self.factors[1].elements());
        [first, second, sum]
    }
}

impl fmt::Display for Product {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:x}.{:x}", self.factors[0].number(), self.factors[1].number())
    }
}
