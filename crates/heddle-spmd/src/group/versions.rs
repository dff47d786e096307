//! Tunes a region for the machine: which copies of it there are, and the gang of each.

use heddle_ir::Function;

use super::choose_gang::{choose_gang, one_vector, one_warp};
use super::fast_copy::fast_copy;
use crate::Target;
use crate::analysis::{Analyzed, Scope};
use crate::passes::{copy_branches, hold_sums, peel_loops, unroll_row_walks};
use crate::vectorize::Gang;

/// In a longer region the masks of a guard cost little, and a second copy much build time.
const MOST_TO_COPY: usize = 2000;

pub struct Version {
    pub function: Function,
    pub gang: Gang,
}

pub struct Versions {
    pub main: Version,
    /// Takes over the gangs that `main` declines, one vector at a time.
    pub fallback: Option<Version>,
}

/// For a box of which only the first `reach` positions matter.
pub fn versions(
    code: &Analyzed,
    extent: [u32; 3],
    reach: [u32; 3],
    in_warps: bool,
    target: Target,
) -> Versions {
    let narrow = if in_warps {
        one_warp(extent[0], target)
    } else {
        one_vector(extent, reach, target.lanes())
    };
    let general = |gang: Gang| Version { function: code.function.clone(), gang };
    if !target.tune || narrow == Gang::SINGLE {
        return Versions { main: general(narrow), fallback: None };
    }

    let extent = std::array::from_fn(|axis| {
        reach[axis].next_multiple_of(narrow.extent()[axis]).min(extent[axis])
    });
    let fast = (code.insts().count() <= MOST_TO_COPY).then(|| fast_copy(code)).flatten();
    let may_decline = fast.is_some();
    let mut function = fast.unwrap_or_else(|| code.function.clone());
    hold_sums(&mut function, Scope { extent });
    peel_loops(&mut function, Scope { extent });
    copy_branches(&mut function, Scope { extent });
    unroll_row_walks(&mut function, Scope { extent }, narrow.row_width);

    let (gang, rest) = if in_warps {
        (narrow, narrow)
    } else {
        let gang = choose_gang(&function, extent, target);
        (gang, one_vector(gang.extent(), gang.extent(), gang.width().min(narrow.width())))
    };
    if gang == Gang::SINGLE && may_decline {
        // One work-item needs no masks, so a copy that only drops them gains nothing.
        return Versions { main: general(gang), fallback: None };
    }
    Versions { main: Version { function, gang }, fallback: may_decline.then(|| general(rest)) }
}
