//! Chooses a launch and its images.

use fastrand::Rng;
use heddle_ir::abi::Grid;
use heddle_ir::image::{Edge, Encoding, Filter, Format, Kind, Order, Sampler};

use crate::image::CaseImage;

pub fn one_of<T: Copy>(rng: &mut Rng, all: &[T]) -> T {
    all[rng.usize(..all.len())]
}

pub fn one_in(rng: &mut Rng, count: u32) -> bool {
    rng.u32(..count) == 0
}

/// Narrower than a vector, about as wide as some, or several of them wide.
fn width(rng: &mut Rng) -> u32 {
    match rng.u32(..8) {
        0 => rng.u32(1..=3),
        1 => rng.u32(4..=16),
        2 | 3 => one_of(rng, &[16, 32, 64, 128]) + rng.u32(..3) - 1,
        _ => rng.u32(17..=150),
    }
}

/// The size of the work, which the launch covers and most images have.
pub fn extent(rng: &mut Rng, dimensions: usize) -> [u32; 3] {
    match dimensions {
        1 => [width(rng), 1, 1],
        2 if one_in(rng, 6) => [rng.u32(1..=20), rng.u32(14..=36), 1],
        2 => [width(rng), rng.u32(1..=5), 1],
        _ => [width(rng).min(70), rng.u32(1..=3), rng.u32(1..=3)],
    }
}

/// Without `is_regular`, the last groups may be smaller.
pub fn grid(rng: &mut Rng, dimensions: usize, extent: [u32; 3], is_regular: bool) -> Grid {
    let local = [one_of(rng, &[1, 7, 8, 16, 16, 32, 32, 64]), one_of(rng, &[1, 2, 4]), 1];
    let local_size = std::array::from_fn(|d| if d < dimensions { local[d] } else { 1 });
    let (rounds_up, is_shifted) = (is_regular || rng.bool(), !is_regular && one_in(rng, 6));
    Grid {
        dimensions: dimensions as u64,
        global_size: std::array::from_fn(|d| {
            u64::from(extent[d]).next_multiple_of(if rounds_up { local_size[d] } else { 1 })
        }),
        local_size,
        global_offset: std::array::from_fn(|d| {
            rng.u64(..3) * u64::from(is_shifted && d < dimensions)
        }),
    }
}

fn format(rng: &mut Rng) -> Format {
    use Encoding::*;
    if one_in(rng, 3) {
        let order = one_of(rng, &[Order::R, Order::Rgba]);
        return Format { order, encoding: one_of(rng, &[Unorm8, Half, Float]) };
    }
    let encoding = one_of(rng, &Encoding::ALL);
    one_of(rng, &Vec::from_iter(Format::all().filter(|format| format.encoding == encoding)))
}

pub fn kind(rng: &mut Rng) -> Kind {
    let mut edges = [(); 3].map(|()| one_of(rng, &Edge::ALL));
    if rng.bool() {
        edges = [edges[0]; 3];
    }
    let repeats = edges.iter().any(|edge| matches!(edge, Edge::Wrap | Edge::Mirror));
    let sampler = Sampler {
        normalized: one_in(rng, 4) != repeats,
        filter: one_of(rng, &[Filter::Nearest, Filter::Nearest, Filter::Linear, Filter::Coarse]),
        edges,
        coloured_border: edges.contains(&Edge::Border) && rng.bool(),
    };
    Kind { format: format(rng), sampler, is_small: !one_in(rng, 5), is_wide: true }
}

/// OpenCL C's `CLK_*` bits, or zero for the image's own sampler.
pub fn sampler_operand(rng: &mut Rng) -> u32 {
    let edge = one_of(rng, &[0, 1, 1, 2, 2, 3, 4]);
    let normalized = one_in(rng, 5) != (edge > 2);
    let bits = u32::from(normalized) | edge << 1 | one_of(rng, &[0x10, 0x20]);
    if one_in(rng, 3) { 0 } else { bits }
}

pub fn image(rng: &mut Rng, kind: Kind, extent: [u32; 3]) -> CaseImage {
    let size = match rng.u32(..8) {
        0 => [width(rng), rng.u32(1..=6), rng.u32(1..=3)],
        1 => extent.map(|size| size.div_ceil(2)),
        2 => [2 * extent[0], 2 * extent[1], extent[2]],
        3 => extent.map(|size| (size + rng.u32(..5)).saturating_sub(2).max(1)),
        _ => extent,
    };
    let bytes = u64::from(kind.format.bytes());
    let row = u64::from(size[0]) * bytes;
    let (texels, odd) = (rng.u64(1..4), rng.u64(1..8));
    let row = one_of(rng, &[row, row, row.next_multiple_of(64), row + texels * bytes, row + odd]);
    let slice = row * u64::from(size[1]) + one_of(rng, &[0, 0, row, odd]);
    CaseImage { kind: Kind { is_wide: size[0] > 1, ..kind }, size, pitches: [row, slice] }
}
