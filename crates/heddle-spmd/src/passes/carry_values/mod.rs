//! Decides where values wait between regions, and makes each region load and store them.
//!
//! A value that is uniform at every edge to its cut is kept once, in a variable of the group
//! function. All gangs get it as it was when the region began. Any other has an array with an
//! element for each work-item, so regions may differ in width. A value that only passes through a
//! region stays in its array, and values that never wait at the same cut share one.

mod homes;

use heddle_ir::{
    Access, Block, Builder, Flags, Function, IntCmp, Op, Query, SecondaryMap, Space, Terminator,
    Type, Value, Var,
};
use rustc_hash::{FxHashMap, FxHashSet};

use self::homes::{Home, assign_homes, find_varying};
use super::form_regions::{LiveValue, Region};
use super::meet_lanes::Meetings;
use super::{Cut, simplify};
use crate::Note;
use crate::analysis::{Lanes, Uniformity, is_expression_of};
use crate::edit;
use crate::layout::Layout;
use crate::memory::{GroupMemory, ItemArray, address_at};

/// How the group function knows what to run next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Schedule {
    /// All work-items always go to the same region, which `next` names; zero is the end.
    Together { next: Var },
    /// Likewise, but some may have returned. `alive` is zero for those.
    Survivors { next: Var, alive: ItemArray },
    /// `resume` names each work-item's region, or is zero. At the offset `pending`, a byte for
    /// each region says whether any work-item waits for it.
    Independent { resume: ItemArray, pending: u64 },
}

/// A region that is ready to run for gangs: it only takes uniform values, and always returns.
pub struct Stage {
    pub function: Function,
    pub cut: Cut,
    /// The group function's variable for each parameter.
    pub inputs: Vec<Var>,
    /// The group function's variable for each variable that the region sets.
    pub outputs: SecondaryMap<Var, Option<Var>>,
    /// Outputs that are expressions in the parameters, to be set once outside the loops.
    pub updates: Vec<(Var, Value)>,
    /// The regions that may come next, where zero is the end.
    pub successors: Vec<u32>,
    pub notes: Vec<Note>,
}

pub struct Carried {
    pub stages: Vec<Stage>,
    /// Runs between the other stages to answer warp operations.
    pub meeting: Option<Stage>,
    pub schedule: Schedule,
}

/// Adds the variables that it needs to the group function.
pub fn carry_values(
    regions: Vec<Region>,
    meetings: Option<Meetings>,
    layout: &Layout,
    group: &mut Function,
    memory: &mut GroupMemory,
) -> Carried {
    let (varying, uniformities) = find_varying(&regions, layout);
    let schedule = choose_schedule(&regions, &uniformities, layout, group, memory);
    let homes = assign_homes(&regions, &varying, layout, group, memory);
    let carrier = Carrier { homes: &homes, schedule, layout };
    let meeting = meetings.map(|meetings| {
        let mut function = meetings.region(format!("{}.meeting", group.name), layout);
        carrier.admit(&mut function, None);
        Stage::of(function, Cut::Yield)
    });
    let stages = regions.into_iter().zip(&uniformities).enumerate();
    let stages =
        stages.map(|(number, (region, uniformity))| carrier.stage(number, region, uniformity));
    Carried { stages: stages.collect(), meeting, schedule }
}

impl Stage {
    fn set(&mut self, block: Block, output: Var, value: Value) {
        let own = self.function.vars.push(self.function[value].ty);
        self.outputs[own] = Some(output);
        Builder::new(&mut self.function, block).set(own, value);
    }

    fn of(function: Function, cut: Cut) -> Stage {
        let outputs = SecondaryMap::new();
        Stage {
            function,
            cut,
            inputs: vec![],
            outputs,
            updates: vec![],
            successors: vec![],
            notes: vec![],
        }
    }
}

/// Each block that leaves a region, with the region that it names, or zero.
fn exits(function: &Function) -> Vec<(Block, u32)> {
    let exit = |&block: &Block| match function[block].terminator {
        Terminator::Resume(next, _) => Some((block, next)),
        Terminator::Return(_) | Terminator::Stop => Some((block, 0)),
        _ => None,
    };
    function.graph().order().iter().filter_map(exit).collect()
}

fn choose_schedule(
    regions: &[Region],
    uniformities: &[Uniformity],
    layout: &Layout,
    group: &mut Function,
    memory: &mut GroupMemory,
) -> Schedule {
    let (mut thins, mut divides) = (false, false);
    for (region, uniformity) in regions.iter().zip(uniformities) {
        let onward: Vec<_> =
            exits(&region.function).into_iter().filter(|&(_, next)| next != 0).collect();
        let only_some = onward.iter().any(|&(block, _)| uniformity.lanes(block) != Lanes::ALL);
        thins |= only_some;
        divides |= region.cut == Cut::Yield
            || (only_some && onward.iter().any(|&(_, next)| next != onward[0].1));
    }
    if divides {
        // The second half is for the dispatcher's copy.
        let pending = memory.allocate(2 * regions.len() as u64, 1);
        return Schedule::Independent {
            resume: memory.allocate_per_item(Type::I32, layout),
            pending,
        };
    }
    let next = group.vars.push(Type::I32);
    match thins {
        true => Schedule::Survivors { next, alive: memory.allocate_per_item(Type::I32, layout) },
        false => Schedule::Together { next },
    }
}

struct Carrier<'a> {
    homes: &'a [Vec<Home>],
    schedule: Schedule,
    layout: &'a Layout,
}

impl Carrier<'_> {
    fn stage(&self, number: usize, region: Region, uniformity: &Uniformity) -> Stage {
        let mut stage = Stage::of(region.function, region.cut);
        let params = stage.function.params().to_vec();
        let homes: FxHashMap<Value, Home> =
            params.iter().copied().zip(self.homes[number].iter().copied()).collect();
        let exits = exits(&stage.function);
        stage.successors = exits.iter().map(|&(_, next)| next).collect();
        stage.successors.sort_unstable();
        stage.successors.dedup();

        let is_kept_once = |value: Value| matches!(homes.get(&value), Some(Home::Once(_)));
        for &(block, next) in &exits {
            let leaving =
                std::mem::replace(&mut stage.function[block].terminator, Terminator::Return(None));
            let args = if next == 0 { &[] } else { leaving.own_operands() };
            for (&value, &home) in args.iter().zip(&self.homes[next as usize]) {
                let is_known = uniformity.shape(value).is_uniform()
                    && is_expression_of(&stage.function, value, &is_kept_once);
                match home {
                    _ if homes.get(&value) == Some(&home)
                        || stage.function[value].op == Op::Undef => {}
                    Home::Once(var) if is_known && exits.len() == 1 => {
                        stage.updates.push((var, value))
                    }
                    Home::Once(var) => stage.set(block, var, value),
                    Home::PerItem(array) => array.store(
                        &mut Builder::folding(&mut stage.function, block),
                        value,
                        self.layout,
                    ),
                }
            }
            self.announce(&mut stage, number, block, next);
        }

        self.receive(&mut stage, &region.live, &self.homes[number]);
        self.admit(&mut stage.function, Some(number as u32));
        stage
    }

    /// Replaces the parameters that wait in arrays by loads.
    fn receive(&self, stage: &mut Stage, live: &[LiveValue], homes: &[Home]) {
        let params = stage.function.params().to_vec();
        edit::split_after(&mut stage.function, Function::ENTRY, 0);
        let mut b = Builder::folding(&mut stage.function, Function::ENTRY);
        let mut loaded = FxHashMap::default();
        for ((param, live), &home) in params.into_iter().zip(live).zip(homes) {
            match home {
                Home::Once(var) => stage.inputs.push(var),
                Home::PerItem(array) => {
                    let ty = b.ty(param);
                    loaded.insert(param, (array.load(&mut b, ty, self.layout), live.location));
                }
            }
        }
        stage.function[Function::ENTRY].params.retain(|param| !loaded.contains_key(param));
        stage.function.map_operands(|value| loaded.get(&value).map_or(value, |&(load, _)| load));
        simplify(&mut stage.function);

        let kept: FxHashSet<Value> = stage.function.insts().into_iter().collect();
        let text = "kept for each work-item across a barrier";
        stage.notes = (loaded.values().filter(|(load, _)| kept.contains(load)))
            .map(|&(_, location)| Note { location, text: text.into(), cause: None })
            .collect();
    }

    /// Tells the dispatcher that a work-item leaves for `next`.
    fn announce(&self, stage: &mut Stage, number: usize, block: Block, next: u32) {
        let mut b = Builder::folding(&mut stage.function, block);
        let named = b.int(Type::I32, next.into());
        match self.schedule {
            Schedule::Survivors { alive, .. }
                if number == 0 || (next == 0 && stage.successors != [0]) =>
            {
                alive.store(&mut b, named, self.layout);
            }
            Schedule::Independent { resume, pending } => {
                resume.store(&mut b, named, self.layout);
                let (flag, set) =
                    (address_at(&mut b, pending + u64::from(next)), b.int(Type::I8, 1));
                b.store(flag, set, Access::plain(Space::Private, 1));
            }
            _ => {}
        }
        if let Schedule::Together { next: var } | Schedule::Survivors { next: var, .. } =
            self.schedule
            && next != 0
            && stage.successors.len() > 1
        {
            stage.set(block, var, named);
        }
    }

    /// Lets only those work-items into a region that exist and are due there; into the meeting,
    /// all that have not returned. A region that is the same for all needs no test, as some are.
    fn admit(&self, function: &mut Function, number: Option<u32>) {
        if !function.insts().into_iter().any(|inst| is_per_item(&function[inst].op)) {
            return;
        }
        let body = edit::split_after(function, Function::ENTRY, 0);
        let skip = function.add_block();
        function[skip].terminator = Terminator::Return(None);

        let mut b = Builder::folding(function, Function::ENTRY);
        let mut admitted = self.layout.exists(&mut b);
        let due = match (self.schedule, number) {
            (Schedule::Together { .. }, _) | (_, Some(0)) => None,
            (Schedule::Independent { resume, .. }, Some(number)) => {
                Some((resume, IntCmp::Eq, number))
            }
            (
                Schedule::Survivors { alive: array, .. }
                | Schedule::Independent { resume: array, .. },
                _,
            ) => Some((array, IntCmp::Ne, 0)),
        };
        if let Some((array, test, number)) = due {
            let (state, number) =
                (array.load(&mut b, Type::I32, self.layout), b.int(Type::I32, number.into()));
            let is_due = b.push_with(Op::IntCmp(test), Type::I1, &[state, number], Flags::LIKELY);
            admitted = b.binary(heddle_ir::BinaryOp::And, admitted, is_due);
        }
        b.branch(admitted, body, skip);
        simplify(function);
    }
}

/// Whether running an operation once for the group would differ from running it for each work-item.
pub fn is_per_item(op: &Op) -> bool {
    let repeats_harmlessly = match op {
        Op::Load(access) | Op::Store(access) => access.is_plain(),
        Op::Query(query) => !matches!(query, Query::Position(..) | Query::GangLane),
        _ => op.is_pure() || matches!(op, Op::Set(_) | Op::Fence(_) | Op::Prefetch | Op::Surely),
    };
    !repeats_harmlessly
}
