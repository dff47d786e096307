//! Proves that each value used after a cut is recomputed, the same for all, or stored on every path.
//!
//! It reads only the code that the passes made, and asks none of their analyses of control flow, so
//! a fault in one of those does not hide itself. It runs in builds with debug assertions, which the
//! tests and the fuzzer are.

mod divergence;
mod places;

use heddle_ir::graph::Dominators;
use heddle_ir::{Block, EntitySet, Function, Op, Value};

use self::divergence::Divergence;
use self::places::Places;
use crate::layout::Layout;
use crate::passes::{Region, Regions, exits};
use crate::stage::{Schedule, Stage};

type Checked = Result<(), String>;

/// Each stage must be its region with loads before it and stores at its exits, not yet simplified.
pub fn check_handovers(
    regions: &Regions,
    stages: &[Stage],
    schedule: Schedule,
    layout: &Layout,
) -> Checked {
    let places = stages.iter().map(|stage| Places::of(stage, layout));
    let places = places.collect::<Result<Vec<Places>, String>>()?;
    for (number, region) in regions.all.iter().enumerate() {
        let check = || {
            check_inputs(regions, region)?;
            check_exits(regions, number, &places, schedule, layout)
        };
        check().map_err(|fault| format!("in `{}`: {fault}", region.function.name))?;
    }
    Ok(())
}

/// Each value that the region uses must be computed in it on every path, be passed in, or follow
/// from what is passed in by pure operations.
fn check_inputs(regions: &Regions, region: &Region) -> Checked {
    let (source, blocks) = (&regions.source, &region.blocks);
    let dominators = Dominators::new(blocks);
    let defined_in = crate::analysis::defining_blocks(source, blocks);
    let mut at_hand = EntitySet::new();
    at_hand.extend(region.live.iter().map(|live| live.original));
    let onward: Vec<&Region> = (exits(&region.function).into_iter())
        .filter(|&(_, next)| next != 0)
        .map(|(_, next)| &regions.all[next as usize])
        .collect();

    let mut from_before = Vec::new();
    for &block in blocks.order() {
        let data = &source[block];
        let mut used: Vec<Value> = data.terminator.operands().collect();
        used.extend(data.insts.iter().flat_map(|&inst| &source[inst].args));
        for next in &onward {
            let start = next.blocks.order()[0];
            if source.successors(block).any(|target| target == start) {
                used.extend(next.live[source[start].params.len()..].iter().map(|it| it.original));
            }
        }
        let is_own =
            |value: &Value| defined_in[*value].is_some_and(|b| dominators.dominates(b, block));
        from_before.extend(used.into_iter().filter(|value| !is_own(value)));
    }
    while let Some(value) = from_before.pop() {
        if at_hand.insert(value) {
            if !source[value].op.is_pure() {
                return Err(format!(
                    "the result of `{}` is neither passed in nor pure",
                    source[value].op
                ));
            }
            from_before.extend(&source[value].args);
        }
    }
    Ok(())
}

/// At each exit, each parameter of the next region must find its value where it looks for it.
fn check_exits(
    regions: &Regions,
    number: usize,
    places: &[Places],
    schedule: Schedule,
    layout: &Layout,
) -> Checked {
    let (function, own): (&Function, _) = (&regions.all[number].function, &places[number]);
    let onward: Vec<(Block, u32)> = exits(function).into_iter().filter(|it| it.1 != 0).collect();
    if onward.is_empty() {
        return Ok(());
    }
    let per_item =
        function.params().iter().zip(&own.inputs).filter(|(_, place)| place.is_per_item());
    let divergence = Divergence::new(function, layout.scope(), per_item.map(|(&param, _)| param));

    let splits = onward.iter().any(|&(exit, _)| divergence.splits_before(exit));
    match schedule {
        Schedule::Together { .. } if splits => return Err("only some work-items may go on".into()),
        Schedule::Survivors { .. } if splits && onward.len() > 1 => {
            return Err("work-items may go on to different regions".into());
        }
        _ => {}
    }
    for &(exit, next) in &onward {
        let has_twin = onward.iter().any(|&(other, to)| to == next && other != exit);
        let values = function[exit].terminator.own_operands().iter().copied();
        for (index, (value, &place)) in values.zip(&places[next as usize].inputs).enumerate() {
            let fault = |what: &str| Err(format!("parameter {index} of region {next} {what}"));
            if function[value].op == Op::Undef {
                continue;
            }
            if !own.holds(exit, place, value) {
                return fault("is not left where it is looked for");
            }
            if place.is_per_item() {
                continue;
            }
            if !divergence.is_uniform(value) || (has_twin && splits) {
                return fault("is kept once, but may differ between work-items");
            }
            if !regions.are_aligned && number != 0 && own.writes_to(place) {
                return fault("is kept once, but changes while other work-items still need it");
            }
        }
    }
    Ok(())
}
