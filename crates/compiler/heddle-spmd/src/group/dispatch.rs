//! Runs the stages in the order that their work-items ask for.

use std::ops::Range;

use heddle_ir::abi::HOST_YIELD;
use heddle_ir::{
    Access, BinaryOp, Block, Builder, EntityRef, Function, IntCmp, Op, Query, Space, Terminator,
    Type, Value, Var,
};
use rustc_hash::FxHashSet;

use super::aggregate::aggregate;
use super::interface::read_arguments;
use super::{Setting, Versions};
use crate::memory::{GroupMemory, address_at};
use crate::passes::simplify;
use crate::stage::{ResumePoints, Schedule, Stages};
use crate::{RegionReport, edit};

const FLAG: Access = Access::plain(Space::Private, 1);

/// Gives the group function its body. `versions` are those of each stage.
pub fn dispatch(
    group: &mut Function,
    stages: &Stages,
    versions: &[Versions],
    memory: &GroupMemory,
    setting: Setting,
) -> Vec<RegionReport> {
    let mut b = Builder::folding(group, Function::ENTRY);
    let inputs = &stages.all[0].inputs;
    let types: Vec<Type> = inputs.iter().map(|&var| b.function.vars[var]).collect();
    for (&var, argument) in inputs.iter().zip(read_arguments(&mut b, setting, &types)) {
        b.set(var, argument);
    }
    memory.clear(&mut b);
    let end = b.function.add_block();
    b.function[end].terminator = Terminator::Return(None);
    let mut dispatcher = Dispatcher { b, stages, versions, setting, end, reports: Vec::new() };
    match stages.schedule {
        Schedule::Together { next } | Schedule::Survivors { next, .. } => dispatcher.directly(next),
        Schedule::Independent(points) => dispatcher.by_resume_points(points),
    }
    let reports = dispatcher.reports;
    edit::promote(group, Var::new(0));
    simplify(group);
    reports
}

struct Dispatcher<'a, 'f> {
    b: Builder<'f>,
    stages: &'a Stages,
    versions: &'a [Versions],
    setting: Setting<'a>,
    end: Block,
    reports: Vec<RegionReport>,
}

impl Dispatcher<'_, '_> {
    fn run(&mut self, number: usize) {
        let (stage, versions) = (&self.stages.all[number], &self.versions[number]);
        let report = aggregate(&mut self.b, stage, versions, self.setting.target);
        if number < self.stages.after_barriers {
            self.reports.extend(report);
        }
    }

    /// Each stage jumps to its successor, so the kernel's uniform loops stay ordinary loops.
    fn directly(&mut self, next: Var) {
        let stages = &self.stages.all[..self.stages.after_barriers];
        let mut blocks: Vec<Block> = stages.iter().map(|_| self.b.function.add_block()).collect();
        blocks[0] = self.end;
        for (number, stage) in stages.iter().enumerate() {
            if number > 0 {
                self.b.block = blocks[number];
            }
            let none = self.b.int(Type::I32, 0);
            self.b.set(next, none);
            self.forget_inputs_of_successors(number);
            self.run(number);
            self.finish(number..number + 1);
            let (&default, others) = stage.successors.split_first().unwrap_or((&0, &[]));
            let named = self.b.get(next);
            for &successor in others {
                let is_another = self.b.compare_imm(IntCmp::Ne, named, successor.into());
                self.b.continue_if(is_another, blocks[successor as usize]);
            }
            self.b.jump(blocks[default as usize], &[]);
        }
    }

    /// What a stage hands over it sets inside its loops, which seem able to make no trip. Without
    /// this, each such variable would look live through all the stages before.
    fn forget_inputs_of_successors(&mut self, number: usize) {
        let stage = &self.stages.all[number];
        let own: FxHashSet<Var> = stage.inputs.iter().copied().collect();
        for &successor in stage.successors.iter().filter(|&&successor| successor != 0) {
            let inputs = &self.stages.all[successor as usize].inputs;
            for &var in inputs.iter().filter(|var| !own.contains(var)) {
                let nothing = self.b.function.undef(self.b.function.vars[var]);
                self.b.set(var, nothing);
            }
        }
    }

    /// Releases the work-items that stand at barriers, whichever those are, until all have returned.
    fn by_resume_points(&mut self, points: ResumePoints) {
        let (count, pending) = (self.stages.after_barriers, points.pending);
        self.run(0);
        self.finish(0..1);

        let release = self.b.function.add_block();
        self.b.continue_in(release);
        let any = self.any_pending(pending, 1..count);
        self.b.continue_if(any, self.end);
        // Those that reach a barrier during this release must wait for the next.
        points.resume.copy_to(&mut self.b, points.released, self.setting.layout);
        let released = pending + count as u64;
        let [to, from] = [released, pending].map(|offset| address_at(&mut self.b, offset));
        let (clear, bytes) = (self.b.int(Type::I8, 0), self.b.int(Type::I64, count as i64));
        self.b.push(Op::MemCopy, Type::VOID, &[to, from, bytes]);
        self.b.push(Op::MemFill, Type::VOID, &[from, clear, bytes]);
        (1..count).for_each(|number| self.run_if_pending(released, number));
        self.finish(1..count);
        self.b.jump(release, &[]);
    }

    /// Runs the continuations of these stages in rounds, until no work-item is left in any.
    fn finish(&mut self, stages: Range<usize>) {
        let stages = &self.stages.all[stages];
        let continuations = || stages.iter().flat_map(|stage| stage.continuations.clone());
        let Some(waits) = self.stages.waits.filter(|_| continuations().next().is_some()) else {
            return;
        };
        let [round, finished] = [(); 2].map(|()| self.b.function.add_block());
        let any = self.any_pending(waits.pending, continuations());
        self.b.branch(any, round, finished);

        self.b.block = round;
        if let Some(meeting) = waits.meeting {
            self.run(meeting);
        }
        continuations().for_each(|number| self.run_if_pending(waits.pending, number));
        let any = self.any_pending(waits.pending, continuations());
        self.b.continue_if(any, finished);
        // What they wait for may be the work of another group, or of the host.
        let context = self.b.query(Query::HostContext);
        self.b.push(Op::CallHost(HOST_YIELD.into()), Type::VOID, &[context]);
        self.b.jump(round, &[]);
        self.b.block = finished;
    }

    fn run_if_pending(&mut self, flags: u64, number: usize) {
        let (is_pending, after) = (self.any_pending(flags, [number]), self.b.function.add_block());
        self.b.continue_if(is_pending, after);
        let (flag, clear) =
            (address_at(&mut self.b, flags + number as u64), self.b.int(Type::I8, 0));
        self.b.store(flag, clear, FLAG);
        self.run(number);
        self.b.continue_in(after);
    }

    fn any_pending(&mut self, flags: u64, numbers: impl IntoIterator<Item = usize>) -> Value {
        let mut any = self.b.int(Type::I8, 0);
        for number in numbers {
            let flag = address_at(&mut self.b, flags + number as u64);
            let flag = self.b.load(Type::I8, flag, FLAG);
            any = self.b.binary(BinaryOp::Or, any, flag);
        }
        self.b.compare_imm(IntCmp::Ne, any, 0)
    }
}
