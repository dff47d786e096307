//! Contexts and modules.

use llvm_sys::analysis::{LLVMVerifierFailureAction, LLVMVerifyModule};
use llvm_sys::bit_writer::LLVMWriteBitcodeToMemoryBuffer;
use llvm_sys::core::*;
use llvm_sys::debuginfo::{LLVMMetadataReplaceAllUsesWith, LLVMTemporaryMDNode};
use llvm_sys::prelude::LLVMMetadataRef;
use llvm_sys::transforms::pass_builder::*;

use super::{
    Buffer, ContextRef, DataLayout, FromRaw, Machine, ModuleRef, Type, Value, array, c_string,
    take_error, take_message,
};

impl ContextRef {
    getters! {
        void -> Type = LLVMVoidTypeInContext;
        half -> Type = LLVMHalfTypeInContext;
        float -> Type = LLVMFloatTypeInContext;
        double -> Type = LLVMDoubleTypeInContext;
    }

    pub fn int(self, bits: u32) -> Type {
        Type(llvm!(LLVMIntTypeInContext(self.0, bits)))
    }

    pub fn pointer(self) -> Type {
        self.pointer_in(0)
    }

    pub fn pointer_in(self, space: u32) -> Type {
        Type(llvm!(LLVMPointerTypeInContext(self.0, space)))
    }

    pub fn metadata_kind(self, name: &str) -> u32 {
        // SAFETY: the name comes with its length, and is only read.
        unsafe { LLVMGetMDKindIDInContext(self.0, name.as_ptr().cast(), name.len() as u32) }
    }

    pub(super) fn metadata_value(self, metadata: LLVMMetadataRef) -> Value {
        Value(llvm!(LLVMMetadataAsValue(self.0, metadata)))
    }

    pub fn metadata_text(self, text: &str) -> Value {
        // SAFETY: the text comes with its length, and is copied.
        self.metadata_value(unsafe {
            LLVMMDStringInContext2(self.0, text.as_ptr().cast(), text.len())
        })
    }

    pub fn node(self, operands: &[Value]) -> Value {
        let operands: Vec<_> = operands.iter().map(|operand| operand.as_metadata()).collect();
        // SAFETY: the array comes with its length, and is only read.
        self.metadata_value(unsafe {
            LLVMMDNodeInContext2(self.0, array(&operands), operands.len())
        })
    }

    /// The node for `llvm.loop`, which starts with itself, holding hints without values.
    pub fn loop_hints(self, hints: &[&str]) -> Value {
        // SAFETY: the null array has a length of zero.
        let itself = unsafe { LLVMTemporaryMDNode(self.0, std::ptr::null_mut(), 0) };
        let hints = hints.iter().map(|hint| self.node(&[self.metadata_text(hint)]).as_metadata());
        let operands: Vec<_> = [itself].into_iter().chain(hints).collect();
        // SAFETY: the array comes with its length, and is only read.
        let node = unsafe { LLVMMDNodeInContext2(self.0, array(&operands), operands.len()) };
        // SAFETY: this frees the temporary node, which is not used again.
        unsafe { LLVMMetadataReplaceAllUsesWith(itself, node) };
        self.metadata_value(node)
    }
}

impl ModuleRef {
    getters! {
        context -> ContextRef = LLVMGetModuleContext;
    }

    pub fn text(self) -> String {
        // SAFETY: LLVM allocates the text for the caller.
        unsafe { take_message(LLVMPrintModuleToString(self.0)) }
    }

    pub fn bitcode(self) -> Vec<u8> {
        Buffer(llvm!(LLVMWriteBitcodeToMemoryBuffer(self.0))).to_vec()
    }

    pub fn layout(self) -> DataLayout {
        DataLayout(llvm!(llvm_sys::target::LLVMGetModuleDataLayout(self.0)))
    }

    pub fn triple(self) -> String {
        // SAFETY: the module keeps the string, which ends in a NUL.
        unsafe { std::ffi::CStr::from_ptr(LLVMGetTarget(self.0)) }.to_string_lossy().into_owned()
    }

    /// Gives this module the other's triple and layout.
    pub fn retarget_like(self, other: ModuleRef) {
        // SAFETY: the other module keeps both strings, which end in a NUL and are copied.
        unsafe {
            LLVMSetTarget(self.0, LLVMGetTarget(other.0));
            LLVMSetDataLayout(self.0, LLVMGetDataLayoutStr(other.0));
        }
    }

    pub fn functions(self) -> impl Iterator<Item = Value> {
        Value::list(llvm!(LLVMGetFirstFunction(self.0)), LLVMGetNextFunction)
    }

    pub fn definitions(self) -> impl Iterator<Item = Value> {
        self.functions().filter(|function| !function.is_declaration())
    }

    pub fn variables(self) -> impl Iterator<Item = Value> {
        Value::list(llvm!(LLVMGetFirstGlobal(self.0)), LLVMGetNextGlobal)
    }

    pub fn aliases(self) -> impl Iterator<Item = Value> {
        Value::list(llvm!(LLVMGetFirstGlobalAlias(self.0)), LLVMGetNextGlobalAlias)
    }

    pub fn function(self, name: &str) -> Option<Value> {
        // SAFETY: the name comes with its length, and is only read.
        let found =
            unsafe { LLVMGetNamedFunctionWithLength(self.0, name.as_ptr().cast(), name.len()) };
        FromRaw::from_raw(found)
    }

    pub fn variable(self, name: &str) -> Option<Value> {
        // SAFETY: the name comes with its length, and is only read.
        let found =
            unsafe { LLVMGetNamedGlobalWithLength(self.0, name.as_ptr().cast(), name.len()) };
        FromRaw::from_raw(found)
    }

    pub fn add_named_node(self, name: &str, node: Value) {
        // SAFETY: the name ends in a NUL, and is copied.
        unsafe { LLVMAddNamedMetadataOperand(self.0, c_string(name).as_ptr(), node.0) };
    }

    pub fn strip_debug_info(self) {
        llvm!(llvm_sys::debuginfo::LLVMStripModuleDebugInfo(self.0));
    }

    /// The nodes that a named list of metadata holds.
    pub fn named_metadata(self, name: &str) -> Vec<Value> {
        let name = c_string(name);
        // SAFETY: the name ends in a NUL and is only read, and the vector has room for every node.
        unsafe {
            let count = LLVMGetNamedMetadataNumOperands(self.0, name.as_ptr()) as usize;
            let mut nodes = vec![std::ptr::null_mut(); count];
            LLVMGetNamedMetadataOperands(self.0, name.as_ptr(), nodes.as_mut_ptr());
            nodes.into_iter().map(Value).collect()
        }
    }

    /// Adds a function, under another name if this one is taken.
    pub fn add_function(self, name: &str, ty: Type) -> Value {
        // SAFETY: the name ends in a NUL, and is copied.
        Value(unsafe { LLVMAddFunction(self.0, c_string(name).as_ptr(), ty.0) })
    }

    /// Gives the address of a new read-only variable.
    pub fn add_constant(self, content: Value) -> Value {
        let variable = self.add_variable(content);
        llvm!(LLVMSetGlobalConstant(variable.0, 1));
        variable
    }

    /// Gives the address of a new variable that is private to the module.
    pub fn add_variable(self, content: Value) -> Value {
        // SAFETY: the name ends in a NUL, and is copied.
        let variable = Value(unsafe { LLVMAddGlobal(self.0, content.ty().0, c"".as_ptr()) });
        llvm!(LLVMSetInitializer(variable.0, content.0));
        variable.set_linkage(llvm_sys::LLVMLinkage::LLVMPrivateLinkage);
        variable
    }

    /// Declares an array of bytes without a size.
    pub fn declare_bytes(self, name: &str, space: u32) -> Value {
        let ty = self.context().int(8).array(0);
        // SAFETY: the name ends in a NUL, and is copied.
        Value(unsafe { LLVMAddGlobalInAddressSpace(self.0, ty.0, c_string(name).as_ptr(), space) })
    }

    pub fn declare(self, name: &str, ty: Type) -> Value {
        self.function(name).unwrap_or_else(|| self.add_function(name, ty))
    }

    /// The intrinsic of this name, which leaves out the suffix for the `overloads`.
    pub fn intrinsic(self, name: &str, overloads: &[Type]) -> Value {
        // SAFETY: the name comes with its length, and is only read.
        let id = unsafe { LLVMLookupIntrinsicID(name.as_ptr().cast(), name.len()) };
        assert_ne!(id, 0, "LLVM has no intrinsic {name}");
        // SAFETY: the array comes with its length. By the second rule it has a type for each
        // that the intrinsic is overloaded on.
        Value(unsafe { LLVMGetIntrinsicDeclaration(self.0, id, array(overloads), overloads.len()) })
    }

    pub fn verify(self) -> Result<(), String> {
        let mut message = std::ptr::null_mut();
        let action = LLVMVerifierFailureAction::LLVMReturnStatusAction;
        // SAFETY: LLVM writes one pointer to `message`.
        let broken = unsafe { LLVMVerifyModule(self.0, action, &mut message) } != 0;
        // SAFETY: the verifier always leaves a message, which is ours.
        let message = unsafe { take_message(message) };
        if broken { Err(message) } else { Ok(()) }
    }

    /// Runs a pipeline in the syntax of `opt -passes`, on one function or on the module.
    pub fn run_passes(
        self,
        function: Option<Value>,
        pipeline: &str,
        machine: Option<&Machine>,
    ) -> Result<(), String> {
        let (pipeline, machine) =
            (c_string(pipeline), machine.map_or(std::ptr::null_mut(), |it| it.0));
        // SAFETY: the pipeline ends in a NUL, and the machine may be null. The options and the
        // error are ours to free.
        unsafe {
            let options = LLVMCreatePassBuilderOptions();
            let error = match function {
                Some(one) => LLVMRunPassesOnFunction(one.0, pipeline.as_ptr(), machine, options),
                None => LLVMRunPasses(self.0, pipeline.as_ptr(), machine, options),
            };
            LLVMDisposePassBuilderOptions(options);
            take_error(error)
        }
    }
}
