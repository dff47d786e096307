//! Stages, which are regions that are ready to run for gangs, and the order in which they run.

use std::ops::Range;

use heddle_ir::abi::HOST_YIELD;
use heddle_ir::{
    BinaryOp, Block, Builder, Flags, Function, IntCmp, Op, Query, SecondaryMap, Terminator, Type,
    Value, Var,
};

use crate::layout::Layout;
use crate::memory::ItemArray;
use crate::passes::simplify;
use crate::{Remark, edit};

pub struct Stages {
    /// The kernel's entry and the stages after barriers, then continuations, then the meeting.
    pub all: Vec<Stage>,
    /// How many of those the schedule runs.
    pub after_barriers: usize,
    pub schedule: Schedule,
    /// Set if work-items may yield.
    pub waits: Option<Waits>,
}

/// A region that fetches and leaves its own values. Its parameters are uniform, and each of its
/// exits is a return.
pub struct Stage {
    pub function: Function,
    /// Runs once before it, with the same inputs and outputs.
    pub prologue: Option<Function>,
    /// The group function's variable for each parameter.
    pub inputs: Vec<Var>,
    /// The group function's variable for each variable that the stage sets.
    pub outputs: SecondaryMap<Var, Option<Var>>,
    /// The stages that may come next, where zero is the end.
    pub successors: Vec<u32>,
    /// The stages that finish this one for work-items that yield.
    pub continuations: Range<usize>,
    pub remarks: Vec<Remark>,
}

/// How the group function knows what to run next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Schedule {
    /// All work-items always go to the same stage, which `next` names; zero is the end.
    Together {
        next: Var,
    },
    /// Likewise, but some may have returned. `alive` is zero for those.
    Survivors {
        next: Var,
        alive: ItemArray,
    },
    Independent(ResumePoints),
}

/// Says for each work-item where it goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ResumePoints {
    /// The number of its stage, or zero.
    pub resume: ItemArray,
    /// Where stages look for that number. At barriers it is a copy made as they open, so that a
    /// work-item does not pass the next one as well.
    pub released: ItemArray,
    /// The offset of a byte for each stage, which says whether any work-item waits for it.
    pub pending: u64,
    /// What to add to a region's number to get that of its stage.
    pub base: u32,
}

#[derive(Clone, Copy)]
pub struct Waits {
    /// As in `ResumePoints`, for the continuations.
    pub pending: u64,
    /// The stage that answers warp operations, if lanes may wait at any.
    pub meeting: Option<usize>,
}

/// A work-item is due if its element of the array compares so with the number.
pub type Due = (ItemArray, IntCmp, u32);

impl Schedule {
    /// The variable that names the next stage, if all work-items go to one.
    pub fn next(self) -> Option<Var> {
        match self {
            Schedule::Together { next } | Schedule::Survivors { next, .. } => Some(next),
            Schedule::Independent(_) => None,
        }
    }
}

impl Stages {
    pub fn functions(&self) -> impl Iterator<Item = &Function> {
        self.all.iter().flat_map(|stage| stage.prologue.iter().chain([&stage.function]))
    }
}

impl Stage {
    pub fn new(function: Function) -> Stage {
        Stage {
            function,
            prologue: None,
            inputs: Vec::new(),
            outputs: SecondaryMap::new(),
            successors: Vec::new(),
            continuations: 0..0,
            remarks: Vec::new(),
        }
    }

    /// Sets a variable of the group function at the end of a block.
    pub fn set(&mut self, block: Block, output: Var, value: Value) {
        let own = self.function.vars.push(self.function[value].ty);
        self.outputs[own] = Some(output);
        Builder::new(&mut self.function, block).set(own, value);
    }

    /// Lets only those work-items in that exist and are due.
    pub fn admit(&mut self, layout: &Layout, due: Option<Due>) {
        let function = &mut self.function;
        // A stage only runs if some work-item is due. If all would do the same, it need not know which.
        if !function.insts().into_iter().any(|inst| is_per_item(&function[inst].op)) {
            return;
        }
        let body = edit::split_after(function, Function::ENTRY, 0);
        let skip = function.add_block();
        function[skip].terminator = Terminator::Return(None);

        let mut b = Builder::folding(function, Function::ENTRY);
        let mut admitted = layout.exists(&mut b);
        if let Some((array, test, number)) = due {
            let (state, number) =
                (array.load(&mut b, Type::I32, layout), b.int(Type::I32, number.into()));
            let is_due = b.push_with(Op::IntCmp(test), Type::I1, &[state, number], Flags::LIKELY);
            admitted = b.binary(BinaryOp::And, admitted, is_due);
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
        Op::CallHost(name) => &**name == HOST_YIELD,
        _ => op.is_pure() || matches!(op, Op::Set(_) | Op::Fence(_) | Op::Prefetch | Op::Surely),
    };
    !repeats_harmlessly
}
