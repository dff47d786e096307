//! Recognizes innermost loops that test before each trip, and the values that step evenly in them.

use heddle_ir::graph::LoopData;
use heddle_ir::{BinaryOp, Block, CastOp, Edge, Flags, Function, Op, Terminator, Type, Value};
use rustc_hash::FxHashSet;

use super::{Analyzed, Inequality, is_expression_of};

/// How far into an address `moves_steadily` looks.
const DEPTH: u32 = 8;

/// A loop without inner loops that only its header leaves, after nothing but pure instructions.
pub struct InnerLoop<'a> {
    pub code: &'a Analyzed<'a>,
    pub function: &'a Function,
    pub data: &'a LoopData,
    /// The instructions of all its blocks, in order.
    pub insts: Vec<Value>,
    pub inductions: Vec<Induction>,
    pub counter: Option<Counter>,
    inside: FxHashSet<Value>,
}

/// A parameter of the header to which each trip applies `op` with the same operand.
#[derive(Clone)]
pub struct Induction {
    pub param: Value,
    /// An addition, a subtraction or an offset.
    pub op: Op,
    pub step: Value,
}

/// The loop goes on while `test.low`, which goes up by `step`, has not passed a fixed `test.high`.
#[derive(Clone, Copy)]
pub struct Counter {
    pub test: Inequality,
    pub step: i64,
}

impl<'a> InnerLoop<'a> {
    /// Those of a function that have at most `most` instructions.
    pub fn all(code: &'a Analyzed, most: usize) -> impl Iterator<Item = InnerLoop<'a>> {
        let loops = code.structure.loops.all.values();
        loops.filter_map(|data| InnerLoop::of(code, data)).filter(move |it| it.insts.len() <= most)
    }

    fn of(code: &'a Analyzed, data: &'a LoopData) -> Option<InnerLoop<'a>> {
        let (function, loops) = (code.function, &code.structure.loops);
        let header = &function[data.header];
        let Terminator::Branch(condition, edges) = &header.terminator else { return None };
        let is_inside = |block: Block| loops.innermost(block) == loops.innermost(data.header);
        let stays = edges.each_ref().map(|edge| is_inside(edge.target));
        let is_simple = stays[0] != stays[1]
            && data.blocks[1..]
                .iter()
                .all(|&b| is_inside(b) && function.successors(b).all(is_inside))
            && header.insts.iter().all(|&inst| function[inst].op.is_pure());
        if !is_simple {
            return None;
        }
        let insts: Vec<Value> =
            data.blocks.iter().flat_map(|&block| &function[block].insts).copied().collect();
        let params = data.blocks.iter().flat_map(|&block| &function[block].params);
        let inside = params.chain(&insts).copied().collect();
        let mut found = InnerLoop {
            code,
            function,
            data,
            insts,
            inductions: Vec::new(),
            counter: None,
            inside,
        };
        let next = &found.onward(data.latches[0]).args;
        found.inductions = header
            .params
            .iter()
            .zip(next)
            .filter_map(|(&p, &next)| found.induction(p, next))
            .collect();
        found.counter =
            Inequality::of(function, *condition, stays[0]).and_then(|it| found.counter(it));
        Some(found)
    }

    fn induction(&self, param: Value, next: Value) -> Option<Induction> {
        let inst = &self.function[next];
        let step = match (&inst.op, inst.args.as_slice()) {
            (Op::Binary(BinaryOp::Add), &[step, from]) if from == param => step,
            (Op::Binary(BinaryOp::Add | BinaryOp::Sub) | Op::Offset(_), &[from, step])
                if from == param =>
            {
                step
            }
            _ => return None,
        };
        self.is_invariant(step).then(|| Induction { param, op: inst.op.clone(), step })
    }

    fn counter(&self, test: Inequality) -> Option<Counter> {
        let induction = self.inductions.iter().find(|induction| induction.param == test.low)?;
        let step = self.function.signed_of(induction.step).filter(|&step| step > 0)?;
        // A longer step could jump over the limit and wrap around.
        let promise = if test.signed { Flags::NO_SIGNED_WRAP } else { Flags::NO_UNSIGNED_WRAP };
        let next = self.onward(self.data.latches[0]).args[self.index_of(test.low)?];
        let ends = step == 1 || self.function[next].flags.contains(promise);
        (induction.op == Op::Binary(BinaryOp::Add) && ends && self.is_invariant(test.high))
            .then_some(Counter { test, step })
    }

    /// Which of the header's parameters a value is.
    pub fn index_of(&self, param: Value) -> Option<usize> {
        self.function[self.data.header].params.iter().position(|&other| other == param)
    }

    /// Whether a trip has no branch but the header's.
    pub fn is_straight(&self) -> bool {
        self.data.blocks[1..]
            .iter()
            .all(|&block| self.function[block].terminator.edges().len() == 1)
    }

    pub fn runs_on_every_trip(&self, block: Block) -> bool {
        self.code.structure.dominators.dominates(block, self.data.latches[0])
    }

    /// The first edge by which a block stays in the loop.
    pub fn onward(&self, block: Block) -> &'a Edge {
        let edges = self.function[block].terminator.edges();
        &edges[usize::from(!self.data.blocks.contains(&edges[0].target))]
    }

    pub fn defines(&self, value: Value) -> bool {
        self.inside.contains(&value)
    }

    pub fn is_invariant(&self, value: Value) -> bool {
        is_expression_of(self.function, value, &|leaf| !self.defines(leaf))
    }

    /// Whether an address that is used on every trip takes the same step on each. As it stays
    /// within one object, it then only ever lies between its first and its last value.
    pub fn moves_steadily(&self, address: Value) -> bool {
        self.is_steady(address, DEPTH)
    }

    /// Whether a value is an induction whose steps promise not to wrap as signed numbers.
    fn keeps_sign(&self, value: Value) -> bool {
        let next = self.index_of(value).map(|index| self.onward(self.data.latches[0]).args[index]);
        self.inductions.iter().any(|induction| induction.param == value)
            && next.is_some_and(|next| self.function[next].flags.contains(Flags::NO_SIGNED_WRAP))
    }

    fn is_steady(&self, value: Value, depth: u32) -> bool {
        let inst = &self.function[value];
        let steady = |operand: &Value| depth > 0 && self.is_steady(*operand, depth - 1);
        let extends_counter = |signed: bool| {
            self.counter.is_some_and(|it| it.test.low == inst.args[0] && it.test.signed == signed)
        };
        match inst.op {
            _ if self.is_invariant(value) => true,
            Op::Param => self.inductions.iter().any(|induction| induction.param == value),
            Op::Binary(BinaryOp::Add | BinaryOp::Sub) | Op::Offset(_) => {
                inst.args.iter().all(steady)
            }
            Op::Binary(BinaryOp::Mul) => {
                inst.args.iter().any(|&arg| self.is_invariant(arg)) && inst.args.iter().all(steady)
            }
            Op::Cast(CastOp::SExt) if inst.flags.contains(Flags::FAR_FROM_WRAP) => {
                steady(&inst.args[0])
            }
            Op::Cast(CastOp::SExt) => extends_counter(true) || self.keeps_sign(inst.args[0]),
            Op::Cast(CastOp::ZExt) => extends_counter(false),
            Op::Cast(CastOp::Trunc) => inst.ty == Type::I32 && steady(&inst.args[0]),
            _ => false,
        }
    }
}
