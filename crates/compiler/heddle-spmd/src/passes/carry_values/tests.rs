//! Plants faults in the homes and the schedule, which the checker must find.

use heddle_ir::Module;

use super::*;
use crate::passes::{form_regions, place_cuts, specialize, tidy};
use crate::{Facts, GroupSize, Target};

/// The rest of a kernel that has `p`, its id `x`, and the divergent condition `odd`.
fn fault_in(body: &str, plant: impl FnOnce(&mut Regions, &mut Carrier, &mut Function)) -> String {
    let text = format!(
        "kernel @k(scalar 0 8) warp 16\nfunction @k(p: ptr) {{\nentry:\nx: i64 = local_id.0
         own: ptr = offset.4 p, x\nodd: i1 = trunc x\n{body}\n}}"
    );
    let module: Module = text.parse().unwrap();
    let kernel = &module.kernels[0];
    let mut function = module.functions[kernel.function].clone();
    let group_size = GroupSize::Exact([32, 1, 1]);
    let facts = Facts {
        group_size,
        small_ids: true,
        no_offset: true,
        small_objects: true,
        strides: Default::default(),
        images: Default::default(),
    };
    let layout = &Layout::new(&function, kernel, facts, Target::AVX2_AMD);
    specialize(&mut function, kernel, layout, facts.strides);
    tidy(&mut function);
    let cuts = place_cuts(&mut function, layout.scope());
    let mut regions = form_regions(function, &cuts, layout.scope());

    let (mut group, mut memory) = (Function::new("k", &[], Type::VOID), GroupMemory::default());
    let survey = survey(&regions, layout);
    let schedule = choose_schedule(&regions.all, &survey.splits, layout, &mut group, &mut memory);
    let homes = assign_homes(&regions.all, &survey.varying, layout, &mut group, &mut memory);
    let mut carrier = Carrier { homes, schedule, layout };
    assert_eq!(carrier.stages(&regions, &SecondaryMap::new()).err(), None);
    plant(&mut regions, &mut carrier, &mut group);
    carrier.stages(&regions, &SecondaryMap::new()).err().unwrap().to_string()
}

fn keep_all_once(_: &mut Regions, carrier: &mut Carrier, group: &mut Function) {
    for home in carrier.homes.iter_mut().flatten().filter(|it| matches!(it, Home::PerItem(_))) {
        *home = Home::Once(group.vars.push(Type::I32));
    }
}

#[test]
fn values_that_differ_are_not_kept_once() {
    let bodies = [
        "branch odd, join(1:i32), other\nother:\nstore.global.4 own, 0:i32\njump join(2:i32)\njoin(v: i32):",
        "jump head(0:i64)\nhead(i: i64):\nv: i32 = trunc i\nstore.global.4 own, v\nnext: i64 = add i, 1
         more: i1 = icmp.slt i, x\nbranch more, head(next), done\ndone:",
        "lock: i32 = cmpxchg.global.4.acquire p, 0, 1\nstore.global.4 own, lock\nv: i32 = load.global.4 p",
    ];
    for body in bodies {
        let fault =
            fault_in(&format!("{body}\nbarrier\nstore.global.4 own, v\nreturn"), keep_all_once);
        assert!(fault.contains("is kept once, but may differ"), "{fault}");
    }
}

const TWO_VALUES: &str = "a: i32 = load.global.4 own\nstore.global.4 own, 1:i32
    b: i32 = load.global.4 own\nbarrier\nsum: i32 = sub a, b\nstore.global.4 own, sum\nreturn";

#[test]
fn two_values_do_not_share_a_home() {
    let fault = fault_in(TWO_VALUES, |_, carrier, _| carrier.homes[1][2] = carrier.homes[1][1]);
    assert!(fault.contains("is not left where it is looked for"), "{fault}");
}

#[test]
fn a_load_is_not_recomputed() {
    let fault = fault_in(TWO_VALUES, |regions, _, _| {
        regions.all[1].live[2] = regions.all[1].live[1];
    });
    assert!(fault.contains("is neither passed in nor pure"), "{fault}");
}

#[test]
fn the_schedule_allows_for_work_items_that_part() {
    let one_returns =
        "branch odd, stay, done\nstay:\nbarrier\nstore.global.4 own, 1:i32\nreturn\ndone:\nreturn";
    let fault = fault_in(one_returns, |_, carrier, group| {
        carrier.schedule = Schedule::Together { next: group.vars.push(Type::I32) };
    });
    assert!(fault.contains("only some work-items may go on"), "{fault}");

    let two_barriers = "branch odd, a, b\na:\nbarrier\nreturn\nb:\nbarrier\nreturn";
    let fault = fault_in(two_barriers, |_, carrier, group| {
        let Schedule::Independent(points) = carrier.schedule else { panic!() };
        let next = group.vars.push(Type::I32);
        carrier.schedule = Schedule::Survivors { next, alive: points.resume };
    });
    assert!(fault.contains("may go on to different regions"), "{fault}");
}

#[test]
fn a_counter_is_not_kept_once_at_unaligned_barriers() {
    let body =
        "jump head(0:i32)\nhead(i: i32):\nstore.global.4 own, i\nbarrier\nnext: i32 = add i, 1
        more: i1 = icmp.slt i, 5:i32\nbranch more, head(next), done\ndone:\nreturn";
    let fault = fault_in(body, |regions, _, _| regions.are_aligned = false);
    assert!(fault.contains("changes while other work-items still need it"), "{fault}");
}
