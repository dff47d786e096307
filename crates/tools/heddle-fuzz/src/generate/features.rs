//! Chooses what one kernel may contain.

use clap::ValueEnum;
use fastrand::Rng;

use crate::Dialect;

/// What a kernel may contain. Each kernel has a random part of the features that are switched on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Feature {
    /// Ranges of two and three dimensions.
    Dimensions,
    /// Group sizes that are no power of two.
    OddGroups,
    /// Groups of one work-item, with long loops over local records.
    LoneGroups,
    /// A smaller last group.
    PartialGroups,
    GlobalOffsets,
    /// Local ids, group ids and their sizes.
    GroupQueries,
    /// Ids that wrap around in 8, 16 or 32 bits.
    Wrapping,
    /// Integers of 8, 16 and 64 bits.
    Widths,
    Floats,
    Branches,
    /// Chains of `else if`, whose arms leave constants at their join.
    Chains,
    Switches,
    /// In IR, paths that meet do so in one block, as after LLVM's clean-up.
    MergedJoins,
    Loops,
    /// Jumps out of loops and branches.
    Exits,
    /// Jumps into loops.
    Irreducible,
    /// Jumps in any direction.
    Gotos,
    EarlyReturns,
    Calls,
    /// Records, and outputs in another order than the work-items.
    Strides,
    PrivateArrays,
    /// Addresses that take dozens of operations to compute.
    LongAddresses,
    Barriers,
    /// Barriers on paths that nobody takes.
    UntakenBarriers,
    /// Barriers with numbers and counts, and unaligned ones.
    NumberedBarriers,
    DynamicLocalMemory,
    Atomics,
    /// Locks.
    Polling,
    /// Locks that are tried once.
    TryLocks,
    /// Waits for a lane, a warp or an earlier group.
    Waits,
    /// Parts of a wait lie in other functions.
    WaitingCalls,
    /// Those functions call themselves.
    Recursion,
    /// Loops with atomics that go round hundreds of times.
    LongLoops,
    /// Operations of a whole warp.
    Warps,
    /// Operations of the lanes that a mask names.
    NamedLanes,
    /// Operations of the lanes that take one branch.
    ActiveLanes,
    /// Masks of the active lanes that are taken before a branch, and used in both arms.
    EarlyMasks,
}

impl Feature {
    /// Whether one statement of this kind adds much to the time that a kernel takes to check.
    pub(super) fn is_costly(self) -> bool {
        use Feature::*;
        let waits = [Polling, TryLocks, Waits, NumberedBarriers, NamedLanes, EarlyMasks];
        waits.contains(&self) || [LongLoops, LongAddresses].contains(&self)
    }
}

pub fn choose(rng: &mut Rng, dialect: Dialect, allowed: &[Feature]) -> Vec<Feature> {
    use Feature::*;
    let percent = |feature| match feature {
        Branches | Loops | GroupQueries | MergedJoins | Recursion => 75,
        Warps | Irreducible | GlobalOffsets | PartialGroups | Atomics | Floats => 25,
        Chains | DynamicLocalMemory => 35,
        NumberedBarriers if dialect == Dialect::Cuda => 25,
        Waits | Switches => 16,
        ActiveLanes | NamedLanes | Calls | Gotos | NumberedBarriers | LongAddresses => 12,
        Polling | TryLocks | LongLoops | EarlyMasks | LoneGroups => 8,
        _ => 45,
    };
    let mut features = allowed.to_vec();
    features.retain(|&feature| rng.u32(0..100) < percent(feature));
    let mut without = |unwanted: &[Feature]| features.retain(|feature| !unwanted.contains(feature));
    match dialect {
        Dialect::Ir => {}
        Dialect::Opencl => without(&[NamedLanes, NumberedBarriers, EarlyMasks, Recursion]),
        Dialect::Cuda => without(&[PartialGroups, GlobalOffsets, ActiveLanes]),
    }
    if features.contains(&LongAddresses) && allowed.contains(&Dimensions) && rng.u32(0..4) > 0 {
        // They number rows, which are best walked in two dimensions.
        features.retain(|&feature| feature != Dimensions);
        features.push(Dimensions);
    }
    if features.contains(&NumberedBarriers) {
        // Only CUDA has them.
        features.retain(|feature| ![PartialGroups, GlobalOffsets].contains(feature));
    }
    if features.contains(&ActiveLanes) {
        // After these, nothing says which lanes run together.
        let scattering = [
            Polling,
            Waits,
            LongLoops,
            NamedLanes,
            EarlyMasks,
            NumberedBarriers,
            Irreducible,
            Gotos,
        ];
        features.retain(|feature| !scattering.contains(feature));
    }
    features
}
