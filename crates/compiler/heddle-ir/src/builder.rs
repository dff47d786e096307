//! Appends instructions to a function.

use rustc_hash::FxHashMap;

use crate::{
    Access, Args, BinaryOp, Block, CastOp, Edge, Flags, Function, Inst, IntCmp, Location, Op,
    Query, Terminator, Type, UnaryOp, Value, Var,
};

/// A pure instruction in a block.
type Expression = (Block, Op, Type, Args, Flags);

pub struct Builder<'f> {
    pub function: &'f mut Function,
    /// The block that receives instructions.
    pub block: Block,
    /// The location that they are given.
    pub location: Option<Location>,
    /// The pure instructions appended so far, if this builder folds.
    appended: Option<FxHashMap<Expression, Value>>,
}

impl<'f> Builder<'f> {
    /// A builder that appends exactly what it is asked to.
    pub fn new(function: &'f mut Function, block: Block) -> Builder<'f> {
        Builder { function, block, location: None, appended: None }
    }

    /// A builder that simplifies each instruction, and reuses an equal one in the same block.
    pub fn folding(function: &'f mut Function, block: Block) -> Builder<'f> {
        Builder { function, block, location: None, appended: Some(FxHashMap::default()) }
    }

    pub fn ty(&self, value: Value) -> Type {
        self.function[value].ty
    }

    pub fn push_with(&mut self, op: Op, ty: Type, args: &[Value], flags: Flags) -> Value {
        let inst = Inst { op, ty, args: args.into(), flags, location: self.location };
        if self.appended.is_some()
            && let Some(simpler) = self.fold(&inst)
        {
            return simpler;
        }
        match &mut self.appended {
            Some(appended) if inst.op.is_pure() => *appended
                .entry((self.block, inst.op.clone(), ty, inst.args.clone(), flags))
                .or_insert_with(|| self.function.append(self.block, inst)),
            _ => self.function.append(self.block, inst),
        }
    }

    pub fn push(&mut self, op: Op, ty: Type, args: &[Value]) -> Value {
        self.push_with(op, ty, args, Flags::empty())
    }

    pub fn int(&mut self, ty: Type, value: i64) -> Value {
        self.function.constant(ty, value as u64)
    }

    pub fn bool(&mut self, value: bool) -> Value {
        self.int(Type::I1, value.into())
    }

    pub fn unary(&mut self, op: UnaryOp, a: Value) -> Value {
        self.push(Op::Unary(op), self.ty(a), &[a])
    }

    pub fn binary(&mut self, op: BinaryOp, a: Value, b: Value) -> Value {
        self.push(Op::Binary(op), self.ty(a), &[a, b])
    }

    pub fn binary_imm(&mut self, op: BinaryOp, a: Value, b: i64) -> Value {
        let b = self.int(self.ty(a), b);
        self.binary(op, a, b)
    }

    pub fn not(&mut self, a: Value) -> Value {
        self.binary_imm(BinaryOp::Xor, a, -1)
    }

    pub fn compare(&mut self, test: IntCmp, a: Value, b: Value) -> Value {
        self.push(Op::IntCmp(test), Type::I1.with_lanes(self.ty(a).lanes), &[a, b])
    }

    pub fn compare_imm(&mut self, test: IntCmp, a: Value, b: i64) -> Value {
        let b = self.int(self.ty(a), b);
        self.compare(test, a, b)
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.push(Op::Select, self.ty(if_true), &[condition, if_true, if_false])
    }

    /// Converts each lane to the element type of `to`.
    pub fn cast(&mut self, op: CastOp, a: Value, to: Type) -> Value {
        self.push(Op::Cast(op), to.with_lanes(self.ty(a).lanes), &[a])
    }

    /// Truncates an integer, or widens it by `extension`, or leaves it as it is.
    pub fn resize(&mut self, extension: CastOp, a: Value, to: Type) -> Value {
        match self.ty(a).bits().cmp(&to.bits()) {
            std::cmp::Ordering::Less => self.cast(extension, a, to),
            std::cmp::Ordering::Equal => a,
            std::cmp::Ordering::Greater => self.cast(CastOp::Trunc, a, to),
        }
    }

    pub fn offset(&mut self, pointer: Value, index: Value, scale: i64) -> Value {
        let lanes = self.ty(pointer).lanes.max(self.ty(index).lanes);
        self.push(Op::Offset(scale), Type::PTR.with_lanes(lanes), &[pointer, index])
    }

    pub fn offset_imm(&mut self, pointer: Value, bytes: i64) -> Value {
        if bytes == 0 {
            return pointer;
        }
        let bytes = self.int(Type::I64, bytes);
        self.offset(pointer, bytes, 1)
    }

    pub fn load(&mut self, ty: Type, pointer: Value, access: Access) -> Value {
        self.push(Op::Load(access), ty, &[pointer])
    }

    pub fn store(&mut self, pointer: Value, value: Value, access: Access) {
        self.push(Op::Store(access), Type::VOID, &[pointer, value]);
    }

    pub fn query(&mut self, query: Query) -> Value {
        self.push(Op::Query(query), query.ty(), &[])
    }

    pub fn get(&mut self, var: Var) -> Value {
        self.push(Op::Get(var), self.function.vars[var], &[])
    }

    pub fn set(&mut self, var: Var, value: Value) {
        self.push(Op::Set(var), Type::VOID, &[value]);
    }

    pub fn terminate(&mut self, terminator: Terminator) {
        self.function[self.block].terminator = terminator;
    }

    pub fn jump(&mut self, target: Block, args: &[Value]) {
        self.terminate(Terminator::Jump(Edge::new(target, args)));
    }

    pub fn branch(&mut self, condition: Value, if_true: Block, if_false: Block) {
        let edges = [Edge::new(if_true, &[]), Edge::new(if_false, &[])];
        self.terminate(Terminator::Branch(condition, edges));
    }

    /// Goes on in a new block if the condition holds, and otherwise leaves for `otherwise`.
    pub fn continue_if(&mut self, condition: Value, otherwise: Block) {
        let next = self.function.add_block();
        self.branch(condition, next, otherwise);
        self.block = next;
    }

    /// Jumps to `target` and goes on there.
    pub fn continue_in(&mut self, target: Block) {
        self.jump(target, &[]);
        self.block = target;
    }
}
