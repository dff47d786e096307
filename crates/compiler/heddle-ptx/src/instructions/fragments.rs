//! Which lane holds which element of the matrices of an `mma`.
//!
//! In each of the manual's layouts, every bit of the lane's number and of the element's index is one
//! bit of a coordinate. A layout lists them: the lane's five from the lowest, and then the element's.

use heddle_ir::{Factor, PlaceBit, Product};

/// A bit of a coordinate. A is M by K, B is K by N, and the sum is M by N.
#[derive(Clone, Copy, PartialEq)]
enum Bit {
    M(u8),
    N(u8),
    K(u8),
    /// Of the number of the product, where a warp makes four at once.
    Batch(u8),
}

use Bit::*;

/// The usual layouts, for `m` rows and `k` terms, with `packed` elements of a factor in a register.
///
/// Four neighbouring lanes share a row of A or of the sum, or a column of B, with a register's worth
/// each. Further registers hold first the rows from 8 on, and then later terms.
pub fn whole_warp(m: u32, k: u32, packed: u32) -> Option<Product> {
    let within = packed.ilog2() as u8;
    let lower_rows = || (3..m.ilog2() as u8).map(M);
    let factor = |outer: fn(u8) -> Bit, more: Vec<Bit>| -> Vec<Bit> {
        let lane = [K(within), K(within + 1), outer(0), outer(1), outer(2)];
        let later_terms = (within + 2..k.ilog2() as u8).map(K);
        lane.into_iter().chain((0..within).map(K)).chain(more).chain(later_terms).collect()
    };
    let sum: Vec<Bit> =
        [N(1), N(2), M(0), M(1), M(2), N(0)].into_iter().chain(lower_rows()).collect();
    product([&factor(M, lower_rows().collect()), &factor(N, Vec::new())], &sum)
}

/// `m8n8k4` on halves, in which each product has four lanes from either half of the warp.
/// `along_k` tells for each factor whether a lane's elements differ in their term.
pub fn quad_pairs(along_k: [bool; 2], sums_halves: bool) -> Option<Product> {
    let factor = |outer: fn(u8) -> Bit, along_k: bool| match along_k {
        true => [outer(0), outer(1), Batch(0), Batch(1), outer(2), K(0), K(1)],
        false => [K(0), K(1), Batch(0), Batch(1), outer(2), outer(0), outer(1)],
    };
    let sum = match sums_halves {
        true => [M(0), M(1), Batch(0), Batch(1), M(2), N(0), N(1), N(2)],
        false => [M(0), N(1), Batch(0), Batch(1), M(2), N(0), M(1), N(2)],
    };
    product([&factor(M, along_k[0]), &factor(N, along_k[1])], &sum)
}

fn product(factors: [&[Bit]; 2], sum: &[Bit]) -> Option<Product> {
    let source = |bit: &Bit| match *bit {
        K(number) => Some(PlaceBit::Term(number)),
        _ => sum.iter().position(|other| other == bit).map(|number| PlaceBit::Sum(number as u8)),
    };
    let [a, b] =
        factors.map(|bits| Factor::new(&bits.iter().map(source).collect::<Option<Vec<_>>>()?));
    Product::new([a?, b?])
}
