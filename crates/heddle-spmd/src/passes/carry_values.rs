//! Decides where values wait between regions, and makes each region load and store them.
//!
//! A value that is uniform at every edge to its cut is kept once, in a variable of the group
//! function. All gangs get it as it was when the region began. Any other has an array with an
//! element for each work-item, so regions may differ in width. A value that only passes through a
//! region stays in its array, and values that never wait at the same cut share one.

use heddle_ir::{
    Access, Block, Builder, Flags, Function, IntCmp, Op, Query, SecondaryMap, Space, Terminator,
    Type, Value, Var,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::form_regions::Region;
use super::meet_lanes::Meetings;
use super::{Cut, simplify};
use crate::Note;
use crate::analysis::{Lanes, Structure, Uniformity, is_expression_of};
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

#[derive(Clone, Copy, PartialEq)]
enum Home {
    Once(Var),
    PerItem(ItemArray),
}

/// A parameter, by the numbers of its region and itself.
type Input = (usize, usize);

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

/// Each value that a region passes on, with the parameter that receives it.
fn handovers(function: &Function) -> impl Iterator<Item = (Value, Input)> {
    exits(function).into_iter().flat_map(|(block, next)| {
        let args = if next == 0 { &[] } else { function[block].terminator.own_operands() };
        args.iter().enumerate().map(move |(index, &arg)| (arg, (next as usize, index)))
    })
}

fn find_varying(regions: &[Region], layout: &Layout) -> (FxHashSet<Input>, Vec<Uniformity>) {
    let mut varying = FxHashSet::default();
    if regions.iter().any(|region| region.cut == Cut::Yield) {
        for (number, region) in regions.iter().enumerate() {
            let changing = region.live.iter().enumerate().filter(|(_, live)| !live.is_fixed);
            varying.extend(changing.map(|(index, _)| (number, index)));
        }
    }
    let mut uniformities: Vec<Option<Uniformity>> = regions.iter().map(|_| None).collect();
    while let Some(number) = uniformities.iter().position(Option::is_none) {
        let function = &regions[number].function;
        let params = function.params().iter().enumerate();
        let params =
            params.filter(|&(index, _)| varying.contains(&(number, index))).map(|(_, &p)| p);
        let uniformity =
            Uniformity::new(function, &Structure::new(function), layout.scope(), params);
        let newly: Vec<Input> = (handovers(function))
            .filter(|&(value, input)| {
                !uniformity.shape(value).is_uniform() && varying.insert(input)
            })
            .map(|(_, input)| input)
            .collect();
        uniformities[number] = Some(uniformity);
        newly.into_iter().for_each(|(stale, _)| uniformities[stale] = None);
    }
    (varying, uniformities.into_iter().flatten().collect())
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

fn assign_homes(
    regions: &[Region],
    varying: &FxHashSet<Input>,
    layout: &Layout,
    group: &mut Function,
    memory: &mut GroupMemory,
) -> Vec<Vec<Home>> {
    let classes = classes(regions, varying);
    let type_of = |(number, index): Input| {
        regions[number].function[regions[number].function.params()[index]].ty
    };
    let mut arrays: Vec<(ItemArray, u32, FxHashSet<usize>)> = Vec::new();
    let mut per_item = FxHashMap::default();
    for class in classes {
        let ty = type_of(class[0]);
        let is_free = |(_, bytes, users): &(_, u32, FxHashSet<usize>)| {
            *bytes == ty.bytes() && class.iter().all(|(number, _)| !users.contains(number))
        };
        let index = arrays.iter().position(is_free).unwrap_or_else(|| {
            arrays.push((memory.allocate_per_item(ty, layout), ty.bytes(), FxHashSet::default()));
            arrays.len() - 1
        });
        arrays[index].2.extend(class.iter().map(|&(number, _)| number));
        per_item.extend(class.iter().map(|&input| (input, arrays[index].0)));
    }

    let mut fixed = FxHashMap::default();
    let mut home = |input: Input| match (per_item.get(&input), regions[input.0].live[input.1]) {
        (Some(&array), _) => Home::PerItem(array),
        (None, live) if live.is_fixed => Home::Once(
            *fixed.entry(live.original).or_insert_with(|| group.vars.push(type_of(input))),
        ),
        (None, _) => Home::Once(group.vars.push(type_of(input))),
    };
    let homes = regions.iter().enumerate().map(|(number, region)| {
        (0..region.live.len()).map(|index| home((number, index))).collect()
    });
    homes.collect()
}

/// Groups the varying parameters that are passed straight to each other, as long as no group has
/// two of one region.
fn classes(regions: &[Region], varying: &FxHashSet<Input>) -> Vec<Vec<Input>> {
    let mut inputs: Vec<Input> = varying.iter().copied().collect();
    inputs.sort_unstable();
    let mut class_of: FxHashMap<Input, usize> = inputs.iter().copied().zip(0..).collect();
    let mut classes: Vec<Vec<Input>> = inputs.into_iter().map(|input| vec![input]).collect();
    for (number, region) in regions.iter().enumerate() {
        let indices: FxHashMap<Value, usize> =
            region.function.params().iter().copied().zip(0..).collect();
        for (value, to) in handovers(&region.function) {
            let from = indices.get(&value).and_then(|&index| class_of.get(&(number, index)));
            let (Some(&a), Some(&b)) = (from, class_of.get(&to)) else { continue };
            let (small, large) = if classes[a].len() < classes[b].len() { (a, b) } else { (b, a) };
            if classes[small].iter().all(|x| classes[large].iter().all(|y| x.0 != y.0)) {
                let moved = std::mem::take(&mut classes[small]);
                class_of.extend(moved.iter().map(|&input| (input, large)));
                classes[large].extend(moved);
            }
        }
    }
    classes.retain(|class| !class.is_empty());
    classes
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

        edit::split_after(&mut stage.function, Function::ENTRY, 0);
        let mut b = Builder::folding(&mut stage.function, Function::ENTRY);
        let mut loaded = FxHashMap::default();
        for (&param, live) in params.iter().zip(&region.live) {
            match homes[&param] {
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
        self.admit(&mut stage.function, Some(number as u32));
        stage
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

impl Stage {
    fn set(&mut self, block: Block, output: Var, value: Value) {
        let own = self.function.vars.push(self.function[value].ty);
        self.outputs[own] = Some(output);
        Builder::new(&mut self.function, block).set(own, value);
    }
}
