//! Lets the work-items of a stage stop at a yield, and go on later.
//!
//! The stage is cut again, at its yields. Its first region is the stage as it was, but for the ways
//! out, so work-items that never yield pay next to nothing. The other regions are its
//! *continuations*. They run in rounds until every work-item has finished the stage, and only then
//! does the next stage begin. So what was proved about the values at barriers still holds.

use heddle_ir::graph::{Dominators, Loops};
use heddle_ir::{Block, Builder, EntitySet, Function, IntCmp, Meeting, Op, Type, WarpOp};

use super::carry_values::carry_into_continuations;
use super::form_regions::{Regions, form_regions};
use super::meet_lanes::Mailboxes;
use super::place_cuts::{cut_after, cut_shared_joins};
use super::tidy;
use crate::layout::Layout;
use crate::memory::GroupMemory;
use crate::stage::{ResumePoints, Stage, Stages, Waits};
use crate::{Error, Remark};

/// At most this many continuations of a stage each get a copy of all that follows them.
const MOST_DIRECT: usize = 3;

pub fn suspend_waits(
    stages: &mut Stages,
    mailboxes: &Mailboxes,
    layout: &Layout,
    group: &mut Function,
    memory: &mut GroupMemory,
) -> Result<(), Error> {
    let cut_again = |(index, stage): (usize, &Stage)| Some((index, cut_at_yields(stage, layout)?));
    let waiting: Vec<(usize, Regions)> =
        stages.all.iter().enumerate().filter_map(cut_again).collect();
    if waiting.is_empty() {
        return Ok(());
    }
    let continuations: usize = waiting.iter().map(|(_, regions)| regions.all.len() - 1).sum();
    let resume = memory.allocate_zeroed_per_item(Type::I32, layout);
    let mut points = ResumePoints {
        resume,
        released: resume,
        pending: memory.allocate_zeroed((stages.all.len() + continuations) as u64),
        base: 0,
    };
    for (index, regions) in waiting {
        let first = stages.all.len();
        points.base = first as u32 - 1;
        let outputs = &stages.all[index].outputs;
        let mut parts = carry_into_continuations(&regions, outputs, points, layout, group, memory)?;
        stages.all.extend(parts.drain(1..));
        let continuations = first..stages.all.len();
        let outer = &mut stages.all[index];
        outer.remarks.extend(remarks(&outer.function));
        replace_body(outer, parts.remove(0));
        outer.continuations = continuations;
    }

    let meeting = mailboxes.region(format!("{}.meeting", group.name), layout).map(|function| {
        let mut meeting = Stage::new(function);
        meeting.admit(layout, Some((resume, IntCmp::Ne, 0)));
        stages.all.push(meeting);
        stages.all.len() - 1
    });
    stages.waits = Some(Waits { pending: points.pending, meeting });
    Ok(())
}

fn remarks(function: &Function) -> Vec<Remark> {
    let yields = function.insts().into_iter().filter(|&inst| function[inst].op == Op::Yield);
    let text = "may wait for another work-item";
    yields
        .map(|inst| Remark {
            location: function[inst].location,
            text: text.into(),
            reason: None,
            cause: None,
        })
        .collect()
}

fn cut_at_yields(stage: &Stage, layout: &Layout) -> Option<Regions> {
    if !stage.function.insts().into_iter().any(|inst| stage.function[inst].op == Op::Yield) {
        return None;
    }
    let mut function = stage.function.clone();
    tidy(&mut function);
    let mut cuts = cut_after(&mut function, |op| *op == Op::Yield);
    let yields = cuts.at.clone();
    if yields.iter().count() > MOST_DIRECT {
        cut_shared_joins(&function, &mut cuts.at, |_| true);
        cuts.optional.extend(cuts.at.iter().filter(|&cut| !yields.contains(cut)));
        cuts.direct.insert(Function::ENTRY);
        cuts.direct.extend(after_budgets(&function, &yields).into_iter().take(MOST_DIRECT));
    }
    let is_in_warps = has_warp_ops(&function);
    let mut regions = form_regions(function, &cuts, layout.scope());
    if is_in_warps {
        regions.all.iter_mut().for_each(|region| keep_in_warps(&mut region.function));
    }
    Some(regions)
}

fn has_warp_ops(function: &Function) -> bool {
    function.insts().into_iter().any(|inst| matches!(function[inst].op, Op::Warp(..)))
}

/// Lanes that yield together are counted on to stay together, which takes a gang of a whole warp.
fn keep_in_warps(function: &mut Function) {
    if !has_warp_ops(function) {
        let mut b = Builder::new(function, Function::ENTRY);
        let everyone = b.int(Type::I32, -1);
        b.push(Op::Warp(WarpOp::Sync, Meeting::Active), Type::VOID, &[everyone]);
    }
}

/// The yields that a loop only takes now and then, and after which it may do much work.
fn after_budgets(function: &Function, yields: &EntitySet<Block>) -> Vec<Block> {
    let graph = function.graph();
    let dominators = Dominators::new(&graph);
    let loops = Loops::new(&graph, &dominators);
    let is_occasional = |&block: &Block| {
        loops
            .innermost(block)
            .is_some_and(|it| !dominators.dominates(block, loops.all[it].latches[0]))
    };
    yields.iter().filter(is_occasional).collect()
}

/// Makes a stage run the first of its own regions. That region copies the stage's inputs for the
/// continuations, since the originals change as soon as one work-item has finished the stage.
fn replace_body(stage: &mut Stage, mut first: Stage) {
    for (copy, param) in first.inputs.clone().into_iter().zip(first.function.params().to_vec()) {
        first.set(Function::ENTRY, copy, param);
    }
    (stage.function, stage.outputs) = (first.function, first.outputs);
}
