//! A plan must run each work-item of its launch exactly once, and its facts must be true.

use std::collections::HashSet;
use std::mem::discriminant;

use heddle_ir::Module;
use heddle_ir::abi::{Grid, MAX_GROUP_SIZE};
use heddle_spmd::{ArgumentField, GroupSize, Plan, Traits, choose_local_size, plan, traits};

const SMALL_ID_LIMIT: u64 = 1 << 29;

/// Every combination that a kernel can have of the traits that planning reads.
fn all_traits() -> impl Iterator<Item = Traits> {
    let all = (0..64).map(|bits: u32| {
        let bit = |index: u32| bits >> index & 1 == 1;
        Traits {
            sees_groups: bit(0),
            is_independent: bit(1),
            may_wait: bit(2),
            walks_columns: bit(3),
            has_loops: bit(4),
            private_bytes: if bit(5) { 1 << 16 } else { 0 },
            ..Traits::default()
        }
    });
    all.filter(|traits| traits.is_independent || traits.sees_groups)
}

fn global_sizes() -> Vec<[u64; 3]> {
    let rows = [1, 2, 3, 15, 16, 17, 48, 100, 256, 1000, 1024, 4097, 1 << 16, 3 << 20];
    let others = [[1, 1], [2, 1], [1, 6], [7, 5], [64, 1], [1000, 3], [4096, 4096]];
    let huge = [SMALL_ID_LIMIT - 1, SMALL_ID_LIMIT, 1 << 40, u64::MAX];
    let mut all: Vec<_> = rows.into_iter().flat_map(|x| others.map(|[y, z]| [x, y, z])).collect();
    all.extend(huge.into_iter().flat_map(|size| [[size, 1, 1], [4, size, 1], [3, 2, size]]));
    all
}

const LOCAL_SIZES: [[u64; 3]; 12] = [
    [1, 1, 1],
    [3, 1, 1],
    [8, 1, 1],
    [16, 1, 1],
    [100, 1, 1],
    [256, 1, 1],
    [257, 1, 1],
    [4096, 1, 1],
    [1, 2, 1],
    [16, 16, 1],
    [3, 7, 5],
    [4, 1, 3],
];

/// What the group function takes its calls to cover. Along each dimension call `n` starts at `n`
/// times the step, and stops at the end of the range only if the version is ragged.
fn steps(plan: &Plan, grid: &Grid) -> ([u64; 3], bool) {
    match plan.facts.group_size {
        GroupSize::Exact(size) => (size.map(u64::from), false),
        GroupSize::Merged { size, count } => ([u64::from(size * count), 1, 1], false),
        GroupSize::AtMost(_) => (grid.local_size, true),
        GroupSize::Tile(size) => (size.map(u64::from), true),
    }
}

fn check(traits: &Traits, grid: &Grid, plan: &Plan) {
    let (steps, is_ragged) = steps(plan, grid);
    for (d, &size) in grid.global_size.iter().enumerate() {
        let (size, step) = (u128::from(size), u128::from(steps[d]));
        let end = u128::from(plan.calls[d]) * step;
        let covers = if is_ragged { size <= end && end < size + step } else { end == size };
        assert!(covers, "{plan:?} does not cover {grid:?}");
    }
    let local = grid.local_size;
    let is_true = match plan.facts.group_size {
        GroupSize::Exact(size) => !traits.sees_groups || size.map(u64::from) == local,
        GroupSize::Merged { size, .. } => traits.is_independent && [size.into(), 1, 1] == local,
        GroupSize::AtMost(size) => (0..3).all(|d| local[d] <= size[d].into()),
        GroupSize::Tile(_) => !traits.sees_groups,
    };
    assert!(is_true, "{plan:?} is false of {grid:?} for {traits:?}");
    assert!(steps.iter().product::<u64>() <= MAX_GROUP_SIZE, "{plan:?}");
    let largest = grid.global_size.into_iter().chain(grid.global_offset).max().unwrap();
    assert_eq!(plan.facts.small_ids, largest < SMALL_ID_LIMIT, "{grid:?}");
    assert_eq!(plan.facts.no_offset, grid.global_offset == [0; 3], "{grid:?}");
}

#[test]
fn plans_cover_their_launch_and_state_what_is_true() {
    let offsets = [[0; 3], [0, 0, 5], [SMALL_ID_LIMIT - 1, 0, 0], [0, SMALL_ID_LIMIT, 0], [0; 3]];
    let (mut offsets, mut kinds) = (offsets.into_iter().cycle(), HashSet::new());
    for traits in all_traits() {
        for global_size in global_sizes() {
            for local_size in LOCAL_SIZES {
                let global_offset = offsets.next().unwrap();
                let grid = Grid { dimensions: 3, global_size, local_size, global_offset };
                for (small_objects, generic) in [(true, false), (false, false), (true, true)] {
                    let plan = plan(&traits, &grid, small_objects, generic);
                    check(&traits, &grid, &plan);
                    assert_eq!(plan.facts.small_objects, small_objects);
                    kinds.insert(discriminant(&plan.facts.group_size));
                }
            }
        }
    }
    assert_eq!(kinds.len(), 4, "some kind of version is never planned");
}

#[test]
fn a_generic_version_serves_many_local_sizes() {
    let traits = Traits { sees_groups: true, ..Traits::default() };
    let facts = |size: u64| {
        let (global_size, local_size) = ([size * 8, 1, 1], [size, 1, 1]);
        let grid = Grid { dimensions: 1, global_size, local_size, global_offset: [0; 3] };
        plan(&traits, &grid, true, true).facts
    };
    assert_eq!((1..=MAX_GROUP_SIZE).map(facts).collect::<HashSet<_>>().len(), 5);
}

#[test]
fn only_a_factor_or_divisor_of_an_id_in_an_address_is_a_stride() {
    let module: Module = "
        kernel @k(scalar 0 8, scalar 8 4, scalar 16 8, scalar 24 8, bytes 32 16) warp 16
        function @k(out: ptr, stride: i32, pitch: i64, factor: i64, view: ptr) {
        entry:
            x: i64 = global_id.0
            y: i64 = global_id.1
            wide: i64 = sext stride
            column: i64 = mul wide, x
            row: i64 = mul y, pitch
            within: i64 = add row, column
            start: i64 = load.constant.8 view
            member: ptr = offset.8 view, 1
            length: i64 = load.constant.8 member
            wrapped: i64 = urem x, length
            moved: i64 = add within, start
            index: i64 = add moved, wrapped
            place: ptr = offset.8 out, index
            value: i64 = mul x, factor
            store.global.8 place, value
            return
        }"
    .parse()
    .unwrap();
    let kernel = &module.kernels[0];
    let traits = heddle_spmd::traits(&module, kernel);
    let grid =
        Grid { dimensions: 1, global_size: [8; 3], local_size: [1; 3], global_offset: [0; 3] };
    let known = |word: u64| {
        let bytes = word.to_ne_bytes().repeat(6);
        let facts = plan(&traits, &grid, true, false).for_arguments(&traits, &bytes).facts;
        let fields = [(0, 8), (8, 4), (16, 8), (24, 8), (32, 8), (40, 8)];
        fields.map(|(offset, size)| facts.strides.value_of(ArgumentField { offset, size }))
    };
    for value in [0, 1, 16] {
        assert_eq!(known(value.into()), [None, Some(value), None, None, None, Some(value)]);
    }
    assert_eq!([3, 32, 257].map(known), [[None; 6]; 3]);
}

#[test]
fn a_chosen_local_size_is_a_legal_one() {
    for traits in all_traits() {
        for global in global_sizes() {
            for must_divide in [false, true] {
                let local = choose_local_size(&traits, global, must_divide);
                let is_legal = |d: usize| {
                    (1..=global[d]).contains(&local[d])
                        && (!must_divide || global[d].is_multiple_of(local[d]))
                };
                assert!((0..3).all(is_legal), "{local:?} for {global:?}");
                assert!(local.iter().product::<u64>() <= 1024, "{local:?} for {global:?}");
            }
        }
    }
}

/// The traits of a kernel that stores `v`, which `body` defines, by way of a call if `is_called`.
fn traits_of(params: &str, body: &str, is_called: bool) -> Traits {
    let work = format!("{body}\nstore.global.8 out, v\nreturn");
    let entry = if is_called { "call @helper out\nreturn" } else { &work };
    let text = format!(
        "global @tile local size 64 align 8\nkernel @k({params}) warp 16
        function @k(out: ptr) {{\nentry:\n{entry}\n}}
        function @helper(out: ptr) {{\nentry:\n{work}\n}}"
    );
    let module: Module = text.parse().unwrap_or_else(|error| panic!("{error}\n{text}"));
    traits(&module, &module.kernels[0])
}

#[test]
fn whatever_reveals_or_joins_a_group_is_noticed() {
    let blind =
        ["global_id.1", "global_size.0", "global_offset.0"].map(|id| format!("v: i64 = {id}"));
    let seeing = ["local_id.0", "group_id.2", "local_size.0", "group_count.0"]
        .map(|id| format!("v: i64 = {id}"));
    let joining = [
        "barrier\nv: i64 = global_id.0",
        "barrier_sync 1:i32, 64:i32\nv: i64 = global_id.0",
        "barrier_arrive 1:i32, 64:i32\nv: i64 = global_id.0",
        "p: ptr = global_addr @tile\nv: i64 = load.local.8 p",
        "i: i64 = global_id.0\nv: i64 = warp.shuffle.converged -1, i, 3",
    ];
    let summary = |traits: Traits| (traits.sees_groups, traits.is_independent);
    for is_called in [false, true] {
        let of = |body: &str| summary(traits_of("scalar 0 8", body, is_called));
        blind.iter().for_each(|body| assert_eq!(of(body), (false, true), "{body}"));
        seeing.iter().for_each(|body| assert_eq!(of(body), (true, true), "{body}"));
        joining.iter().for_each(|body| assert_eq!(of(body), (true, false), "{body}"));
    }
    assert_eq!(summary(traits_of("local 0 8", &blind[0], false)), (true, false));
}
