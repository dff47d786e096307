//! What all values have, and constants and metadata.

use llvm_sys::core::*;
use llvm_sys::prelude::LLVMMetadataRef;

use super::{
    ContextRef, FromRaw, Opcode, Type, Value, ValueKind, array, bytes, take_message, text,
};

impl Value {
    getters! {
        kind -> ValueKind = LLVMGetValueKind;
        ty -> Type = LLVMTypeOf;
        context -> ContextRef = LLVMGetValueContext;
        is_constant -> bool = LLVMIsConstant;
        /// Undefined or poison.
        is_undefined -> bool = LLVMIsUndef;
        is_zero -> bool = LLVMIsNull;
        is_instruction -> bool = LLVMIsAInstruction;
        is_function -> bool = LLVMIsAFunction;
        is_variable -> bool = LLVMIsAGlobalVariable;
    }

    pub(super) fn as_metadata(self) -> LLVMMetadataRef {
        llvm!(LLVMValueAsMetadata(self.0))
    }

    pub fn text(self) -> String {
        // SAFETY: LLVM allocates the text for the caller.
        unsafe { take_message(LLVMPrintValueToString(self.0)) }
    }

    /// The name for a message.
    pub fn source_name(self) -> String {
        heddle_ir::source_name(&self.name())
    }

    pub fn name(self) -> String {
        // SAFETY: the call gives bytes that the value keeps, and their length.
        unsafe { text(|length| LLVMGetValueName2(self.0, length)) }
    }

    /// Of a function or a variable, if it is placed in one.
    pub fn section(self) -> Option<String> {
        let name = llvm!(LLVMGetSection(self.0));
        // SAFETY: the call gives null, or a C string that the context keeps.
        (!name.is_null())
            .then(|| unsafe { std::ffi::CStr::from_ptr(name) }.to_string_lossy().into())
    }

    /// Of an instruction or a constant expression.
    pub fn opcode(self) -> Option<Opcode> {
        match self.kind() {
            ValueKind::LLVMInstructionValueKind => Some(llvm!(LLVMGetInstructionOpcode(self.0))),
            ValueKind::LLVMConstantExprValueKind => Some(llvm!(LLVMGetConstOpcode(self.0))),
            _ => None,
        }
    }

    pub fn is(self, opcode: Opcode) -> bool {
        self.opcode() == Some(opcode)
    }

    fn operand_count(self) -> u32 {
        llvm!(LLVMGetNumOperands(self.0)) as u32
    }

    pub fn operand(self, index: u32) -> Value {
        assert!(index < self.operand_count());
        Value(llvm!(LLVMGetOperand(self.0, index)))
    }

    pub fn operands(self) -> impl Iterator<Item = Value> {
        (0..self.operand_count()).map(move |index| self.operand(index))
    }

    pub fn set_operand(self, index: u32, operand: Value) {
        assert!(index < self.operand_count());
        llvm!(LLVMSetOperand(self.0, index, operand.0));
    }

    /// One entry for each use. Plain numbers keep no list of their uses.
    pub fn users(self) -> impl Iterator<Item = Value> {
        let existing = |found: llvm_sys::prelude::LLVMUseRef| (!found.is_null()).then_some(found);
        let first = existing(llvm!(LLVMGetFirstUse(self.0)));
        std::iter::successors(first, move |&found| existing(llvm!(LLVMGetNextUse(found))))
            .map(|found| Value(llvm!(LLVMGetUser(found))))
    }

    pub fn replace_uses_with(self, other: Value) {
        llvm!(LLVMReplaceAllUsesWith(self.0, other.0));
    }

    /// The pointer without the casts and offsets applied to it.
    pub fn base(self) -> Value {
        use Opcode::*;
        let step = |pointer: &Value| {
            matches!(pointer.opcode()?, LLVMGetElementPtr | LLVMAddrSpaceCast | LLVMBitCast)
                .then(|| pointer.operand(0))
        };
        // Unreachable code may be its own operand.
        std::iter::successors(Some(self), step).take(256).last().unwrap_or(self)
    }

    /// The bits of a scalar integer constant of at most 64 bits.
    pub fn as_int(self) -> Option<u64> {
        let fits = |ty: Type| ty.is_int() && ty.int_bits() <= 64;
        (self.kind() == ValueKind::LLVMConstantIntValueKind && fits(self.ty()))
            .then(|| llvm!(LLVMConstIntGetZExtValue(self.0)))
    }

    pub fn as_signed(self) -> Option<i64> {
        self.as_int().map(|_| llvm!(LLVMConstIntGetSExtValue(self.0)))
    }

    /// A member of a constant struct, array or vector, unless that is an expression.
    pub fn member(self, index: u64) -> Option<Value> {
        FromRaw::from_raw(llvm!(LLVMGetAggregateElement(self.0, index as u32)))
    }

    /// The bytes of a constant array of plain numbers.
    pub fn as_bytes(self) -> Option<Vec<u8>> {
        let is_data = self.kind() == ValueKind::LLVMConstantDataArrayValueKind;
        // SAFETY: for such an array the call gives all of its bytes, and their length.
        is_data.then(|| unsafe { bytes(|length| LLVMGetAsString(self.0, length)) })
    }

    /// The number in every lane of a constant. A scalar has one lane.
    pub fn as_splat(self) -> Option<Value> {
        let first =
            if self.ty().is_vector() { self.is_constant().then(|| self.member(0))?? } else { self };
        let is_number = matches!(
            first.kind(),
            ValueKind::LLVMConstantIntValueKind | ValueKind::LLVMConstantFPValueKind
        );
        (is_number && self.ty().splat(first) == self).then_some(first)
    }

    pub fn vector(lanes: &[Value]) -> Value {
        // SAFETY: the array comes with its length, and is only read.
        Value(unsafe { LLVMConstVector(array(lanes), lanes.len() as u32) })
    }

    /// Reads a constant's bits as another type of the same size.
    pub fn constant_bitcast(self, to: Type) -> Value {
        Value(llvm!(LLVMConstBitCast(self.0, to.0)))
    }

    pub fn constant_pointer(self, to: Type) -> Value {
        Value(llvm!(LLVMConstIntToPtr(self.0, to.0)))
    }

    /// The operands of a metadata node, less the null ones. Other values have none.
    pub fn metadata_operands(self) -> Vec<Value> {
        if llvm!(LLVMIsAMDNode(self.0)).is_null() {
            return Vec::new();
        }
        let count = llvm!(LLVMGetMDNodeNumOperands(self.0)) as usize;
        let mut operands = vec![std::ptr::null_mut(); count];
        // SAFETY: the vector has room for every operand.
        unsafe { LLVMGetMDNodeOperands(self.0, operands.as_mut_ptr()) };
        operands.into_iter().filter_map(Option::from_raw).collect()
    }

    /// The node must have that many operands.
    pub fn set_metadata_operand(self, index: u32, operand: Value) {
        assert!(index < llvm!(LLVMGetMDNodeNumOperands(self.0)));
        llvm!(LLVMReplaceMDNodeOperandWith(self.0, index, operand.as_metadata()));
    }

    /// The text of a metadata string. Other values give none.
    pub fn metadata_text(self) -> String {
        // SAFETY: the call gives a string's bytes and their length, and null for any other value.
        unsafe { text(|length| LLVMGetMDString(self.0, length)) }
    }
}
