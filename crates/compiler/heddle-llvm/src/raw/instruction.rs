//! Blocks and instructions.

use llvm_sys::core::*;
use llvm_sys::debuginfo::*;
use llvm_sys::{LLVMAtomicOrdering, LLVMAtomicRMWBinOp, LLVMIntPredicate, LLVMRealPredicate};

use super::{Block, FromRaw, Metadata, Opcode, Type, Value, text};
use crate::Position;

impl Block {
    getters! {
        function -> Value = LLVMGetBasicBlockParent;
        terminator -> Value = LLVMGetBasicBlockTerminator;
    }

    pub fn instructions(self) -> impl Iterator<Item = Value> {
        Value::list(llvm!(LLVMGetFirstInstruction(self.0)), LLVMGetNextInstruction)
    }

    pub fn phis(self) -> impl Iterator<Item = Value> {
        self.instructions().take_while(|instruction| instruction.is(Opcode::LLVMPHI))
    }

    /// A switch lists its default first.
    pub fn successors(self) -> impl Iterator<Item = Block> {
        let terminator = self.terminator().0;
        (0..llvm!(LLVMGetNumSuccessors(terminator)))
            .map(move |index| Block(llvm!(LLVMGetSuccessor(terminator, index))))
    }

    /// The block that holds the only edge to this one.
    pub fn only_predecessor(self) -> Option<Block> {
        let mut edges = Value(llvm!(LLVMBasicBlockAsValue(self.0))).users();
        edges
            .next()
            .filter(|edge| edge.is_instruction() && edges.next().is_none())
            .map(Value::block)
    }

    pub fn set_successor(self, index: u32, to: Block) {
        assert!((index as usize) < self.successors().count());
        llvm!(LLVMSetSuccessor(self.terminator().0, index, to.0));
    }

    pub fn move_after(self, other: Block) {
        llvm!(LLVMMoveBasicBlockAfter(self.0, other.0));
    }
}

impl Value {
    getters! {
        block -> Block = LLVMGetInstructionParent;
        erase -> () = LLVMInstructionEraseFromParent;
        condition -> Value = LLVMGetCondition;
        callee -> Value = LLVMGetCalledValue;
        call_type -> Type = LLVMGetCalledFunctionType;
        allocated_type -> Type = LLVMGetAllocatedType;
        indexed_type -> Type = LLVMGetGEPSourceElementType;
        is_in_bounds -> bool = LLVMIsInBounds;
        has_no_signed_wrap -> bool = LLVMGetNSW;
        has_no_unsigned_wrap -> bool = LLVMGetNUW;
        int_predicate -> LLVMIntPredicate = LLVMGetICmpPredicate;
        float_predicate -> LLVMRealPredicate = LLVMGetFCmpPredicate;
        is_volatile -> bool = LLVMGetVolatile;
        ordering -> LLVMAtomicOrdering = LLVMGetOrdering;
        success_ordering -> LLVMAtomicOrdering = LLVMGetCmpXchgSuccessOrdering;
        failure_ordering -> LLVMAtomicOrdering = LLVMGetCmpXchgFailureOrdering;
        atomic_operation -> LLVMAtomicRMWBinOp = LLVMGetAtomicRMWBinOp;
        debug_location -> Option<Metadata> = LLVMInstructionGetDebugLoc;
    }

    /// Those that follow this one in its block.
    pub fn later_instructions(self) -> impl Iterator<Item = Value> {
        Value::list(self.0, LLVMGetNextInstruction).skip(1)
    }

    /// The function that this instruction calls by name, if it does.
    pub fn called_function(self) -> Option<Value> {
        self.is(Opcode::LLVMCall).then(|| self.callee()).filter(|callee| callee.is_function())
    }

    pub fn args(self) -> Vec<Value> {
        self.operands().take(llvm!(LLVMGetNumArgOperands(self.0)) as usize).collect()
    }

    /// The instructions that call this function by name.
    pub fn calls(self) -> Vec<Value> {
        let mut seen = rustc_hash::FxHashSet::default();
        let is_call = |user: &Value| user.called_function() == Some(self) && seen.insert(*user);
        self.users().filter(is_call).collect()
    }

    pub fn incoming(self) -> impl Iterator<Item = (Block, Value)> {
        (0..llvm!(LLVMCountIncoming(self.0)))
            .map(move |at| (Block(llvm!(LLVMGetIncomingBlock(self.0, at))), self.operand(at)))
    }

    pub fn add_incoming(self, mut from: Block, mut value: Value) {
        // SAFETY: LLVM reads one value and one block, as the count says.
        unsafe { LLVMAddIncoming(self.0, &mut value.0, &mut from.0, 1) };
    }

    /// The value that sends a switch to this successor, counting from 1.
    pub fn case_value(self, successor: u32) -> Value {
        assert!((1..llvm!(LLVMGetNumSuccessors(self.0))).contains(&successor));
        Value(llvm!(LLVMGetSwitchCaseValue(self.0, successor)))
    }

    /// The path of an `extractvalue` or `insertvalue`.
    pub fn indices(self) -> Vec<u32> {
        let count = llvm!(LLVMGetNumIndices(self.0)) as usize;
        // SAFETY: the instruction keeps that many indices, and at least one.
        unsafe { std::slice::from_raw_parts(LLVMGetIndices(self.0), count) }.to_vec()
    }

    /// The source of each lane of a shuffle, where it has one.
    pub fn shuffle_mask(self) -> impl Iterator<Item = Option<usize>> {
        (0..llvm!(LLVMGetNumMaskElements(self.0)))
            .map(move |lane| llvm!(LLVMGetMaskValue(self.0, lane)).try_into().ok())
    }

    fn takes_fast_math(self) -> bool {
        self.is_instruction() && llvm!(LLVMCanValueUseFastMathFlags(self.0)) != 0
    }

    pub fn fast_math(self) -> u32 {
        if self.takes_fast_math() { llvm!(LLVMGetFastMathFlags(self.0)) } else { 0 }
    }

    pub fn set_fast_math(self, flags: u32) {
        if self.takes_fast_math() {
            llvm!(LLVMSetFastMathFlags(self.0, flags));
        }
    }

    /// Whether a fence orders memory only against the thread's own signal handlers.
    pub fn is_single_thread(self) -> bool {
        llvm!(LLVMIsAtomicSingleThread(self.0)) != 0
    }

    /// Takes back the promises of an add, subtract or multiply.
    pub fn allow_wrapping(self) {
        llvm!(LLVMSetNSW(self.0, 0));
        llvm!(LLVMSetNUW(self.0, 0));
    }

    pub fn set_volatile(self, volatile: bool) {
        llvm!(LLVMSetVolatile(self.0, volatile.into()));
    }

    pub fn set_ordering(self, ordering: LLVMAtomicOrdering) {
        llvm!(LLVMSetOrdering(self.0, ordering));
    }

    pub fn metadata(self, kind: &str) -> Option<Value> {
        FromRaw::from_raw(llvm!(LLVMGetMetadata(self.0, self.context().metadata_kind(kind))))
    }

    pub fn set_metadata(self, kind: &str, node: Value) {
        llvm!(LLVMSetMetadata(self.0, self.context().metadata_kind(kind), node.0));
    }

    pub fn remove_metadata(self, kind: &str) {
        let kind = self.context().metadata_kind(kind);
        // SAFETY: a null node removes the attachment.
        unsafe { LLVMSetMetadata(self.0, kind, std::ptr::null_mut()) }
    }

    /// The line and column of an instruction, function or variable; zero if they are not known.
    pub fn line_and_column(self) -> (u32, u32) {
        let column = if self.is_instruction() { llvm!(LLVMGetDebugLocColumn(self.0)) } else { 0 };
        (llvm!(LLVMGetDebugLocLine(self.0)), column)
    }

    /// Where an instruction, function or variable stands in the source.
    pub fn position(self) -> Option<Position> {
        let (line, column) = self.line_and_column();
        // SAFETY: the call gives bytes that the context keeps, and their length.
        let file = || unsafe { text(|length| LLVMGetDebugLocFilename(self.0, length)) };
        (line != 0).then(|| Position { file: file(), line, column })
    }

    /// Like `position`, but by a path that holds in any working directory, where one is known.
    pub fn absolute_position(self) -> Option<Position> {
        let position = self.position()?;
        // SAFETY: the call gives bytes that the context keeps, and their length.
        let folder = unsafe { text(|length| LLVMGetDebugLocDirectory(self.0, length)) };
        if !folder.starts_with('/') || position.file.starts_with('/') {
            return Some(position);
        }
        Some(Position { file: format!("{folder}/{}", position.file), ..position })
    }

    /// Stands for the file of an instruction that has a line, and is cheap to compare.
    pub fn file_key(self) -> Option<Metadata> {
        let scope = llvm!(LLVMDILocationGetScope(self.debug_location()?.0));
        FromRaw::from_raw(llvm!(LLVMDIScopeGetFile(scope)))
    }
}
