//! Decides where values wait between regions, and makes each region load and store them.
//!
//! A value that is uniform at the exit of every region that leads to its cut is kept once, in a
//! variable of the group function. All gangs get it as it was when the region began. Any other has
//! an array with an element for each work-item, so regions may differ in width. A value that only
//! passes through a region stays in its array, and values that never wait at the same cut share
//! one.

mod homes;
#[cfg(all(test, debug_assertions))]
mod tests;

use heddle_ir::{
    Access, Block, Builder, Function, IntCmp, Op, SecondaryMap, Space, Terminator, Type, Value, Var,
};
use rustc_hash::{FxHashMap, FxHashSet};

use self::homes::{Home, assign_homes, survey};
use super::form_regions::{Region, Regions, exits};
use super::simplify;
use crate::checker::check_handovers;
use crate::layout::Layout;
use crate::memory::{GroupMemory, address_at};
use crate::stage::{Due, ResumePoints, Schedule, Stage, Stages};
use crate::{Error, Remark, edit};

/// Makes a stage of each region between barriers. Adds the variables that they need to the group
/// function.
pub fn carry_values(
    regions: &Regions,
    layout: &Layout,
    group: &mut Function,
    memory: &mut GroupMemory,
) -> Result<Stages, Error> {
    let survey = survey(regions, layout);
    let schedule = choose_schedule(&regions.all, &survey.splits, layout, group, memory);
    let homes = assign_homes(&regions.all, &survey.varying, layout, group, memory);
    let all = Carrier { homes, schedule, layout }.stages(regions, &SecondaryMap::new())?;
    Ok(Stages { after_barriers: all.len(), all, schedule, waits: None })
}

/// Makes a stage of each region of a stage that was cut at its yields, and that has these outputs.
pub fn carry_into_continuations(
    regions: &Regions,
    outputs: &SecondaryMap<Var, Option<Var>>,
    points: ResumePoints,
    layout: &Layout,
    group: &mut Function,
    memory: &mut GroupMemory,
) -> Result<Vec<Stage>, Error> {
    let homes = assign_homes(&regions.all, &survey(regions, layout).varying, layout, group, memory);
    Carrier { homes, schedule: Schedule::Independent(points), layout }.stages(regions, outputs)
}

fn choose_schedule(
    regions: &[Region],
    splits: &[bool],
    layout: &Layout,
    group: &mut Function,
    memory: &mut GroupMemory,
) -> Schedule {
    let has_choice = |region: &Region| {
        exits(&region.function).iter().filter(|&&(_, next)| next != 0).count() > 1
    };
    if regions.iter().zip(splits).any(|(region, &splits)| splits && has_choice(region)) {
        return Schedule::Independent(ResumePoints {
            resume: memory.allocate_zeroed_per_item(Type::I32, layout),
            released: memory.allocate_per_item(Type::I32, layout),
            // The second half is for the dispatcher's copy.
            pending: memory.allocate_zeroed(2 * regions.len() as u64),
            base: 0,
        });
    }
    let next = group.vars.push(Type::I32);
    match splits.contains(&true) {
        true => Schedule::Survivors { next, alive: memory.allocate_per_item(Type::I32, layout) },
        false => Schedule::Together { next },
    }
}

struct Carrier<'a> {
    /// For each region, the home of each parameter.
    homes: Vec<Vec<Home>>,
    schedule: Schedule,
    layout: &'a Layout,
}

impl Carrier<'_> {
    fn stages(
        &self,
        regions: &Regions,
        outputs: &SecondaryMap<Var, Option<Var>>,
    ) -> Result<Vec<Stage>, Error> {
        let (mut stages, mut loads) = (Vec::new(), Vec::new());
        for (number, region) in regions.all.iter().enumerate() {
            let mut stage =
                Stage { outputs: outputs.clone(), ..Stage::new(region.function.clone()) };
            self.hand_over(&mut stage, number);
            loads.push(self.receive(&mut stage, number));
            stages.push(stage);
        }
        if cfg!(debug_assertions) {
            check_handovers(regions, &stages, self.schedule, self.layout)
                .map_err(|fault| Error::Invalid { pass: "carry-values", fault })?;
        }
        for (number, (stage, loads)) in stages.iter_mut().zip(loads).enumerate() {
            simplify(&mut stage.function);
            stage.remarks = remarks(&stage.function, &regions.all[number], &loads);
            stage.admit(self.layout, self.due(number as u32));
        }
        Ok(stages)
    }

    /// Makes each exit leave its values at their homes, and return.
    fn hand_over(&self, stage: &mut Stage, number: usize) {
        let params = stage.function.params().iter().copied();
        let homes: FxHashMap<Value, Home> =
            params.zip(self.homes[number].iter().copied()).collect();
        let exits = exits(&stage.function);
        stage.successors = exits.iter().map(|&(_, next)| next).collect();
        stage.successors.sort_unstable();
        stage.successors.dedup();

        for (block, next) in exits {
            let leaving =
                std::mem::replace(&mut stage.function[block].terminator, Terminator::Return(None));
            let args = if next == 0 { &[] } else { leaving.own_operands() };
            for (&value, &home) in args.iter().zip(&self.homes[next as usize]) {
                if homes.get(&value) == Some(&home) || stage.function[value].op == Op::Undef {
                    continue;
                }
                match home {
                    Home::Once(var) => stage.set(block, var, value),
                    Home::PerItem(array) => {
                        let mut b = Builder::folding(&mut stage.function, block);
                        array.store(&mut b, value, self.layout);
                    }
                }
            }
            self.announce(stage, number, block, next);
        }
    }

    /// Fetches each parameter from its home. Gives the loads, each with its parameter's index.
    fn receive(&self, stage: &mut Stage, number: usize) -> Vec<(Value, usize)> {
        let body = edit::rebind_params(&mut stage.function);
        let params = std::mem::take(&mut stage.function[Function::ENTRY].params);
        let mut b = Builder::folding(&mut stage.function, Function::ENTRY);
        let (mut args, mut loads) = (Vec::new(), Vec::new());
        for (index, (param, &home)) in params.into_iter().zip(&self.homes[number]).enumerate() {
            match home {
                Home::Once(var) => {
                    stage.inputs.push(var);
                    b.function[Function::ENTRY].params.push(param);
                    args.push(param);
                }
                Home::PerItem(array) => {
                    let ty = b.ty(param);
                    args.push(array.load(&mut b, ty, self.layout));
                    loads.push((args[index], index));
                }
            }
        }
        b.jump(body, &args);
        loads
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
            Schedule::Independent(ResumePoints { resume, pending, base, .. }) if next != 0 => {
                let point = b.int(Type::I32, (base + next).into());
                resume.store(&mut b, point, self.layout);
                let flag = address_at(&mut b, pending + u64::from(base + next));
                let set = b.int(Type::I8, 1);
                b.store(flag, set, Access::plain(Space::Private, 1));
            }
            // In the first region every resume point is zero already.
            Schedule::Independent(points) if number != 0 => {
                points.resume.store(&mut b, named, self.layout);
            }
            _ => {}
        }
        if let Some(var) = self.schedule.next()
            && next != 0
            && stage.successors.len() > 1
        {
            stage.set(block, var, named);
        }
    }

    /// The test by which a work-item is due in a region, unless all are.
    fn due(&self, number: u32) -> Option<Due> {
        match self.schedule {
            _ if number == 0 => None,
            Schedule::Together { .. } => None,
            Schedule::Survivors { alive, .. } => Some((alive, IntCmp::Ne, 0)),
            Schedule::Independent(it) => Some((it.released, IntCmp::Eq, it.base + number)),
        }
    }
}

/// Says which values a region really loads, once it is simplified.
fn remarks(function: &Function, region: &Region, loads: &[(Value, usize)]) -> Vec<Remark> {
    let kept: FxHashSet<Value> = function.insts().into_iter().collect();
    let remark = |&(_, index): &(Value, usize)| Remark {
        location: region.live[index].location,
        text: "kept for each work-item across a barrier".into(),
        reason: None,
        cause: None,
    };
    loads.iter().filter(|(load, _)| kept.contains(load)).map(remark).collect()
}
