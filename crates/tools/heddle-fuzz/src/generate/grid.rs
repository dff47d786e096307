//! Chooses the range of a launch.

use fastrand::Rng;
use heddle_ir::abi::Grid;

use super::Feature;

/// Keeps the interpreter quick.
const MAX_WORK_ITEMS: u64 = 320;
const MAX_WAITING_WORK_ITEMS: u64 = 200;

pub fn choose(rng: &mut Rng, features: &[Feature], warp_size: u32) -> Grid {
    let has = |feature| features.contains(&feature);
    let dimensions = if has(Feature::Dimensions) { [2, 2, 3][rng.usize(..3)] } else { 1 };
    let sizes: &[u64] = match (dimensions, has(Feature::OddGroups)) {
        _ if has(Feature::LoneGroups) => &[1],
        (1, false) => &[1, 4, 8, 16, 32, 32, 64, 64, 128, 256],
        (1, true) => &[3, 7, 12, 17, 24, 33, 48, 65, 96, 100, 130],
        (_, false) => &[1, 2, 2, 4, 4, 8, 8, 16, 32],
        (_, true) => &[1, 2, 3, 3, 4, 5, 6, 7, 8, 12, 16, 19, 33],
    };
    // Ids that cross these tell whether 32-bit arithmetic was assumed not to wrap.
    let offsets: &[u64] = match has(Feature::Wrapping) {
        true => &[0, 3, 250, (1 << 31) - 9, (1 << 32) - 21],
        false => &[0, 1, 5, 16, 100],
    };
    let may_wait =
        [Feature::Waits, Feature::Polling, Feature::NumberedBarriers].into_iter().any(has);
    let most = if may_wait { MAX_WAITING_WORK_ITEMS } else { MAX_WORK_ITEMS };
    let wants_warps = may_wait && !has(Feature::LoneGroups) && rng.u32(0..4) > 0;
    let least_group = if wants_warps { u64::from(warp_size) + 1 } else { 1 };
    loop {
        let mut grid = Grid {
            dimensions: dimensions as u64,
            global_size: [1; 3],
            local_size: [1; 3],
            global_offset: [0; 3],
        };
        for d in 0..dimensions {
            let size = sizes[rng.usize(..sizes.len())];
            let missing = if has(Feature::PartialGroups) { rng.u64(..size) } else { 0 };
            grid.local_size[d] = size;
            grid.global_size[d] = size
                * [1, 1, 2, 2, 3, if dimensions == 1 { 8 } else { 1 }][rng.usize(..6)]
                - missing;
            if has(Feature::GlobalOffsets) {
                grid.global_offset[d] = offsets[rng.usize(..offsets.len())];
            }
        }
        let padded = |d: usize| grid.group_count()[d] * grid.local_size[d];
        let group_size: u64 = grid.local_size.iter().product();
        if group_size >= least_group && (0..3).map(padded).product::<u64>() <= most {
            return grid;
        }
    }
}
