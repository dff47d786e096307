//! Functions, blocks and values.

use std::ops::{Index, IndexMut};

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::graph::Graph;
use crate::{Block, Op, Slot, SourceFile, Type, Value, Var};

pub type Args = SmallVec<[Value; 4]>;

bitflags::bitflags! {
    /// Promises about an instruction. They hold for the work-items that use its result.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
    pub struct Flags: u16 {
        const NO_SIGNED_WRAP = 1 << 0;
        const NO_UNSIGNED_WRAP = 1 << 1;
        /// An offset stays within its object.
        const IN_BOUNDS = 1 << 2;
        /// The operand of a sign extension is far from where its type wraps around.
        const FAR_FROM_WRAP = 1 << 3;
        const NO_NANS = 1 << 4;
        const NO_INFINITIES = 1 << 5;
        const NO_SIGNED_ZEROS = 1 << 6;
        const RECIPROCAL = 1 << 7;
        const CONTRACT = 1 << 8;
        const APPROXIMATE = 1 << 9;
        const REASSOCIATE = 1 << 10;
        /// While the function runs, what is reached through this parameter is reached no other way.
        const NO_ALIAS = 1 << 11;
        /// A condition that nearly always holds; a hint for the layout of branches on it.
        const LIKELY = 1 << 12;
        /// A call that learns nothing from other threads: it makes no fence, and no atomic or
        /// volatile read whose result is used.
        const ISOLATED = 1 << 13;
    }
}

/// A place in the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Location {
    pub file: SourceFile,
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Inst {
    pub op: Op,
    pub ty: Type,
    pub args: Args,
    pub flags: Flags,
    pub location: Option<Location>,
}

impl Inst {
    pub fn new(op: Op, ty: Type, args: &[Value]) -> Inst {
        Inst { op, ty, args: args.into(), flags: Flags::empty(), location: None }
    }
}

/// A transfer of control, with a value for each parameter of the target.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edge {
    pub target: Block,
    pub args: Args,
}

impl Edge {
    pub fn new(target: Block, args: &[Value]) -> Edge {
        Edge { target, args: args.into() }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Terminator {
    Jump(Edge),
    /// Takes the first edge if the condition holds, else the second.
    Branch(Value, [Edge; 2]),
    Return(Option<Value>),
    /// Leaves a region for the numbered one, with a value for each of its parameters.
    Resume(u32, Args),
    /// Ends the work-item, as after a failed assertion. In a called function it returns an
    /// unspecified value.
    #[default]
    Stop,
}

impl Terminator {
    pub fn edges(&self) -> &[Edge] {
        match self {
            Terminator::Jump(edge) => std::slice::from_ref(edge),
            Terminator::Branch(_, edges) => edges,
            _ => &[],
        }
    }

    pub fn edges_mut(&mut self) -> &mut [Edge] {
        match self {
            Terminator::Jump(edge) => std::slice::from_mut(edge),
            Terminator::Branch(_, edges) => edges,
            _ => &mut [],
        }
    }

    /// The values that it uses itself, leaving out those passed along edges.
    pub fn own_operands(&self) -> &[Value] {
        match self {
            Terminator::Branch(value, _) | Terminator::Return(Some(value)) => {
                std::slice::from_ref(value)
            }
            Terminator::Resume(_, args) => args,
            _ => &[],
        }
    }

    pub fn operands(&self) -> impl Iterator<Item = Value> {
        self.own_operands().iter().chain(self.edges().iter().flat_map(|edge| &edge.args)).copied()
    }

    pub fn map_operands(&mut self, mut map: impl FnMut(Value) -> Value) {
        match self {
            Terminator::Branch(value, _) | Terminator::Return(Some(value)) => *value = map(*value),
            Terminator::Resume(_, args) => args.iter_mut().for_each(|arg| *arg = map(*arg)),
            _ => {}
        }
        for arg in self.edges_mut().iter_mut().flat_map(|edge| &mut edge.args) {
            *arg = map(*arg);
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BlockData {
    pub params: Vec<Value>,
    pub insts: Vec<Value>,
    pub terminator: Terminator,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SlotData {
    pub size: u64,
    pub align: u32,
}

/// A function body. Blocks that the entry does not reach, and values that no block lists, are
/// garbage that every pass ignores.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Function {
    pub name: String,
    pub result: Type,
    pub location: Option<Location>,
    pub blocks: PrimaryMap<Block, BlockData>,
    pub values: PrimaryMap<Value, Inst>,
    pub slots: PrimaryMap<Slot, SlotData>,
    pub vars: PrimaryMap<Var, Type>,
    constants: FxHashMap<(Op, Type), Value>,
}

impl Function {
    /// The first block. No edge leads to it.
    pub const ENTRY: Block = Block(0);

    pub fn new(name: impl Into<String>, params: &[Type], result: Type) -> Function {
        let mut function = Function {
            name: name.into(),
            result,
            location: None,
            blocks: PrimaryMap::new(),
            values: PrimaryMap::new(),
            slots: PrimaryMap::new(),
            vars: PrimaryMap::new(),
            constants: FxHashMap::default(),
        };
        let entry = function.add_block();
        for &ty in params {
            function.add_param(entry, ty);
        }
        function
    }

    pub fn params(&self) -> &[Value] {
        &self[Function::ENTRY].params
    }

    pub fn add_block(&mut self) -> Block {
        self.blocks.push(BlockData::default())
    }

    pub fn add_param(&mut self, block: Block, ty: Type) -> Value {
        let param = self.values.push(Inst::new(Op::Param, ty, &[]));
        self[block].params.push(param);
        param
    }

    pub fn append(&mut self, block: Block, inst: Inst) -> Value {
        let value = self.values.push(inst);
        self[block].insts.push(value);
        value
    }

    /// The one value that stands for a constant operation of this type.
    pub fn intern(&mut self, op: Op, ty: Type) -> Value {
        debug_assert!(op.is_constant());
        let values = &mut self.values;
        *self
            .constants
            .entry((op, ty))
            .or_insert_with_key(|(op, _)| values.push(Inst::new(op.clone(), ty, &[])))
    }

    pub fn constant(&mut self, ty: Type, bits: u64) -> Value {
        self.intern(Op::Const(ty.wrap(bits)), ty)
    }

    pub fn undef(&mut self, ty: Type) -> Value {
        self.intern(Op::Undef, ty)
    }

    /// The bits in every lane, if the value is such a constant.
    pub fn bits_of(&self, value: Value) -> Option<u64> {
        match self[value].op {
            Op::Const(bits) => Some(bits),
            _ => None,
        }
    }

    /// Like `bits_of`, read as a signed number.
    pub fn signed_of(&self, value: Value) -> Option<i64> {
        let ty = self[value].ty;
        self.bits_of(value).filter(|_| ty.bits() <= 64).map(|bits| ty.signed(bits))
    }

    pub fn successors(&self, block: Block) -> impl Iterator<Item = Block> {
        self[block].terminator.edges().iter().map(|edge| edge.target)
    }

    /// The control-flow graph as it is now.
    pub fn graph(&self) -> Graph {
        Graph::new(self.blocks.len(), Function::ENTRY, |block| self.successors(block))
    }

    /// Every reachable instruction, each after those that it uses.
    pub fn insts(&self) -> Vec<Value> {
        self.graph().order().iter().flat_map(|&block| self[block].insts.iter().copied()).collect()
    }

    /// Rewrites every operand of every instruction and terminator.
    pub fn map_operands(&mut self, mut map: impl FnMut(Value) -> Value) {
        for block in self.blocks.values_mut() {
            for &inst in &block.insts {
                self.values[inst].args.iter_mut().for_each(|arg| *arg = map(*arg));
            }
            block.terminator.map_operands(&mut map);
        }
    }
}

impl Index<Value> for Function {
    type Output = Inst;

    fn index(&self, value: Value) -> &Inst {
        &self.values[value]
    }
}

impl IndexMut<Value> for Function {
    fn index_mut(&mut self, value: Value) -> &mut Inst {
        &mut self.values[value]
    }
}

impl Index<Block> for Function {
    type Output = BlockData;

    fn index(&self, block: Block) -> &BlockData {
        &self.blocks[block]
    }
}

impl IndexMut<Block> for Function {
    fn index_mut(&mut self, block: Block) -> &mut BlockData {
        &mut self.blocks[block]
    }
}
