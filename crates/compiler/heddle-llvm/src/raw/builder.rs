//! Makes instructions. Those on constants are folded, so a result need not be an instruction.

use std::ffi::c_char;
use std::ptr::null_mut;

use llvm_sys::core::*;
use llvm_sys::debuginfo::LLVMInstructionGetDebugLoc;
use llvm_sys::prelude::LLVMBuilderRef;
use llvm_sys::{LLVMAtomicOrdering, LLVMAtomicRMWBinOp, LLVMIntPredicate, LLVMRealPredicate};

use super::{Block, ContextRef, Metadata, ModuleRef, Opcode, Type, Value, array};

/// A static string, which counts as a handle that is always live.
const UNNAMED: *const c_char = c"".as_ptr();

pub struct Builder {
    raw: LLVMBuilderRef,
    pub module: ModuleRef,
    pub context: ContextRef,
}

impl Drop for Builder {
    fn drop(&mut self) {
        // SAFETY: this owns the builder.
        unsafe { LLVMDisposeBuilder(self.raw) };
    }
}

/// Defines methods whose operands are all handles.
macro_rules! instructions {
    ($($name:ident($($operand:ident: $ty:ty),*) = $function:ident $(+ $last:ident)?;)*) => {$(
        pub fn $name(&self, $($operand: $ty),*) -> Value {
            Value(llvm!($function(self.raw, $($operand.0,)* $($last)?)))
        }
    )*};
}

impl Builder {
    pub fn new(module: ModuleRef) -> Builder {
        let context = module.context();
        Builder { raw: llvm!(LLVMCreateBuilderInContext(context.0)), module, context }
    }

    pub fn append_to(&self, block: Block) {
        llvm!(LLVMPositionBuilderAtEnd(self.raw, block.0));
    }

    /// Also takes on the instruction's place in the source.
    pub fn insert_before(&self, instruction: Value) {
        llvm!(LLVMPositionBuilderBefore(self.raw, instruction.0));
        self.locate_like(instruction);
    }

    /// Sets the `DILocation` of what follows.
    pub fn locate(&self, location: Metadata) {
        llvm!(LLVMSetCurrentDebugLocation2(self.raw, location.0));
    }

    fn locate_like(&self, instruction: Value) {
        // SAFETY: an instruction without a location gives null, which clears the builder's.
        unsafe {
            LLVMSetCurrentDebugLocation2(self.raw, LLVMInstructionGetDebugLoc(instruction.0))
        };
    }

    pub fn block(&self) -> Block {
        Block(llvm!(LLVMGetInsertBlock(self.raw)))
    }

    instructions! {
        float_negate(a: Value) = LLVMBuildFNeg + UNNAMED;
        select(condition: Value, if_true: Value, if_false: Value) = LLVMBuildSelect + UNNAMED;
        freeze(a: Value) = LLVMBuildFreeze + UNNAMED;
        phi(ty: Type) = LLVMBuildPhi + UNNAMED;
        alloca(ty: Type) = LLVMBuildAlloca + UNNAMED;
        load(ty: Type, pointer: Value) = LLVMBuildLoad2 + UNNAMED;
        store(value: Value, pointer: Value) = LLVMBuildStore;
        extract(vector: Value, lane: Value) = LLVMBuildExtractElement + UNNAMED;
        insert(vector: Value, value: Value, lane: Value) = LLVMBuildInsertElement + UNNAMED;
        bitcast(a: Value, to: Type) = LLVMBuildBitCast + UNNAMED;
        pointer_cast(a: Value, to: Type) = LLVMBuildPointerCast + UNNAMED;
        jump(target: Block) = LLVMBuildBr;
        branch(condition: Value, if_true: Block, if_false: Block) = LLVMBuildCondBr;
        unreachable() = LLVMBuildUnreachable;
    }

    /// Moves an instruction here from its block, and keeps its place in the source.
    pub fn adopt(&self, instruction: Value) {
        self.locate_like(instruction);
        // SAFETY: the first call makes the instruction ours, and the second hands it on.
        unsafe {
            LLVMInstructionRemoveFromParent(instruction.0);
            LLVMInsertIntoBuilder(self.raw, instruction.0);
        }
    }

    /// A jump that LLVM cannot see through.
    pub fn opaque_jump(&self, to: Block) {
        let ty = self.context.void().function(&[]).0;
        let dialect = llvm_sys::LLVMInlineAsmDialect::LLVMInlineAsmDialectATT;
        // SAFETY: both strings are empty, as their lengths say.
        let empty = unsafe { LLVMGetInlineAsm(ty, UNNAMED, 0, UNNAMED, 0, 1, 0, dialect, 0) };
        let (blocks, args, bundles) = (null_mut(), null_mut(), null_mut());
        // SAFETY: each null array has a length of zero.
        unsafe {
            LLVMBuildCallBr(self.raw, ty, empty, to.0, blocks, 0, args, 0, bundles, 0, UNNAMED)
        };
    }

    pub fn ret(&self, value: Option<Value>) {
        match value {
            Some(value) => llvm!(LLVMBuildRet(self.raw, value.0)),
            None => llvm!(LLVMBuildRetVoid(self.raw)),
        };
    }

    pub fn switch(&self, value: Value, default: Block, cases: &[(Value, Block)]) {
        let switch = llvm!(LLVMBuildSwitch(self.raw, value.0, default.0, cases.len() as u32));
        for (case, target) in cases {
            llvm!(LLVMAddCase(switch, case.0, target.0));
        }
    }

    pub fn binary(&self, opcode: Opcode, a: Value, b: Value) -> Value {
        Value(llvm!(LLVMBuildBinOp(self.raw, opcode, a.0, b.0, UNNAMED)))
    }

    pub fn binary_imm(&self, opcode: Opcode, a: Value, b: u64) -> Value {
        self.binary(opcode, a, a.ty().int(b))
    }

    /// An add, subtract, multiply or left shift that promises not to wrap in these ways.
    pub fn exact(&self, opcode: Opcode, a: Value, b: Value, signed: bool, unsigned: bool) -> Value {
        let result = self.binary(opcode, a, b);
        if result.is_instruction() {
            llvm!(LLVMSetNSW(result.0, signed.into()));
            llvm!(LLVMSetNUW(result.0, unsigned.into()));
        }
        result
    }

    pub fn compare(&self, test: LLVMIntPredicate, a: Value, b: Value) -> Value {
        Value(llvm!(LLVMBuildICmp(self.raw, test, a.0, b.0, UNNAMED)))
    }

    pub fn compare_floats(&self, test: LLVMRealPredicate, a: Value, b: Value) -> Value {
        Value(llvm!(LLVMBuildFCmp(self.raw, test, a.0, b.0, UNNAMED)))
    }

    pub fn cast(&self, opcode: Opcode, a: Value, to: Type) -> Value {
        Value(llvm!(LLVMBuildCast(self.raw, opcode, a.0, to.0, UNNAMED)))
    }

    /// Truncates or extends an integer, or leaves it as it is.
    pub fn resize(&self, a: Value, to: Type, signed: bool) -> Value {
        Value(llvm!(LLVMBuildIntCast2(self.raw, a.0, to.0, signed.into(), UNNAMED)))
    }

    pub fn shuffle(&self, a: Value, b: Value, lanes: impl IntoIterator<Item = u32>) -> Value {
        let index = self.context.int(32);
        let lanes: Vec<Value> = lanes.into_iter().map(|lane| index.int(lane.into())).collect();
        Value(llvm!(LLVMBuildShuffleVector(self.raw, a.0, b.0, Value::vector(&lanes).0, UNNAMED)))
    }

    pub fn splat(&self, scalar: Value, lanes: u32) -> Value {
        let first =
            self.insert(scalar.ty().vector(lanes).poison(), scalar, self.context.int(32).zero());
        self.shuffle(first, first.ty().poison(), (0..lanes).map(|_| 0))
    }

    /// The pointer moved by `index` values of type `step`.
    pub fn offset(&self, step: Type, pointer: Value, mut index: Value) -> Value {
        // SAFETY: LLVM reads one index, as the count says.
        Value(unsafe { LLVMBuildGEP2(self.raw, step.0, pointer.0, &mut index.0, 1, UNNAMED) })
    }

    pub fn offset_in_bounds(&self, step: Type, pointer: Value, mut index: Value) -> Value {
        // SAFETY: LLVM reads one index, as the count says.
        Value(unsafe {
            LLVMBuildInBoundsGEP2(self.raw, step.0, pointer.0, &mut index.0, 1, UNNAMED)
        })
    }

    pub fn member(&self, aggregate: Value, index: u32) -> Value {
        Value(llvm!(LLVMBuildExtractValue(self.raw, aggregate.0, index, UNNAMED)))
    }

    pub fn call(&self, function: Value, args: &[Value]) -> Value {
        self.call_as(function.value_type(), function, args)
    }

    pub fn call_as(&self, ty: Type, callee: Value, args: &[Value]) -> Value {
        let count = args.len() as u32;
        // SAFETY: the array comes with its length, and is only read.
        Value(unsafe { LLVMBuildCall2(self.raw, ty.0, callee.0, array(args), count, UNNAMED) })
    }

    /// Calls a C function, declaring it by the operands' types.
    pub fn call_named(&self, name: &str, result: Type, args: &[Value]) -> Value {
        let ty = result.function(&args.iter().map(|arg| arg.ty()).collect::<Vec<_>>());
        self.call_as(ty, self.module.declare(name, ty), args)
    }

    pub fn intrinsic(&self, name: &str, overloads: &[Type], args: &[Value]) -> Value {
        self.call(self.module.intrinsic(name, overloads), args)
    }

    /// Calls an intrinsic that is overloaded on the type of its first operand alone.
    pub fn apply(&self, name: &str, args: &[Value]) -> Value {
        self.intrinsic(name, &[args[0].ty()], args)
    }

    pub fn fence(&self, ordering: LLVMAtomicOrdering, single_thread: bool) -> Value {
        Value(llvm!(LLVMBuildFence(self.raw, ordering, single_thread.into(), UNNAMED)))
    }

    pub fn atomic(
        &self,
        operation: LLVMAtomicRMWBinOp,
        pointer: Value,
        operand: Value,
        ordering: LLVMAtomicOrdering,
    ) -> Value {
        Value(llvm!(LLVMBuildAtomicRMW(self.raw, operation, pointer.0, operand.0, ordering, 0)))
    }

    /// `orderings` holds that for success and that for failure.
    pub fn compare_exchange(
        &self,
        [pointer, expected, new]: [Value; 3],
        [success, failure]: [LLVMAtomicOrdering; 2],
    ) -> Value {
        let (pointer, expected, new) = (pointer.0, expected.0, new.0);
        Value(llvm!(LLVMBuildAtomicCmpXchg(self.raw, pointer, expected, new, success, failure, 0)))
    }
}
