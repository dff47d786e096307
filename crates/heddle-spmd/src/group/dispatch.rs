//! Runs the regions in the order that their work-items ask for.

use heddle_ir::{
    Access, Block, Builder, EntityRef, Function, IntCmp, Op, Space, Terminator, Type, Var,
};

use super::Setting;
use super::aggregate::aggregate;
use super::interface::read_arguments;
use crate::memory::address_at;
use crate::passes::{Carried, Cut, Schedule, Stage, simplify};
use crate::{RegionReport, edit};

const FLAG: Access = Access::plain(Space::Private, 1);

/// Gives the group function its body.
pub fn dispatch(group: &mut Function, carried: &Carried, setting: Setting) -> Vec<RegionReport> {
    let mut b = Builder::folding(group, Function::ENTRY);
    let inputs = &carried.stages[0].inputs;
    let types: Vec<Type> = inputs.iter().map(|&var| b.function.vars[var]).collect();
    for (&var, argument) in inputs.iter().zip(read_arguments(&mut b, setting.kernel, &types)) {
        b.set(var, argument);
    }
    let end = b.function.add_block();
    b.function[end].terminator = Terminator::Return(None);
    let mut dispatcher = Dispatcher { b, setting, end, reports: Vec::new() };
    match carried.schedule {
        Schedule::Together { next } | Schedule::Survivors { next, .. } => {
            dispatcher.directly(&carried.stages, next);
        }
        Schedule::Independent { pending, .. } => dispatcher.in_rounds(carried, pending),
    }
    let reports = dispatcher.reports;
    edit::promote(group, Var::new(0));
    group.vars.clear();
    simplify(group);
    reports
}

struct Dispatcher<'a, 'f> {
    b: Builder<'f>,
    setting: Setting<'a>,
    end: Block,
    reports: Vec<RegionReport>,
}

impl Dispatcher<'_, '_> {
    fn run(&mut self, stage: &Stage) {
        self.reports.extend(aggregate(&mut self.b, stage, self.setting));
    }

    /// Each region jumps to its successor, so the kernel's uniform loops stay ordinary loops.
    fn directly(&mut self, stages: &[Stage], next: Var) {
        let mut blocks: Vec<Block> = stages.iter().map(|_| self.b.function.add_block()).collect();
        blocks[0] = self.end;
        for (number, stage) in stages.iter().enumerate() {
            if number > 0 {
                self.b.block = blocks[number];
            }
            let none = self.b.int(Type::I32, 0);
            self.b.set(next, none);
            self.run(stage);
            let (&default, others) = stage.successors.split_first().unwrap_or((&0, &[]));
            let named = self.b.get(next);
            for &successor in others {
                let is_another = self.b.compare_imm(IntCmp::Ne, named, successor.into());
                self.b.continue_if(is_another, blocks[successor as usize]);
            }
            self.b.jump(blocks[default as usize], &[]);
        }
    }

    /// Runs the regions after yields in turn until no work-item is left there, then releases
    /// those that stand at barriers, and so on until all have returned.
    fn in_rounds(&mut self, carried: &Carried, pending: u64) {
        let count = carried.stages.len() as u64;
        let (flags, released) =
            (address_at(&mut self.b, pending), address_at(&mut self.b, pending + count));
        let (clear, bytes) = (self.b.int(Type::I8, 0), self.b.int(Type::I64, count as i64));
        self.b.push(Op::MemFill, Type::VOID, &[flags, clear, bytes]);
        self.run(&carried.stages[0]);

        let round = self.b.function.add_block();
        self.b.continue_in(round);
        carried.meeting.iter().for_each(|meeting| self.run(meeting));
        let ran = self.b.function.vars.push(Type::I1);
        let [no, yes] = [false, true].map(|value| self.b.bool(value));
        for (cut, due) in [(Cut::Yield, flags), (Cut::Barrier, released)] {
            if cut == Cut::Barrier {
                // Those that reach a barrier during this release must wait for the next.
                self.b.push(Op::MemCopy, Type::VOID, &[released, flags, bytes]);
            }
            self.b.set(ran, no);
            for (number, stage) in
                (0..).zip(&carried.stages).skip(1).filter(|(_, stage)| stage.cut == cut)
            {
                let after = self.b.function.add_block();
                let [is_due, flag] = [due, flags].map(|bytes| self.b.offset_imm(bytes, number));
                let is_due = edit::load_value(&mut self.b, Type::I1, is_due, FLAG);
                self.b.continue_if(is_due, after);
                self.b.store(flag, clear, FLAG);
                self.b.set(ran, yes);
                self.run(stage);
                self.b.continue_in(after);
            }
            let ran = self.b.get(ran);
            let idle = self.b.not(ran);
            self.b.continue_if(idle, round);
        }
        self.b.jump(self.end, &[]);
    }
}
