//! Chooses how wide a region's gang is, and how many vectors it interleaves.
//!
//! Every gang that tiles the box is a candidate: vectors as long as each element size suggests,
//! or single lanes, in any number of columns and bands. The cost model picks among them.

use heddle_ir::{Function, Op, Query};

use super::cost::Model;
use crate::Target;
use crate::analysis::{Analyzed, Scope};
use crate::passes::SHARED_ARENA_LANES;
use crate::vectorize::Gang;

/// Bounds the search, and the size of the code.
const MOST_PARTS: u32 = 16;
/// A mask must fit an integer.
const MOST_LANES: u32 = 64;

/// One vector of at most `lanes` lanes, for a box of which only the first `reach` positions matter.
pub fn one_vector(extent: [u32; 3], reach: [u32; 3], lanes: u32) -> Gang {
    let fitting =
        |axis: usize| reach[axis].next_power_of_two().min(1 << extent[axis].trailing_zeros());
    let row_width = lanes.min(fitting(0));
    let part_rows = if row_width == 1 { 1 } else { (lanes / row_width).min(fitting(1)) };
    Gang { row_width, part_rows, ..Gang::SINGLE }
}

/// The one gang that a region with warp operations can have.
pub fn one_warp(warp_size: u32, target: Target) -> Gang {
    let row_width = target.lanes().min(warp_size);
    Gang { row_width, columns: warp_size / row_width, ..Gang::SINGLE }
}

pub fn choose_gang(function: &Function, extent: [u32; 3], target: Target) -> Gang {
    let code = Analyzed::new(function, Scope::gang([extent[0], extent[1], 1]));
    let shares_arena = code.insts().any(|inst| function[inst].op == Op::Query(Query::GangLane));
    let most_lanes = if shares_arena { SHARED_ARENA_LANES } else { u32::MAX };

    let mut element_bits: Vec<u32> = (code.insts())
        .filter(|&inst| {
            !code.shape(inst).is_affine() && !matches!(function[inst].op, Op::Offset(_))
        })
        .map(|inst| function[inst].ty.bits())
        .filter(|bits| (8..=64).contains(bits))
        .chain([32, target.vector_bits])
        .collect();
    element_bits.sort_unstable();
    let lane_counts =
        element_bits.into_iter().map(|bits| (target.vector_bits / bits).clamp(1, MOST_LANES));
    let mut parts: Vec<Gang> = lane_counts.map(|lanes| one_vector(extent, extent, lanes)).collect();
    parts.dedup();
    // Packing narrow rows costs a shuffle for each access, which short code does not win back.
    let unpacked =
        parts.iter().find(|part| part.part_rows > 1).map(|&part| Gang { part_rows: 1, ..part });
    parts.extend(unpacked);

    // A test on the row alone needs no masks in a gang of one row.
    let parts_rows =
        |block| code.divergent_condition(block).is_some_and(|it| code.shape(it).x() == Some(0));
    let one_row = code
        .blocks()
        .any(parts_rows)
        .then(|| Analyzed::new(function, Scope::gang([extent[0], 1, 1])));

    let costs = parts.into_iter().flat_map(|part| {
        let model = Model::new(&code, part, target);
        let of_one_row = one_row.as_ref().map(|code| Model::new(code, part, target));
        let counts = move |axis: usize| {
            (1..=MOST_PARTS)
                .filter(move |&count| (extent[axis] / part.extent()[axis]).is_multiple_of(count))
        };
        (counts(0)
            .flat_map(move |columns| counts(1).map(move |bands| Gang { columns, bands, ..part })))
        .filter(|gang| gang.parts() as u32 <= MOST_PARTS.min(most_lanes / gang.width()))
        .map(move |gang| {
            let model = of_one_row.as_ref().filter(|_| gang.rows() == 1).unwrap_or(&model);
            (model.cost(gang), gang)
        })
    });
    costs.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(Gang::SINGLE, |(_, gang)| gang)
}
