//! Copies values from one function into another, or into the same one.

use heddle_ir::{Args, Block, Builder, Edge, Flags, Function, Op, Query, Terminator, Value};
use rustc_hash::FxHashMap;

pub struct Copier<'s> {
    source: &'s Function,
    /// The copy of each value. A caller binds the values that come from outside.
    pub values: FxHashMap<Value, Value>,
    pub blocks: FxHashMap<Block, Block>,
    /// Whether a value without a copy stands for itself.
    is_within: bool,
}

impl<'s> Copier<'s> {
    pub fn new(source: &'s Function) -> Copier<'s> {
        Copier {
            source,
            values: FxHashMap::default(),
            blocks: FxHashMap::default(),
            is_within: false,
        }
    }

    /// Copies into a clone of the source, where what is not copied stands for itself.
    pub fn within(source: &'s Function) -> Copier<'s> {
        Copier { is_within: true, ..Copier::new(source) }
    }

    /// Makes all copies be for the first work-item of the group.
    pub fn at_origin(mut self, target: &mut Function) -> Copier<'s> {
        for (value, inst) in self.source.values.iter() {
            if let Op::Query(Query::Position(..)) = inst.op {
                self.values.insert(value, target.constant(inst.ty, 0));
            }
        }
        self
    }

    /// The copy of a value that was copied or bound, or is a constant.
    pub fn value(&self, target: &mut Function, value: Value) -> Value {
        let inst = &self.source[value];
        if inst.op.is_constant() {
            target.intern(inst.op.clone(), inst.ty)
        } else if self.is_within {
            self.values.get(&value).copied().unwrap_or(value)
        } else {
            self.values[&value]
        }
    }

    /// Copies one instruction whose operands have copies.
    pub fn inst(&mut self, builder: &mut Builder, value: Value) -> Value {
        self.inst_without(builder, value, Flags::empty())
    }

    fn inst_without(&mut self, builder: &mut Builder, value: Value, dropped: Flags) -> Value {
        let inst = &self.source[value];
        let args: Args = inst.args.iter().map(|&arg| self.value(builder.function, arg)).collect();
        builder.location = inst.location;
        let copy = builder.push_with(inst.op.clone(), inst.ty, &args, inst.flags - dropped);
        self.values.insert(value, copy);
        copy
    }

    /// Copies an expression down to the values that have copies, for the same work-item at a
    /// place where it has already been computed once.
    pub fn recompute(&mut self, builder: &mut Builder, value: Value) -> Value {
        self.expression(builder, value, Flags::empty())
    }

    /// Like `recompute`, for a place or a work-item where the original might never run, so that
    /// its promises do not hold.
    pub fn speculate(&mut self, builder: &mut Builder, value: Value) -> Value {
        self.expression(builder, value, Flags::all())
    }

    /// Copies an expression without the flags in `dropped`.
    pub fn expression(&mut self, builder: &mut Builder, value: Value, dropped: Flags) -> Value {
        let source = self.source;
        if source[value].op.is_constant() || self.values.contains_key(&value) {
            return self.value(builder.function, value);
        }
        for &arg in &source[value].args {
            self.expression(builder, arg, dropped);
        }
        self.inst_without(builder, value, dropped)
    }

    /// Adds an empty block with copies of the block's parameters.
    pub fn declare(&mut self, target: &mut Function, block: Block) -> Block {
        let copy = target.add_block();
        for &param in &self.source[block].params {
            self.values.insert(param, target.add_param(copy, self.source[param].ty));
        }
        self.blocks.insert(block, copy);
        copy
    }

    /// Goes along an edge without a block: the target's parameters stand for what is passed.
    pub fn follow(&mut self, target: &mut Function, edge: &Edge) {
        let args: Args = edge.args.iter().map(|&arg| self.value(target, arg)).collect();
        self.values.extend(self.source[edge.target].params.iter().copied().zip(args));
    }

    /// Fills the copy of a declared block.
    pub fn block(&mut self, target: &mut Function, block: Block) {
        let mut builder = Builder::new(target, self.blocks[&block]);
        for &inst in &self.source[block].insts {
            self.inst(&mut builder, inst);
        }
        let terminator = self.terminator(builder.function, block);
        builder.terminate(terminator);
    }

    /// A block's terminator, leading to the copies of those targets that have one.
    pub fn terminator(&self, target: &mut Function, block: Block) -> Terminator {
        let mut terminator = self.source[block].terminator.clone();
        terminator.map_operands(|value| self.value(target, value));
        for edge in terminator.edges_mut() {
            edge.target = self.blocks.get(&edge.target).copied().unwrap_or(edge.target);
        }
        terminator
    }
}
