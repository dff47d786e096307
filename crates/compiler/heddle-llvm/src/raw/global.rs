//! Functions, variables and attributes.

use llvm_sys::core::*;
use llvm_sys::prelude::LLVMAttributeRef;
use llvm_sys::{LLVMAttributeFunctionIndex, LLVMCallConv, LLVMLinkage};

use super::{Block, FromRaw, Type, Value, text};

/// What an attribute belongs to.
#[derive(Clone, Copy)]
pub struct AttributeSite(u32);

pub const FUNCTION: AttributeSite = AttributeSite(LLVMAttributeFunctionIndex);

impl AttributeSite {
    pub const RESULT: AttributeSite = AttributeSite(0);

    pub fn param(index: usize) -> AttributeSite {
        AttributeSite(index as u32 + 1)
    }
}

fn attribute_kind(name: &str) -> u32 {
    // SAFETY: the name comes with its length, and is only read.
    let kind = unsafe { LLVMGetEnumAttributeKindForName(name.as_ptr().cast(), name.len()) };
    assert_ne!(kind, 0, "LLVM has no attribute {name}");
    kind
}

impl Value {
    getters! {
        is_declaration -> bool = LLVMIsDeclaration;
        linkage -> LLVMLinkage = LLVMGetLinkage;
        /// A function's signature, or the type of what a variable holds.
        value_type -> Type = LLVMGlobalGetValueType;
        initializer -> Option<Value> = LLVMGetInitializer;
        is_read_only -> bool = LLVMIsGlobalConstant;
        is_shared_with_host -> bool = LLVMIsExternallyInitialized;
        aliasee -> Value = LLVMAliasGetAliasee;
        /// Of a variable, an `alloca` or an access. A variable's may be zero.
        align -> u32 = LLVMGetAlignment;
        delete_variable -> () = LLVMDeleteGlobal;
    }

    pub fn set_linkage(self, linkage: LLVMLinkage) {
        llvm!(LLVMSetLinkage(self.0, linkage));
    }

    pub fn set_initializer(self, content: Value) {
        llvm!(LLVMSetInitializer(self.0, content.0));
    }

    pub fn leave_comdat(self) {
        // SAFETY: null stands for no comdat.
        unsafe { llvm_sys::comdat::LLVMSetComdat(self.0, std::ptr::null_mut()) };
    }

    pub fn rename(self, name: &str) {
        // SAFETY: the name comes with its length, and is copied.
        unsafe { LLVMSetValueName2(self.0, name.as_ptr().cast(), name.len()) }
    }

    pub fn set_align(self, align: u32) {
        llvm!(LLVMSetAlignment(self.0, align));
    }

    /// Tells the passes that the host may change the variable.
    pub fn share_with_host(self) {
        llvm!(LLVMSetGlobalConstant(self.0, 0));
        llvm!(LLVMSetExternallyInitialized(self.0, 1));
    }

    pub fn is_intrinsic(self) -> bool {
        self.is_function() && llvm!(LLVMGetIntrinsicID(self.0)) != 0
    }

    /// An intrinsic's name without the suffix for its types.
    pub fn intrinsic_name(self) -> String {
        let id = llvm!(LLVMGetIntrinsicID(self.0));
        // SAFETY: the call gives a name from LLVM's table, and its length.
        unsafe { text(|length| LLVMIntrinsicGetName(id, length)) }
    }

    pub fn is_kernel(self) -> bool {
        let convention = llvm!(LLVMGetFunctionCallConv(self.0));
        [LLVMCallConv::LLVMSPIRKERNELCallConv as u32, LLVMCallConv::LLVMPTXKernelCallConv as u32]
            .contains(&convention)
    }

    /// Gives a function or a call the C calling convention.
    pub fn use_c_convention(self) {
        match self.is_function() {
            true => llvm!(LLVMSetFunctionCallConv(self.0, 0)),
            false => llvm!(LLVMSetInstructionCallConv(self.0, 0)),
        }
    }

    pub fn params(self) -> Vec<Value> {
        let mut params = vec![self; llvm!(LLVMCountParams(self.0)) as usize];
        // SAFETY: the vector has room for every parameter, and `Value` is transparent.
        unsafe { LLVMGetParams(self.0, params.as_mut_ptr().cast()) };
        params
    }

    /// The function of which this value is a parameter, if it is one.
    pub fn function_of_param(self) -> Option<Value> {
        let is_param = self.kind() == super::ValueKind::LLVMArgumentValueKind;
        is_param.then(|| Value(llvm!(LLVMGetParamParent(self.0))))
    }

    pub fn blocks(self) -> Vec<Block> {
        let count = llvm!(LLVMCountBasicBlocks(self.0)) as usize;
        let mut blocks = vec![Block(std::ptr::null_mut()); count];
        // SAFETY: the vector has room for every block, and `Block` is transparent.
        unsafe { LLVMGetBasicBlocks(self.0, blocks.as_mut_ptr().cast()) };
        blocks
    }

    pub fn instructions(self) -> impl Iterator<Item = Value> {
        self.blocks().into_iter().flat_map(Block::instructions)
    }

    pub fn add_block(self) -> Block {
        // SAFETY: the name ends in a NUL.
        Block(unsafe { LLVMAppendBasicBlockInContext(self.context().0, self.0, c"".as_ptr()) })
    }

    /// The operands of the metadata node of this kind that a function carries.
    pub fn attached(self, kind: &str) -> Vec<Value> {
        let (context, mut count) = (self.context(), 0);
        let kind = context.metadata_kind(kind);
        // SAFETY: the array is ours to free, and is only read below the count that came with it.
        // The nodes belong to the context.
        let node = unsafe {
            let entries = LLVMGlobalCopyAllMetadata(self.0, &mut count);
            let node = (0..count as u32)
                .find(|&index| LLVMValueMetadataEntriesGetKind(entries, index) == kind)
                .map(|index| LLVMValueMetadataEntriesGetMetadata(entries, index));
            LLVMDisposeValueMetadataEntries(entries);
            node
        };
        node.map(|node| context.metadata_value(node).metadata_operands()).unwrap_or_default()
    }

    fn attribute(self, site: AttributeSite, name: &str) -> Option<LLVMAttributeRef> {
        let found = match self.is_function() {
            true => llvm!(LLVMGetEnumAttributeAtIndex(self.0, site.0, attribute_kind(name))),
            false => llvm!(LLVMGetCallSiteEnumAttribute(self.0, site.0, attribute_kind(name))),
        };
        (!found.is_null()).then_some(found)
    }

    /// This and the next five serve functions and calls alike.
    pub fn has_attribute(self, site: AttributeSite, name: &str) -> bool {
        self.attribute(site, name).is_some()
    }

    pub fn number_attribute(self, site: AttributeSite, name: &str) -> Option<u64> {
        let found = self.attribute(site, name)?;
        (llvm!(LLVMIsEnumAttribute(found)) != 0).then(|| llvm!(LLVMGetEnumAttributeValue(found)))
    }

    pub fn type_attribute(self, site: AttributeSite, name: &str) -> Option<Type> {
        let found = self.attribute(site, name)?;
        (llvm!(LLVMIsTypeAttribute(found)) != 0)
            .then(|| Type(llvm!(LLVMGetTypeAttributeValue(found))))
    }

    pub fn add_attribute(self, site: AttributeSite, name: &str) {
        self.add_number_attribute(site, name, 0);
    }

    pub fn add_number_attribute(self, site: AttributeSite, name: &str, number: u64) {
        let added = llvm!(LLVMCreateEnumAttribute(self.context().0, attribute_kind(name), number));
        match self.is_function() {
            true => llvm!(LLVMAddAttributeAtIndex(self.0, site.0, added)),
            false => llvm!(LLVMAddCallSiteAttribute(self.0, site.0, added)),
        }
    }

    pub fn remove_attribute(self, site: AttributeSite, name: &str) {
        let kind = attribute_kind(name);
        match self.is_function() {
            true => llvm!(LLVMRemoveEnumAttributeAtIndex(self.0, site.0, kind)),
            false => llvm!(LLVMRemoveCallSiteEnumAttribute(self.0, site.0, kind)),
        }
    }

    /// A function's attribute of the form `"key"="value"`.
    pub fn setting(self, key: &str) -> Option<String> {
        let (start, length) = (key.as_ptr().cast(), key.len() as u32);
        // SAFETY: the key comes with its length, and is only read.
        let found = unsafe { LLVMGetStringAttributeAtIndex(self.0, FUNCTION.0, start, length) };
        // SAFETY: the call gives the attribute's own bytes, and their length.
        (!found.is_null())
            .then(|| unsafe { text(|length| LLVMGetStringAttributeValue(found, length)) })
    }

    pub fn set(self, key: &str, value: &str) {
        let (key, value) = (super::c_string(key), super::c_string(value));
        // SAFETY: both strings end in a NUL, and are copied.
        unsafe { LLVMAddTargetDependentFunctionAttr(self.0, key.as_ptr(), value.as_ptr()) };
    }

    /// Whether inline assembly is volatile.
    pub fn has_side_effects(self) -> bool {
        llvm!(LLVMGetInlineAsmHasSideEffects(self.0)) != 0
    }

    /// The text and the constraints of inline assembly.
    pub fn assembly(self) -> (String, String) {
        // SAFETY: each call gives bytes that the value keeps, and their length.
        unsafe {
            (
                text(|length| LLVMGetInlineAsmAsmString(self.0, length)),
                text(|length| LLVMGetInlineAsmConstraintString(self.0, length)),
            )
        }
    }

    /// The bytes before the NUL, if this points to the start of a constant string.
    pub fn as_c_string(self) -> Option<Vec<u8>> {
        let mut pointer = self;
        while pointer.is(super::Opcode::LLVMAddrSpaceCast) {
            pointer = pointer.operand(0);
        }
        let is_fixed = pointer.is_variable() && pointer.is_read_only();
        let content = is_fixed.then(|| pointer.initializer()).flatten()?;
        let bytes = if content.is_zero() { Vec::new() } else { content.as_bytes()? };
        Some(bytes.into_iter().take_while(|&byte| byte != 0).collect())
    }

    pub(super) fn list(
        first: llvm_sys::prelude::LLVMValueRef,
        next: unsafe extern "C" fn(*mut llvm_sys::LLVMValue) -> *mut llvm_sys::LLVMValue,
    ) -> impl Iterator<Item = Value> {
        // Staying one step ahead lets the caller erase the value that it was just given.
        std::iter::successors(Option::from_raw(first), move |value: &Value| {
            Option::from_raw(llvm!(next(value.0)))
        })
    }
}
