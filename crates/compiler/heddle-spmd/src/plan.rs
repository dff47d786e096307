//! Decides which version of a kernel a launch needs.

use heddle_ir::abi::{Grid, SMALL_OBJECT_BYTES};
use heddle_ir::{Kernel, Module, Op, ParamKind, Query, Space};
use rustc_hash::FxHashSet;

use crate::analysis::{finds_pointers, may_reach_late_objects, orientation, strides, weight_of};
use crate::layout::{LEAST_TRANSPOSED_ROW, SMALL_ID_LIMIT, needs_warp};
use crate::passes::{extract_kernel, mark_isolated_calls, recognize_global_ids, waiting_functions};
use crate::{Facts, GroupSize, ImageFacts, ImageSource, Plan, StrideFacts, Traits};

/// A launch is cut into at least this many calls where it can be, so that cores share it evenly.
const ENOUGH_CALLS: u64 = 32;

/// Groups with fewer work-items cannot fill the widest vectors, and are merged if they can be.
const SMALL_GROUP: u32 = 16;

pub fn traits(module: &Module, kernel: &Kernel) -> Traits {
    let (mut own, entry) = extract_kernel(module, kernel);
    if kernel.language.has_regular_grids() {
        own.functions.values_mut().for_each(recognize_global_ids);
    }
    mark_isolated_calls(&mut own);
    let orientation = orientation(&own.functions[entry]);
    let mut traits = Traits {
        may_wait: waiting_functions(&own).contains(entry),
        is_transposed: orientation.is_transposed,
        walks_columns: orientation.walks_columns,
        may_reach_late_objects: may_reach_late_objects(&own, entry, kernel),
        finds_pointers: finds_pointers(&own, entry, kernel),
        strides: strides(&own.functions[entry], kernel),
        ..Traits::default()
    };
    // A tile might part work-items that wait for each other, and start only one of them.
    traits.sees_groups = traits.may_wait;
    let mut cooperates = kernel.params.iter().any(|param| param.kind == ParamKind::Local);
    let mut locals = FxHashSet::default();
    for function in own.functions.values() {
        traits.has_loops |= function.graph().has_cycle();
        traits.private_bytes += function.slots.values().map(|slot| slot.size).sum::<u64>();
        for op in function.insts().into_iter().map(|inst| &function[inst].op) {
            traits.weight = traits.weight.saturating_add(weight_of(op) as u32);
            traits.has_loops |= matches!(op, Op::Call(_));
            traits.has_images |= matches!(op, Op::Image(_));
            traits.sees_groups |= reveals_groups(op);
            cooperates |= needs_warp(op, kernel) || op.is_barrier();
            if let Op::GlobalAddr(global) = *op
                && module.globals[global].space == Space::Local
                && locals.insert(global)
            {
                cooperates = true;
                traits.local_bytes += module.globals[global].size;
            }
        }
    }
    Traits { sees_groups: traits.sees_groups || cooperates, is_independent: !cooperates, ..traits }
}

/// Where the kernel gets its images and samplers, in the order that `ImageFacts` has.
pub fn image_sources(module: &Module, kernel: &Kernel) -> Vec<ImageSource> {
    let (own, entry) = extract_kernel(module, kernel);
    crate::analysis::image_sources(&own, entry, kernel)
}

fn reveals_groups(op: &Op) -> bool {
    use Query::*;
    match op {
        Op::Query(query) => !matches!(
            query,
            GlobalId(_)
                | GlobalSize(_)
                | GlobalOffset(_)
                | Dimensions
                | WarpSize
                | HostContext
                | DynamicLocalSize
        ),
        _ => false,
    }
}

/// A local size for a launch that names none.
pub fn choose_local_size(traits: &Traits, global_size: [u64; 3], must_divide: bool) -> [u64; 3] {
    let tile = best_tile(traits, global_size);
    std::array::from_fn(|d| {
        let (most, size) = (tile[d].min(global_size[d]).max(1), global_size[d]);
        // Groups that divide the range run a faster version, unless they are much too small.
        let divisor = (1..=most).rev().find(|&local| size.is_multiple_of(local)).unwrap_or(1);
        if must_divide || divisor * 4 > most { divisor } else { most }
    })
}

/// How to run a launch. `generic` asks for a version that also serves other local sizes.
pub fn plan(traits: &Traits, grid: &Grid, small_objects: bool, generic: bool) -> Plan {
    let mut size =
        if traits.sees_groups { grid.local_size } else { best_tile(traits, grid.global_size) };
    let divides = (0..3).all(|d| grid.global_size[d].is_multiple_of(size[d]));
    let narrow = size.map(|extent| extent as u32);
    let group_size = match (divides && !generic, traits.sees_groups) {
        (true, true)
            if traits.is_independent && narrow[0] < SMALL_GROUP && narrow[1..] == [1, 1] =>
        {
            let room = best_tile(traits, grid.global_size)[0] / size[0];
            let count = 1 << grid.group_count()[0].trailing_zeros().min(room.max(1).ilog2());
            size[0] *= u64::from(count);
            GroupSize::Merged { size: narrow[0], count }
        }
        (true, _) => GroupSize::Exact(narrow),
        (false, false) => GroupSize::Tile(narrow),
        // Coarse classes keep the versions few; the loops stop at the real size anyway.
        (false, true)
            if narrow[1..] == [1, 1] && narrow[0] <= 256 && traits.private_bytes < 4096 =>
        {
            GroupSize::AtMost([256, 1, 1])
        }
        (false, true) => GroupSize::AtMost(narrow.map(u32::next_power_of_two)),
    };
    let facts = Facts {
        group_size,
        small_ids: grid.global_size.iter().chain(&grid.global_offset).all(|&n| n < SMALL_ID_LIMIT),
        no_offset: grid.global_offset == [0; 3],
        small_objects: small_objects
            && !traits.may_reach_late_objects
            && traits.private_bytes.max(traits.local_bytes) < SMALL_OBJECT_BYTES,
        strides: StrideFacts::default(),
        images: ImageFacts::default(),
    };
    Plan { facts, calls: std::array::from_fn(|d| grid.global_size[d].div_ceil(size[d])) }
}

impl Plan {
    /// The same plan for just these arguments, with the knowledge of their strides.
    pub fn for_arguments(mut self, traits: &Traits, bytes: &[u8]) -> Plan {
        self.facts.strides = traits.strides.in_arguments(bytes);
        self
    }
}

/// The work-items that one call should run.
fn best_tile(traits: &Traits, [x, y, z]: [u64; 3]) -> [u64; 3] {
    if traits.is_transposed && y >= LEAST_TRANSPOSED_ROW.into() {
        let [y, x, z] = tile_of_rows(traits, [y, x, z]);
        return [x, y, z];
    }
    tile_of_rows(traits, [x, y, z])
}

/// Long rows stream best; code with loops gains more from rows that share what they load.
/// Loops over the texels of a neighbourhood need some of both.
fn tile_of_rows(traits: &Traits, global_size: [u64; 3]) -> [u64; 3] {
    let all = global_size.iter().fold(1u64, |all, &size| all.saturating_mul(size));
    let mut room = match all / ENOUGH_CALLS {
        1024.. => 1024,
        256.. => 256,
        share if share >= 32 || !traits.has_loops => 64,
        _ => 16,
    };
    let is_flat = global_size[1..] == [1, 1];
    let longest_row = match traits {
        _ if is_flat => 1024,
        Traits { has_loops: true, has_images: true, walks_columns: false, .. } => 256,
        Traits { has_loops: true, .. } => 64,
        Traits { walks_columns: true, .. } => 32,
        _ => 1024,
    };
    let mut tile = [1; 3];
    for (d, size) in global_size.into_iter().enumerate() {
        let most = if d == 0 { room.min(longest_row) } else { room };
        let mut extent = size.min(most).next_power_of_two();
        // A shorter row that divides the range leaves no ragged edge.
        let dividing = 1 << size.trailing_zeros().min(extent.ilog2());
        if !is_flat && size < 8 * extent && dividing >= (extent / 4).max(16) {
            extent = dividing;
        }
        tile[d] = if is_flat && d == 0 { most } else { extent };
        room /= tile[d];
    }
    tile
}
